"""What runs in a Dask worker. Values travel as plain pickles, so that arrays arrive writable."""

import pickle
import threading
from collections import deque
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

_PACKAGES = ("yomifuda", "sudachipy", "sudachidict-core", "pystemmer", "wordfreq")

_members: dict[str, Any] = {}
_shared: dict[str, Any] = {}
_forgotten: deque[str] = deque(maxlen=100)  # a task may still start after its run was stopped
_lock = threading.Lock()


def pack(value: object) -> bytes:
    return pickle.dumps(value, protocol=4)


def unpack(data: bytes) -> Any:
    return pickle.loads(data)


def versions() -> dict[str, str]:
    """The versions of the packages that decide how a text is analysed."""
    return {name: version(name) for name in _PACKAGES}


def apply(work: Callable[[Any, Any], Any], name: str, shared: bytes, item: bytes) -> bytes:
    with _lock:
        value = _shared[name] if name in _shared else unpack(shared)
        if name not in _forgotten:
            _shared[name] = value
    return pack(work(value, unpack(item)))


def start(name: str, make: Callable[..., Any], threads: int, arguments: bytes) -> bytes:
    _members[name] = make(threads, *unpack(arguments))
    return pack(None)


def call(name: str, method: str, arguments: bytes) -> bytes | None:
    """None if this worker has no such member, as after a restart."""
    member = _members.get(name)
    return None if member is None else pack(getattr(member, method)(*unpack(arguments)))


def forget(name: str) -> None:
    with _lock:
        _forgotten.append(name)
        _shared.pop(name, None)
    if (member := _members.pop(name, None)) is not None:
        member.close()
