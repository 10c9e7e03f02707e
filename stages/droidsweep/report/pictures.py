"""Screenshots, made small and put into the page itself. Where there is none, a sketch of the widgets stands in."""

import base64
import io
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from droidsweep.gui.tree import Flag, Tree
from droidsweep.store.log import Log

SHORT_SIDE = 400  # pixels; twice what the page shows, so that it stays sharp when enlarged
_LARGEST_SCREEN = 8192


@dataclass(frozen=True)
class Picture:
    uri: str
    width: int  # of the screen, in its own pixels
    height: int
    is_sketch: bool = False


def screenshots(log: Log, digests: Collection[str], short_side: int | None = SHORT_SIDE) -> dict[str, Picture]:
    """With no `short_side` they stay as they are. One that cannot be decoded is left out."""
    query = "SELECT screenshot, png FROM raw.screenshots WHERE screenshot IN (SELECT unnest(?::VARCHAR[]))"
    pictures = ((row["screenshot"], _shrunk(row["png"], short_side)) for row in log.stream(query, list(digests)))
    return {digest: picture for digest, picture in pictures if picture}


@lru_cache(maxsize=128)  # most reproducers begin on the same few screens
def _shrunk(png: bytes, short_side: int | None) -> Picture | None:
    try:
        with Image.open(io.BytesIO(png), formats=["PNG", "JPEG"]) as image:
            if short_side is None:
                return Picture(
                    f"data:{image.get_format_mimetype()};base64,{base64.b64encode(png).decode()}", *image.size
                )
            return Picture(_uri(image.convert("RGB"), short_side), *image.size)
    except (OSError, Image.DecompressionBombError):
        return None


def sketch(tree: Tree, short_side: int = SHORT_SIDE) -> Picture:
    root = tree[0] if len(tree) else None
    # A dialog is centred, so its margins tell the size of the screen.
    width, height = (root.left + root.right, root.top + root.bottom) if root else (0, 0)
    width, height = (min(max(side, 1), _LARGEST_SCREEN) for side in (width, height))
    scale = min(short_side / min(width, height), 3 * short_side / max(width, height))
    image = Image.new("RGB", (max(1, round(width * scale)), max(1, round(height * scale))), "#c9ced6")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(short_side // 24)
    for position, widget in enumerate(tree):
        left, top, right, bottom = (side * scale for side in widget[-4:])
        if right <= left or bottom <= top:
            continue
        if position == 0 or widget.has(Flag.CLICKABLE | Flag.EDITABLE | Flag.CHECKABLE):
            draw.rectangle((left, top, right, bottom), fill=None if position else "white", outline="#aab2bf")
        if words := " ".join((widget.text or widget.hint or widget.description)[:60].split()):
            words = "•••" if widget.has(Flag.PASSWORD) else words
            draw.text((left + 4, (top + bottom) / 2), words, fill="#2b3340", font=font, anchor="lm")
    return Picture(_uri(image, short_side), width, height, is_sketch=True)


def _uri(image: Image.Image, short_side: int) -> str:
    longest = round(short_side * max(image.size) / min(image.size))
    image.thumbnail((longest, longest), reducing_gap=1.25)
    data = io.BytesIO()
    image.save(data, "WEBP", quality=75, method=2)
    return f"data:image/webp;base64,{base64.b64encode(data.getvalue()).decode()}"
