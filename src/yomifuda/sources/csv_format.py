"""CSV with a header row. Every cell is text, so 007 stays 007."""

import codecs
import csv
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO

from yomifuda.core.errors import InputError
from yomifuda.sources.lines import line_place, text_lines
from yomifuda.sources.rows import TAGS_COLUMN, TOPIC_COLUMN, WHY_COLUMN, Format, Row, TaggedRows, reason_text

LONGEST_CELL = 2**31 - 1  # the most that the csv module accepts on every platform
TAG_SEPARATOR = ", "
REASON_SEPARATOR = " | "


def records(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each record's place and cells. A blank line has no cells."""
    csv.field_size_limit(LONGEST_CELL)
    reader = csv.reader(text_lines(path), strict=True)
    place = line_place(path, 1)
    try:
        for cells in reader:
            yield place, cells
            place = line_place(path, reader.line_num + 1)
    except csv.Error as error:
        raise InputError(f"{place}: a quote in this row does not close at a cell's end ({error})") from None


def read(path: Path) -> Iterator[Row]:
    remaining = records(path)
    header = next((cells for _, cells in remaining if cells), [])
    columns = _distinct_names(header)
    headings = {name: heading for name, heading in zip(columns, header, strict=True) if name != heading}
    empty_rows: list[Row] = []
    for place, cells in remaining:
        if len(cells) == len(columns):
            yield from empty_rows
            empty_rows.clear()
            yield Row(place, dict(zip(columns, cells, strict=True)), headings)
        elif cells:
            raise InputError(f"{place}: the header has {len(columns)} cells, but this row has {len(cells)}")
        elif len(columns) == 1:  # spreadsheets save an empty cell of a lone column as a blank line
            empty_rows.append(Row(place, {columns[0]: ""}, headings))


def _distinct_names(header: list[str]) -> list[str]:
    """A repeated heading gets a number, so that no column hides another."""
    names: dict[str, None] = {}
    taken = set(header)
    for heading in header:
        name, repeat = heading, 1
        while name in names or (repeat > 1 and name in taken):
            repeat += 1
            name = f"{heading}_{repeat}"
        names[name] = None
    return list(names)


def write(file: IO[bytes], headings: Mapping[str, str], rows: TaggedRows, why: bool) -> None:
    file.write(codecs.BOM_UTF8)  # without it, Excel on Windows garbles UTF-8
    writer = csv.writer(codecs.getwriter("utf-8")(file, "backslashreplace"))
    writer.writerow([*headings.values(), TAGS_COLUMN, TOPIC_COLUMN, *([WHY_COLUMN] if why else [])])
    for row, result in rows:
        cells = row.as_cells()
        reasons = [REASON_SEPARATOR.join(map(reason_text, result.details))] if why else []
        writer.writerow([*map(cells.get, headings), TAG_SEPARATOR.join(result.tags), result.topic, *reasons])


CSV = Format(read, write)
