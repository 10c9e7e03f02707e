# A long press on an activity opens it in the editor.
appId: de.rampro.activitydiary
---
- assertVisible: {id: select_card_view}
- assertVisible: Open navigation
- copyTextFrom: {id: activity_name, childOf: {id: select_card_view, index: 2}}
- evalScript: ${output.name = maestro.copiedText}
- longPressOn: {id: select_card_view, index: 2}
- copyTextFrom: {id: edit_activity_name}
- assertTrue: {condition: '${maestro.copiedText == output.name}', label: The editor has the activity's name}
