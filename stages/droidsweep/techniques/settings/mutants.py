"""A seed test with pairs of events that change a setting and put it back (SetDroid, section 4.1.2 and table 4).

Departure: the control run is not the bare seed. It has the screens rebuilt, or the process ended, wherever the setting
does that, so what any rotation would lose is left to the check for lost data.
Departure: settings that seldom interfere are changed together, and shortening finds the one that matters.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import TypeAdapter

from droidsweep.device.settings import Phone
from droidsweep.execute.scenario import Move, Scenario
from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action

_BACK = a.PressKey("back")
_ZONES = ("America/Los_Angeles", "Asia/Kolkata")
_LARGE, _USUAL = 130, 100  # font sizes
# The control run's stand-in for these: a font size too near the usual one to show. It too rebuilds every screen.
_REBUILDING = (a.SetLocale, a.SetDarkMode, a.SetFontScale)


class Line(NamedTuple):
    """One action. Lines of one `part` are kept or cut together."""

    part: int
    kind: str
    arguments: str
    setting: str = ""  # in words, if the action changes one or puts it back
    is_undo: bool = False

    @property
    def action(self) -> Action:
        return a.from_json(self.kind, self.arguments)


@dataclass(frozen=True)
class Mutant:
    lines: tuple[Line, ...]
    font_percent: int = _USUAL  # the phone's

    def to_json(self) -> str:
        return _JSON.dump_json(self).decode()

    @staticmethod
    def from_json(text: str) -> "Mutant":
        return _JSON.validate_json(text)

    @property
    def settings(self) -> list[str]:
        return list(dict.fromkeys(line.setting for line in self.lines if line.setting))

    @property
    def tail(self) -> int:
        """How many actions follow the last setting's return."""
        return next((count for count, line in enumerate(reversed(self.lines)) if line.setting), 0)

    def without_last(self, count: int) -> "Mutant":
        return Mutant(self.lines[: len(self.lines) - count], self.font_percent)

    def with_pause(self, milliseconds: int) -> "Mutant":
        """At its end."""
        pause = Line(-1, a.Wait.kind, a.to_json(a.Wait(milliseconds)))
        return Mutant((*self.lines, pause), self.font_percent)

    def only(self, parts: Sequence[range]) -> "Mutant":
        return Mutant(tuple(line for line in self.lines if any(line.part in part for part in parts)), self.font_percent)

    @property
    def scenario(self) -> Scenario:
        return Scenario([Move(line.action) for line in self.lines])

    def control(self, delay_ms: int = 0) -> Scenario:
        actions: list[Action] = [a.Wait(delay_ms)] if delay_ms else []
        percent = self.font_percent
        for line in self.lines:
            if not line.setting:
                actions.append(line.action)
            elif isinstance(line.action, _REBUILDING):
                percent += -1 if line.is_undo else 1  # one for each, as a second rebuilding may show what one does not
                actions.append(a.SetFontScale(percent))
            elif isinstance(line.action, a.SetPermission) and not line.is_undo:
                actions += [a.ProcessDeath()] * (actions[-1:] != [a.ProcessDeath()])
        return Scenario(list(map(Move, actions)))


_JSON = TypeAdapter(Mutant)


class Pair(NamedTuple):
    setting: str
    change: Sequence[Action]
    undo: Sequence[Action]


def _mutant(phone: Phone, before: Sequence[Action], pairs: Sequence[Pair], between: Sequence[Action]) -> Mutant:
    """After the settings are put back, it goes back two screens: those were made under the changed settings."""
    lines: list[Line] = []

    def add(actions: Sequence[Action]) -> None:
        for action in actions:
            is_second_half = isinstance(action, a.Launch)
            lines.append(
                Line(lines[-1].part if is_second_half else len(pairs) + len(lines), action.kind, a.to_json(action))
            )

    add(before)
    lines += [Line(n, each.kind, a.to_json(each), pair.setting) for n, pair in enumerate(pairs) for each in pair.change]
    add(between)
    lines += [Line(n, e.kind, a.to_json(e), pair.setting, True) for n, pair in enumerate(pairs) for e in pair.undo]
    add([_BACK, _BACK])
    return Mutant(tuple(lines), round(phone.font_scale * 100))


def of_the_phone(phone: Phone, opening: Sequence[Action], seed: Sequence[Action], locale: str, turn: int) -> Mutant:
    """The lazy strategy: the whole seed runs under the changed settings. Turns alternate between the lesser ones."""
    usual = round(phone.font_scale * 100)
    zone = next(zone for zone in _ZONES if zone != phone.time_zone)
    others = (
        [
            Pair("dark mode", [a.SetDarkMode(not phone.dark_mode)], [a.SetDarkMode(phone.dark_mode)]),
            Pair("the time zone", [a.SetTimeZone(zone)], [a.SetTimeZone()]),
        ],
        [Pair("the font size", [a.SetFontScale(_USUAL if usual == _LARGE else _LARGE)], [a.SetFontScale(usual)])],
    )
    language = [Pair("the language", [a.SetLocale(locale)], [a.SetLocale()])] * bool(locale)
    restart = [a.Stop(), a.Launch()]  # so that what the process caches is cached under them
    return _mutant(phone, opening, [*language, *others[turn % 2]], [*restart, *seed])


def of_the_network(phone: Phone, seed: Sequence[Action]) -> Mutant:
    """The immediate strategy. The network comes back before the seed's last step."""
    pair = Pair("the network", [a.SetNetwork(False)], [a.SetNetwork(True)])
    lines = _mutant(phone, seed[:-1], [pair], []).lines[:-2]
    last = (Line(len(lines) + 1 + n, each.kind, a.to_json(each)) for n, each in enumerate([*seed[-1:], _BACK]))
    return Mutant((*lines, *last))


def of_a_permission(phone: Phone, seed: Sequence[Action], permissions: Sequence[str], allow: Action | None) -> Mutant:
    """It is granted again by the tap `allow` if the app asks at once, and else while the app is in the background."""
    revoke, grant = ([a.SetPermission(name, granted) for name in permissions] for granted in (False, True))
    if allow:
        return _mutant(phone, seed, [Pair("a permission", revoke, [allow, *grant])], [])
    lines = _mutant(phone, seed, [Pair("a permission", revoke, grant)], []).lines[:-2]
    # Leaving and coming back are in the permission's part: an app need not notice it while it stays in front.
    home, launch = (Line(0, action.kind, a.to_json(action)) for action in (a.PressKey("home"), a.Launch()))
    return Mutant((*lines[: -len(grant)], home, *lines[-len(grant) :], launch))


def of_a_preference(phone: Phone, way: Sequence[Action], toggle: Action, name: str, way_in: Sequence[Action]) -> Mutant:
    """Beyond the paper. It is switched, and switched again after Back and `way_in`."""
    return _mutant(phone, way, [Pair(name, [toggle], [toggle])], [_BACK, *way_in])


def permission_groups(declared: Sequence[str], groups: dict[str, tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    held = (
        tuple(p for short in group if (p := f"android.permission.{short}") in declared) for group in groups.values()
    )
    yield from dict.fromkeys(filter(None, held))
