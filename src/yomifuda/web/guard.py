"""Which requests reach the app at all, and the headers that every answer carries."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from yomifuda.messages import Message
from yomifuda.web.replies import error_reply

UPLOAD_PATH = "/api/upload"
LARGEST_UPLOAD, LARGEST_BODY = 1 << 30, 2 << 20
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


class Guard:
    def __init__(self, app: ASGIApp, host_names: Collection[str], any_address: bool) -> None:
        """With `any_address`, a Host that is an IP address passes too: no DNS record can be aimed at it."""
        self._app, self._any_address = app, any_address
        self._host_names = {name.lower() for name in host_names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        most, received = LARGEST_UPLOAD if scope["path"] == UPLOAD_PATH else LARGEST_BODY, 0
        too_large = HTTPException(413, Message("web.too_large", megabytes=most >> 20))

        async def receive_capped() -> Event:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise too_large
            return message

        async def send_with_headers(message: Event) -> None:
            if message["type"] == "http.response.start":
                caching = "no-store" if scope["path"].startswith("/api/") else "no-cache"
                MutableHeaders(scope=message).update(_HEADERS | {"Cache-Control": caching})
            await send(message)

        headers = Headers(scope=scope)
        length = headers.get("content-length", "")
        refusal = self._refusal(scope["method"], scope["path"], headers) or (
            length.isdecimal() and int(length) > most and too_large
        )
        app = error_reply(refusal) if refusal else self._app
        await app(scope, receive_capped, send_with_headers)

    def _refusal(self, method: str, path: str, headers: Headers) -> HTTPException | None:
        host = headers.get("host", "").lower()
        try:
            name, origin = (
                urlsplit(f"//{host}").hostname or "",
                urlsplit(headers.get("origin", f"//{host}")).netloc,
            )
        except ValueError:
            name = origin = ""
        if name not in self._host_names and not (self._any_address and is_address(name)):
            return HTTPException(400, Message("web.unknown_host"))
        is_cross_site = origin.lower() != host or headers.get("sec-fetch-site", "none") not in (
            "none",
            "same-origin",
        )
        # A link from another site may open the page, but not start an export or any other work.
        if is_cross_site and (method not in ("GET", "HEAD") or path.startswith("/api/")):
            return HTTPException(403, Message("web.cross_site"))
        return None
