"""Where the table is, among titles, extra header rows, totals and sheets. No answer is ever passed over."""

import csv
import io

import openpyxl
import pyarrow as pa
import pytest
import xlwt
from odf import opendocument, table, text
from pyarrow import parquet

from yomifuda import InputError, OptionError
from yomifuda.core.documents import DocumentTags
from yomifuda.files.columns import NO_TITLE, ColumnChoice
from yomifuda.files.output import OutputFile
from yomifuda.files.tables import files_table

A, B, C = (
    "部屋の窓から海がよく見えました。",
    "朝食の会場が混んでいて待たされた。",
    "駅から近くて便利な場所にあります。",
)
IDS = ['{"ImportId":"date"}', '{"ImportId":"id"}', '{"ImportId":"QID2"}']
SURVEY = [
    ["StartDate", "ResponseId", "Q2"],
    ["Start Date", "Response ID", "ご感想をお聞かせください。"],
    IDS,
    *(["2026-01-05 10:00", f"R_a{n}", answer] for n, answer in enumerate((A, B, C))),
]
NUMBERED = [[1, 5, A], [2, 4, B], [3, 2, C]]
HEADER = ["番号", "評価", "感想"]
# The rows, and the names of their columns.
TABLES = {
    "questions and ids": (SURVEY, ["Start Date", "Response ID", "ご感想をお聞かせください。"]),
    "questions": (SURVEY[:2] + SURVEY[3:], ["Start Date", "Response ID", "ご感想をお聞かせください。"]),
    "codes": (
        [["No", "Q1", "Q2"], ["回答番号", "満足度", "その理由"], *NUMBERED],
        ["回答番号", "満足度", "その理由"],
    ),
    "kinds": (
        [["No", "Score", "Why?"], ["", "Response", "Open-Ended Response"], *NUMBERED],
        ["No", "Score", "Why?"],
    ),
    "two tiers": (
        [["番号", "評価", "", "感想"], ["", "部屋", "食事", ""], *([n, 3, *rest] for n, *rest in NUMBERED)],
        ["番号", "部屋", "食事", "感想"],
    ),
    "units": ([HEADER, ["", "（点）", ""], *NUMBERED], HEADER),
    "bare units": ([HEADER, ["", "点", "自由記述"], *NUMBERED], HEADER),
    "totals": (
        [HEADER, *NUMBERED[:2], ["小計", 9, ""], NUMBERED[2], ["Total:", 11, ""], ["平均", 3.7, ""]],
        HEADER,
    ),
    "header again": ([HEADER, NUMBERED[0], HEADER, *NUMBERED[1:]], HEADER),
    "wide title": ([["宿泊アンケート", "出力日：", "2026/7/1"], HEADER, *NUMBERED], HEADER),
    "captions": (
        [["店舗", "京都", ""], ["期間", "2026/6/1", "2026/6/30"], ["", "", ""], HEADER, *NUMBERED],
        HEADER,
    ),
    "title and units": ([["一覧", "", ""], HEADER, ["", "(点)", "(自由記述)"], *NUMBERED], HEADER),
    "years": (
        [["店", "2025", "2026", "ひとこと"], *(["京都", *row] for row in NUMBERED)],
        ["店", "2025", "2026", "ひとこと"],
    ),
    "a question": ([["ご意見をお書きください。"], [A], [B], [C]], ["ご意見をお書きください。"]),
    "title of words": ([["宿泊アンケート", "", "社外秘"], HEADER, *NUMBERED], HEADER),
    "dashes": ([HEADER, ["", "-", ""], *NUMBERED], HEADER),
    "counted": ([HEADER, *NUMBERED, ["Total", 11, "3 answers"]], HEADER),
    "no header": (NUMBERED, ["column1", "column2", "column3"]),
    "texts only": ([[A], [B], [C]], ["text"]),
}


def save(path, rows=None, **sheets):
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return path
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in (sheets or {"a": rows}).items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    book.save(path)
    return path


def opened(path, header_row=None, sheet=None, **choice):
    return files_table([path], ColumnChoice(**choice), sheet=sheet, header_row=header_row)


def texts(found):
    return [document.text for document in found.documents()]


def cells(found):
    return [list(row.as_cells().values()) for _, row, _ in found.records()]


def write(found, path):
    results = [DocumentTags([f"t{n}"], "", "") for n in range(len(texts(found)))]
    OutputFile(path).write(found.headings, found.rows_with(results), origin=found.origin)
    return path


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("name", TABLES)
def test_the_answers_are_found_and_the_rest_is_named(tmp_path, name, suffix):
    rows, columns = TABLES[name]
    found = opened(save(tmp_path / f"a{suffix}", rows))
    assert (texts(found), list(found.headings)) == ([A, B, C], columns)
    assert bool(found.notices) == (len(rows) != 4)
    assert texts(opened(write(found, tmp_path / "again.csv"))) == [A, B, C]


