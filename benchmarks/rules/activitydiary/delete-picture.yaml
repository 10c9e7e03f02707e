# Deleting a picture leaves those of other entries alone.
appId: de.rampro.activitydiary
---
- assertVisible: Diary
- assertVisible: {id: start_label}
- assertVisible: {id: picture}
- assertVisible: {id: picture, below: {id: activity_name, below: {id: picture}}}
- copyTextFrom: {id: activity_name, above: {id: picture, index: 0}, index: -1}
- evalScript: ${output.first = maestro.copiedText}
- longPressOn: {id: picture, index: -1}
- tapOn: OK
- copyTextFrom: {id: activity_name, above: {id: picture, index: 0}, index: -1}
- assertTrue: {condition: '${maestro.copiedText == output.first}', label: The first entry keeps its picture}
