"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

StoreDir = Annotated[
    Path | None,
    Option(
        "--store",
        metavar="DIR",
        help="Where results are kept: a folder, or s3://BUCKET/PREFIX. "
        "Default: $DROIDSWEEP_STORE, data/store in a checkout, else ./droidsweep-data.",
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
SweepId = Annotated[
    str | None, Option("--sweep", metavar="ID", help="A sweep's id, or the start of it. Default: the newest.")
]
Channel = Annotated[str | None, Option("--channel", metavar="NAME", help="Only of this branch or flavour.")]
Package = Annotated[str | None, Option("--package", metavar="NAME", help="Only of this app.")]
ConfigFile = Annotated[Path | None, Option("--config", metavar="FILE", help="A TOML file of settings; flags win.")]
DeviceName = Annotated[
    str | None, Option("--device", metavar="DEVICE", help="embedded, the default; adb; or adb:SERIAL,...")
]
AllowPhones = Annotated[
    bool, Option("--allow-phones", help="Let plain `adb` use physical devices too. The app's data there is wiped.")
]
ApiLevel = Annotated[
    int | None, Option("--api", metavar="LEVEL", help="The embedded device's API level. Default: what suits the APK.")
]
BudgetText = Annotated[
    str | None, Option("--budget", metavar="BUDGET", help="All device work, as time (10m) or events (2000ev).")
]
WorkerCount = Annotated[
    int | None,
    Option("--workers", metavar="N", help="Devices at once. Default: all over adb; else one for two cores, up to 4."),
]
HarFile = Annotated[
    str | None, Option("--har", metavar="FILE", help="Answer the app's HTTP from this recording, with no network.")
]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="Seeds every random choice. Default: 0.")]
AllowUnconfined = Annotated[
    bool, Option("--allow-unconfined", help="Run the app even if this machine offers no sandbox.")
]
