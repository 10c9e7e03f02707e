appId: com.example.pantry
---
- launchApp
- longPressOn: Olive oil
- tapOn: Delete
- tapOn:
    id: button1
