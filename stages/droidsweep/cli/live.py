"""Live progress on stderr: a moving line on a terminal, and a plain line now and then in a log."""

import time
from typing import Self

from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from droidsweep.base.console import stderr
from droidsweep.cli.output import count
from droidsweep.runner.progress import Tally

_LOG_INTERVAL_S = 15


class LiveWatcher:
    def __init__(self) -> None:
        self._total = Tally()
        self._stage = ""
        self._began = self._logged = time.monotonic()
        self._spinner = Spinner("dots")
        self._live = Live(console=stderr, get_renderable=self._render, transient=True, refresh_per_second=4)

    def stage(self, name: str, wave: int, waves: int) -> None:
        self._stage = name + (f" {wave + 1}/{waves}" if waves > 1 else "")
        if wave == 0:
            self._log()

    def add(self, tally: Tally) -> None:
        self._total.events += tally.events
        self._total.activities |= tally.activities
        for key, title in tally.failures.items():
            if key not in self._total.failures:
                self._total.failures[key] = title
                stderr.print(f"{self._clock()}  seen: {title}", style="yellow")
        if time.monotonic() - self._logged > _LOG_INTERVAL_S:
            self._log()

    def __enter__(self) -> Self:
        if stderr.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def _log(self) -> None:
        self._logged = time.monotonic()
        if not stderr.is_terminal:
            stderr.print(self._line())

    def _render(self) -> Spinner:
        self._spinner.update(text=Text(self._line()))
        return self._spinner

    def _clock(self) -> str:
        minutes, seconds = divmod(int(time.monotonic() - self._began), 60)
        return f"{minutes:2}:{seconds:02}"

    def _line(self) -> str:
        total = self._total
        seen = f"{count(total.events, 'event')}, activities: {len(total.activities)}, failures: {len(total.failures)}"
        return f"{self._clock()}  {self._stage}" + (f"  ({seen})" if total.events else "")
