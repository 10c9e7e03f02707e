"""Values from the environment that only the device may see. Everywhere else a secret is its `token`."""

import base64
import json
import os
import re
from urllib.parse import quote, quote_plus

from droidsweep.base.errors import BadInput

MIN_LENGTH = 4  # a shorter one would be found in the app's own words, and they would be hidden too

_TOKEN = re.compile(r"‹(\w+)›")


def token(name: str) -> str:
    return f"‹{name}›"


class Secrets:
    def __init__(self, worker: int = 1) -> None:
        self._worker = worker
        self._values: dict[str, str] = {}
        self._forms: list[str] = []  # the name of each group of the pattern
        self._pattern: re.Pattern[str] | None = None

    def __len__(self) -> int:
        return len(self._values)

    def tokens(self) -> dict[str, str]:
        """For every variable that is set, as a flow's variables."""
        own = (name.removesuffix(f"_{self._worker}") for name in os.environ)
        return {name: token(name) for name in (*os.environ, *own)}

    def add(self, name: str) -> str:
        """Hides the variable from now on, and gives its value. Worker 2 takes NAME_2 if that is set, else NAME."""
        if name not in self._values:
            value = os.environ.get(f"{name}_{self._worker}", os.environ.get(name))
            if value is None:
                raise BadInput(
                    f"the secret {name} has no value; set {name} or {name}_{self._worker} in the environment"
                )
            if len(value) < MIN_LENGTH:
                raise BadInput(f"the secret {name} is too short to hide; use {MIN_LENGTH} characters or more")
            self._values[name] = value
            forms = sorted(
                ((form, known) for known, secret in self._values.items() for form in _forms(secret)),
                key=lambda pair: (-len(pair[0]), pair),
            )
            self._forms = [known for _, known in forms]
            # A token stays as it is, even if a secret is part of its name.
            groups = [f"({re.escape(form)})" for form, _ in forms]
            self._pattern = re.compile("|".join([r"‹\w+›", *groups]), re.IGNORECASE)
        return self._values[name]

    def reveal(self, text: str) -> str:
        return _TOKEN.sub(lambda found: self.add(found[1]), text)

    def hide(self, text: str) -> str:
        if self._pattern is None:
            return text
        return self._pattern.sub(lambda m: token(self._forms[m.lastindex - 1]) if m.lastindex else m[0], text)


def _forms(value: str) -> set[str]:
    """As it may stand in a URL, a request or an error message."""
    encoded = base64.b64encode(value.encode(errors="replace")).decode().rstrip("=")
    escaped = (quote(value, safe="", errors="replace"), quote_plus(value, errors="replace"), json.dumps(value)[1:-1])
    return {value, value.strip() or value, encoded, *escaped}