@pytest.mark.parametrize(
    "row",
    [
        ["", "無回答", "なぜ高いの？"],
        ["N/A", "N/A", "good"],
        ["", "", "(特になし)"],
        ["", "", "(笑)"],
        ["", "", "改善してください"],
        ["匿名希望", "", "静かで良い"],
        ["合計", 3, "合計の金額が違う"],
        [9, 3, "合計"],
        ["", "良い", "風呂が広い"],
        ["guest", "secret", "too loud"],
        ["", "", "Total"],
        ["", 3, "Average"],
    ],
)
@pytest.mark.parametrize("place", [0, 3])
def test_an_odd_answer_is_still_an_answer(tmp_path, row, place):
    rows = [*NUMBERED[:place], row, *NUMBERED[place:]]
    assert texts(opened(save(tmp_path / "a.csv", [HEADER, *rows]))) == [row[2] for row in rows]


@pytest.mark.parametrize(
    "first", [[0, 1, "なぜ高いのですか？"], [0, 1, "回答が遅い"], ["Lovely view of the sea"]]
)
def test_a_first_answer_is_no_header(tmp_path, first):
    rows = [first, *(row[-len(first) :] for row in NUMBERED)]
    assert texts(opened(save(tmp_path / "a.csv", rows))) == [first[-1], A, B, C]


def test_months_may_differ_a_little_and_repeat_an_answer(tmp_path):
    path = save(tmp_path / "a.xlsx", Jan=[["id", "店", "text"], [1, "京都", A]], Feb=[["ID", "Text"], [1, A]])
    found = opened(path)
    assert (texts(found), list(found.headings)) == ([A, A], ["id", "店", "text", "sheet"])


def test_the_output_keeps_the_rows_that_are_no_answers(tmp_path):
    rows = [*SURVEY, ["合計", "3", ""]]
    found = opened(save(tmp_path / "a.csv", rows), text=("q2",))
    written = list(csv.reader(io.StringIO(write(found, tmp_path / "b.csv").read_text("utf-8-sig"))))
    assert [row[:3] for row in written] == rows
    assert [row[3] for row in written] == ["auto_tags", "", "", "t0", "t1", "t2", ""]


def test_the_user_settles_the_header(tmp_path):
    lines = ["海の見える部屋と広い露天風呂つきの離れ", "駅前の静かな和室と朝の焼き魚定食"]
    path = save(tmp_path / "a.csv", [[line] for line in lines])
    with pytest.raises(InputError, match="--header-row 1 for a heading, or --header-row 0"):
        opened(path)
    assert (texts(opened(path, 0)), texts(opened(path, 1))) == (lines, lines[1:])
    assert opened(save(path, SURVEY), 2).origin.found.header_row == 2
    assert texts(opened(path, 2)) == [A, B, C]
    with pytest.raises(InputError, match="line 9: no row"):
        opened(path, 9)
    with pytest.raises(OptionError, match="not -1"):
        opened(path, -1)


def test_a_cover_is_passed_over_and_months_are_joined(tmp_path):
    months = {"1月": [HEADER, *NUMBERED[:2]], "2月": [["二月分"], HEADER, NUMBERED[2], ["合計", 2]]}
    cover = [["調査名", "宿泊アンケート"], ["目的", "お客様の声を集めて、改善に役立てます。"]]
    path = save(tmp_path / "a.xlsx", はじめに=cover, **months, 控え=months["1月"])
    found = opened(path)
    assert [row[2:] for row in cells(found)] == [[A, "1月"], [B, "1月"], [C, "2月"]]
    assert (found.origin.found.sheets, len(found.origin.found.sheet_names)) == (["1月", "2月"], 4)
    assert '"はじめに", "控え"' in found.notices[0]
    book = openpyxl.load_workbook(write(found, tmp_path / "b.xlsx"))
    assert [book["1月"]["D3"].value, book["2月"]["D2"].value, book["2月"]["D3"].value] == [
        "t1",
        "auto_tags",
        "t2",
    ]
    assert write(found, tmp_path / "b.csv").read_text("utf-8").endswith("合計,2,,,,\n")
    assert texts(opened(path, sheet="２月")) == [C]


