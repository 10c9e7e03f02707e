"""Stand-ins for Android devices, which the real adb server talks to on loopback.

`Rig.add(device)` puts any `Device` behind adbd's wire protocol. Only what a phone would get goes in (coordinates, key
codes, shell commands), and only what a phone would print comes out. A command that it does not know is an error.
"""
