"""`droidsweep airflow`."""

import importlib.util
import shlex
import time
from pathlib import Path
from typing import Annotated

from typer import Option

from droidsweep.base.errors import BadInput
from droidsweep.cli import options as o


def airflow(
    config: Annotated[
        Path | None,
        Option(metavar="FILE", envvar="DROIDSWEEP_NIGHTLY", help="The apps to sweep each night, and the hosts."),
    ] = None,
    port: Annotated[int, Option(min=1, max=65535, metavar="PORT", help="Of the web interface, on loopback.")] = 8080,
    home: Annotated[
        Path | None, Option(metavar="DIR", help="Airflow's own files. Default: STORE-airflow, beside the store.")
    ] = None,
    setup_only: Annotated[
        bool, Option("--setup-only", help="Only make the database and pools, in the Airflow that you already have.")
    ] = False,
    store: o.StoreDir = None,
) -> int:
    """Start a local Airflow with droidsweep's DAGs and pools."""
    if importlib.util.find_spec("airflow") is None:
        raise BadInput("Airflow is not installed; install droidsweep with its extra: pip install '.[airflow]'")

    from droidsweep.airflow import standalone
    from droidsweep.airflow.nightly import load_nightly
    from droidsweep.base.console import stderr
    from droidsweep.store.store import Store

    nightly = load_nightly(config, store)
    if setup_only:
        standalone.initialise(nightly, home)
        return 0
    store_root = Store(nightly.store).root
    # Not in the store: Airflow runs the code that it finds in its home, and keeps its keys there.
    home = (home or Path(f"{store_root.resolve()}-airflow")).absolute()
    standalone.require_free(port)
    stderr.print(f"Setting up Airflow in {home}")
    standalone.write_home(home, port, config, nightly)
    standalone.initialise(nightly, home)
    with standalone.running(home, port) as services:
        print(f"Airflow is at http://127.0.0.1:{port}; admin's password is in {home / standalone.PASSWORD_FILE}")
        print(f"For the `airflow` command: export AIRFLOW_HOME={shlex.quote(str(home))}")
        print("Ctrl-C stops it.", flush=True)
        try:
            while True:
                services.check()
                time.sleep(1)
        except KeyboardInterrupt:
            return 0
