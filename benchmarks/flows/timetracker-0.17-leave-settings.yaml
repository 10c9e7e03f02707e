appId: com.markuspage.android.atimetracker
---
- launchApp
- runFlow: {when: {visible: {id: about_dialog}}, commands: [back]}
- pressKey: Remote Menu
- tapOn: More…
- tapOn: Preferences|Settings
- back
