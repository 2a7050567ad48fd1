"""CSV, TSV and plain text. Every cell is text, so 007 stays 007."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from operator import methodcaller
from typing import IO

from yomifuda.core.errors import InputError
from yomifuda.files.grid import grid_rows
from yomifuda.files.header import NumberedCells
from yomifuda.files.rows import Layout, Row, TaggedRows
from yomifuda.files.source import LONGEST_ROW, MOST_COLUMNS, Source, text_lines, too_wide
from yomifuda.messages import Message

SEPARATORS = ",\t;"
ROWS_JUDGED = 50
LONGEST_CELL = 2**31 - 1  # the most that the csv module accepts on every platform
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[\r\n]+')  # a first line that Excel obeys
_FENCE = "```"
_FORMULA = re.compile(r"[\t\r\n]*[=+\-@].", re.DOTALL)
_NUMBER = re.compile(r"[+-][$¥€£]?[\d.,]+(?:[eE][+-]?\d+)?%?")


def read_grid(source: Source, separator: str | None = None) -> Iterator[NumberedCells]:
    """Each record's first line and its cells. A blank line has no cells."""
    first = next(text_lines(source), "")
    declared = _DECLARATION.fullmatch(first)
    separator = declared[1] if declared else separator or _find_separator(source) or ","
    records = islice(_split(source, separator), 1 if declared else 0, None)
    if first.startswith(_FENCE):  # copied from a chat or a README
        return (record for record in islice(records, 1, None) if record[1] != [_FENCE])
    return records


def _find_separator(source: Source) -> str | None:
    """The one that cuts most rows alike, if any cuts most of them. `csv.Sniffer` is misled by prose."""
    scores = {}
    for separator in SEPARATORS:
        rows = _first_rows(source, separator)
        if rows and source.is_named_in(rows[0]):
            if len(rows[0]) > 1:
                return separator
            if separator == SEPARATORS[-1]:
                return None  # a lone column, whatever its text holds
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if 2 * widths.total() > len(rows):
            scores[separator] = max((count, width) for width, count in widths.items())
    return max(scores, key=scores.__getitem__, default=None)


def _first_rows(source: Source, separator: str) -> list[list[str]]:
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
                raise InputError("files.too_long_or_open_quote", place=source.place(start), most=LONGEST_ROW)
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
        raise InputError("files.open_quote", place=source.place(start), cause=str(error)) from None


def read(source: Source, separator: str | None = None) -> Iterator[Row]:
    return grid_rows(source, read_grid(source, separator), delimited=True)


def write(file: IO[bytes], layout: Layout, rows: TaggedRows, separator: str = ",") -> None:
    write_cells(file, chain([layout.header], layout.body(rows, methodcaller("as_cells"))), separator)


def write_cells(file: IO[bytes], rows: Iterable[Iterable[str | None]], separator: str = ",") -> None:
    file.write(codecs.BOM_UTF8)  # without it, Excel on Windows garbles UTF-8
    writer = csv.writer(codecs.getwriter("utf-8")(file, "backslashreplace"), delimiter=separator)
    writer.writerows(map(_inert, cells) for cells in rows)


def _inert(cell: str | None) -> str | None:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    return f"'{cell}" if cell and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def without_guard(cell: str) -> str:
    """A cell as it was before it was written."""
    return cell[1:] if _inert(cell[1:]) == cell else cell


def read_text(source: Source) -> Iterator[Row]:
    """One document a line, unless the text is plainly a table, as Excel's "Unicode Text" is."""
    separator = _find_separator(source)
    if source.header_row:
        yield from read(source)
        return
    if separator and _is_table(source, separator):
        source.add_notice(Message("files.text_as_table", name=source.name))
        yield from read(source, separator)
        return
    for number, line in enumerate(text_lines(source), 1):
        if line.strip():
            yield Row(partial(source.place, number), {"text": line.rstrip("\r\n")})


def _is_table(source: Source, separator: str) -> bool:
    rows = _first_rows(source, separator)
    if any(len(cells) > 1 and source.is_named_in(cells) for cells in rows[:1]):
        return True
    if separator == "\t":
        return any(cells[0] for cells in rows if len(cells) > 1)  # or else the lines are only indented
    # Prose has a space after its commas, and not as many of them in every line.
    is_even = len(rows) > 2 and len(set(map(len, rows))) == 1
    return is_even and not any(cell.startswith(" ") or cell.endswith(("。", ".")) for cell in rows[0])
