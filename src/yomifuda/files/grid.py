"""Rows from a grid of cells, in CSV or a sheet. Whatever is passed over is named, and kept for the output."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, dropwhile, islice, repeat
from typing import Any

from yomifuda.core.errors import InputError
from yomifuda.files.columns import distinct_names
from yomifuda.files.header import ROWS_JUDGED, NumberedCells, is_label, read_header
from yomifuda.files.rows import Place, Row, cell_text
from yomifuda.files.source import MOST_COLUMNS, Source, too_wide
from yomifuda.messages import Message

MOST_NAMED_ROWS = 10
LONGEST_TOTAL = 24  # characters of its label
_TOTAL = re.compile(
    r"(?:(?:.{0,12}[合小総]\s*|\S+\s)?計|(?:grand |sub-?)?totals?|sum|(?P<mean>平均[点値]?|average|mean))"
    r"\W*(?:\d+\w?\W*)?",
    re.IGNORECASE,
)
_COUNT = re.compile(r"(?:n ?= ?)?[\d,]+ ?(?:[a-z]+|\w)?", re.IGNORECASE)


class GridRow(Row):
    def __init__(
        self, place: Place, fields: Mapping[str, Any], headings: Mapping[str, str], number: int, header: int
    ):
        self._place, self._fields, self.headings = place, fields, headings
        self.number = number
        self.header_number = header  # 0 for none
        self.sheet: str | None = None

    def replace_fields(self, fields: Mapping[str, Any]) -> None:
        self._fields = fields


class _TextRow(GridRow):
    def as_cells(self) -> Mapping[str, str]:
        return self._fields


def first_rows(source: Source, grid: Iterator[NumberedCells]) -> list[NumberedCells]:
    """Enough to judge a table by, from its first filled row or from the header that the user gave."""
    wanted = source.header_row or 0
    rows = dropwhile(lambda row: row[0] < wanted or _first_filled(row[1]) is None, grid)
    return list(islice(rows, ROWS_JUDGED + 1))


def grid_rows(source: Source, grid: Iterator[NumberedCells], delimited: bool) -> Iterator[GridRow]:
    """In `delimited` text, a row's length shows whether a stray separator or line break has shifted it."""
    start = first_rows(source, grid)
    if source.header_row and not (start and start[0][0] == source.header_row):
        raise InputError("files.no_header_there", place=source.place(source.header_row))
    if not start:
        return
    position, header, subheaders, has_keys = read_header(start, source)
    header_number, header_cells = (0, ()) if position is None else start[position]
    columns, headings = _columns(header, source.place(header_number))
    padding, make_row = (repeat(""), _TextRow) if delimited else (repeat(None), GridRow)

    def fields(cells: Sequence[object]) -> dict[str, object]:
        return dict(zip(columns, chain(cells, padding), strict=False))

    def row(number: int, cells: Sequence[object]) -> GridRow:
        return make_row(partial(source.place, number), fields(cells), headings, number, header_number)

    found = source.found
    found.header_row = header_number
    if position is None and source.header_row is None:
        source.add_notice(Message("files.no_header", name=source.name))
    elif position:
        source.add_notice(Message("files.header_row", place=source.place(header_number)))
    if subheaders:
        numbers = [start[place][0] for place in subheaders]
        source.add_notice(Message("files.subheaders", name=source.name, numbers=numbers))
        found.top_headings = {column: cell_text(cell) for column, cell in fields(header_cells).items()}
        found.other_rows.update({(0, start[place][0]): fields(start[place][1]) for place in subheaders})

    blank: list[int] = []
    passed: list[int] = []
    is_ragged, count = False, 0
    first = max([-1 if position is None else position, *subheaders]) + 1
    for number, cells in chain(start[first:], grid):
        if (lead := _first_filled(cells)) is None:
            if len(columns) == 1:  # in a lone column, a blank between rows is an empty document
                blank.append(number)
            continue
        label = type(lead) is str and len(lead) < LONGEST_TOTAL and _TOTAL.fullmatch(lead.strip())
        is_total = (
            label and not source.is_list and _sums_up(cells, label, has_keys or number - 1 in passed[-1:])
        )
        if is_total or (cells == header_cells and len(columns) > 1):
            passed.append(number)
            if is_total:
                found.other_rows[count, number] = fields(cells)
            continue
        if len(cells) != len(columns):
            counts = {"header": len(columns), "cells": len(cells)}
            if _first_filled(cells[len(columns) :]) is not None:
                if delimited:
                    raise InputError("files.long_row", place=source.place(number), **counts)
                header += [""] * (len(cells) - len(header))
                columns, headings = _columns(header, source.place(number))
            elif delimited and len(cells) < len(columns) and not is_ragged:
                is_ragged = True
                source.add_notice(Message("files.short_row", place=source.place(number), **counts))
        if blank:
            yield from (row(empty, ()) for empty in blank)
            count += len(blank)
            blank.clear()
        count += 1
        yield row(number, cells)
    if passed:
        numbers = passed[:MOST_NAMED_ROWS]
        code = "files.totals" if numbers == passed else "files.many_totals"
        source.add_notice(Message(code, name=source.name, numbers=numbers, count=len(passed)))


def _sums_up(cells: Sequence[object], label: re.Match[str], is_expected: bool) -> bool:
    """Only numbers follow the label. "Average" is also an answer, so it counts only where no answer fits."""
    _, *rest = filter(None, (cell_text(cell).strip() for cell in cells))
    is_sure = is_expected and len(cells) > 1 and bool(cell_text(cells[0]).strip())
    has_words = any(is_label(text) and not _COUNT.fullmatch(text) for text in rest)
    return not has_words and (is_sure or (bool(rest) and not label["mean"]))


def _first_filled(cells: Sequence[object]) -> object:
    for cell in cells:
        if cell.strip() if isinstance(cell, str) else cell is not None:
            return cell
    return None


def _columns(header: Sequence[str], place: str) -> tuple[list[str], dict[str, str]]:
    if len(header) > MOST_COLUMNS:
        raise too_wide(place)
    columns = distinct_names(header)
    return columns, {name: heading for name, heading in zip(columns, header, strict=True) if name != heading}
