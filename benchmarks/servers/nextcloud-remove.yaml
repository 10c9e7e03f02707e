# nextcloud/android issue 31: removing a file crashes.
appId: com.nextcloud.android.beta
---
- runFlow: nextcloud.yaml
- longPressOn: Plan.txt
- tapOn: More options
- tapOn: Remove
