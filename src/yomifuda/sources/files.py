"""A table from a file."""

import stat
from collections.abc import Iterator
from pathlib import Path

from yomifuda.core.errors import InputError
from yomifuda.sources.columns import ColumnChoice
from yomifuda.sources.formats import UNKNOWN_FORMAT, format_of
from yomifuda.sources.lines import unreadable
from yomifuda.sources.rows import Row
from yomifuda.sources.table import Table, changed_error


def file_table(path: Path, choice: ColumnChoice) -> Table:
    version = _version(path)
    file_format = format_of(path)
    if file_format is None:
        raise InputError(f"cannot read {path}: {UNKNOWN_FORMAT}")

    def require_unchanged() -> None:
        if _version(path) != version:
            raise changed_error(str(path))

    def read_rows() -> Iterator[Row]:
        require_unchanged()
        yield from file_format.read(path)
        require_unchanged()

    return Table(str(path), read_rows, choice)


def _version(path: Path) -> tuple[int, int, int]:
    """A value that differs once the file has been edited or replaced."""
    try:
        status = path.stat()
    except OSError as error:
        raise unreadable(path, error) from None
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"cannot read {path}: it is a folder or a pipe, not a file")
    return status.st_ino, status.st_size, status.st_mtime_ns
