appId: com.newsblur
---
- launchApp
- droidsweep: {do: set-network, connected: true}  # offline, the app makes no request
- tapOn: {id: login_username}
- inputText: reader
- tapOn: I have a custom server
- tapOn: {id: login_custom_server_value}
- inputText: nonsense
- tapOn: {id: login_button}
