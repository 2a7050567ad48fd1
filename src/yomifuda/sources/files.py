"""A table from files and folders."""

import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from yomifuda.core.errors import InputError, OptionError
from yomifuda.sources.columns import TEXT_NAMES, ColumnChoice, folded
from yomifuda.sources.encoding import WORD_ENCODINGS
from yomifuda.sources.formats import UNKNOWN_FORMAT, XLSX, format_of
from yomifuda.sources.part import Part
from yomifuda.sources.rows import Row
from yomifuda.sources.source import Source, unreadable
from yomifuda.sources.table import Table, changed_error


def file_table(
    path: Path, choice: ColumnChoice, encoding: str | None = None, sheet: str | None = None
) -> Table:
    return files_table([path], choice, encoding, sheet)


def files_table(
    paths: Sequence[Path],
    choice: ColumnChoice,
    encoding: str | None = None,
    sheet: str | None = None,
    shown_as: Mapping[Path, str] | None = None,
) -> Table:
    """The rows of each file or folder in turn. `shown_as` gives some of them another name in messages."""
    if sheet is not None and XLSX not in map(format_of, paths):
        raise OptionError("a sheet was named, but no input is an .xlsx workbook")
    names = _folded_all((*TEXT_NAMES, *choice.names()))
    sources = (Source(path, (shown_as or {}).get(path, str(path)), encoding, sheet, names) for path in paths)
    return Table([_part(source, choice, len(paths) == 1) for source in sources])


def open_source(
    path: Path,
    encoding: str | None = None,
    names: Iterable[str] = (),
    likely: tuple[str, ...] = WORD_ENCODINGS,
) -> Source:
    """A list or table that goes with the documents."""
    _version(path)
    return Source(
        path, str(path), encoding, names=_folded_all(names), likely_encodings=likely, is_logged=True
    )


def read_file(source: Source) -> Iterator[Row]:
    if (file_format := format_of(source.path)) is None:
        raise InputError(f"cannot read {source.name}: {UNKNOWN_FORMAT}")
    return file_format.read(source)


def _folded_all(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(folded, names)))


def _part(source: Source, choice: ColumnChoice, is_alone: bool) -> Part:
    if source.path.is_dir():
        from yomifuda.sources.notes import read_folder

        return Part(
            source.name, lambda: read_folder(source.path, source.encoding, source.remark), choice, source
        )
    version = _version(source.path)

    def require_unchanged() -> None:
        if _version(source.path) != version:
            raise changed_error(source.name)

    def read_rows() -> Iterator[Row]:
        require_unchanged()
        yield from read_file(source)
        require_unchanged()

    # A sheet is loaded whole, so several are not kept waiting in memory.
    return Part(source.name, read_rows, choice, source, is_alone and format_of(source.path) is XLSX)


def _version(path: Path) -> tuple[int, int, int]:
    """A value that differs once the file has been edited or replaced."""
    try:
        status = path.stat()
    except OSError as error:
        raise unreadable(path, error) from None
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"cannot read {path}: it is a folder or a pipe, not a file")
    return status.st_ino, status.st_size, status.st_mtime_ns
