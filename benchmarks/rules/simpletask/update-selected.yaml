# With one task selected, the editor has that task alone.
appId: nl.mpcjanssen.simpletask
---
- assertVisible: {id: update}
- assertVisible: {text: '1', above: {id: list_header_title}}
- tapOn: {id: update}
- assertNotVisible: {id: taskText, text: '\d{4}-.*\n\d{4}-.*'}
