# The settings are shown in the language that was chosen.
appId: com.beemdevelopment.aegis
---
- assertVisible: Language
- assertVisible: Theme
- tapOn: Language
- swipe: {direction: UP}
- tapOn: {id: text1, text: '(?!English|System default).+', index: '${Math.floor(Math.random() * 16) - 8}'}
- assertNotVisible: Language
