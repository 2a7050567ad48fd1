"""Rows from a grid of cells, in CSV or a workbook, whose header may be below a title."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, repeat
from typing import Any

from yomifuda.core.errors import InputError
from yomifuda.files.columns import distinct_names
from yomifuda.files.rows import Place, Row, cell_text
from yomifuda.files.source import MOST_COLUMNS, Source, too_wide
from yomifuda.messages import Message

NumberedCells = tuple[int, Sequence[object]]  # a line or row number, and its cells

ROWS_JUDGED = 40
MOST_TITLE_ROWS = 10
_LETTER = re.compile(r"[^\W\d_]")


class GridRow(Row):
    def __init__(
        self, place: Place, fields: Mapping[str, Any], headings: Mapping[str, str], number: int, header: int
    ):
        super().__init__(place, fields, headings)
        self.number = number
        self.header_number = header


def grid_rows(source: Source, grid: Iterator[NumberedCells], delimited: bool) -> Iterator[GridRow]:
    """In `delimited` text, a row's length shows whether a stray separator or line break has shifted it."""
    first = next((record for record in grid if _filled(record[1])), None)
    if first is None:
        return
    start = [first, *islice(grid, ROWS_JUDGED)]
    position = find_header(start, source)
    header_number, header_cells = start[position]
    if position:
        source.add_notice(Message("files.header_row", place=source.place(header_number)))
    header = list(map(cell_text, header_cells))
    columns, headings = _columns(header, source.place(header_number))
    blank: list[int] = []
    is_ragged = False

    def row(number: int, cells: Sequence[object]) -> GridRow:
        fields = dict(zip(columns, chain(cells, repeat("" if delimited else None)), strict=False))
        return GridRow(partial(source.place, number), fields, headings, number, header_number)

    for number, cells in chain(start[position + 1 :], grid):
        if not any(map(_is_filled, cells)):
            if len(columns) == 1:  # in a lone column, a blank between rows is an empty document
                blank.append(number)
            continue
        if len(cells) != len(columns):
            counts = {"header": len(columns), "cells": len(cells)}
            if any(map(_is_filled, cells[len(columns) :])):
                if delimited:
                    raise InputError("files.long_row", place=source.place(number), **counts)
                header += [""] * (len(cells) - len(header))
                columns, headings = _columns(header, source.place(number))
            elif delimited and len(cells) < len(columns) and not is_ragged:
                is_ragged = True
                source.add_notice(Message("files.short_row", place=source.place(number), **counts))
        if blank:
            yield from (row(empty, ()) for empty in blank)
            blank.clear()
        yield row(number, cells)


def find_header(grid: Sequence[NumberedCells], source: Source) -> int:
    """The position of the first row that is neither blank nor a title."""
    rows = [(position, cells) for position, (_, cells) in enumerate(grid[: ROWS_JUDGED + 1])]
    rows = [(position, cells) for position, cells in rows if _filled(cells)]
    filled = [_filled(cells) for _, cells in rows]
    header = 0
    for later, (_, cells) in enumerate(rows[: MOST_TITLE_ROWS + 1]):
        is_named = source.is_named_in(cells)
        titles = filled[header:later]
        if is_named and all(len(title) == 1 for title in titles) and _is_set_apart(rows, later):
            return rows[later][0]
        if (
            later
            and (is_named or _is_labels(cells))
            and _are_titles(titles, filled[later], filled[later + 1 :])
        ):
            header = later
            if is_named:
                break
    return rows[header][0] if rows else 0


def _is_set_apart(rows: Sequence[tuple[int, Sequence[object]]], index: int) -> bool:
    """Whether this is the first row, or a blank row comes before it."""
    return index == 0 or rows[index][0] > rows[index - 1][0] + 1


def _are_titles(titles: Sequence[set[int]], header: set[int], below: Sequence[set[int]]) -> bool:
    """Titles leave out columns that the table uses, unlike a true header above one row with a stray note."""
    for title in titles:
        extra = header - title
        is_short = len(title) < len(header) and len(title) <= max(2, len(header) / 2)
        lacks_only_index = extra == {0}  # as pandas writes a header
        if (
            not is_short
            or lacks_only_index
            or 3 * sum(bool(row & extra) for row in below) < max(1, len(below))
        ):
            return False
    return True


def _is_labels(cells: Sequence[object]) -> bool:
    filled = list(filter(_is_filled, cells))
    labels = [isinstance(cell, str) and bool(_LETTER.search(cell)) for cell in filled]
    return labels[0] and 2 * sum(labels) > len(labels)


def _is_filled(cell: object) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def _filled(cells: Sequence[object]) -> set[int]:
    return {position for position, cell in enumerate(cells) if _is_filled(cell)}


def _columns(header: Sequence[str], place: str) -> tuple[list[str], dict[str, str]]:
    if len(header) > MOST_COLUMNS:
        raise too_wide(place)
    columns = distinct_names(header)
    return columns, {name: heading for name, heading in zip(columns, header, strict=True) if name != heading}
