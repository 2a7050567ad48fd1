"""Write cells, and stream rows into a new workbook. XlsxWriter takes five times as long."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from yomifuda.core.errors import OutputError
from yomifuda.files.rows import cell_text, is_missing
from yomifuda.files.xlsx.package import (
    MAX_CELL_CHARACTERS,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    column_letters,
)

# Positions in the list of cell formats in xl/styles.xml below.
_HEADER, _DATE, _DATETIME, _TIME = (b' s="%d"' % index for index in range(1, 5))

_EPOCH = datetime(1899, 12, 30)
# Excel counts a 29 February 1900, so programs disagree about earlier days.
_FIRST_DAY = datetime(1900, 3, 1)
_DAY = timedelta(days=1)
_DIGITS = 15
_SPECIAL = re.compile(r'[&<>"\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})')
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_FONT = '<sz val="11"/><name val="Calibri"/>'
_FIXED_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/></Relationships>""",
    "xl/workbook.xml": f"""<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}">
<bookViews><workbookView/></bookViews>
<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>""",
    "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Type="{_LINKS}/worksheet" Target="worksheets/sheet1.xml"/>
<Relationship Id="rId2" Type="{_LINKS}/styles" Target="styles.xml"/></Relationships>""",
    "xl/styles.xml": f"""<styleSheet xmlns="{_MAIN}">
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>
<fonts count="2"><font>{_FONT}</font><font><b/>{_FONT}</font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="5"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>
<xf numFmtId="14" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="21" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>""",
}
# The columns are wide enough for a date and time, which would otherwise show as ####.
_SHEET_HEAD = f"""{_DECLARATION}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<sheetFormatPr defaultColWidth="20" defaultRowHeight="15"/><sheetData>""".encode()
_WRITE_BYTES = 1 << 16


class Flags(bytes):
    """Cells of 0 or 1 that end a row. They are most of a coded table, so they are written in one go."""


def escaped(text: str) -> bytes:
    """What XML cannot hold is written as Excel writes it, such as _x0001_."""
    return _SPECIAL.sub(_escape, text).encode()


def _escape(found: re.Match[str]) -> str:
    if "\ud800" <= found[0] <= "\udfff":
        return "\ufffd"
    return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"


def text_cell(letters: bytes, row: int, text: str, style: bytes = b"") -> bytes:
    if not text:
        return b'<c r="%b%d"%b/>' % (letters, row, style) if style else b""
    if len(text) > MAX_CELL_CHARACTERS // 2:
        # Excel counts UTF-16 units, so an emoji is two.
        length = len(text.encode("utf-16-le", "surrogatepass")) // 2
        if length > MAX_CELL_CHARACTERS:
            raise OutputError(
                "files.long_cell", row=row, column=letters.decode(), length=length, most=MAX_CELL_CHARACTERS
            )
    xml = b'<c r="%b%d"%b t="inlineStr"><is><t xml:space="preserve">%b</t></is></c>'
    return xml % (letters, row, style, escaped(text))


def _value_cell(letters: bytes, row: int, value: object) -> bytes:
    """A value that Excel would round or shift is written as text."""
    if isinstance(value, str):
        return text_cell(letters, row, value)
    if isinstance(value, Flags):
        cells = value.replace(b"\0", b"<c><v>0</v></c>").replace(b"\1", b"<c><v>1</v></c>")
        return cells.replace(b"<c>", b'<c r="%b%d">' % (letters, row), 1)
    if isinstance(value, bool):
        return b'<c r="%b%d" t="b"><v>%d</v></c>' % (letters, row, value)
    if type(value) is not int and is_missing(value):
        return b""
    if found := _as_number(value):
        return b'<c r="%b%d"%b><v>%r</v></c>' % (letters, row, found[1], found[0])
    return text_cell(letters, row, cell_text(value))


def _as_number(value: object) -> tuple[float, bytes] | None:
    """The number that Excel stores, and the style that shows it."""
    if isinstance(value, datetime):
        fits = value.tzinfo is None and value >= _FIRST_DAY
        return ((value - _EPOCH) / _DAY, _DATETIME) if fits else None
    if isinstance(value, date):
        return ((value - _EPOCH.date()).days, _DATE) if value >= _FIRST_DAY.date() else None
    if isinstance(value, time):
        return None if value.tzinfo else ((datetime.combine(_EPOCH, value) - _EPOCH) / _DAY, _TIME)
    if isinstance(value, int | Integral):
        return (int(value), b"") if abs(int(value)) < 10**_DIGITS else None
    if isinstance(value, Decimal) and len(value.as_tuple().digits) > _DIGITS:
        return None
    if isinstance(value, float | Decimal | Real) and math.isfinite(value):
        return float(value), b""
    return None


def write_workbook(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with new_package(file) as package:
        for part, xml in _FIXED_PARTS.items():
            write_part(package, part, [(_DECLARATION + xml).encode()])
        write_part(package, "xl/worksheets/sheet1.xml", _sheet(header, rows))


def write_with_sheet(
    file: IO[bytes], workbook: IO[bytes], number: int, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Copy a workbook, with these rows as its empty sheet of that number.

    The first formats that it uses must be a heading's, a date's, a date and time's, and a time's.
    """
    sheet = f"xl/worksheets/sheet{number}.xml"
    with ZipFile(workbook) as source, new_package(file) as package:
        for part in source.namelist():
            write_part(package, part, _sheet(header, rows) if part == sheet else [source.read(part)])


def new_package(file: IO[bytes]) -> ZipFile:
    return ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1)


def write_part(package: ZipFile, part: str, pieces: Iterable[bytes]) -> None:
    with package.open(part, "w") as stream:
        waiting, written = bytearray(), 0
        for piece in pieces:
            waiting += piece
            if len(waiting) > _WRITE_BYTES:
                written += stream.write(waiting)
                waiting.clear()
                if written > MAX_UNPACKED_BYTES:
                    raise OutputError("files.large_output_sheet", most=MAX_UNPACKED_BYTES >> 20)
        stream.write(waiting)


def check_position(column: int, row: int) -> None:
    if row > MAX_ROWS:
        raise OutputError("files.past_last_row", row=row, most=MAX_ROWS)
    if column > MAX_COLUMNS:
        raise OutputError("files.past_last_column", row=row, most=MAX_COLUMNS)


def _sheet(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    check_position(len(header), 1)
    yield _SHEET_HEAD
    cells = [text_cell(column_letters(i), 1, name, _HEADER) for i, name in enumerate(header, 1)]
    yield b'<row r="1">%b</row>' % b"".join(cells)
    for number, row in enumerate(rows, 2):
        check_position(len(row), number)
        cells = [_value_cell(column_letters(i), number, value) for i, value in enumerate(row, 1)]
        yield b'<row r="%d">%b</row>' % (number, b"".join(cells))
    yield b"</sheetData></worksheet>"
