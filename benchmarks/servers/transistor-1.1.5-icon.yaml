# y20k/transistor issue 21: after Back and a new launch, changing a station's icon crashes.
appId: org.y20k.transistor
---
- tapOn: {id: menu_add}
- tapOn: Paste a valid.*
- inputText: http://127.0.0.1:18042/jazz.m3u
- tapOn: Add
- assertVisible: jazz
- back
- launchApp: {stopApp: false}
- tapOn: {id: list_item_more_button}
- tapOn: Change icon
