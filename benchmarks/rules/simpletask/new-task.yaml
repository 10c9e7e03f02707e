# The plus button starts a new task.
appId: nl.mpcjanssen.simpletask
---
- assertVisible: {id: search}
- assertVisible: {id: fab}
- assertNotVisible: Quick filter|Saved filters
- tapOn: {id: fab}
- assertVisible: Add Task
