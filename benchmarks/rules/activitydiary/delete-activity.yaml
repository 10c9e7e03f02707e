# A deleted activity leaves the list.
appId: de.rampro.activitydiary
---
- assertVisible: Manage Activities
- assertVisible: {id: activity_name, text: '\w+'}
- copyTextFrom: {id: activity_name, text: '\w+'}
- tapOn: {id: activity_name, text: '${maestro.copiedText}'}
- tapOn: {id: action_edit_delete}
- assertNotVisible: {id: activity_name, text: '${maestro.copiedText}'}
