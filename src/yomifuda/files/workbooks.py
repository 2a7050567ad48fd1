"""Choose the sheets of an .xlsx, .xls or .ods workbook that hold the table, and read them as one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from yomifuda.core.errors import InputError
from yomifuda.core.names import find_name, folded
from yomifuda.files.columns import TEXT_NAMES, distinct_names, is_free_text
from yomifuda.files.grid import GridRow, first_rows, grid_rows
from yomifuda.files.header import NumberedCells, is_table, read_header
from yomifuda.files.source import Found, Source
from yomifuda.files.xlsx.sheets import read_sheet, sheet_names
from yomifuda.messages import Message

SHEET_COLUMN = "sheet"
_COVER = re.compile(r"表紙|目次|説明|概要|集計|凡例|cover|contents|read ?me|instructions|summary")


class _Glance(NamedTuple):
    """What the first rows of a sheet show."""

    sheet: str
    rank: tuple[bool, ...]  # the higher, the likelier to hold the documents
    columns: set[str]
    rows: set[tuple[object, ...]]  # their text cells


def read(source: Source) -> Iterator[GridRow]:
    """From several sheets, each row gains a column with the name of its own."""
    sheets = _chosen_sheets(source)
    for sheet in sheets:
        part, column = source, None
        if len(sheets) > 1:
            name = Message("files.sheet_of", sheet=sheet, name=source.name)
            part = replace(source, name=name, found=source.found if sheet == sheets[0] else Found())
        for row in grid_rows(part, _grid(source, sheet), delimited=False):
            row.sheet = sheet
            if part is not source:
                column = column or distinct_names([*row.fields(), SHEET_COLUMN])[-1]
                row.add_field(column, sheet)
            yield row


def read_grid(source: Source) -> Iterator[NumberedCells]:
    return _grid(source, _chosen_sheets(source)[0])


def _grid(source: Source, sheet: str) -> Iterator[NumberedCells]:
    """With the blank rows between those that hold values."""
    previous = 0
    for number, cells in read_sheet(source.path, sheet):
        if number > previous + 1:
            yield from ((blank, ()) for blank in range(previous + 1, number))
        yield number, cells
        previous = number


def _chosen_sheets(source: Source) -> list[str]:
    found = source.found
    if found.sheets:
        return found.sheets
    is_visible = sheet_names(source.path)
    found.sheet_names = list(is_visible)
    visible = [name for name in is_visible if is_visible[name]]
    listed = [
        Message("files.sheet" if name in visible else "files.hidden_sheet", sheet=name) for name in is_visible
    ]
    if source.sheet is not None:
        if (sheet := find_name(source.sheet, is_visible)) is None:
            raise InputError("files.no_sheet", name=source.name, sheet=source.sheet, sheets=listed)
        found.sheets = [sheet]
        return found.sheets
    sheets = visible if len(visible) == 1 else _table_sheets(source, visible)
    if not sheets:
        raise InputError("files.no_visible_sheet", name=source.name, sheets=listed)
    if len(sheets) > 1:
        source.add_notice(Message("files.joined_sheets", name=source.name, sheets=sheets))
    if others := [name for name in visible if name not in sheets]:
        source.add_notice(Message("files.other_sheets", sheets=sheets, name=source.name, others=others))
    found.sheets = sheets
    return sheets


def _table_sheets(source: Source, names: list[str]) -> list[str]:
    """The first of the likeliest sheets, and those that go on with its table, as one for each month does."""
    glances: list[_Glance] = []
    errors = []
    for name in names:
        try:
            glances += _glance(source, name)
        except InputError as error:  # it may be a sheet that nobody wants
            errors.append(error)
    if errors and not any(all(glance.rank[1:]) for glance in glances):
        raise errors[0]
    if not glances:
        return []
    best = max(glances, key=lambda glance: glance.rank)
    sheets, seen = [], set(best.rows)
    for glance in glances:
        is_copy = 2 * len(glance.rows & seen) > len(glance.rows)
        if glance is best or (glance.rows and glance.columns >= best.columns and not is_copy):
            sheets.append(glance.sheet)
            seen |= glance.rows
    return sheets


def _glance(source: Source, sheet: str) -> Iterator[_Glance]:
    """Nothing for an empty sheet."""
    if not (start := first_rows(source, _grid(source, sheet))):
        return
    header = read_header(start, replace(source, is_list=True))  # a cover is not asked whether it has one
    columns = set(map(folded, header.names)) - {""}
    body = start[max([header.position or 0, *header.subheaders]) + 1 :]
    rows = {tuple(cell for cell in cells if isinstance(cell, str)) for _, cells in body} - {()}
    is_named = bool(rows) and source.is_named_in(columns)
    has_text = any(is_free_text(text) for row in rows for text in row)
    rank = (
        not columns.isdisjoint(set(source.names) - set(TEXT_NAMES)),
        not _COVER.search(folded(sheet)),
        is_named or (has_text and is_table(start, header)),
        is_named or has_text,
    )
    yield _Glance(sheet, rank, columns, set(rows))
