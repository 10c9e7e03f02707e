# A tap on the statistics opens the diary entry.
appId: de.rampro.activitydiary
---
- assertVisible: {id: duration_label, text: Since.*}
- assertVisible: Open navigation
- assertNotVisible: <No Activity>
- tapOn: {id: duration_label}
- assertVisible: Diary entry
