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
_MONTH = re.compile(
    r"\d月|^(?:20\d\d\D?)[01]?\d$|\b(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)(?:r?uary|ch|il|[ey]|ust|[to]?e?m?ber)?\b"
)


class _Glance(NamedTuple):
    """What the first rows of a sheet show."""

    sheet: str
    rank: tuple[int, ...]  # the higher, the likelier to hold the documents
    columns: set[str]
    rows: list[dict[str, object]]

    def keys(self, columns: set[str]) -> set[tuple[object, ...]]:
        """Equal for the rows of a copy."""
        return {tuple(map(row.get, sorted(columns))) for row in self.rows}


def read(source: Source) -> Iterator[GridRow]:
    """From several sheets, each row gains a column with the name of its own."""
    sheets = _chosen_sheets(source)
    spellings: dict[str, str] = {}  # each column, as the first sheet with it spells it
    count = 0
    for sheet in sheets:
        part, names, before = source, None, count
        if len(sheets) > 1:
            name = Message("files.sheet_of", sheet=sheet, name=source.name)
            part = replace(source, name=name, found=source.found if sheet == sheets[0] else Found())
        for row in grid_rows(part, _grid(source, sheet), delimited=False):
            row.sheet = sheet
            if part is not source:
                if names is None or len(names) != len(row.fields()) + 1:
                    own = [spellings.setdefault(folded(column), column) for column in row.fields()]
                    names = distinct_names([*own, SHEET_COLUMN])
                row.replace_fields(dict(zip(names, [*row.fields().values(), sheet], strict=True)))
            count += 1
            yield row
        if before:  # its totals go with those of the first sheet, whose header stands for all
            totals = {(before + n, line): row for (n, line), row in part.found.other_rows.items() if n}
            source.found.other_rows.update(totals)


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
    others = [name for name in visible if name not in sheets]
    if len(sheets) > 1:
        code = "files.joined_and_other_sheets" if others else "files.joined_sheets"
        source.add_notice(Message(code, name=source.name, sheets=sheets, others=others))
    elif others:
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
    sheets, seen = [], best.keys(best.columns)
    for glance in glances:
        rows, shared = glance.keys(best.columns), glance.columns & best.columns
        if _MONTH.search(folded(glance.sheet)) and _MONTH.search(folded(best.sheet)) and glance.rank[1]:
            goes_on = 2 * len(shared) > len(best.columns) and "(" not in glance.sheet  # or it is a copy
        else:
            goes_on = shared == best.columns and 2 * len(rows & seen) <= len(rows)
        if glance is best or (rows and goes_on):
            sheets.append(glance.sheet)
            seen |= rows
    return sheets


def _glance(source: Source, sheet: str) -> Iterator[_Glance]:
    """Nothing for an empty sheet."""
    if not (start := first_rows(source, _grid(source, sheet))):
        return
    header = read_header(start, replace(source, is_list=True))  # a cover is not asked whether it has one
    columns = set(map(folded, header.names)) - {""}
    body = start[max([header.position or 0, *header.subheaders]) + 1 :]
    rows = [dict(zip(map(folded, header.names), cells, strict=False)) for _, cells in body if cells]
    is_named = bool(rows) and source.is_named_in(columns)
    texts = sum(isinstance(cell, str) and is_free_text(cell) for row in rows for cell in row.values())
    has_documents = is_named or (texts > 0 and is_table(start, header))
    rank = (
        not columns.isdisjoint(set(source.names) - set(TEXT_NAMES)),
        not _COVER.search(folded(sheet)),
        has_documents,
        1 if has_documents else texts,
    )
    yield _Glance(sheet, rank, columns, rows)
