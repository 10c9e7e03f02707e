# A picture that the main screen shows as attached is in the diary.
appId: de.rampro.activitydiary
---
- assertVisible: {id: fab_attach_picture}
- assertVisible: Open navigation
- tapOn: {id: fab_attach_picture}
- tapOn: Take picture
- tapOn: Pictures
- copyTextFrom: {id: picture}
- tapOn: Open navigation
- tapOn: Diary
- assertVisible: {id: picture}
