"""Serves pages to this machine's own browser, and to no other site."""

import contextlib
import errno
import functools
import socket
from collections.abc import Callable, Sequence
from typing import Any

import duckdb
import jinja2
import uvicorn
from pydantic import ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from droidsweep.base.errors import BadInput, DroidsweepError
from droidsweep.report.render import environment

HOST = "127.0.0.1"
MAX_BODY = 200_000

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; "
    "img-src data: blob:; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def listen(port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "cannot be opened by this user"
        raise BadInput(f"port {port} {cause}; give another --port, or none for a free one") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each answer's body waits for an ACK
    return listener


def url_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"


def server_of(routes: Sequence[BaseRoute]) -> uvicorn.Server:
    errors = (HTTPException, DroidsweepError, ValidationError, duckdb.Error, OSError)
    app = Starlette(
        routes=[Mount("/static", StaticFiles(packages=[("droidsweep.web", "static")])), *routes],
        middleware=[Middleware(_OwnPagesOnly)],
        exception_handlers=dict.fromkeys(errors, _explain),
    )
    config = uvicorn.Config(
        app, log_level="error", loop="asyncio", ws="none", lifespan="off", proxy_headers=False,
        timeout_graceful_shutdown=2,
    )  # fmt: skip
    return uvicorn.Server(config)


def serve(routes: Sequence[BaseRoute], listener: socket.socket) -> None:
    """Prints the address, and serves until it is interrupted."""
    with contextlib.suppress(KeyboardInterrupt):
        server = server_of(routes)
        print(url_of(listener), flush=True)
        server.run([listener])


def route(path: str, handler: Callable[..., Response], method: str = "GET") -> Route:
    """The path's, the query's and the form's values become the handler's arguments, checked by their types."""
    checked = validate_call(handler)

    async def endpoint(request: Request) -> Response:
        values = {**(await request.form(max_files=0) if method == "POST" else request.query_params)}
        return await run_in_threadpool(functools.partial(checked, **values | request.path_params))

    return Route(path, endpoint, methods=[method])


def page(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(_templates().get_template(template).render(values).encode(errors="replace"), status)


@functools.cache
def _templates() -> jinja2.Environment:
    loaders = [jinja2.PackageLoader(f"droidsweep.{package}") for package in ("web", "report")]
    return environment().overlay(loader=jinja2.ChoiceLoader(loaders))


def _explain(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            status, message = error.status_code, error.detail
        case ValidationError():  # its own text would quote the value, which may be a password
            status, message = 400, "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        case DroidsweepError():
            status, message = 400 if isinstance(error, BadInput) else 503, str(error)
        case _:
            status, message = 503, f"a file could not be read, perhaps because it was just removed; reload ({error})"
    if "text/html" in request.headers.get("accept", ""):
        return page("error.html.j2", status, message=message)
    return PlainTextResponse(message.encode(errors="replace"), status)


class _OwnPagesOnly:
    """Refuses a request for another host name, which DNS may have pointed here, and one that another site made."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (_refusal(scope["method"], Headers(scope=scope)) or self._app)(scope, receive, send_guarded)


def _refusal(method: str, headers: Headers) -> Response | None:
    host = headers.get("host", "")
    if host.partition(":")[0] not in (HOST, "localhost"):
        return PlainTextResponse(f"droidsweep answers only as {HOST} or localhost", 403)
    is_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
    is_own = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    if headers.get("origin", f"http://{host}") != f"http://{host}" or not (is_own or is_link):
        return PlainTextResponse("droidsweep answers only its own pages", 403)
    if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY:
        return PlainTextResponse(f"a request must state its length, of at most {MAX_BODY:,} bytes", 413)
    return None
