# Undo goes back to the activity that was current.
appId: de.rampro.activitydiary
---
- assertVisible: {id: select_card_view}
- assertVisible: Open navigation
- assertNotVisible: Undo
- copyTextFrom: {id: activity_name, index: 0}
- evalScript: ${output.before = maestro.copiedText}
- tapOn: {id: select_card_view, index: 2}
- tapOn: Undo
- assertVisible: {id: activity_name, text: '${output.before}', above: Statistics}
