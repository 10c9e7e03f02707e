# The + button begins a new task.
appId: nl.mpcjanssen.simpletask
---
- assertVisible: {id: fab}
- assertVisible: {id: search}
- assertNotVisible: Quick filter|Saved filters
- tapOn: {id: fab}
- copyTextFrom: {id: btnProject}
- assertVisible: Add Task
