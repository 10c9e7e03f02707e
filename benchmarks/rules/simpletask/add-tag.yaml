# A tag that is typed into the tag dialog is added to the task.
appId: nl.mpcjanssen.simpletask
---
- assertVisible: {id: btnProject}
- tapOn: {id: btnProject}
- tapOn: {id: editText|new_item_text}
- inputText: shop
- pressKey: Enter
- tapOn: OK
- assertVisible: {id: taskText, text: '.*\+shop.*'}
