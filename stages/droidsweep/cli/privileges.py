"""The flags that grant privileges, such as network access, which a store cannot grant."""

from typing import Annotated, Any

from typer import Option

ConfirmOn = Annotated[str | None, Option(metavar="DEVICE", help="Also replay each finding there, such as on adb.")]
AllowHosts = Annotated[
    list[str] | None, Option("--allow-host", metavar="HOST:PORT", help="Let the app reach it, as network.allow does.")
]
SecretNames = Annotated[
    list[str] | None, Option("--secret", metavar="NAME", help="Let stored flows type this environment variable.")
]


def as_settings(
    hosts: list[str] | None, secrets: list[str] | None, *, unconfined: bool, phones: bool
) -> dict[str, Any]:
    """The flags as arguments of `load_settings`, where None leaves the config's value."""
    return {
        "network": {"allow": hosts} if hosts else None,
        "secrets": secrets or None,
        "allow_unconfined": unconfined or None,
        "allow_phones": phones or None,
    }
