# A new task is filled in only with lists and tags that exist.
appId: nl.mpcjanssen.simpletask
---
- assertVisible: {id: search}
- assertVisible: {id: filter_text}
- tapOn: {id: fab}
- assertNotVisible: {id: taskText, text: '(.*\s)?[@+]-(\s.*)?'}
