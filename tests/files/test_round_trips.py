import csv
import gzip
import io
import json
import tempfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from yomifuda.core.documents import DocumentTags
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.output import OutputFile
from yomifuda.files.tables import file_table

RESULT = DocumentTags(["音", "掃除機"], "掃除", "")
ADDED = {"auto_tags": RESULT.tags, "auto_topic": RESULT.topic}
ADDED_JSON = '"auto_tags": ["音", "掃除機"], "auto_topic": "掃除"}\n'

cells = st.text(st.sampled_from('あa0;,"\\\r\n\0 \t{}:\u2028\x85😀'), max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | cells | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(cells, inner, max_size=2),
    max_leaves=4,
)
objects = st.dictionaries(cells | st.sampled_from(list(ADDED)), values, max_size=3)


def rewritten(content, source_name, target_name):
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, source_name), Path(folder, target_name)
        source.write_bytes(content if isinstance(content, bytes) else content.encode())
        table = file_table(source, ColumnChoice())
        rows = table.rows_with([RESULT for _ in table.documents()])
        OutputFile(target).write(table.headings, rows, origin=table.origin)
        return target.read_bytes()


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def csv_rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def json_rows(content):
    return [json.loads(line) for line in content.splitlines()]


@given(
    st.lists(
        st.lists(cells, min_size=3, max_size=3).filter(lambda row: "".join(row).strip()),
        min_size=1,
        max_size=4,
    )
)
def test_csv_cells_come_back_in_either_format(rows):
    header = ["id", "text", "note"]
    content = as_csv([header, *rows])
    assert [row[:3] for row in csv_rows(rewritten(content, "a.csv", "b.csv"))] == [header, *rows]
    expected = [dict(zip(header, row, strict=True)) | ADDED for row in rows]
    assert json_rows(rewritten(content, "a.csv", "b.jsonl")) == expected


@given(st.lists(objects, min_size=1, max_size=3), st.sampled_from([(",", ":"), (" ,\t", " : ")]))
def test_json_values_come_back_and_a_second_run_adds_nothing(rows, separators):
    rows = [row | {"text": "本"} for row in rows]
    content = "\n".join(json.dumps(row, separators=separators) for row in rows)
    once = rewritten(content, "a.jsonl", "b.jsonl")
    twice = rewritten(once, "a.jsonl", "b.jsonl")
    assert json_rows(once) == json_rows(twice) == [row | ADDED for row in rows]
    assert twice.count(b'"auto_tags"') == len(rows)


@pytest.mark.parametrize("earlier", ["", ', "auto_tags": ["古"]'])
def test_json_numbers_and_escapes_keep_their_spelling(earlier):
    members = r'{"text": "a\ud800\u0000", "price": 1.10, "huge": 1e400, "long": ' + "9" * 5000
    assert rewritten(members + earlier + "}", "a.jsonl", "b.jsonl").decode() == f"{members}, {ADDED_JSON}"


def test_unlike_json_objects_become_one_csv_table():
    content = '{"text": "本\\ud800", "n": 1.10}\n\n{ }\r\n{"more": [1, true], "n": null, "text": "b"}'
    assert [row[:3] for row in csv_rows(rewritten(content, "a.jsonl", "b.csv"))] == [
        ["text", "n", "more"],
        ["本\\ud800", "1.10", ""],
        ["", "", ""],
        ["b", "", "[1, true]"],
    ]
    assert json_rows(rewritten(content, "a.jsonl", "b.jsonl"))[1] == ADDED


def test_repeated_and_blank_headings_lose_no_cell():
    content = "text,x,x,x_2,,\n本,1,2,3,4,5\n"
    assert [row[:6] for row in csv_rows(rewritten(content, "a.csv", "b.csv"))] == csv_rows(content.encode())
    assert list(json_rows(rewritten(content, "a.csv", "b.jsonl"))[0].values())[:6] == list("本12345")


def test_csv_output_has_a_byte_order_mark_and_replaces_earlier_results():
    written = rewritten("\ufeffid,auto_tags,text\r007,古,本\r", "a.csv", "b.csv")
    assert written.decode() == '\ufeffid,text,auto_tags,auto_topic\r\n007,本,"音, 掃除機",掃除\r\n'


def test_gzip_in_and_out_with_a_very_long_cell():
    text = "朝食の会場" * 40_000
    written = rewritten(gzip.compress(f"text\n{text}\n".encode()), "a.CSV.GZ", "b.jsonl.gz")
    assert json_rows(gzip.decompress(written)) == [{"text": text} | ADDED]


def test_text_never_becomes_a_formula_in_csv():
    risky, safe = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1"], ["-5", "-1,200.5", "-3%", "-", "<script>"]
    once = rewritten(as_csv([["text", "=h"], *([cell, "1"] for cell in risky + safe)]), "a.csv", "b.csv")
    header, *rows = csv_rows(once)
    assert header[1] == "'=h"
    assert [row[0] for row in rows] == [f"'{cell}" for cell in risky] + safe
    assert rewritten(once, "a.csv", "b.csv") == once


@pytest.mark.parametrize("extension", ["tsv", "xlsx", "parquet", "jsonl"])
def test_ids_dates_and_long_numbers_come_back_through_any_format(extension):
    rows = [["id", "text", "date", "long"], ["007", "本\n文", "2024/1/2", "12345678901234567890"]]
    between = rewritten(as_csv(rows), "a.csv", f"b.{extension}")
    back = rewritten(between, f"b.{extension}", "c.csv")
    assert back == rewritten(as_csv(rows), "a.csv", "c.csv")


def test_a_workbook_gets_numbers_as_numbers_and_text_as_text():
    lines = '{"text": "=1+1", "n": 5, "price": 1.10, "long": 12345678901234567890}\n{"text": "a\\u0001b"}'
    _, first, second = openpyxl.load_workbook(io.BytesIO(rewritten(lines, "a.jsonl", "b.xlsx"))).active.rows
    assert [cell.value for cell in first[:4]] == ["=1+1", 5, "1.10", "12345678901234567890"]
    assert first[0].data_type == "s"
    assert second[4].value == "音, 掃除機"


def test_parquet_keeps_its_types(tmp_path):
    original = pa.table(
        {
            "text": ["本", None],
            "small": pa.array([1, None], pa.int8()),
            "ratio": pa.array([0.1, None], pa.float32()),
            "at": pa.array([1, None], pa.timestamp("ns")),
            "tags": [["旅"], []],
        }
    )
    parquet.write_table(original, tmp_path / "a.parquet")
    content = (tmp_path / "a.parquet").read_bytes()
    twice = rewritten(rewritten(content, "a.parquet", "b.parquet"), "b.parquet", "c.parquet")
    written = parquet.read_table(io.BytesIO(twice))
    assert written.drop_columns(list(ADDED)).equals(original)
    assert written["auto_tags"].to_pylist() == [RESULT.tags] * 2
    first = {"text": "本", "small": 1, "ratio": 0.1, "at": "1970-01-01 00:00:00.000000001", "tags": ["旅"]}
    assert json_rows(rewritten(content, "a.parquet", "b.jsonl"))[0] == first | ADDED
