"""The pictures that a flow takes and compares."""

import io
from pathlib import Path

from droidsweep.flows import gestures
from droidsweep.flows.commands import MatchScreenshot
from droidsweep.flows.driver import Driver, Halt, Outcome
from droidsweep.flows.selector import Selector
from droidsweep.flows.variables import mask

_TOLERANCE = 0.1  # Maestro's: of the distance between black and white


class Screenshots:
    def __init__(self, driver: Driver) -> None:
        self.taken: dict[str, bytes] = {}  # by file name
        self.at_failure: bytes | None = None
        self._failure: Halt | None = None
        self._driver = driver

    def take(self, name: str, crop: Selector | None, timeout_ms: int) -> None:
        self.taken[name] = self._picture(crop, timeout_ms)

    def note_failure(self, halt: Halt) -> None:
        """Nobody asked for this one, so it is left out if it could show a secret."""
        if halt is self._failure:
            return
        driver, self._failure = self._driver, halt
        texts = [text for w in driver.visible or () for text in (w.text, w.hint, w.description)]
        is_safe = driver.tree and not (driver.secrets and driver.tree.floating)
        is_safe = is_safe and all(mask(text, driver.secrets) == text for text in texts)
        self.at_failure = driver.session.guard.screenshot() if is_safe else None

    def difference(self, match: MatchScreenshot, folder: Path, timeout_ms: int) -> str | None:
        """How the screen differs from the reference, if it does by too much."""
        import numpy
        from PIL import Image

        try:
            has_file = (path := folder / match.name).is_file() or match.name not in self.taken
            reference = Image.open(path if has_file else io.BytesIO(self.taken[match.name])).convert("RGB")
        except (OSError, ValueError, Image.DecompressionBombError):
            return "there is no such picture beside the flow, and the flow took none of that name"
        shown = Image.open(io.BytesIO(self._picture(match.crop, timeout_ms))).convert("RGB")
        if shown.size != reference.size:
            return "the picture is {} x {}, and its reference {} x {}".format(*shown.size, *reference.size)
        squares = numpy.square(numpy.asarray(shown, numpy.int32) - numpy.asarray(reference, numpy.int32)).sum(axis=2)
        alike = 100 * float((squares <= 3 * (255 * _TOLERANCE) ** 2).mean())
        return f"only {alike:.1f}% of the pixels are alike" if alike < match.percent else None

    def _picture(self, crop: Selector | None, timeout_ms: int) -> bytes:
        from PIL import Image

        box = gestures.box_of(self._driver, crop, timeout_ms)
        if (png := self._driver.session.guard.screenshot()) is None:
            raise self._driver.halt(Outcome.DIVERGED, "no picture can be taken now")
        if crop is None:
            return png
        image, cropped = Image.open(io.BytesIO(png)), io.BytesIO()
        left, top, right, bottom = (edge * image.width // self._driver.screen[2] for edge in box)
        image.crop((left, top, max(right, left + 1), max(bottom, top + 1))).save(cropped, "PNG")
        return cropped.getvalue()
