"""What `view`, `inspect` and `mcp` share."""

from pathlib import Path
from typing import Annotated

from typer import Option

HINT = "Open this address in a browser on this machine. Ctrl-C ends it."

Port = Annotated[int, Option(min=0, max=65535, metavar="N", show_default=False, help="Default: a free one.")]
OutDir = Annotated[
    Path, Option(metavar="DIR", show_default=False, help="Where recordings are saved. Default: the working folder.")
]
