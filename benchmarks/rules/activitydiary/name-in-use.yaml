# A name that is refused because it exists is in the list.
appId: de.rampro.activitydiary
---
- assertVisible: Manage Activities
- assertNotVisible: Select Activity
- tapOn: {id: action_add_activity}
- tapOn: {id: edit_activity_name}
- inputText: Cinema
- copyTextFrom: .*already exists.*
- tapOn: Navigate up
- scrollUntilVisible: {element: Cinema, direction: UP, optional: true}
- scrollUntilVisible: {element: Cinema, direction: DOWN, optional: true}
- assertVisible: Cinema
