appId: com.example.pantry
---
- launchApp
- tapOn: Shopping list
- tapOn: Lemons
