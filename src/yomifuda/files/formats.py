"""Which format a file name stands for. A new format is one module and one entry here."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from yomifuda.files import csv_format, json_format, jsonl_format, parquet_format, text_format, xlsx_format
from yomifuda.files.grid import Record
from yomifuda.files.rows import Layout, Row, TaggedRows
from yomifuda.files.source import Source, is_gzipped
from yomifuda.messages import Message


class Format(NamedTuple):
    read: Callable[[Source], Iterator[Row]]
    write: Callable[[IO[bytes], Layout, TaggedRows], None] | None = None
    grid: Callable[[Source], Iterator[Record]] | None = None  # the bare cells, for lists with no header
    is_text: bool = True


TEXT = Format(text_format.read, grid=csv_format.records)
XLSX = Format(xlsx_format.read, xlsx_format.write, xlsx_format.records, is_text=False)
_JSON_LINES = Format(jsonl_format.read, jsonl_format.write)
FORMATS = {
    ".csv": Format(csv_format.read, csv_format.write, csv_format.records),
    ".tsv": Format(
        partial(csv_format.read, separator="\t"),
        partial(csv_format.write, separator="\t"),
        partial(csv_format.records, separator="\t"),
    ),
    ".xlsx": XLSX,
    ".jsonl": _JSON_LINES,
    ".ndjson": _JSON_LINES,
    ".json": Format(json_format.read),
    ".parquet": Format(parquet_format.read, parquet_format.write, is_text=False),
    ".txt": TEXT,
}
UNKNOWN_FORMAT = Message("files.endings", endings=list(FORMATS))
UNWRITABLE_FORMAT = Message("files.endings", endings=[name for name, kind in FORMATS.items() if kind.write])


def format_of(path: Path) -> Format | None:
    if not is_gzipped(path):
        return FORMATS.get(path.suffix.lower())
    inner = FORMATS.get(Path(path.stem).suffix.lower())
    return inner if inner and inner.is_text else None
