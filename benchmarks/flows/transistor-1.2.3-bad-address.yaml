appId: org.y20k.transistor
---
- launchApp
- tapOn: {id: menu_add}
- tapOn: Paste a valid streaming URL
- inputText: abcd
- tapOn: Add
