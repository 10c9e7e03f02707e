appId: com.benny.openlauncher
---
- launchApp
- tapOn: {id: btn_skip, optional: true}
- swipe: {start: "1%,50%", end: "70%,50%"}
- tapOn: {id: iv, index: 6}
