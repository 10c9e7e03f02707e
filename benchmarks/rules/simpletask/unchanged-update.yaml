# Opening a task and going back adds no task.
appId: nl.mpcjanssen.simpletask
---
- assertVisible: {id: update}
- assertVisible: {id: list_header_title}
- copyTextFrom: {id: list_header_title}
- evalScript: ${output.before = maestro.copiedText.split("(")}
- tapOn: {id: update}
- back
- copyTextFrom: {id: list_header_title, text: '\Q${output.before[0]}\E.*'}
- assertTrue:
    condition: ${parseInt(maestro.copiedText.split("(")[1]) <= parseInt(output.before[1])}
    label: The list has no more tasks than before
