appId: com.markuspage.android.atimetracker
---
- launchApp
- runFlow: {when: {visible: {id: about_dialog}}, commands: [back]}
- pressKey: Remote Menu
- tapOn: {text: More…, optional: true}
- tapOn: Restore from backup
