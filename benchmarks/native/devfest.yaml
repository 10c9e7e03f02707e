# The app keeps the timeline in Realm. It gets it once, from devfest.har, and then shows it offline in a new process.
appId: com.gdgvitvellore.devfest.gdgdevfest
---
- launchApp: {clearState: true}
- setAirplaneMode: enabled
- runFlow: devfest-guest.yaml
- assertNotVisible: Quokka keynote
- setAirplaneMode: disabled
- launchApp
- runFlow: devfest-guest.yaml
- assertVisible: Quokka keynote
- stopApp
- setAirplaneMode: enabled
- launchApp
- runFlow: devfest-guest.yaml
- assertVisible: Quokka keynote
