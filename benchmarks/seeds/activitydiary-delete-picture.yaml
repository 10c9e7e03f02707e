# Takes a picture for one activity, and deletes it from the diary. Alone, this goes right in every version.
appId: de.rampro.activitydiary.debug
---
- launchApp:
    clearState: true
- tapOn: Sleeping
- tapOn:
    id: fab_attach_picture
- tapOn: Take picture
- tapOn: Open Navigation
- tapOn: Diary
- longPressOn:
    id: picture
- tapOn: OK