def test_cells_are_read_as_they_are_shown(tmp_path):
    rows = [["店", "id", "zip", "phone", "text"], ["京都", 7, 600001, 9012345678, A], [None, 1234, 1, 0.5, B]]
    book = openpyxl.load_workbook(path := save(tmp_path / "a.xlsx", rows))
    book.active.merge_cells("A2:A4")
    for column, code in zip("BCD", ('"No."000', r"[<=999]000;000\-0000", "[h]:mm"), strict=True):
        for cell in book.active[column]:
            cell.number_format = code
    book.save(path)
    first, second = cells(opened(path))
    assert first == ["京都", "No.007", "060-0001", "9012345678", A]
    assert second == ["京都", "No.1234", "000-0001", "12:00:00", B]


def test_xls_and_ods(tmp_path):
    old, free = xlwt.Workbook(), opendocument.OpenDocumentSpreadsheet()
    sheet, tab = old.add_sheet("a"), table.Table(name="a")
    free.spreadsheet.addElement(tab)
    sheet.write_merge(1, 2, 1, 1, "京都")
    sheet.write(0, 1, "店")
    for number, value in enumerate(("本文", A, B)):
        sheet.write(number, 0, value)
        tab.addElement(row := table.TableRow())
        row.addElement(cell := table.TableCell(valuetype="string"))
        cell.addElement(text.P(text=value))
    old.save(tmp_path / "a.xls")
    free.save(tmp_path / "a.ods")
    assert cells(opened(tmp_path / "a.xls")) == [[A, "京都"], [B, "京都"]]
    assert texts(opened(tmp_path / "a.ods")) == [A, B]
    for name in ("b.xls", "b.ods"):
        (tmp_path / name).write_text("<table>")
        with pytest.raises(InputError, match="is damaged"):
            opened(tmp_path / name)


def test_ticked_choices_are_not_the_text(tmp_path):
    ticks = ["駅から近かったから;料金が手ごろだったから", "料金が手ごろだったから"] * 5
    rows = [["選んだ理由", "ひとこと"], *zip(ticks, [A, *[""] * 9], strict=True)]
    assert opened(save(tmp_path / "a.csv", rows)).parts[0].roles.text == ["ひとこと"]
    with pytest.raises(InputError, match="--text-column"):
        opened(save(tmp_path / "a.csv", [[tick, ""] for tick, _ in rows]))


@pytest.mark.parametrize(
    ("titles", "is_title"),
    [
        (["Sales Manager", "Engineer", "Director of Finance"], False),
        (["Cook", "Driver"] * 6, False),
        (["Great stay", "Rude manager at night", "Too loud"], True),
        (["Kyoto"] * 6 + ["Osaka"] * 6, True),
    ],
)
def test_a_job_title_is_no_documents_title(tmp_path, titles, is_title):
    path = save(tmp_path / "a.csv", [["Title", "text"], *([t, f"Note {n}"] for n, t in enumerate(titles))])
    assert bool(opened(path).parts[0].roles.title) == is_title
    assert opened(path, title="title").parts[0].roles.title == ["Title"]
    assert not opened(path, title=NO_TITLE).parts[0].roles.title


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *((word, code) for word in ("佐藤花子", A, "○ × ★") for code in ("cp932", "euc-jp")),
        ("ｽﾘｯﾊﾟが小さい", "iso2022_jp_ext"),
        ("a café, “très” bien", "cp1252"),
        ("It’s fine", "cp1252"),
    ],
)
def test_a_few_words_among_much_english_are_read_right(table_of, word, encoding):
    lines = [*["The room was clean and the staff were kind"] * 200, word]
    assert texts(table_of("a.txt", "\n".join(lines).encode(encoding))) == lines


@pytest.mark.parametrize(
    ("word", "encoding"), [("ｻﾄｳ ﾊﾅｺ", "cp932"), ("ｽｽﾞｷ", "cp932"), ("Müller", "euc-jp"), ("ｲﾔﾎﾝ", "euc-jp")]
)
def test_an_unclear_encoding_is_refused(table_of, word, encoding):
    with pytest.raises(InputError, match="--encoding"):
        table_of("a.csv", f"name,text\n{word},The room was clean\n".encode(encoding))


def test_old_parquet_timestamps_keep_far_dates(table_of):
    file, times = pa.BufferOutputStream(), pa.array(["9999-12-31"]).cast(pa.timestamp("us"))
    content = pa.table({"text": [A], "until": times})
    parquet.write_table(content, file, use_deprecated_int96_timestamps=True, store_schema=False)
    assert cells(table_of("a.parquet", file.getvalue().to_pybytes())) == [[A, "9999-12-31"]]
