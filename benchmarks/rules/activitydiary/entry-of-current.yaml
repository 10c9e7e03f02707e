# The entry that the statistics open is that of the current activity.
appId: de.rampro.activitydiary
---
- assertVisible: {id: duration_label, text: Since.*}
- assertVisible: Open navigation
- assertNotVisible: <No Activity>
- copyTextFrom: {id: activity_name, index: 0}
- evalScript: ${output.current = maestro.copiedText}
- tapOn: {id: duration_label}
- copyTextFrom: Diary entry
- assertVisible: {id: activity_name, text: '${output.current}'}
