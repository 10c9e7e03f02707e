"""The API lists of apis.toml, with the user's additions."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from droidsweep.apk.dex import Member
from droidsweep.techniques.apechecker.rules import RULES

_ENTRY = re.compile(r"(@\w+|[\w$]+(?:\.[\w$]+)*)\.([\w$<>-]+(?: +[\w$<>-]+)*)")

Ancestry = Callable[[str], frozenset[str]]  # a class, and all that it extends or implements


@cache
def _shipped() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("apis.toml").read_text(encoding="utf-8"))


def classes_of(name: str) -> list[str]:
    """Those that an alias stands for, or the class itself."""
    return list(_shipped()["aliases"].get(name[1:], [])) if name.startswith("@") else [name]


def checked_entry(entry: str) -> str:
    """A user's entry for one of the lists."""
    match = _ENTRY.fullmatch(entry.strip())
    if not match or not classes_of(match[1]):
        raise ValueError(f'{entry[:80]!r} is no class with methods; write it as "com.example.Banner.show hide"')
    return match[0]


def framework_parents(cls: str) -> list[str]:
    return [parent for parent, pattern in _shipped()["subclasses"].items() if re.fullmatch(pattern, cls)]


class ApiSet:
    def __init__(self, entries: Iterable[str], ancestry: Ancestry) -> None:
        self._ancestry = ancestry
        self.classes: defaultdict[str, set[str]] = defaultdict(set)  # by method
        for entry in entries:
            cls, _, methods = entry.rpartition(".")
            for method in methods.split():
                self.classes[method].update(classes_of(cls))

    def __contains__(self, call: Member) -> bool:
        return call.name in self.classes and not self.classes[call.name].isdisjoint(self._ancestry(call.cls))


@dataclass(frozen=True)
class Construct:
    """One table of [[starts]]."""

    construct: str
    calls: ApiSet
    work: Literal["argument", "receiver", "class"] = "argument"
    background: Sequence[str] = ()
    looper: Sequence[str] = ()
    callbacks: Sequence[str] = ()
    immediate: bool = False
    rules: Sequence[str] = tuple(RULES)


class Apis:
    def __init__(self, ancestry: Ancestry, additions: Mapping[str, Sequence[str]]) -> None:
        """`additions` has the keys of [uses] and [lists], and "executors" and "posts" for further starts."""
        lists = {**_shipped()["uses"], **_shipped()["lists"]}
        sets = {name: ApiSet([*entries, *additions.get(name, ())], ancestry) for name, entries in lists.items()}
        self.uses = {rule: sets[rule.name] for rule in RULES.values()}
        self.vanishing, self.cancellations = sets["vanishing"], sets["cancellations"]
        self.thread_checks, self.state_checks = sets["thread-checks"], sets["state-checks"]
        self._starts = defaultdict(list)
        self.started_by_system = []
        for table in _shipped()["starts"]:
            calls = ApiSet([*table["calls"], *additions.get(table["construct"] + "s", ())], ancestry)
            construct = Construct(**{**table, "calls": calls})
            if construct.work == "class":
                self.started_by_system.append(construct)
            else:
                for name in calls.classes:
                    self._starts[name].append(construct)

    def constructs(self, call: Member) -> list[Construct]:
        """Those that the call may start."""
        return [construct for construct in self._starts.get(call.name, ()) if call in construct.calls]
