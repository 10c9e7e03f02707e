appId: de.smasi.tickmate
---
- launchApp
- tapOn: No tracks have been added.*
- tapOn: Add track
- tapOn: Vegan
