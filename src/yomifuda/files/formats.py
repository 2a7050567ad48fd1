"""Which format a file name stands for. A new format is one module and one entry here."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import IO, NamedTuple

from yomifuda.files import csv_format, json_format, parquet_format
from yomifuda.files.header import NumberedCells
from yomifuda.files.rows import Layout, Row, TaggedRows
from yomifuda.files.source import Source, Span, is_gzipped
from yomifuda.messages import Message


class Format(NamedTuple):
    read: Callable[[Source], Iterator[Row]]
    write: Callable[[IO[bytes], Layout, TaggedRows], None] | None = None
    grid: Callable[[Source], Iterator[NumberedCells]] | None = (
        None  # the bare cells, for lists with no header
    )
    is_text: bool = True
    has_sheets: bool = False
    # For a format whose spans can be read, and whose parts written, on several machines.
    cut: Callable[[Source, int], list[Span]] | None = None
    join: Callable[[IO[bytes], Sequence[Path]], None] | None = None


def _workbook_grid(source: Source) -> Iterator[NumberedCells]:
    from yomifuda.files import workbooks  # imported late, to keep `--help` quick

    return workbooks.read_grid(source)


def _read_workbook(source: Source) -> Iterator[Row]:
    from yomifuda.files import workbooks

    return workbooks.read(source)


def _write_workbook(file: IO[bytes], layout: Layout, rows: TaggedRows) -> None:
    from yomifuda.files.xlsx.copying import write_tagged_copy
    from yomifuda.files.xlsx.writing import write_workbook

    if layout.origin:
        write_tagged_copy(file, layout, layout.origin, rows)
    else:
        write_workbook(file, layout.header, layout.body(rows, methodcaller("as_values")))


TEXT = Format(csv_format.read_text, grid=csv_format.read_grid)
XLSX = Format(_read_workbook, _write_workbook, _workbook_grid, is_text=False, has_sheets=True)
_JSON_LINES = Format(
    json_format.read_lines, json_format.write_lines, cut=json_format.cut_lines, join=json_format.join_lines
)
FORMATS = {
    ".csv": Format(csv_format.read, csv_format.write, csv_format.read_grid),
    ".tsv": Format(
        partial(csv_format.read, separator="\t"),
        partial(csv_format.write, separator="\t"),
        partial(csv_format.read_grid, separator="\t"),
    ),
    ".xlsx": XLSX,
    ".xls": XLSX._replace(write=None),
    ".ods": XLSX._replace(write=None),
    ".jsonl": _JSON_LINES,
    ".ndjson": _JSON_LINES,
    ".json": Format(json_format.read),
    ".parquet": Format(
        parquet_format.read,
        parquet_format.write,
        is_text=False,
        cut=parquet_format.cut,
        join=parquet_format.join,
    ),
    ".txt": TEXT,
}
UNKNOWN_FORMAT = Message("files.endings", endings=list(FORMATS))
UNWRITABLE_FORMAT = Message("files.endings", endings=[name for name, kind in FORMATS.items() if kind.write])


def format_of(path: Path) -> Format | None:
    if not is_gzipped(path):
        return FORMATS.get(path.suffix.lower())
    inner = FORMATS.get(Path(path.stem).suffix.lower())
    return inner if inner and inner.is_text else None
