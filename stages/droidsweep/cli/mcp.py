"""`droidsweep mcp`."""

from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from droidsweep.cli import options as o
from droidsweep.cli import privileges, serving


def mcp(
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
    """Serve the findings and the live app to a coding agent, over the Model Context Protocol on stdio.

    The agent gets only the hosts, secrets and devices that these flags grant.
    """
    from droidsweep.agent.server import server_of
    from droidsweep.agent.tools import Tools
    from droidsweep.live.saving import Folder
    from droidsweep.runner.config import load_settings
    from droidsweep.store.store import Store

    flags = privileges.as_settings(hosts, secrets, unconfined=allow_unconfined, phones=allow_phones)
    given = load_settings(config, device=device, confirm_on="", api=api, workers=1, **flags)
    with closing(Tools(partial(Store, store), given, Folder(out))) as tools, suppress(KeyboardInterrupt):
        server_of(tools).run()
    return 0
