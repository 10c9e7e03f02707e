"""The list of commands, and the one place where an error becomes a line and an exit status."""

import functools
import io
import os
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Annotated, Any, NoReturn

import typer

from droidsweep.base.errors import DroidsweepError
from droidsweep.cli import (
    airflow,
    demo,
    doctor,
    export,
    findings,
    gc,
    import_,
    inspect,
    mcp,
    replay,
    report,
    rerun,
    scan,
    sql,
    sweep,
    triage,
    view,
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Exit status: 0 clean, 1 a new finding or a failed flow, 2 bad input, 3 incomplete.",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"droidsweep {version('droidsweep')}")
        raise typer.Exit


@app.callback()
def _top(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Finds bugs in an Android app, and hands back a replayed reproducer for each. Start with `droidsweep demo`."""


def _guarded(command: Callable[..., int]) -> Callable[..., None]:
    """Turns a command's errors into exit statuses. Python's own status for one is 1, which would read as a finding."""

    @functools.wraps(command)
    def run(**options: Any) -> None:
        try:
            status = command(**options)
            sys.stdout.flush()
        except DroidsweepError as error:
            _fail(str(error), error.exit_status)
        except KeyboardInterrupt:
            _fail("interrupted; what was committed is kept, and `droidsweep sweep --resume` goes on with a sweep", 3)
        except BrokenPipeError:  # as with `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(3) from None
        except OSError as error:
            _fail(f"{error}; what was committed is kept", 3)
        except Exception:
            traceback.print_exc()
            _fail("this is a fault of droidsweep itself; please report it with the trace above", 3)
        raise typer.Exit(status)

    return run


def _fail(message: str, status: int) -> NoReturn:
    print(f"droidsweep: {message}", file=sys.stderr)
    raise typer.Exit(status)


_COMMANDS: dict[str, Callable[..., int]] = {
    "demo": demo.demo,
    "sweep": sweep.sweep,
    "view": view.view,
    "inspect": inspect.inspect,
    "findings": findings.findings,
    "report": report.report,
    "export": export.export,
    "triage": triage.triage,
    "replay": replay.replay,
    "rerun": rerun.rerun,
    "scan": scan.scan,
    "import": import_.import_,
    "sql": sql.sql,
    "gc": gc.gc,
    "doctor": doctor.doctor,
    "mcp": mcp.mcp,
    "airflow": airflow.airflow,
}
for _name, _command in _COMMANDS.items():
    app.command(_name)(_guarded(_command))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # an app's text must not fail on a narrow terminal encoding
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    app(prog_name="droidsweep")
