"""Emulators and phones, driven through the adb server and uiautomator2's server on the device."""
