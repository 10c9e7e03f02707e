"""The permissions that `launchApp` names."""

from collections.abc import Mapping, Sequence
from typing import Literal

Policy = Literal["grant", "ask", "deny"]

POLICIES: dict[str, Policy] = {"allow": "grant", "deny": "deny", "unset": "ask"}
GROUPS = {
    "bluetooth": ("BLUETOOTH_CONNECT", "BLUETOOTH_SCAN"),
    "calendar": ("READ_CALENDAR", "WRITE_CALENDAR"),
    "camera": ("CAMERA",),
    "contacts": ("READ_CONTACTS", "WRITE_CONTACTS"),
    "location": ("ACCESS_FINE_LOCATION", "ACCESS_COARSE_LOCATION"),
    "medialibrary": (
        "READ_EXTERNAL_STORAGE",
        "WRITE_EXTERNAL_STORAGE",
        "READ_MEDIA_AUDIO",
        "READ_MEDIA_IMAGES",
        "READ_MEDIA_VIDEO",
    ),
    "microphone": ("RECORD_AUDIO",),
    "notifications": ("POST_NOTIFICATIONS",),
    "phone": ("CALL_PHONE", "ANSWER_PHONE_CALLS"),
    "sms": ("READ_SMS", "RECEIVE_SMS", "SEND_SMS"),
    "storage": ("READ_EXTERNAL_STORAGE", "WRITE_EXTERNAL_STORAGE"),
}
RUNTIME_PERMISSIONS = frozenset(f"android.permission.{name}" for group in GROUPS.values() for name in group)
IOS_ONLY = ("faceid", "health", "homekit", "motion", "photos", "reminders", "siri", "speech", "userTracking")


def grants(named: Mapping[str, Policy], declared: Sequence[str]) -> dict[str, bool]:
    """For each declared permission that is named, whether to grant it. A single name overrides `all`."""
    wanted = {}
    for name in sorted(named, key=lambda name: name != "all"):
        short = [p for group in GROUPS.values() for p in group] if name == "all" else GROUPS.get(name, ())
        for permission in [f"android.permission.{p}" for p in short] or [name]:
            if permission in declared:
                wanted[permission] = named[name] == "grant"
    return wanted
