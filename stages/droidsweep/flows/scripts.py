"""Runs a flow's JavaScript in QuickJS, which has no files and no network."""

import json
import re
import time
from collections.abc import Mapping
from functools import cached_property
from importlib import resources
from typing import Any, NamedTuple

import quickjs

MAX_SECONDS, MAX_TOTAL_SECONDS = 5, 60  # of CPU: for one script, and for all those of a run
MAX_BYTES = 64 << 20
_STACK_BYTES = 256 << 10
_MOST_LINES = 1_000

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_TOKEN = re.compile(rf"({_STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)|(?<!\.)\.\s*+\w+|\d\w*|(\w+)")


class Chance(NamedTuple):
    """Decides a run's random values, and what its scripts read from the clock."""

    seed: int
    now_ms: int

    @classmethod
    def now(cls, seed: int) -> "Chance":
        return cls(seed, time.time_ns() // 1_000_000)


class ScriptError(Exception):
    """A script threw, or went over a limit."""


class Scripts:
    """What the scripts of one run share."""

    def __init__(self, chance: Chance) -> None:
        self.values: dict[str, str] = {}  # of the `env` entries that only a script could work out
        self.copied: str | None = None
        self.log: list[str] = []
        self.waited_ms = 0  # on the clock, in loops
        self._chance = chance
        self._seconds = 0.0

    def evaluate(self, source: str, variables: Mapping[str, str]) -> str:
        """The value of the last statement, as text."""
        context, run = self._engine
        context.set_time_limit(limit := max(0.01, min(MAX_SECONDS, MAX_TOTAL_SECONDS - self._seconds)))
        began = time.process_time()
        try:
            answer = run(json.dumps({"source": source, "variables": dict(variables), "copied": self.copied}))
        except quickjs.JSException as error:
            if time.process_time() - began >= limit:
                seconds = MAX_SECONDS if limit == MAX_SECONDS else MAX_TOTAL_SECONDS
                raise ScriptError(f"the script was stopped after {seconds} s; look for an endless loop") from None
            raise ScriptError(_problem(error)) from None
        finally:
            self._seconds += time.process_time() - began
        value, lines, waited_ms = json.loads(answer)
        self.log = [*self.log, *lines][-_MOST_LINES:]
        self.waited_ms += waited_ms
        return str(value)

    @cached_property
    def _engine(self) -> tuple[Any, Any]:
        context = _new_context()
        prelude = resources.files(__package__).joinpath("prelude.js").read_text(encoding="utf-8")
        return context, context.eval(prelude)(self._chance.seed % 2**31, float(self._chance.now_ms))


def syntax_error(source: str) -> tuple[str, int] | None:
    """What is wrong with the script, and on which of its lines. None of it is run."""
    try:
        _new_context().eval(f"throw 'parsed'; {source}")
    except quickjs.JSException as error:
        if not str(error).startswith("parsed"):
            line = re.search(r"<input>:(\d+)", str(error))
            return _problem(error), int(line[1]) if line else 1
    except ValueError:  # it has a zero, or half of a surrogate pair
        return "it has a character that JavaScript does not allow", 1
    return None


def names_in(source: str) -> list[str]:
    """The variables and keywords of a script."""
    return list(dict.fromkeys(name for _, name in _TOKEN.findall(source) if name.strip("_")))


def strings_in(source: str) -> list[str]:
    return [re.sub(r"""\\([\\"'])""", r"\1", quoted[1:-1]) for quoted, _ in _TOKEN.findall(source) if quoted]


def _new_context() -> Any:
    context = quickjs.Context()
    context.set_memory_limit(MAX_BYTES)
    context.set_max_stack_size(_STACK_BYTES)
    context.set_time_limit(MAX_SECONDS)
    return context


def _problem(error: Exception) -> str:
    first = str(error).partition("\n")[0]
    is_full = first in ("null", "InternalError: out of memory") or first.startswith("(Failed obtaining")
    return f"the script needs over {MAX_BYTES >> 20} MiB of memory" if is_full else first
