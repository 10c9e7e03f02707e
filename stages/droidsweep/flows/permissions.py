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
# The runtime permissions that Maestro has no name for. Its `all` covers them too.
_UNNAMED = (
    "ACCEPT_HANDOVER", "ACCESS_BACKGROUND_LOCATION", "ACCESS_MEDIA_LOCATION", "ACTIVITY_RECOGNITION",
    "BLUETOOTH_ADVERTISE", "BODY_SENSORS", "BODY_SENSORS_BACKGROUND", "GET_ACCOUNTS", "NEARBY_WIFI_DEVICES",
    "PROCESS_OUTGOING_CALLS", "READ_CALL_LOG", "READ_CELL_BROADCASTS", "READ_MEDIA_VISUAL_USER_SELECTED",
    "READ_PHONE_NUMBERS", "READ_PHONE_STATE", "RECEIVE_MMS", "RECEIVE_WAP_PUSH", "USE_SIP", "UWB_RANGING",
    "WRITE_CALL_LOG", "MANAGE_EXTERNAL_STORAGE",
)  # fmt: skip
_NAMES = {**GROUPS, "all": (*(name for group in GROUPS.values() for name in group), *_UNNAMED)}
IOS_ONLY = ("faceid", "health", "homekit", "motion", "photos", "reminders", "siri", "speech", "userTracking")


def grants(named: Mapping[str, Policy], declared: Sequence[str]) -> dict[str, bool]:
    """For each declared permission that is named, whether to grant it. A single name overrides `all`."""
    wanted = {}
    for name in sorted(named, key=lambda name: name != "all"):
        for permission in [f"android.permission.{short}" for short in _NAMES.get(name, ())] or [name]:
            if permission in declared:
                wanted[permission] = named[name] == "grant"
    return wanted
