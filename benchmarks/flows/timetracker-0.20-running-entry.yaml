appId: com.markuspage.android.atimetracker
---
- launchApp
- runFlow: {when: {visible: {id: about_dialog}}, commands: [back]}
- pressKey: Remote Menu
- tapOn: Add (task|activity)
- tapOn: {id: (task|activity)_edit_name_edit}
- inputText: Reading
- tapOn: {id: button1}
- tapOn: Reading
- longPressOn: Reading
# The fixed build has a bug of its own: near the top of the list, its menu is one row high.
- repeat:
    times: 6
    while: {notVisible: Show Times}
    commands:
      - droidsweep: {do: scroll, target: {id: title}, direction: down}
- tapOn: Show Times
- tapOn: '.*\.\.\..*'
