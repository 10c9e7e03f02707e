"""Changes a device's settings, and puts them back."""

import json
import re
from pathlib import Path

from droidsweep.base.errors import BadInput
from droidsweep.device.adb.link import ALLOW_DEBUGGING, Link, line

_AUTOMATIC_ZONE = "global auto_time_zone"


class SettingsChanges:
    """Writes each change's undo command to a journal first, so the next holder of the lease can restore it."""

    def __init__(self, link: Link, journal: Path) -> None:
        self._link = link
        self._journal = journal
        try:
            self._undo: dict[str, str] = json.loads(journal.read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError):
            self._undo = {}

    def put(self, settings: dict[str, object]) -> None:
        """Writes settings, named "namespace name". All are written each time, since Android changes some."""
        for name in settings.keys() - self._undo.keys():
            old = self._get(name)
            # Deleting it alone would not tell the system, which keeps the last value that it saw.
            unset = [line("settings", "put", *name.split(), _default(name)), line("settings", "delete", *name.split())]
            self._remember(name, "; ".join(unset) if old == "null" else line("settings", "put", *name.split(), old))
        output = self._link.script([line("settings", "put", *name.split(), value) for name, value in settings.items()])
        if "SecurityException" in output:
            raise BadInput(f"{self._link.serial} does not let adb change its settings; {ALLOW_DEBUGGING}")

    def set_dark_mode(self, enabled: bool) -> None:
        if "night" not in self._undo:
            old = re.search(r"Night mode: (\w+)", self._link.run("cmd", "uimode", "night"))
            self._remember("night", line("cmd", "uimode", "night", old[1] if old else "no"))
        self._link.run("cmd", "uimode", "night", "yes" if enabled else "no")

    def set_locale(self, package: str, locale: str | None) -> None:
        """The shell cannot set the system's language, so this sets the app's own. With none, it has the system's."""
        if locale:
            self._remember("locale", line("cmd", "locale", "set-app-locales", package))
            self._link.run("cmd", "locale", "set-app-locales", package, "--locales", locale)
        else:
            self.restore("locale")

    def set_time_zone(self, name: str | None) -> None:
        """With no name, the device gets its own back."""
        if not name:
            self.restore("zone", _AUTOMATIC_ZONE)
            return
        if "zone" not in self._undo:
            old = self._link.run("getprop", "persist.sys.timezone").strip()
            self._remember("zone", line("cmd", "alarm", "set-timezone", old or "GMT"))
        self.put({_AUTOMATIC_ZONE: 0})
        self._link.run("cmd", "alarm", "set-timezone", name)

    def set_network(self, connected: bool) -> None:
        """Turns Wi-Fi and mobile data off, or back to what they were."""
        if connected:
            self.restore("wifi", "data")
            return
        # With several SIMs each has its own setting. `wifi_on` is 3 when flight mode has turned it off.
        of_sim = self._get("global mobile_data" + self._get("global multi_sim_data_call"))
        data = self._get("global mobile_data") if of_sim == "null" else of_sim
        for radio, state in ("wifi", self._get("global wifi_on")), ("data", data):
            if radio not in self._undo and state not in ("0", "3"):
                self._remember(radio, line("svc", radio, "enable"))
                self._link.run("svc", radio, "disable")

    def restore(self, *names: str) -> None:
        """Undoes the named changes; by default, all."""
        if chosen := [name for name in names or self._undo if name in self._undo]:
            self._link.script([self._undo[name] for name in chosen])
            for name in chosen:
                del self._undo[name]
            self._save()

    def _get(self, name: str) -> str:
        return self._link.run("settings", "get", *name.split()).strip()

    def _remember(self, name: str, undo: str) -> None:
        self._undo[name] = undo
        self._save()

    def _save(self) -> None:
        draft = self._journal.with_suffix(".draft")
        draft.write_text(json.dumps(self._undo), encoding="utf-8")
        draft.replace(self._journal)


def _default(name: str) -> int:
    return 1 if name.endswith("_scale") else 0
