"""Stream rows into a new workbook of one sheet."""

from collections.abc import Iterable, Iterator, Sequence
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from yomifuda.core.errors import OutputError
from yomifuda.files.xlsx.cell_xml import HEADER_STYLE, text_cell, value_cell
from yomifuda.files.xlsx.limits import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES
from yomifuda.files.xlsx.references import column_letters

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


def write_workbook(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with new_package(file) as package:
        for part, xml in _FIXED_PARTS.items():
            write_part(package, part, [(_DECLARATION + xml).encode()])
        write_part(package, "xl/worksheets/sheet1.xml", _sheet(header, rows))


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
                    raise OutputError(
                        f"the sheet would unpack to more than the limit of {MAX_UNPACKED_BYTES >> 20:,} MiB; "
                        "write CSV or JSON Lines instead"
                    )
        stream.write(waiting)


def check_position(column: int, row: int) -> None:
    if column > MAX_COLUMNS or row > MAX_ROWS:
        limit = f"{MAX_ROWS:,} rows" if row > MAX_ROWS else f"{MAX_COLUMNS:,} columns"
        raise OutputError(f"row {row} goes past Excel's limit of {limit}; write CSV or JSON Lines instead")


def _sheet(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    check_position(len(header), 1)
    yield _SHEET_HEAD
    cells = [text_cell(column_letters(i), 1, name, HEADER_STYLE) for i, name in enumerate(header, 1)]
    yield b'<row r="1">%b</row>' % b"".join(cells)
    for number, row in enumerate(rows, 2):
        check_position(len(row), number)
        cells = [value_cell(column_letters(i), number, value) for i, value in enumerate(row, 1)]
        yield b'<row r="%d">%b</row>' % (number, b"".join(cells))
    yield b"</sheetData></worksheet>"
