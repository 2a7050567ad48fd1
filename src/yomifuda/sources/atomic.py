"""Replace a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from yomifuda.sources.lines import BUFFER_BYTES

_unfinished: set[Path] = set()


@contextmanager
def replacing(target: Path) -> Iterator[IO[bytes]]:
    """A new file that takes the target's place, and its permissions, if the block ends without an error."""
    partial = target.with_name(f".yomifuda-{os.urandom(6).hex()}.partial")
    _unfinished.add(partial)
    try:
        with partial.open("xb", BUFFER_BYTES) as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
        _unfinished.discard(partial)


def discard_unfinished() -> None:
    """For a process that is about to exit without unwinding."""
    for partial in list(_unfinished):
        with suppress(OSError):
            partial.unlink()
