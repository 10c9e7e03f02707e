appId: com.example.pantry
---
- launchApp
- longPressOn: Rice
- tapOn: Take a photo
- tapOn: Tools
- tapOn: Photo diary
- tapOn: Photo
- tapOn:
    id: button1
