# The settings are shown in the language that was chosen.
appId: com.beemdevelopment.aegis
---
- assertVisible: Language
- tapOn: Language
- copyTextFrom: {id: text1, below: English, index: '${Math.floor(Math.random() * 8)}'}
- tapOn: {id: text1, text: '${maestro.copiedText}'}
- assertNotVisible: Language
