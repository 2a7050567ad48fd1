"""What runs in a Dask worker. Values travel as plain pickles, so that arrays arrive writable.

Dask owns all that a worker holds, and so frees it when the caller is done with it, or has died.
"""

import pickle
import threading
from collections.abc import Callable, Iterable
from importlib.metadata import version
from typing import Any

_PACKAGES = ("yomifuda", "sudachipy", "sudachidict-core", "pystemmer", "wordfreq")


def pack(value: object) -> bytes:
    return pickle.dumps(value, protocol=5)


def unpack(data: bytes) -> Any:
    return pickle.loads(data)


def versions() -> dict[str, str]:
    """The versions of the packages that decide how a text is analysed."""
    return {name: version(name) for name in _PACKAGES}


class Common:
    """What many tasks share. Each worker unpacks it once."""

    def __init__(self, data: bytes) -> None:
        self._data, self._lock = data, threading.Lock()
        self._unpacked: list[Any] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Common, (self._data,)

    def __sizeof__(self) -> int:
        return 2 * len(self._data)

    def run(self, is_tuple: bool, parts: Iterable[bytes]) -> Any:
        with self._lock:
            self._unpacked = self._unpacked or list(unpack(self._data))
        work, shared = self._unpacked
        values = tuple(map(unpack, parts))
        return work(shared, values if is_tuple else values[0])


def apply(common: Common, is_tuple: bool, parts: list[bytes]) -> bytes:
    return pack(common.run(is_tuple, parts))


def apply_apart(common: Common, is_tuple: bool, parts: list[bytes]) -> tuple[bytes, ...]:
    return tuple(map(pack, common.run(is_tuple, parts)))


def join(work: Callable[[Iterable[Any]], Any], results: list[bytes]) -> bytes:
    return pack(work(map(unpack, results)))
