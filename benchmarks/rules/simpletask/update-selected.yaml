# The editor opens with the task that was selected, and no other.
appId: nl.mpcjanssen.simpletask
---
- assertVisible: {id: search}
- assertVisible: {id: taskline}
- assertNotVisible: Quick filter|Saved filters
- tapOn: {id: tasktext, index: '${Math.random() < 0.5 ? 0 : -1}'}
- tapOn: {id: update}
- assertNotVisible: {id: taskText, text: '\d{4}-.*\n\d{4}-.*'}
