appId: caldwell.ben.bites
---
- launchApp
- tapOn: Method
- pressKey: Remote Menu
- tapOn: insert
- tapOn: Method
- inputText: Stir
- tapOn: OK
