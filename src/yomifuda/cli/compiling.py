"""Tell the user why the first run is slow."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event

from yomifuda.cli.messages import say

NOTICE = "Compiling the fast routines for this computer. Later runs reuse them and start sooner."


class _FirstCompile(event.Listener):  # type: ignore[misc]
    def __init__(self) -> None:
        self._said = threading.Lock()

    def on_start(self, started: event.Event) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("yomifuda.")
        if ours and self._said.acquire(blocking=False):
            say(NOTICE)

    def on_end(self, ended: event.Event) -> None:
        pass


@contextmanager
def compile_notice() -> Iterator[None]:
    """Numba sends this event for real compiles only, not for code loaded from its cache."""
    with event.install_listener("numba:compile", _FirstCompile()):
        yield
