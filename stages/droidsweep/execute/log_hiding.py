"""Cuts a step's log to size, and hides secrets and credentials in it."""

import re
from collections.abc import Sequence

from droidsweep.execute.secrets import Secrets
from droidsweep.gui.log import STEP_CHARACTERS, LogEntry, newest

# Less than the 4,000 at which a device cuts, so that a secret which it cut in two is not kept.
_MESSAGE_CHARACTERS = 3_000
_TAG_CHARACTERS = 100
# What a server gave the app in return for a secret, as HTTP libraries log it: in a header, a URL, a form or JSON.
_CREDENTIAL = re.compile(
    r"""((?:authorization|cookie)\\?["']?\ ?[:=]\ ?).+
    | ((?:token|password|passwd|secret|api[_-]?key|session[_-]?id)\\?["']?\ ?[:=]\ ?\\?["']? | bearer\ )
      (?!‹) (?:(?<=")[^"‹\n]+ | [^\s"'&,;‹]+)
    | \beyJ[\w-]{8,}\.[\w.-]+""",
    re.IGNORECASE | re.VERBOSE,
)
_CREDENTIAL_WORDS = ("authorization", "cookie", "token", "passw", "secret", "api", "session", "bearer", "eyj")


def hide_log(entries: Sequence[LogEntry], secrets: Secrets) -> tuple[LogEntry, ...]:
    return tuple(_hide(entry, secrets) for entry in newest(entries, STEP_CHARACTERS))


def _hide(entry: LogEntry, secrets: Secrets) -> LogEntry:
    message = secrets.hide(entry.message)
    if any(map(message.lower().__contains__, _CREDENTIAL_WORDS)):  # far quicker than the pattern
        message = _CREDENTIAL.sub(r"\1\2•••", message)
    return LogEntry(entry.level, secrets.hide(entry.tag)[:_TAG_CHARACTERS], message[:_MESSAGE_CHARACTERS])
