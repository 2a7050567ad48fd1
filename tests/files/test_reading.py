import gzip
import io
import random

import pyarrow as pa
import pytest
from pyarrow import parquet

from yomifuda import InputError
from yomifuda.core.documents import Document
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.source import SAMPLE_BYTES, Source, decode_text, text_lines
from yomifuda.files.tables import file_table

REVIEW = "音が静かで、夜でも気にせずに使えます。"
BAD_FILES = {
    "empty.csv": ("", "is empty"),
    "header.csv": ("id,text\n", "is empty"),
    "blank.jsonl": ("\n\n", "is empty"),
    "long-row.csv": ('id,text\n1,"a\nb"\n2,b,c\n', "line 4: the header has 2 cells, but this row has 3"),
    "quote.csv": ("id,text\n" + "1,a\n" * 3000 + '2,"b\n3,c\n4,"d"\n', "line 3002: a quote"),
    "mixed.csv": (f"text\n{REVIEW}\n".encode() * 5000 + "本文\n".encode("cp932"), "not utf-8.*--encoding"),
    "cut.json": ('[{"text": "a"}', "cut short"),
    "joined.json": ('[{"text": "a"}][{"text": "b"}]', "after its end"),
    "comma.json": ('[{"text": "a"} {"text": "b"}]', "item 2: not valid JSON"),
    "text.parquet": ("text\na\n", "cannot read"),
    "broken.jsonl": ('{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
    "list.jsonl": ("[1]", "line 1: each row must be a JSON object"),
    "deep.jsonl": ("[" * 200_000, "line 1: the JSON is nested too deeply"),
    "object.jsonl": ('{"text": {"a": 1}}', 'line 1, column "text": expected text'),
    "plain.csv.gz": ("text\na\n", "Not a gzipped file"),
    "cut.csv.gz": (gzip.compress(b"text\na\n")[:-9], "ended before"),
    "book.pdf": ("text\na\n", "must end in"),
    "unclear.csv": (f"良い点,悪い点\n{REVIEW},{REVIEW}\n", 'the columns are "良い点", "悪い点"'),
    "numbers.csv": ("a,b\n1,2\n", "--text-column"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_with_its_cause(table_of, name):
    content, cause = BAD_FILES[name]
    with pytest.raises(InputError, match=cause) as caught:
        list(table_of(name, content).documents())
    assert name in str(caught.value)


@pytest.mark.parametrize("header", ["id,title,text,tags", "ID,Title, TEXT ,Tags", "ＩＤ,タイトル,本文,タグ"])
def test_known_columns_are_recognised(table_of, header):
    table = table_of("a.csv", f'{header}\n007,題,本,"料理, #旅行"\n')
    assert table.documents_at({0}) == {0: ("007", Document("本", "題", ("料理", "旅行")))}
    assert table.parts[0].guessed_text_column is None


def test_an_evident_text_column_is_used(table_of):
    table = table_of("a.csv", f"番号,URL,商品,感想\n1,https://example.com/{'a' * 99},掃除機,{REVIEW}\n")
    assert table.parts[0].guessed_text_column == "感想"
    assert list(table.documents()) == [Document(REVIEW)]


def test_titles_alone_are_the_text(table_of):
    assert list(table_of("a.csv", f"id,title\n1,{REVIEW}\n").documents()) == [Document(REVIEW)]


def test_chosen_columns_win_and_are_joined(table_of):
    table = table_of("a.csv", "text,Good,bad,件名\nx,軽い,高い,題\n", text=("good", "bad"), title="件名")
    assert list(table.documents()) == [Document("軽い\n高い", "題")]


@pytest.mark.parametrize("choice", [{"text": ("なし",)}, {"title": "なし"}, {"id": "なし"}])
def test_an_unknown_column_lists_the_real_ones(table_of, choice):
    with pytest.raises(InputError, match='no column "なし"; the columns are "id", "text"'):
        table_of("a.csv", "id,text\n1,a\n", **choice)


def test_fields_that_first_appear_late_are_used(table_of):
    content = '{"text": null}\n' * 500 + '{"text": 1.50, "tags": ["a, b"], "件名": "題"}'
    first, *_, last = table_of("a.jsonl", content, title="件名").documents()
    assert (first, last) == (Document(""), Document("1.50", "題", ("a, b",)))


def test_a_blank_line_is_a_row_only_inside_a_lone_column(table_of):
    assert [d.text for d in table_of("a.csv", "text\na\n\nb\n\n").documents()] == ["a", "", "b"]
    assert [d.text for d in table_of("b.csv", "\nid,text\n1,a\n\n,\n2,\n").documents()] == ["a", ""]


def test_a_file_that_changes_between_the_passes_is_refused(table_of, tmp_path):
    table = table_of("a.csv", "text\na\n")
    documents = list(table.documents())
    (tmp_path / "a.csv").write_text("text\nother\n")
    with pytest.raises(InputError, match="changed while"):
        list(table.rows_with(documents))


@pytest.mark.parametrize(
    ("zone", "first", "second"),
    [
        ("Asia/Tokyo", "1970-01-01 09:00:00.000000000+0900", "1970-01-01 08:59:59.999999999+0900"),
        ("-03:30", "1969-12-31 20:30:00.000000000-0330", "1969-12-31 20:29:59.999999999-0330"),
        ("UTC", "1970-01-01 00:00:00.000000000Z", "1969-12-31 23:59:59.999999999Z"),
    ],
)
def test_zoned_times_in_parquet_keep_their_zone_and_nanoseconds(table_of, zone, first, second):
    file, times = pa.BufferOutputStream(), pa.array([0, -1, None], pa.timestamp("ns", zone))
    parquet.write_table(pa.table({"text": list("abc"), "at": times}), file)
    table = table_of("a.parquet", file.getvalue().to_pybytes())
    assert [row.fields()["at"] for _, row, _ in table.records()] == [first, second, None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("block", [1, 2, 3, 7])
def test_lines_are_cut_as_python_cuts_them(tmp_path, monkeypatch, encoding, block):
    monkeypatch.setattr("yomifuda.files.source._BLOCK_BYTES", block)
    text = "".join(random.Random(block).choices("a語\r\n\x0c\x1c", k=300))
    (path := tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert list(text_lines(Source(path, "a.txt", encoding))) == io.StringIO(text, newline="").readlines()


def test_a_late_line_that_is_not_utf8_is_named(tmp_path):
    (path := tmp_path / "a.jsonl").write_bytes('{"text": "掃除機"}\n　\n'.encode() + b'{"text": "\xff"}\n')
    with pytest.raises(InputError, match="line 3: not utf-8 text"):
        file_table(path, ColumnChoice(), "utf-8")


def test_only_json_lines_is_taken_for_utf8_on_the_strength_of_its_start(table_of, monkeypatch):
    monkeypatch.setattr("yomifuda.files.source._JSON_LINES_SEARCHED", 1)
    lines = '{"text": "a"}\n' * 2000 + f'{{"text": "{REVIEW}"}}\n'
    for name, encoding in (("a.jsonl", "utf-8"), ("a.json", "cp932")):
        assert list(table_of(name, lines.encode(encoding)).documents())[-1].text == REVIEW
    with pytest.raises(InputError, match=r"line 2001: not utf-8.*--encoding"):
        list(table_of("a.jsonl", lines.encode("cp932")).documents())


WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp932", "euc-jp", "iso-2022-jp", "cp1252", *WIDE]
)
def test_every_promised_encoding_is_found_wherever_the_file_or_its_sample_ends(encoding):
    line = "The café’s coffee was “fine”, if dear." if encoding == "cp1252" else REVIEW
    short = ["text\n" + f"{line}\n" * count for count in range(1, 9)]
    long = ["x" * shift + "\r" + f"{line}\r" * (SAMPLE_BYTES // 30) for shift in range(8)]
    for text in short + long:
        assert decode_text(("\ufeff" * (encoding in WIDE) + text).encode(encoding), "a.csv", None) == text
