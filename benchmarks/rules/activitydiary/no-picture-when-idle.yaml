# With no current activity, no picture can be attached.
appId: de.rampro.activitydiary
---
- assertVisible: <No Activity>
- assertVisible: Open navigation
- tapOn: Pictures
- runFlow:
    when: {notVisible: {id: picture}}
    commands:
      - tapOn: {id: fab_attach_picture}
      - tapOn: {text: Take picture, optional: true}
      - assertNotVisible: {id: picture}
