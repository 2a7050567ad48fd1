"""Choose a workbook's sheet, measure it, and read its values."""

import re
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError

from yomifuda.core.errors import InputError
from yomifuda.files.grid import NumberedCells
from yomifuda.files.source import Source
from yomifuda.files.xlsx.package import (
    MAX_SHEET_CELLS,
    Area,
    Sheet,
    SheetXml,
    column_letters,
    column_number,
    open_package,
    worksheets,
)
from yomifuda.messages import Message

# Past this a float no longer holds every whole number, and int() would make up digits.
_EXACT = 2.0**53


class SheetExtent(NamedTuple):
    sheet: Sheet
    # Cells that have a format but no content do not count.
    last_column: int
    last_row: int
    merged: list[Area]


# A run reads the same sheet several times. Only the last extent is kept.
_latest: dict[tuple[Sheet, int, int], SheetExtent] = {}


def choose_sheet(package: ZipFile, name: str | None) -> SheetExtent:
    sheets = worksheets(package)
    names = [Message("files.sheet" if s.visible else "files.hidden_sheet", sheet=s.name) for s in sheets]
    if name is None:
        for sheet in sheets:
            if sheet.visible and (extent := _measure(package, sheet)).last_row:
                return extent
        raise InputError("files.no_visible_sheet", name=package.filename, sheets=names)
    for sheet in sheets:
        if sheet.name.lower() == name.lower():
            return _measure(package, sheet)
    raise InputError("files.no_sheet", name=package.filename, sheet=name, sheets=names)


def _measure(package: ZipFile, sheet: Sheet) -> SheetExtent:
    stored = package.getinfo(sheet.part)
    key = (sheet, stored.CRC, stored.file_size)
    extent = _latest.get(key) or _scan(package, sheet)
    _latest.clear()
    _latest[key] = extent
    return extent


def _scan(package: ZipFile, sheet: Sheet) -> SheetExtent:
    """Calamine ends the process if a sheet is too large to allocate, and declared sizes are often wrong."""
    label = Message("files.sheet_of", sheet=sheet.name, name=package.filename)
    last_column = last_row = 0
    with package.open(sheet.part) as stream:
        xml = SheetXml(stream, label)
        prefix = re.escape(xml.prefix)
        filled = re.compile(rb'<%bc r="([A-Z]+)(\d+)"[^>]*+(?<!/)>(?!\s*</)' % prefix)
        for block in xml.blocks():
            if cells := filled.findall(block):
                last_column = max(last_column, *map(column_number, {cell[0] for cell in cells}))
                last_row = max(last_row, *map(int, {cell[1] for cell in cells}))
            if last_column * last_row > MAX_SHEET_CELLS:
                column = column_letters(last_column).decode()
                raise InputError(
                    "files.large_sheet", sheet=label, column=column, row=last_row, most=MAX_SHEET_CELLS
                )
    merged = re.findall(rb"""<%bmergeCell\s+ref=["']([^"']+)""" % prefix, xml.tail)
    return SheetExtent(sheet, last_column, last_row, [Area.parse(area) for area in merged])


def read_grid(source: Source) -> Iterator[NumberedCells]:
    """With the blank rows between those that hold values."""
    if source.sheet is None:
        _notice_other_sheets(source)
    previous = 0
    for number, cells in read_sheet(source.path, source.sheet):
        yield from ((blank, ()) for blank in range(previous + 1, number))
        yield number, cells
        previous = number


def _notice_other_sheets(source: Source) -> None:
    """The first sheet may be only a cover."""
    with open_package(source.path) as package:
        used = choose_sheet(package, None).sheet
        others = [sheet.name for sheet in worksheets(package) if sheet.visible and sheet != used]
    if others:
        source.add_notice(Message("files.other_sheets", sheet=used.name, name=source.name, others=others))


def read_sheet(path: Path, sheet: str | None = None) -> Iterator[tuple[int, list[object]]]:
    """Each row that holds a value, with its number in Excel. Rows start at column A and are equally long."""
    with open_package(path) as package:
        loaded = load_sheet(path, choose_sheet(package, sheet).sheet.name)
    yield from rows_of(loaded)


def load_sheet(path: Path, name: str) -> CalamineSheet:
    """Only for a sheet that `choose_sheet` has measured."""
    # Given a path, calamine would trust the file's extension over its content.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def rows_of(sheet: CalamineSheet) -> Iterator[tuple[int, list[object]]]:
    if sheet.start is None:
        return
    # Calamine keeps the empty rows above the data, but not the empty columns to its left.
    margin: list[object] = [None] * sheet.start[1]
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True), 1):
        if row.count(None) < len(row):
            yield number, margin + [cell if type(cell) is str else _value(cell) for cell in row]


def _value(cell: object) -> object:
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) <= _EXACT else cell
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' if cell.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell
