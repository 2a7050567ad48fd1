import io
import re
import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
import xlsxwriter
from PIL import Image

from yomifuda.core.errors import InputError, OutputError
from yomifuda.files.source import Source
from yomifuda.files.workbooks import read_grid
from yomifuda.files.xlsx import writing
from yomifuda.files.xlsx.copying import SheetValues, write_into_copy
from yomifuda.files.xlsx.sheets import sheet_names
from yomifuda.files.xlsx.writing import write_workbook

SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
ROWS = [["id", "text"], [1, "納期"], [2, "朝食"]]
TAGS = [(2, ["=1+1"]), (3, ["a & b"])]
TAGGED = [("id", "text", "tags"), (1, "納期", "=1+1"), (2, "朝食", "a & b")]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def save(path, rows=ROWS, decorate=lambda book, sheet: None):
    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        sheet = book.add_worksheet("data")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        decorate(book, sheet)
    return path


def parts(path):
    with ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def edit(path, part, pattern, replacement):
    content = parts(path)
    content[part], count = re.subn(pattern, replacement, content[part].decode())
    assert count
    with ZipFile(path, "w") as package:
        for name, data in content.items():
            package.writestr(name, data)


def copy(path, columns=("tags",), values=TAGS, header_row=1):
    target = path.with_stem(path.stem + "-copy")
    with target.open("wb") as file:
        return target, write_into_copy(
            file, path, [SheetValues(next(iter(sheet_names(path))), header_row, columns, values)]
        )


def read_sheet(path, sheet=None):
    return [row for row in read_grid(Source(path, str(path), sheet=sheet)) if row[1]]


def opened(path):
    return openpyxl.load_workbook(path).active


def test_values_keep_their_types_rows_and_columns(path):
    values = ["007", 7, 1.5, True, None, date(2024, 1, 2), datetime(2024, 1, 2, 3, 4), time(5, 6), 1e300]
    book = openpyxl.Workbook()
    for column, value in enumerate([*values, "#N/A", timedelta(hours=30)], 2):
        book.active.cell(3, column, value)
    book.save(path)
    assert repr(list(read_sheet(path))) == repr([(3, [None, *values, "#N/A", "30:00:00"])])


def test_a_hidden_reading_is_not_text(path):
    edit(save(path), STRINGS, "<t>納期</t>", '<t>納期</t><rPh sb="0" eb="2"><t>ノウキ</t></rPh>')
    assert list(read_sheet(path)) == list(enumerate(ROWS, 1))


def test_sheet_choice(path):
    def more_sheets(book, sheet):
        hidden, wanted = book.add_worksheet("旧"), book.add_worksheet("回答")
        sheet.write_blank("A1", None, book.add_format({"bold": True}))
        hidden.write("A1", "old")
        hidden.hide()
        wanted.write("A1", "new")

    save(path, [], more_sheets)
    assert list(read_sheet(path)) == [(1, ["new"])]
    assert list(read_sheet(path, "旧")) == [(1, ["old"])]
    assert list(read_sheet(path, "data")) == []
    with pytest.raises(InputError, match=r"'data', '旧' \(hidden\), '回答'"):
        list(read_sheet(path, "なし"))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "cannot read"),
        (lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600)), "password or is in the old .xls"),
        (lambda path: path.write_bytes(path.read_bytes()[:900]), "damaged"),
        (lambda path: path.write_text("id,text"), "damaged"),
        (lambda path: edit(path, SHEET, "</sheetData>.*", ""), "damaged"),
        (lambda path: edit(path, SHEET, "<v>0</v>", "<v>99</v>"), "damaged"),
        (lambda path: save(path, [], lambda book, _: book.add_worksheet()), "no visible sheet with data"),
    ],
)
def test_unusable_files_get_one_line(path, spoil, message):
    spoil(save(path))
    with pytest.raises(InputError, match=message) as error:
        list(read_sheet(path))
    assert "\n" not in str(error.value)


def stray_cell(path):
    save(path, ROWS, lambda book, sheet: sheet.write("B9", "x"))
    edit(path, SHEET, '<row r="9"[^>]*><c r="B9"', '<row r="1048576"><c r="XFD1048576"')


def stray_cell_with_no_position(path):
    edit(save(path), SHEET, "</sheetData>", f"<row r='1048576'>{'<c/>' * 999}<c><v>1</v></c></row>\\g<0>")


