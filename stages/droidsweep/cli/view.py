"""`droidsweep view`."""

from contextlib import closing
from functools import partial
from pathlib import Path

from droidsweep.cli import options as o
from droidsweep.cli import privileges, serving


def view(
    port: serving.Port = 0,
    out: serving.OutDir = Path(),
    device: o.DeviceName = None,
    config: o.ConfigFile = None,
    hosts: privileges.AllowHosts = None,
    secrets: privileges.SecretNames = None,
    allow_unconfined: o.AllowUnconfined = False,
    allow_phones: o.AllowPhones = False,
    store: o.StoreDir = None,
) -> int:
    """Browse the store: findings with their timelines, triage, trends, screens and SQL.

    It prints its address. The flags for the device apply to "Open here", which starts the app at a finding's step.
    """
    from droidsweep.base.console import stderr
    from droidsweep.live.saving import Folder
    from droidsweep.runner.config import load_settings
    from droidsweep.store.store import Store
    from droidsweep.web.inspector import Inspector
    from droidsweep.web.server import listen, serve
    from droidsweep.web.viewer import Viewer

    flags = privileges.as_settings(hosts, secrets, unconfined=allow_unconfined, phones=allow_phones)
    given = load_settings(config, device=device, confirm_on="", workers=1, **flags)
    Store(store).require()
    with listen(port) as listener, closing(Inspector(Folder(out))) as inspector:
        stderr.print(serving.HINT)
        serve(Viewer(partial(Store, store), given, inspector).routes(), listener)
    return 0
