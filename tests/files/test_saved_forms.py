"""The same rows, saved as people save them, are the same documents."""

import csv
import gzip
import io
import json
from datetime import datetime

import openpyxl
import pytest

from yomifuda.core.documents import Document
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.rows import JsonRow
from yomifuda.files.tables import files_table

HEADER = ["番号", "感想", "評価"]
ROWS = [
    ["007", "音が静かで、夜でも気にせずに使えます。", "5"],
    ["008", '電池の持ちが悪い; "残念",\r\n返品しました。', "1"],
    ["009", "軽くて、階段の掃除が楽になりました。", "4"],
]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
TITLES = [["掃除機レビュー一覧", "", ""], ["作成日", "2024/1/2", ""], ["", "", ""]]


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def workbook(rows, *other_sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for name in other_sheets:
        book.create_sheet(name)
    book.save(file)
    return file.getvalue()


def texts(table):
    return [document.text for document in table.documents()]


CLEAN = delimited([HEADER, *ROWS])
FORMS = {
    "cp932.csv": CLEAN.encode("cp932"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "euc.csv.gz": gzip.compress(CLEAN.encode("euc-jp")),
    "unicode.txt": delimited([HEADER, *ROWS], "\t").encode("utf-16"),
    "commas.txt": CLEAN,
    "tabs.tsv": delimited([HEADER, *ROWS], "\t"),
    "semicolons.csv": delimited([HEADER, *ROWS], ";"),
    "declared.csv": "sep=|\r\n" + delimited([HEADER, *ROWS], "|"),
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "titles.csv": delimited([*TITLES, HEADER, *ROWS]),
    "bare-title.csv": "一覧\n" + delimited([HEADER, *ROWS], ";"),
    "blanks.csv": delimited([[], HEADER, ROWS[0], ["", "", ""], [], *ROWS[1:], ["", "", ""]]),
    "array.json": json.dumps(OBJECTS, indent=2),
    "array.jsonl": json.dumps(OBJECTS, indent=2),
    "lines.json": "\n".join(map(json.dumps, OBJECTS)),
    "utf16.jsonl": "\r\n".join(map(json.dumps, OBJECTS)).encode("utf-16"),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_clean_rows(table_of, name):
    records = list(table_of(name, FORMS[name], id="番号").records())
    assert [dict(row.as_cells()) for _, row, _ in records] == OBJECTS
    assert [(key, document) for key, _, document in records] == [(row[0], Document(row[1])) for row in ROWS]


def test_characters_that_only_windows_has(table_of):
    text = "①髙橋さんの掃除機は静かです。"
    assert texts(table_of("a.csv", f"本文\n{text}\n".encode("cp932"))) == [text]


def test_a_workbook_with_titles_and_typed_cells(table_of):
    rows = [*TITLES, HEADER, [7, ROWS[0][1], datetime(2024, 1, 2)], [], [8, ROWS[2][1], 4.5, "memo"]]
    table = table_of("a.xlsx", workbook(rows))
    first, second = (row for _, row, _ in table.records())
    assert json.loads(first.as_json()).items() >= {"番号": 7, "評価": "2024-01-02"}.items()
    assert list(second.as_cells().values()) == ["8", ROWS[2][1], "4.5", "memo"]
    assert "row 4" in table.notices[0]


def test_the_other_sheets_are_named(table_of):
    (notice,) = table_of("a.xlsx", workbook([["本文"], ["四月分"]], "回答")).notices
    assert notice.endswith('--sheet chooses another: "回答".')


def test_a_stray_note_does_not_make_the_header_a_title(table_of):
    rows = [["感想"], ["軽い"], ["重い", "要確認"], ["静か"], ["安い"]]
    assert texts(table_of("a.xlsx", workbook(rows))) == ["軽い", "重い", "静か", "安い"]


def test_a_header_with_an_unnamed_index_is_no_title(table_of):
    assert texts(table_of("a.csv", ",感想\n東,軽くて静か\n西,重くて高い\n")) == ["軽くて静か", "重くて高い"]


def test_a_lone_column_is_not_cut_at_semicolons(table_of):
    assert texts(table_of("a.csv", "text\na; b\nc; d\ne; f\n")) == ["a; b", "c; d", "e; f"]


def test_short_rows_are_filled_and_reported(table_of):
    table = table_of("a.csv", "id,text,note\n1,a\n2,b,c,\n")
    assert texts(table) == ["a", "b"]
    assert "line 2" in table.notices[0]


def test_prose_is_one_document_a_line(table_of):
    lines = ["Light, quiet", '"Heavy", loud', "Cheap, small"]
    assert texts(table_of("a.txt", "\n\n".join(lines))) == lines


def test_a_long_json_array_of_strings(table_of):
    items = [f"本文{number}" * 20 for number in range(2000)]
    assert texts(table_of("a.json", json.dumps(items))) == items


def test_a_row_is_rebuilt_from_its_json(table_of):
    for _, row, _ in table_of("a.csv", CLEAN).records():
        rebuilt = JsonRow("stored", row.as_json())
        assert (rebuilt.as_cells(), rebuilt.as_json()) == (row.as_cells(), row.as_json())


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_the_encoding_is_judged_from_where_plain_ascii_ends(tmp_path, encoding):
    last = "充電ができないので、販売店に電話をして交換してもらいました。"
    path = tmp_path / "late.csv"
    path.write_text("id,text\n" + "1,the battery is fine\n" * 20_000 + f"2,{last}\n" * 5, encoding)
    assert list(files_table([path], ColumnChoice()).documents())[-1].text == last


def test_plain_ascii_draws_no_notice(tmp_path):
    path = tmp_path / "plain.csv"
    path.write_text("id,text\n1,the battery is fine\n")
    assert not list(files_table([path], ColumnChoice()).notices)


def test_joined_sheets_and_the_others_are_named_in_one_notice(table_of):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "表紙"
    for month in ("1月", "2月"):
        sheet = book.create_sheet(month)
        sheet["A1"], sheet["A2"] = "本文", f"{month}の感想です。"
    book.save(file)
    (notice,) = table_of("a.xlsx", file.getvalue()).notices
    assert notice.startswith('The sheets "1月", "2月"') and notice.endswith('or another: "表紙".')
