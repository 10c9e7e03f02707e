appId: bander.notepad
---
- launchApp
- pressKey: Remote Menu
- tapOn: Add Note
- inputText: Buy milk
- tapOn: Confirm
- longPressOn: Buy milk
- tapOn: Send Note
