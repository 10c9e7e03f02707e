appId: org.moparisthebest.appbak
---
- launchApp
- tapOn: Restore Apps
