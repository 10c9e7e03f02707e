"""What a scan hands on. It is plain data, which the cache and the store keep as JSON."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from droidsweep.techniques.apechecker.rules import RULES

Gesture = Literal["tap", "long-tap", "row", "long-row", "menu", "context-menu", "type", "enter", "back", "rotate",
                  "restart", "select", "refresh", "result"]  # fmt: skip
Need = Literal["offline", "no-storage", "no-permission"]


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True)


class Place(_Data):
    method: str  # "package.Class.method"
    file: str  # below a source root
    line: int | None

    def __str__(self) -> str:
        return f"{self.method}({self.file.rpartition('/')[2]}{f':{self.line}' if self.line else ''})"


class Event(_Data):
    """What makes a handler run. With neither id nor label, any widget that takes the gesture may be the one."""

    gesture: Gesture
    ids: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.gesture, *map(repr, self.labels[:1]), *(f"#{name}" for name in self.ids[:1])])


class Path(_Data):
    """A way from the app's launch to the start of the work."""

    methods: tuple[str, ...]
    events: tuple[Event, ...]
    needs: tuple[Need, ...] = ()
    texts: tuple[str, ...] = ()  # constants that typed text is compared with


class Suspect(_Data):
    id: str
    rule: str
    api: str
    async_construct: str
    start: Place
    chain: tuple[Place, ...]  # from the work's own method to the use
    held: str | None  # the background method that the use comes after
    delay_ms: int | None
    paths: tuple[Path, ...]
    others: tuple["Suspect", ...] = ()  # the same use, as other work reaches it

    @property
    def use(self) -> Place:
        return self.chain[-1]

    @property
    def site(self) -> str | None:
        """Where a test holds the work: before its end (section 3.5), if the use comes with its result.

        Departure: other work gets to its use before it ends, and is held at its start. So is a delayed post.
        """
        if self.held and self.chain[0].method.endswith(".onPostExecute"):
            return f"{self.held}.return"
        return self.held or (self.chain[0].method if RULES[self.rule].disturbances else None)

    @property
    def anchor(self) -> str:
        """The method that is entered as the work begins."""
        return self.held or (self.start if RULES[self.rule].disturbances else self.chain[0]).method

    @property
    def message(self) -> str:
        call = ".".join(self.api.split(".")[-2:])
        return f"{RULES[self.rule].summary}: {call}, from the {self.async_construct} that {self.start} starts."


class Scan(_Data):
    suspects: tuple[Suspect, ...]
    methods: int  # that are reachable
    starts: int
    notes: tuple[str, ...]  # what was left out
