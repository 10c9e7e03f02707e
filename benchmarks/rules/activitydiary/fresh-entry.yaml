# An activity that has just begun has no picture.
appId: de.rampro.activitydiary
---
- assertVisible: {id: select_card_view}
- assertVisible: Open navigation
- assertNotVisible: Undo
- tapOn: {id: select_card_view, index: 2}
- copyTextFrom: Undo
- tapOn: Pictures
- assertNotVisible: {id: picture}
