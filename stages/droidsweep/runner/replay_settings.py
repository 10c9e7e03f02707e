"""The settings under which a stored finding runs again, and the recording that answers its HTTP."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from droidsweep.base.scratch import ScratchFolder
from droidsweep.history.outcome import views_of
from droidsweep.http.messages import Exchange
from droidsweep.pipeline import exchanges
from droidsweep.pipeline.pack import read_pack
from droidsweep.pipeline.settings import RECORDING, Settings, read_stored
from droidsweep.runner import grants
from droidsweep.store.sweep import Sweep


class Origin(NamedTuple):
    """The sweep or the pack that a finding comes from."""

    folder: Path
    stored: Settings
    sweep: Sweep | None = None

    @classmethod
    def of_sweep(cls, sweep: Sweep) -> "Origin":
        return cls(sweep.folder, read_stored(sweep.record.settings, sweep.folder), sweep)

    @classmethod
    def of_pack(cls, folder: Path) -> "Origin | None":
        return cls(folder, stored) if (stored := read_pack(folder)) else None

    def settings(self, finding: str, given: Settings) -> Settings:
        """A finding of a live sweep is answered from what that recorded, unless a server or a HAR is given."""
        if self.stored.network.allow and not (self.stored.har or given.har or given.network.allow):
            given = given.model_copy(update=self._own_recording(finding))
        settings = grants.to_replay(self.stored, self.folder, given)
        return with_redacted_har(settings) if given.har else settings

    def _own_recording(self, finding: str) -> dict[str, str]:
        if self.sweep is None:
            return {"har": str(self.folder / RECORDING)} if (self.folder / RECORDING).exists() else {}
        recording = exchanges.recording_of(self.sweep, views_of(self.sweep), finding)
        return {"har": _saved(recording)} if recording else {}


def with_redacted_har(settings: Settings, typed: Mapping[str, str] = {}) -> Settings:
    """If it has a HAR, a copy of that without the secrets."""
    return settings.model_copy(update={"har": _saved(exchanges.imported(settings, typed))} if settings.har else {})


def _saved(recording: Sequence[Exchange]) -> str:
    """The path of a copy that lasts as long as this process."""
    folder = Path(_scratch().name)
    exchanges.save(recording, path := folder / f"{len(list(folder.iterdir()))}.har")
    return str(path)


_scratch = cache(ScratchFolder)
