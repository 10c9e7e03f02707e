# With no list ticked, the tasks are not filtered by list.
appId: nl.mpcjanssen.simpletask
---
- assertVisible: {id: filter}
- assertVisible: {id: filter_text, text: '.*on: List'}
- tapOn: {id: filter}
- tapOn: List
- repeat:
    while: {visible: {id: text1|checkbox, checked: true}}
    times: 10
    commands:
      - tapOn: {id: text1|checkbox, checked: true}
- tapOn: {id: menu_filter_action}
- assertNotVisible: {id: filter_text, text: '.*on: List'}
