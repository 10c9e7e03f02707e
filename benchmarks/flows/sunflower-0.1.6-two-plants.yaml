appId: com.google.samples.apps.sunflower
---
- launchApp
- tapOn: Open navigation drawer|Navigate up
- tapOn: Plant list
# A flow has one finger. Two quick taps also deliver a second click after the first has navigated.
- doubleTapOn: {id: plant_item_title}
