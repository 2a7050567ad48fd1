"""Values that move to a temporary file once there are too many."""

import pickle
import tempfile
import threading
import weakref
from collections.abc import Callable
from functools import partial
from typing import IO, Any, NamedTuple

from yomifuda.core.errors import OutputError

IN_MEMORY_BYTES = 96 << 20


class Spooled(NamedTuple):
    load: Callable[[], Any]


class Spool:
    """Threads may share it. Its file is unnamed, and is deleted once none of its values is in use."""

    def __init__(self) -> None:
        self._room, self._lock = IN_MEMORY_BYTES, threading.Lock()
        self._file: IO[bytes] | None = None

    def keep(self, value: object) -> Spooled:
        arrays: list[pickle.PickleBuffer] = []  # measured without being copied
        size = len(pickle.dumps(value, protocol=5, buffer_callback=arrays.append))
        with self._lock:
            self._room -= size + sum(memoryview(array).nbytes for array in arrays)
            if self._room >= 0:
                return Spooled(lambda: value)
            data = pickle.dumps(value, protocol=5)
            try:
                if self._file is None:
                    self._file = tempfile.TemporaryFile(prefix="yomifuda-")  # noqa: SIM115
                    weakref.finalize(self, self._file.close)
                start = self._file.seek(0, 2)
                self._file.write(data)
                self._file.flush()
            except OSError as error:
                raise OutputError("files.no_temporary_room", cause=error.strerror) from None
        return Spooled(partial(self._load, self._file, start, len(data)))

    def _load(self, file: IO[bytes], start: int, size: int) -> Any:
        # Not mapped: mapped pages would count as this process's memory for as long as the system has room.
        with self._lock:
            file.seek(start)
            data = file.read(size)
        return pickle.loads(data)
