"""`droidsweep inspect`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument

from droidsweep.cli import options as o
from droidsweep.cli import privileges, serving


def inspect(
    apk: Annotated[Path, Argument(metavar="APP.apk", help="The app to run.")],
    port: serving.Port = 0,
    out: serving.OutDir = Path(),
    device: o.DeviceName = None,
    api: o.ApiLevel = None,
    config: o.ConfigFile = None,
    hosts: privileges.AllowHosts = None,
    secrets: privileges.SecretNames = None,
    allow_unconfined: o.AllowUnconfined = False,
    allow_phones: o.AllowPhones = False,
    store: o.StoreDir = None,
) -> int:
    """Use the app in a browser, and save what you did as a login, a rule or a flow.

    It prints its address once the app has started. Nothing goes into the store.
    """
    from droidsweep.base.console import stderr
    from droidsweep.live.opening import open_apk
    from droidsweep.live.saving import Folder
    from droidsweep.runner.config import load_settings
    from droidsweep.web.inspector import Inspector
    from droidsweep.web.server import listen, serve

    flags = privileges.as_settings(hosts, secrets, unconfined=allow_unconfined, phones=allow_phones)
    settings = load_settings(config, device=device, confirm_on="", api=api, workers=1, **flags)
    with listen(port) as listener, closing(Inspector(Folder(out))) as inspector:
        inspector.show(lambda: open_apk(apk, settings))
        stderr.print(serving.HINT)
        serve(inspector.routes(), listener)
    return 0
