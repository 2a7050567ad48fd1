"""Choose a sheet and measure it before it is loaded.

Calamine ends the process when it cannot allocate a sheet's rectangle, and the size
that a sheet declares is often wrong, so the cells themselves are scanned.
"""

import re
from typing import NamedTuple
from zipfile import ZipFile

from yomifuda.core.errors import InputError
from yomifuda.files.xlsx.limits import MAX_SHEET_CELLS
from yomifuda.files.xlsx.package import Sheet, worksheets
from yomifuda.files.xlsx.references import Area, column_letters, column_number
from yomifuda.files.xlsx.sheet_xml import SheetXml


class Survey(NamedTuple):
    sheet: Sheet
    # Cells that have a format but no content do not count.
    last_column: int
    last_row: int
    merged: list[Area]


# A run reads the same sheet several times. Only the last survey is kept.
_latest: dict[tuple[Sheet, int, int], Survey] = {}


def choose_sheet(package: ZipFile, name: str | None) -> Survey:
    sheets = worksheets(package)
    names = ", ".join(repr(sheet.name) + ("" if sheet.visible else " (hidden)") for sheet in sheets)
    if name is None:
        for sheet in sheets:
            if sheet.visible and (survey := _measure(package, sheet)).last_row:
                return survey
        raise InputError(f"{package.filename} has no visible sheet with data; its sheets are {names}")
    for sheet in sheets:
        if sheet.name.lower() == name.lower():
            return _measure(package, sheet)
    raise InputError(f"{package.filename} has no sheet named {name!r}; its sheets are {names}")


def _measure(package: ZipFile, sheet: Sheet) -> Survey:
    stored = package.getinfo(sheet.part)
    key = (sheet, stored.CRC, stored.file_size)
    survey = _latest.get(key) or _scan(package, sheet)
    _latest.clear()
    _latest[key] = survey
    return survey


def _scan(package: ZipFile, sheet: Sheet) -> Survey:
    label = f"sheet {sheet.name!r} of {package.filename}"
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
                raise InputError(
                    f"{label} reaches column {column_letters(last_column).decode()} and row {last_row}, "
                    f"over the limit of {MAX_SHEET_CELLS:,} cells; delete any stray cells, or split it"
                )
    merged = re.findall(rb"""<%bmergeCell\s+ref=["']([^"']+)""" % prefix, xml.tail)
    return Survey(sheet, last_column, last_row, [Area.parse(area) for area in merged])
