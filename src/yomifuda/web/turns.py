"""Calls to the API take turns, in the order that they came.

Python runs one thread at a time, so twenty calls at once all finish late, and waste time on changing over.
"""

import asyncio

from starlette.types import ASGIApp, Receive, Scope, Send

LONGEST_TURN = 0.25  # seconds; a download or an upload then goes on beside the others


class Turns:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._turn = app, asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/api/"):
            await self._app(scope, receive, send)
            return

        def end_turn() -> None:
            if not timer.cancelled():
                timer.cancel()
                self._turn.release()

        await self._turn.acquire()
        timer = asyncio.get_running_loop().call_later(LONGEST_TURN, end_turn)
        try:
            await self._app(scope, receive, send)
        finally:
            end_turn()
