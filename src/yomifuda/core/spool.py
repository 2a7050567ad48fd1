"""Arrays that move to a temporary file once there are too many, so that the system can page them out."""

import tempfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.errors import OutputError

IN_MEMORY_BYTES, _FILE_BYTES = 1 << 30, 256 << 20
_ALIGNMENT = 64


class Spool:
    """Its files are unnamed, so each is deleted once no array in it is in use."""

    def __init__(self) -> None:
        self._kept = 0
        self._room: NDArray[np.uint8] = np.empty(0, np.uint8)

    def keep(self, values: NDArray[Any]) -> NDArray[Any]:
        self._kept += values.nbytes
        if self._kept <= IN_MEMORY_BYTES or not values.nbytes:
            return values
        if values.nbytes > len(self._room):
            self._room = _mapped(max(values.nbytes, min(self._kept, _FILE_BYTES)))
        copy = self._room[: values.nbytes].view(values.dtype).reshape(values.shape)
        copy[...] = values
        self._room = self._room[-(-values.nbytes // _ALIGNMENT) * _ALIGNMENT :]
        return copy


def _mapped(size: int) -> NDArray[np.uint8]:
    try:
        with tempfile.TemporaryFile(prefix="yomifuda-") as file:
            # On a full disk this fails cleanly, where a store into a sparse file would crash.
            file.write(bytes(size))
            file.flush()
            return np.asarray(np.memmap(file, np.uint8, "r+"))
    except OSError as error:
        raise OutputError("files.no_temporary_room", cause=error.strerror) from None
