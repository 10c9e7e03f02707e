"""The page that shows the live app."""

import functools
import threading
from collections.abc import Callable
from dataclasses import asdict

from pydantic import validate_call
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import BaseRoute

from droidsweep.base.errors import BadInput
from droidsweep.failures.signature import signature_of
from droidsweep.gui.tree import Flag
from droidsweep.live.aiming import selector_of, takes_touches
from droidsweep.live.app import LiveApp, Text
from droidsweep.live.recording import Kind
from droidsweep.live.saving import Folder
from droidsweep.report.stack import blocks_of
from droidsweep.report.strip import ENDINGS
from droidsweep.report.widgets import lines_of
from droidsweep.web.server import page, route

_MOST_LOG_LINES = 300
_ACTS = {"tap", "tap_at", "type_text", "swipe", "scroll", "press", "rotate", "wait", "launch", "end_process"}
_ACTS |= {"expect", "begin_here", "undo", "redo", "restart"}  # the methods of `LiveApp` that the page may call


class Inspector:
    """It holds one live app at a time. `back` is the page that opened it."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._live: LiveApp | None = None
        self._back: str | None = None
        self._version = 0  # of the screen; a click on an older one, as from a second tab, must not land on this one

    def routes(self) -> list[BaseRoute]:
        return [
            route("/", self._page),
            route("/picture", self._picture),
            route("/panels", self._panels),
            route("/act/{name}", self._act, "POST"),
            route("/expect", self._expect, "POST"),
            route("/try", self._try, "POST"),
            route("/save", self._save, "POST"),
        ]

    def show(self, start: Callable[[], LiveApp], back: str | None = None) -> None:
        """The app that was open ends first, since both may need the same phone."""
        with self._lock:
            self.close()
            self._version += 1
            self._live, self._back = start(), back

    def close(self) -> None:
        live, self._live = self._live, None
        if live:
            live.close()

    @property
    def _app(self) -> LiveApp:
        if self._live is None:
            raise HTTPException(404, "no app is open; open a finding, and choose Open here")
        return self._live

    def _page(self) -> Response:
        with self._lock:
            return page("inspect.html.j2", app=self._app.app, back=self._back, folder=self._folder.path.absolute())

    def _picture(self) -> Response:
        with self._lock:
            return self._screen()

    def _screen(self) -> Response:
        headers = {"Screen-Version": str(self._version), "Screen-Size": "{} {}".format(*self._app.size)}
        picture = self._app.picture()
        return Response(picture[0], 200, headers, picture[1]) if picture else Response(None, 204, headers)

    def _act(self, name: str, version: int, **values: str) -> Response:
        """Answers with the picture alone, so that nothing delays it. The page then asks for its panels."""
        if name not in _ACTS:
            raise HTTPException(404, f"there is no action {name!r}")
        with self._lock:
            if version != self._version:
                raise HTTPException(409, "the screen had changed, so nothing was done; this is how it looks now")
            self._version += 1
            _checked(name, self._app)(**values)
            return self._screen()

    def _panels(self, kind: Kind = "login") -> Response:
        with self._lock:
            live = self._app
            tree, failure = live.current.tree, next(iter(live.current.failures), None)
            try:
                script, lack = live.recording.text(kind), ""
            except BadInput as error:
                script, lack = "", str(error)
            log = [
                {"number": seq, "level": level, "tag": tag, "message": message}
                for seq, step in enumerate(live.shown)
                for level, tag, message in step.after.log
            ]
            sent = [
                asdict(request) | {"number": seq}
                for seq, step in enumerate(live.shown)
                for request in step.after.requests
            ]
            return page(
                "panels.html.j2",
                live=live,
                kind=kind,
                widgets=[
                    {
                        "line": line,
                        "selector": selector_of(tree, line.position),
                        "is_touched": takes_touches(tree, line.position),
                        "field": live.label_of_field(line.position) if line.widget.has(Flag.EDITABLE) else None,
                        "is_secret": line.widget.has(Flag.EDITABLE) and live.is_secret_field(line.position),
                    }
                    for line in lines_of(tree)
                    if tree
                ],
                failure=failure and ENDINGS[failure.kind],
                cause=failure and signature_of(failure, live.app.package),
                blocks=blocks_of(failure.raw if failure else "", live.app.package),
                script=script,
                lack=lack,
                request_rows=sent[-_MOST_LOG_LINES:],
                log_lines=log[-_MOST_LOG_LINES:],
            )

    def _expect(self, text: Text, visible: bool) -> Response:
        with self._lock:
            return page("result.html.j2", holds=self._app.expect_text(text, visible))

    def _try(self, kind: Kind) -> Response:
        with self._lock:
            self._version += 1
            return page("result.html.j2", ending=self._app.try_out(kind))

    def _save(self, kind: Kind, name: str) -> Response:
        with self._lock:
            return page("result.html.j2", saved=self._folder.save(self._app, kind, name))


@functools.lru_cache(maxsize=len(_ACTS))
def _checked(name: str, live: LiveApp) -> Callable[..., None]:
    """The method, with its arguments read from text by their types."""
    checked: Callable[..., None] = validate_call(getattr(live, name))
    return checked
