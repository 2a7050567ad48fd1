"""Read the values of a workbook's sheet as they are shown. An .xlsx sheet is measured first."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from yomifuda.core.errors import InputError
from yomifuda.files.source import unreadable
from yomifuda.files.xlsx.package import (
    MAX_SHEET_CELLS,
    Area,
    Sheet,
    SheetXml,
    column_letters,
    column_number,
    linked_parts,
    open_package,
    read_part,
    workbook_part,
    worksheets,
)
from yomifuda.messages import Message

# Past this a float no longer holds every whole number, and int() would make up digits.
_EXACT = 2.0**53
_ELAPSED = "[h]:mm:ss"  # the built-in format 46
_IS_ELAPSED = re.compile(r"\[[hms]+\]", re.IGNORECASE)
_FORMAT_PIECE = re.compile(r'"([^"]*)"|\\(.)|([-〒() ])|(0)|(.)')
_TOO_LONG_A_TIME = rb"-?\d{8,}[^<]*|[\d.]+[eE]\+?\d+"  # days; such a cell is a number under a stray format


class SheetExtent(NamedTuple):
    sheet: Sheet
    # Cells that have a format but no content do not count.
    last_column: int
    last_row: int
    merged: list[Area]
    padded: dict[int, dict[int, str]]  # by row and column, the numbers that are shown with leading zeros
    stray_times: re.Pattern[bytes] | None  # finds the formats that calamine would fail on


# A run reads the same sheet several times. Only the last extent is kept.
_latest: dict[tuple[object, ...], SheetExtent] = {}


def sheet_names(path: Path) -> dict[str, bool]:
    """Whether each sheet is visible, in the order of the tabs."""
    if _is_xlsx(path):
        with open_package(path) as package:
            return {sheet.name: sheet.visible for sheet in worksheets(package)}
    with _opened(path) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}


def read_sheet(path: Path, name: str) -> Iterator[tuple[int, list[object]]]:
    """Each row that holds a value, with its number in Excel. Rows start at column A and are equally long."""
    padded: Mapping[int, Mapping[int, str]] = {}
    merged, copy = [], None
    if _is_xlsx(path):
        with open_package(path) as package:
            extent = measure(package, name)
            merged, padded = extent.merged, extent.padded
            copy = extent.stray_times and _without(package, extent.sheet.part, extent.stray_times)
    with _opened(path, copy) as book:
        is_xls = path.suffix.lower() == ".xls"
        sheet = book.get_sheet_by_name(name, load_merged_cells=is_xls)
        if is_xls:
            merged = [Area(a[1] + 1, a[0] + 1, b[1] + 1, b[0] + 1) for a, b in sheet.merged_cell_ranges]
        book.close()  # its strings are no longer needed
        yield from _rows_of(sheet, merged, padded)


def _is_xlsx(path: Path) -> bool:
    """Some systems save .xlsx under the old extension."""
    return is_zipfile(path) if path.suffix.lower() == ".xls" else path.suffix.lower() != ".ods"


@contextmanager
def _opened(path: Path, copy: IO[bytes] | None = None) -> Iterator[CalamineWorkbook]:
    try:
        # Given a path, calamine would trust the file's extension over its content.
        with copy or path.open("rb") as file:
            yield CalamineWorkbook.from_filelike(file)
    except OSError as error:
        raise unreadable(path, error) from None
    except (CalamineError, OverflowError, ValueError):
        raise InputError("files.damaged_workbook", name=path) from None


def _without(package: ZipFile, part: str, unwanted: re.Pattern[bytes]) -> IO[bytes]:
    file = io.BytesIO()
    with ZipFile(file, "w") as copy:
        for name in dict.fromkeys(package.namelist()):
            copy.writestr(name, unwanted.sub(b"", package.read(name)) if name == part else package.read(name))
    file.seek(0)
    return file


def measure(package: ZipFile, name: str) -> SheetExtent:
    sheet = next(sheet for sheet in worksheets(package) if sheet.name == name)
    key = (sheet, *((stored.CRC, stored.file_size) for stored in package.infolist()))
    extent = _latest.get(key) or _scan(package, sheet)
    _latest.clear()
    _latest[key] = extent
    return extent


def _scan(package: ZipFile, sheet: Sheet) -> SheetExtent:
    """Calamine ends the process if a sheet is too large to allocate, and declared sizes are often wrong."""
    label = Message("files.sheet_of", sheet=sheet.name, name=package.filename)
    last_column = last_row = 0
    formats = _number_formats(package)
    templates = {style: template for style, code in formats.items() if (template := _template(code))}
    times = [style for style, code in formats.items() if _IS_ELAPSED.search(code)]
    padded: dict[int, dict[int, str]] = {}
    has_stray_times = False
    with package.open(sheet.part) as stream:
        xml = SheetXml(stream, label)
        prefix = re.escape(xml.prefix)
        filled = re.compile(rb'<%bc r="([A-Z]+)(\d+)"[^>]*+(?<!/)>(?!\s*</)' % prefix)
        value = rb"[^>]*+(?<!/)>(?:<%bf\b[^<]*(?:</%bf>)?)?<%bv>" % (prefix, prefix, prefix)
        coded = re.compile(
            rb'c r="([A-Z]+)(\d+)"(?![^>]* t="[^n])[^>]* s="(%b)"%b(\d{1,15})(?:\.0)?<'
            % (b"|".join(templates), value)
        )
        stray = re.compile(rb' s="(?:%b)"(?=%b(?:%b)<)' % (b"|".join(times), value, _TOO_LONG_A_TIME))
        for block in xml.blocks():
            if cells := filled.findall(block):
                last_column = max(last_column, *map(column_number, {cell[0] for cell in cells}))
                last_row = max(last_row, *map(int, {cell[1] for cell in cells}))
            if last_column * last_row > MAX_SHEET_CELLS:
                column = column_letters(last_column).decode()
                raise InputError(
                    "files.large_sheet", sheet=label, column=column, row=last_row, most=MAX_SHEET_CELLS
                )
            for letters, row, style, digits in coded.findall(block) if templates else ():
                shown = _filled_in(templates[style], digits.decode())
                padded.setdefault(int(row), {})[column_number(letters)] = shown
            has_stray_times = has_stray_times or bool(times and stray.search(block))
    merged = map(Area.parse, re.findall(rb"""<%bmergeCell\s+ref=["']([^"']+)""" % prefix, xml.tail))
    return SheetExtent(sheet, last_column, last_row, list(merged), padded, stray if has_stray_times else None)


def _number_formats(package: ZipFile) -> dict[bytes, str]:
    """The format of each cell style, by the style's number. Calamine does not give them."""
    formats = {}
    for part in linked_parts(package, workbook_part(package), "styles"):
        styles = ElementTree.fromstring(read_part(package, part))
        codes = {each.get("numFmtId"): each.get("formatCode") for each in styles.iterfind("{*}numFmts/*")}
        for number, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            if code := codes.get(style.get("numFmtId"), _ELAPSED if style.get("numFmtId") == "46" else None):
                formats[b"%d" % number] = code
    return formats


def _template(code: str) -> list[str]:
    """The text around each digit of a format such as 000-0000; nothing for other formats."""
    template = [""]
    section = code.split(";")[-1 if code.startswith("[<") else 0]  # a postcode's has cases for short ones
    for quoted, escaped, sign, digit, other in _FORMAT_PIECE.findall(section):
        if other:
            return []
        template[-1] += quoted + escaped + sign
        template += [""] * len(digit)
    return template if len(template) > 2 else []


def _filled_in(template: Sequence[str], digits: str) -> str:
    places = len(template) - 1
    digits = digits.zfill(places)
    shown = [digits[: 1 - places], *digits[1 - places :], ""]
    return "".join(text + digit for text, digit in zip(template, shown, strict=True))


def _rows_of(
    sheet: CalamineSheet, merged: Sequence[Area], padded: Mapping[int, Mapping[int, str]]
) -> Iterator[tuple[int, list[object]]]:
    """A value that is merged over several rows belongs to each of them that holds anything else."""
    if sheet.start is None:
        return
    tall: dict[int, list[Area]] = {}
    for area in merged:
        if area.bottom > area.top:
            tall.setdefault(area.top, []).append(area)
    carried: dict[int, tuple[int, object]] = {}  # by column, the last row and the value
    # Calamine keeps the empty rows above the data, but not the empty columns to its left.
    margin: list[object] = [None] * sheet.start[1]
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True), 1):
        if row.count(None) == len(row):
            continue
        cells = margin + [cell if type(cell) is str else _value(cell) for cell in row]
        if number in padded:
            for column, shown in padded[number].items():
                cells[column - 1] = shown
        if tall:
            for column, (bottom, value) in carried.items():
                if number <= bottom and cells[column] is None:
                    cells[column] = value
            areas = (area for area in tall.get(number, ()) if area.left <= len(cells))
            carried.update({area.left - 1: (area.bottom, cells[area.left - 1]) for area in areas})
        yield number, cells


def _value(cell: object) -> object:
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) <= _EXACT else cell
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' if cell.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell
