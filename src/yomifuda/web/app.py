"""The application, and the server that runs it."""

import logging
import mimetypes
import signal
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from types import FrameType

import uvicorn
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from yomifuda.core.errors import OptionError, YomifudaError
from yomifuda.core.temp_files import discard_all
from yomifuda.messages import section
from yomifuda.store.database import close_all
from yomifuda.web import documents_api, downloads_api, readers_api, setup_api, themes_api, upkeep_api
from yomifuda.web.guard import LOOPBACK_NAMES, Guard
from yomifuda.web.replies import Reply, error_reply
from yomifuda.web.turns import Turns
from yomifuda.web.workspace import Workspace

SHORTEST_TOKEN = 16
# On Windows, Python takes these from the registry, where they may be wrong. Browsers then refuse the files.
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(workspace: Workspace, token: str | None = None, host_names: Sequence[str] = ()) -> FastAPI:
    # The interactive documentation pages would load scripts from outside.
    app = FastAPI(title="yomifuda", version=version("yomifuda"), docs_url=None, redoc_url=None)
    app.state.workspace, app.state.token = workspace, token
    app.add_middleware(Turns)
    app.add_middleware(Guard, host_names=[*LOOPBACK_NAMES, *host_names], any_address=token is not None)
    for kind in (YomifudaError, HTTPException, RequestValidationError, OSError, ClientDisconnect):
        app.add_exception_handler(kind, lambda _, error: error_reply(error))
    for module in (setup_api, upkeep_api, documents_api, themes_api, downloads_api, readers_api):
        app.include_router(module.router)
    app.add_route("/messages.json", lambda _: Reply(section("web")))
    for extension, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, extension)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def serve(
    store: Path,
    host: str,
    port: int,
    token: str | None,
    host_names: Sequence[str],
    announce: Callable[[str], None],
) -> None:
    """Runs until interrupted. `announce` is given the address to open."""
    if token is None and (host not in LOOPBACK_NAMES or host_names):
        raise OptionError("web.needs_token")
    if token is not None and not (
        len(token) >= SHORTEST_TOKEN and token.isascii() and token.isprintable() and " " not in token
    ):
        raise OptionError("web.bad_token", shortest=SHORTEST_TOKEN)
    with _tidy_stop(), closing(Workspace(store)) as workspace, _listen(host, port) as listener:
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        app = create_app(workspace, token, [name, *host_names])
        threading.Thread(target=workspace.warm_up, daemon=True).start()
        announce(f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/")
        config = uvicorn.Config(app, log_level="warning", server_header=False, timeout_graceful_shutdown=2)
        server = uvicorn.Server(config)
        # A request that is cut short at the end is no news.
        logging.getLogger("uvicorn.error").addFilter(lambda _: not server.should_exit)
        server.run([listener])


@contextmanager
def _tidy_stop() -> Iterator[None]:
    """Close every collection before the process's own handlers end it.

    uvicorn has its own handlers while it serves, and raises the signal again once it has stopped.
    """

    def stop(number: int, frame: FrameType | None) -> None:
        for each in earlier:
            signal.signal(each, signal.SIG_IGN)  # a second Ctrl-C
        logging.disable()  # other threads are about to fail
        close_all()
        discard_all()
        signal.signal(number, earlier[number])
        signal.raise_signal(number)

    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    earlier = {number: signal.getsignal(number) for number in numbers}
    earlier = {number: handler for number, handler in earlier.items() if handler != signal.SIG_IGN}  # nohup
    for number in earlier:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise OptionError("web.cannot_listen", host=host, port=port, reason=error.strerror) from None
    # asyncio does not set this on a socket made so, and each reply would wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
