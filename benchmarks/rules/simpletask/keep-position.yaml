# A task is still on screen after it was opened and saved.
appId: nl.mpcjanssen.simpletask
---
- assertVisible: {id: search}
- assertVisible: {id: taskline}
- assertNotVisible: Quick filter|Saved filters
- copyTextFrom: {id: tasktext, index: -1}
- tapOn: {id: tasktext, index: -1}
- tapOn: {id: update}
- tapOn: {id: btnSave}
- assertVisible: '\Q${maestro.copiedText}\E'
