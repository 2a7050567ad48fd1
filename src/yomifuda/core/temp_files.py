"""Temporary files and folders, known to a process that may have to exit without unwinding."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_TRIES = 3  # a worker may add a file to a folder while it is being emptied
_paths: set[Path] = set()


def track(path: Path) -> Path:
    _paths.add(path)
    return path


def discard(path: Path) -> None:
    for _ in range(_TRIES):
        if not path.is_dir():
            break
        shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
    _paths.discard(path)


@contextmanager
def temporary(path: Path) -> Iterator[Path]:
    """Whatever is at the path when the block ends is deleted."""
    try:
        yield track(path)
    finally:
        discard(path)


def discard_all() -> None:
    for path in list(_paths):
        discard(path)


def new_folder() -> Path:
    return track(Path(tempfile.mkdtemp(prefix="yomifuda-")))
