appId: org.y20k.transistor
---
- tapOn: Add a new station
- tapOn: Paste streaming link
- inputText: http://127.0.0.1:18042/jazz.mp3
- tapOn: Add
- tapOn: Add a new station
- tapOn: Paste streaming link
- inputText: http://127.0.0.1:18042/folk.mp3
- tapOn: Add
