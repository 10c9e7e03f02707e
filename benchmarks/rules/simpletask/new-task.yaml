# The plus button starts a new task.
appId: nl.mpcjanssen.simpletask
---
- assertVisible: {id: search}
- assertVisible: {id: fab}
- assertNotVisible: {id: filter_drawer|nav_drawer}
- tapOn: {id: fab}
- assertVisible: Add Task
