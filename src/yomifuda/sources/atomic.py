"""Replace a file whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

BUFFER_BYTES = 1 << 20

_unfinished: set[Path] = set()
_scratch: set[str] = set()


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


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="yomifuda-") as folder:
        _scratch.add(folder)
        try:
            yield Path(folder)
        finally:
            _scratch.discard(folder)


def discard_unfinished() -> None:
    """For a process that is about to exit without unwinding."""
    for partial in list(_unfinished):
        with suppress(OSError):
            partial.unlink()
    for folder in list(_scratch):
        shutil.rmtree(folder, ignore_errors=True)