def too_much_unpacked(path):
    with ZipFile(save(path), "a") as package:
        package.writestr("xl/media/large.bin", b"")
        package.getinfo("xl/media/large.bin").file_size = 3 << 29


def endless_row(path):
    content = parts(save(path))
    content[SHEET] = content[SHEET].replace(b"</row>", b" " * (34 << 20) + b"</row>", 1)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as package:
        for name, data in content.items():
            package.writestr(name, data)


CAPPED = """
import os, pathlib, resource, sys
from yomifuda.core.errors import InputError
from yomifuda.files.xlsx.sheets import read_sheet
used = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
resource.setrlimit(resource.RLIMIT_AS, (used + (256 << 20),) * 2)
for path in map(pathlib.Path, sys.argv[1:]):
    try:
        print(len(list(read_sheet(path, "data"))), "rows", flush=True)
    except InputError as error:
        print(error, flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")
def test_limits_hold_under_a_memory_cap(tmp_path):
    cases = [
        (stray_cell, "column XFD and row 1048576, over the limit"),
        (stray_cell_with_no_position, "row 1048576, over the limit"),
        (too_much_unpacked, "limit of 1,024 MiB"),
        (endless_row, "limit of 32 MiB"),
        (lambda path: edit(save(path), SHEET, "A1:B3", "A1:XFD1048576"), "3 rows"),
        (lambda path: edit(save(path), SHEET, "</row></sheetData>", r'<c r="XFD1048576"/>\g<0>'), "3 rows"),
        (lambda path: edit(save(path), STRINGS, 'uniqueCount="4"', 'uniqueCount="4000000000"'), "3 rows"),
    ]
    paths = [tmp_path / f"{number}.xlsx" for number in range(len(cases))]
    for (make, _), path in zip(cases, paths, strict=True):
        make(path)
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    for (_, expected), line in zip(cases, done.stdout.splitlines(), strict=True):
        assert expected in line


def test_written_values_come_back(path):
    texts = ["=1+1", "007", "https://example.com", " a\r\nb ", "<r>x</r>", "#N/A", "😀"]
    others = [0, -1.5, False, None, datetime(2024, 1, 2, 3, 4, 5), time(6, 7)]
    as_text = [2**63, date(1800, 1, 1), datetime(2024, 1, 2, tzinfo=UTC), float("inf")]
    with path.open("wb") as file:
        write_workbook(file, ["=a"], iter([texts, others, as_text, [date(2024, 1, 2), float("nan")]]))
    sheet = opened(path)
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet[2]] == [
        (t, "s", None) for t in texts
    ]
    assert [cell.value for cell in sheet[3][:6]] == others
    assert [cell.value for cell in sheet[4][:4]] == list(map(str, as_text))
    assert (sheet["A5"].value, sheet["B5"].value) == (datetime(2024, 1, 2), None)


def test_control_characters_and_surrogates_do_not_break_the_workbook(path):
    with path.open("wb") as file:
        write_workbook(file, ["text"], [["a\0\x0b_x0041_"], ["b\ud800"], ["\uffff"]])
    assert opened(path).max_row == 4
    assert list(read_sheet(path))[1:3] == [(2, ["a\0\x0b_x0041_"]), (3, ["b\ufffd"])]


def test_excels_limits_are_errors(monkeypatch):
    write_workbook(io.BytesIO(), ["text"], [["あ" * 32_767]])
    monkeypatch.setattr(writing, "MAX_ROWS", 3)
    for rows in ([[], ["あ" * 32_768]], [[], ["😀" * 16_384]], [[], [None] * 16_385]):
        with pytest.raises(OutputError, match="row 3"):
            write_workbook(io.BytesIO(), ["text"], rows)
    with pytest.raises(OutputError, match="row 4"):
        write_workbook(io.BytesIO(), ["text"], [[1]] * 3)


def test_a_copy_keeps_everything_else(path):
    def decorate(book, sheet):
        picture = io.BytesIO()
        Image.new("RGB", (2, 2)).save(picture, "png")
        sheet.insert_image("F1", "dot.png", {"image_data": picture})
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=data!$A$2:$A$3"})
        sheet.insert_chart("F5", chart)
        sheet.write("B1", "text", book.add_format({"bold": True}))
        sheet.write_formula("A3", "=A2+1", None, 2)
        sheet.write_blank("E2", None, book.add_format({"border": 1}))
        sheet.write_comment("A1", "note")
        sheet.set_column("C:XFD", None, None, {"hidden": True})
        sheet.autofilter("A1:B3")
        book.add_worksheet("other").write("A1", "kept")

    target, losses = copy(save(path, ROWS, decorate))
    assert losses == []
    assert parts(target) | {SHEET: b""} == parts(path) | {SHEET: b""}
    assert [tuple(row) for _, row in read_sheet(target, None)] == TAGGED
    sheet = opened(target)
    assert (sheet["A3"].value, sheet["C2"].data_type, sheet.auto_filter.ref) == ("=A2+1", "s", "A1:C3")
    assert sheet["C1"].font.bold and sheet["E2"].border.left.style
    assert not sheet.column_dimensions["C"].hidden and sheet.column_dimensions["D"].hidden
    assert len(sheet._images) == len(sheet._charts) == 1


def test_a_table_grows_once(path):
    options = {"columns": [{"header": "id"}, {"header": "text"}]}
    save(path, ROWS, lambda book, sheet: sheet.add_table("A1:B3", options))
    target, losses = copy(copy(path)[0], values=[(2, [""]), (3, ["new"])])
    sheet = opened(target)
    table = sheet.tables["Table1"]
    assert (table.ref, table.autoFilter.ref, table.column_names) == ("A1:C3", "A1:C3", ["id", "text", "tags"])
    assert (list(sheet.values), losses) == ([TAGGED[0], (1, "納期", None), (2, "朝食", "new")], [])


def test_columns_are_replaced_in_place_and_lost_formulas_named(path):
    save(path, [["title"], ["tags", "text"], ["=1+1", "x"]])
    target, losses = copy(path, ["topic", "tags"], [(3, ["t", "a"]), (5, ["u", "b"])], header_row=2)
    rows = [("tags", "text", "topic"), ("a", "x", "t"), (None, None, None), ("b", None, "u")]
    assert list(opened(target).values)[1:] == rows
    assert losses == ["1 formula in the replaced columns"]


def test_added_columns_avoid_merged_cells(path):
    save(path, ROWS, lambda book, sheet: sheet.merge_range("B2:C2", "納期"))
    assert opened(copy(path)[0])["D2"].value == "=1+1"


def test_macros_are_named_and_left_out(path):
    save(path, ROWS, lambda book, sheet: book.add_vba_project(io.BytesIO(b"macro"), True))
    target, losses = copy(path)
    assert "macros" in losses[0]
    assert not any("vba" in name for name in parts(target))
    assert b"macroEnabled" not in parts(target)["[Content_Types].xml"]
    assert b"vba" not in parts(target)["xl/_rels/workbook.xml.rels"]
    assert list(opened(target).values) == TAGGED


@pytest.mark.parametrize("read_bytes", [7, 1 << 20])
@pytest.mark.parametrize(
    "edits",
    [
        [(r' r="\w+"', "")],
        [(r'<c r="(\w+)" t="s"', r"<c t='s' r='\1'")],
        [(r"<(/?)(?=\w)", r"<\1x:"), ("xmlns=", "xmlns:x=")],
        [(r"(<row|<c |</row)", r"\n  \1")],
        [("</row>", "</row><!-- <row r='9'> -->")],
        [('t="s"><v>3</v>', 't="inlineStr"><is><t><![CDATA[朝食]]></t></is>')],
    ],
)
def test_sheets_as_other_programs_spell_them(path, monkeypatch, edits, read_bytes):
    monkeypatch.setattr("yomifuda.files.xlsx.package._READ_BYTES", read_bytes)
    save(path)
    for pattern, replacement in edits:
        edit(path, SHEET, pattern, replacement)
    assert list(read_sheet(path)) == list(enumerate(ROWS, 1))
    assert list(opened(copy(path)[0]).values) == TAGGED


def test_a_number_is_text_only_if_excel_would_round_it():
    kept, rounded = [Decimal("12.50"), 1e300, 10**15 - 1], [Decimal("0.1234567890123456"), 10**15]
    write_workbook(file := io.BytesIO(), list("abcde"), [kept + rounded])
    assert list(openpyxl.load_workbook(file).active.values)[1] == (*map(float, kept), *map(str, rounded))
