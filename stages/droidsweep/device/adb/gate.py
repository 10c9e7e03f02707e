"""Holds background work over adb: swaps the app for its gated copy, and sets and clears that copy's flags."""

import re
from collections.abc import Sequence

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput
from droidsweep.device.adb.gated_copy import FLAG, gated_copy
from droidsweep.device.adb.install import uninstall
from droidsweep.device.adb.link import Link

_SITE = re.compile(r"[\w$.<>-]{1,220}")  # it becomes part of a file's name


class Gate:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._sites: set[str] = set()  # all that were ever expected, so that one copy serves many traces
        self._wanted: App | None = None
        self._copy: App | None = None  # that is installed
        self._held: set[str] = set()

    def expect(self, app: App, sites: Sequence[str]) -> None:
        if odd := [site for site in sites if not _SITE.fullmatch(site)]:
            raise BadInput(f"{odd[0][:80]!r} is no site to hold; write it as package.Class.method")
        self._wanted = gated_copy(app, sorted({*self._sites, *sites})) if sites else None
        self._sites.update(sites)

    def build_for(self, app: App) -> App:
        """The build for the next trace. One with the other signature is uninstalled, as Android cannot replace it."""
        copy = self._wanted
        if (copy is None) != (self._copy is None):
            uninstall(self._link, (self._copy or app).package)
        self._copy = copy
        # A run that was killed may have left flags behind.
        self._held.update(self._sites if copy else ())
        self._open()
        return copy or app

    def hold(self, site: str) -> None:
        if self._copy is None or site not in self._sites:
            raise BadInput(f"over adb, only a flow that is run by itself can hold {site}; take it out of this one")
        self._held.add(site)
        self._link.run("touch", FLAG + site)

    def release(self, site: str) -> None:
        if site in self._held:
            self._link.run("rm", "-f", FLAG + site)
            self._held.remove(site)

    def remove(self) -> None:
        """Uninstalls the gated copy, which would keep the user's own build from being installed."""
        self._open()
        if self._copy:
            uninstall(self._link, self._copy.package)

    def _open(self) -> None:
        for site in sorted(self._held):
            self.release(site)
