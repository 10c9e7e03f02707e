appId: org.dmfs.tasks
---
- launchApp
- tapOn: {id: text1, optional: true}
- tapOn: {id: quick_add_task}
- tapOn: {id: input}
- inputText: Water the plants
- tapOn: {text: Save, waitToSettleTimeoutMs: 0}
- pressKey: Home
