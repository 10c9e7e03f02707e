appId: ch.fixme.cowsay
---
- launchApp
- tapOn: Share as image
