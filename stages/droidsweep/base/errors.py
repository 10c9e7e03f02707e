"""The errors that end a command with one line and a documented exit status."""


class DroidsweepError(Exception):
    """Its message is for the user: one line that names the cause and the remedy."""

    exit_status = 3


class BadInput(DroidsweepError):
    """A file, flag or setting is wrong, or a tool is missing. Nothing was done."""

    exit_status = 2


class Denied(BadInput):
    """A server refuses these credentials, or this request with them."""


class Incomplete(DroidsweepError):
    """The work could not be finished, so its result is no pass."""

    exit_status = 3
