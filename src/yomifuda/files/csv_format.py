"""CSV and TSV with a header row. Every cell is text, so 007 stays 007."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO

from yomifuda.core.errors import InputError
from yomifuda.files.grid import Record, grid_rows
from yomifuda.files.rows import Layout, Row, TaggedRows
from yomifuda.files.source import LONGEST_ROW, MOST_COLUMNS, Source, text_lines, too_long, too_wide

SEPARATORS = ",\t;"
ROWS_JUDGED = 50
LONGEST_CELL = 2**31 - 1  # the most that the csv module accepts on every platform
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[\r\n]+')  # a first line that Excel obeys
_FORMULA = re.compile(r"[\t\r\n]*[=+\-@].", re.DOTALL)
_NUMBER = re.compile(r"[+-][$¥€£]?[\d.,]+(?:[eE][+-]?\d+)?%?")


def records(source: Source, separator: str | None = None) -> Iterator[Record]:
    """Each record's first line and its cells. A blank line has no cells."""
    declared = _DECLARATION.fullmatch(next(text_lines(source), ""))
    separator = declared[1] if declared else separator or find_separator(source) or ","
    return islice(_split(source, separator), 1 if declared else 0, None)


def find_separator(source: Source) -> str | None:
    """The one that cuts most rows alike, if any cuts most of them. `csv.Sniffer` is misled by prose."""
    scores = {}
    for separator in SEPARATORS:
        rows = first_rows(source, separator)
        if rows and source.is_named_in(rows[0]):
            if len(rows[0]) > 1:
                return separator
            if separator == SEPARATORS[-1]:
                return None  # a lone column, whatever its text holds
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if 2 * widths.total() > len(rows):
            scores[separator] = max((count, width) for width, count in widths.items())
    return max(scores, key=scores.__getitem__, default=None)


def first_rows(source: Source, separator: str) -> list[list[str]]:
    """Up to the first error, which a wrong separator may cause."""
    rows: list[list[str]] = []
    with suppress(InputError):
        for _, cells in islice(_split(source, separator), ROWS_JUDGED):
            if cells:
                rows.append([cell[:100] for cell in cells])
    return rows


def _split(source: Source, separator: str) -> Iterator[tuple[int, list[str]]]:
    start, length = 1, 0

    def lines() -> Iterator[str]:
        nonlocal length
        for line in text_lines(source):
            length += len(line)
            if length > LONGEST_ROW:
                raise InputError(f"{too_long(source.place(start))}, or close its open quote")
            yield line

    csv.field_size_limit(LONGEST_CELL)
    reader = csv.reader(lines(), delimiter=separator, strict=True)
    try:
        for cells in reader:
            if len(cells) > MOST_COLUMNS:
                raise too_wide(source.place(start))
            yield start, cells
            start, length = reader.line_num + 1, 0
    except csv.Error as error:
        problem = f"a quote in this row does not close at a cell's end ({error})"
        raise InputError(f"{source.place(start)}: {problem}") from None


def read(source: Source, separator: str | None = None) -> Iterator[Row]:
    return grid_rows(source, records(source, separator), delimited=True)


def write(file: IO[bytes], layout: Layout, rows: TaggedRows, separator: str = ",") -> None:
    cells = (
        [*map(row.as_cells().get, layout.headings), *layout.result_cells(result)] for row, result in rows
    )
    write_cells(file, chain([layout.header], cells), separator)


def write_cells(file: IO[bytes], rows: Iterable[Iterable[str | None]], separator: str = ",") -> None:
    file.write(codecs.BOM_UTF8)  # without it, Excel on Windows garbles UTF-8
    writer = csv.writer(codecs.getwriter("utf-8")(file, "backslashreplace"), delimiter=separator)
    writer.writerows(map(_inert, cells) for cells in rows)


def _inert(cell: str | None) -> str | None:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    return f"'{cell}" if cell and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
