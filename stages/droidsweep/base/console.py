"""The one console for progress and warnings. Results go to stdout; this writes to stderr."""

from rich.console import Console

stderr = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)
