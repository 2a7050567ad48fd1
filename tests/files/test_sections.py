"""Whatever the cuts, sections give what one reader and one writer of the whole table give."""

import gzip
import json
import os
import pickle
import random
from collections import Counter
from datetime import datetime
from itertools import islice

import pyarrow as pa
import pytest
from pyarrow import parquet

from yomifuda.core.documents import DocumentTags, TagReason
from yomifuda.core.errors import InputError, OutputError
from yomifuda.core.executor import Threads, silent
from yomifuda.files import sections, tables
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.output import OutputFile
from yomifuda.files.rows import counting, one_row_per_tag
from yomifuda.files.sections import CannotShare, SharedTable
from yomifuda.files.tables import files_table


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(sections, "MOST_BYTES", 150)
    monkeypatch.setattr(tables, "SAMPLE_ROWS", 2)


def result_of(document):
    tags = [*document.text.split()[:2], *document.tags]
    details = tuple(TagReason(tag, 0.5, ["used"]) for tag in tags)
    return DocumentTags(tags, document.title, "" if tags else "no text", details)


def map_sections(work, shared, cut):
    for section in cut:
        sent, section = pickle.loads(pickle.dumps((shared, section)))
        yield work(sent, section, map(result_of, section.documents()))


def shared_table(paths, target):
    return SharedTable(files_table(paths, ColumnChoice()), OutputFile(target), Threads(1), silent)


def content(path):
    if path.suffix != ".parquet":
        return path.read_bytes()
    table = parquet.read_table(path)
    return table.schema, table.schema.metadata, table.to_pylist()


def learnt(table):
    return [(list(part.headings), part.roles, part.has_own_tags) for part in table.parts], table.notices


def assert_same(paths, ending, why=False, row_per_tag=False):
    here, there = (paths[0].with_name(f"{name}.{ending}") for name in ("here", "there"))
    whole, outcomes = files_table(paths, ColumnChoice()), Counter()
    rows = counting(whole.rows_with(list(map(result_of, whole.documents()))), outcomes)
    rows, origin = (one_row_per_tag(rows), None) if row_per_tag else (rows, whole.origin)
    OutputFile(here).write(whole.headings, rows, why, origin)

    table = files_table(paths, ColumnChoice())
    shared = SharedTable(table, OutputFile(there), Threads(2), silent)
    assert len(shared.sections) > 3 * len(paths)
    assert learnt(table) == learnt(whole)
    assert shared.write(map_sections, why, row_per_tag, silent) == outcomes
    assert content(there) == content(here)
    assert set(here.parent.iterdir()) == {*paths, here, there}


def untidy_lines(path, seed):
    """Columns turn up late, and the order in which they first do decides how a row's texts are joined."""
    rng, lines = random.Random(seed), ['{"text": "最初の 文"}\n']
    names = ["text", "n", *rng.sample(["本文", "Text", "title", "tags", "auto_tags", "x"], 6)]
    for number in range(60):
        known = names[: 2 + number // 9]
        row = {name: f"{name}{number} 語\u2028" for name in rng.sample(known, rng.randint(0, len(known)))}
        start = rng.choice(["", "", " ", "\ufeff", "\ufeff ", "\n" * 200, "\r"])
        lines.append(start + json.dumps(row, ensure_ascii=False) + rng.choice(["\n", "\r\n", "\r"]))
    path.write_bytes(("\ufeff" * (seed % 2) + "".join(lines).rstrip()).encode())
    return path


def typed_parquet(path, group_rows):
    columns = {
        "text": [f"文{number} word" if number % 7 else None for number in range(90)],
        "kind": pa.array(["a", "b", "c"] * 30).dictionary_encode(),
        "at": pa.array([datetime(2026, 1, 2)] * 90, pa.timestamp("ns", "Asia/Tokyo")),
        "tags": [[]] * 89 + [["own"]],
        "auto_topic": ["old"] * 90,
    }
    parquet.write_table(pa.table(columns, metadata={"by": "us"}), path, row_group_size=group_rows)
    return path


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_untidy_lines(tmp_path, seed, ending):
    assert_same([untidy_lines(tmp_path / "in.jsonl", seed)], ending, seed % 2 == 0, seed % 3 == 0)


@pytest.mark.parametrize(("group_rows", "size"), [(1, 2000), (7, 150), (40, 150), (90, 150), (90, 1)])
@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_row_groups_of_any_size(tmp_path, monkeypatch, group_rows, size, ending):
    monkeypatch.setattr(sections, "MOST_BYTES", size)
    monkeypatch.setattr("yomifuda.files.parquet_format.READ_ROWS", 4)
    assert_same([typed_parquet(tmp_path / "in.parquet", group_rows)], ending, why=True)


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_several_inputs(tmp_path, ending):
    lines = [untidy_lines(tmp_path / f"{seed}.ndjson", seed) for seed in (1, 2)]
    assert_same([lines[0], typed_parquet(tmp_path / "in.parquet", 40), lines[1]], ending)


def assert_same_error(path):
    with pytest.raises(InputError) as whole:
        list(files_table([path], ColumnChoice()).documents())
    with pytest.raises(InputError) as cut:
        shared_table([path], path.with_name("out.jsonl"))
    assert str(cut.value) == str(whole.value)
    assert list(path.parent.iterdir()) == [path]
    return str(cut.value)


@pytest.mark.parametrize("bad", ["{", '[{"text": "a"}]', '{"text": {"a": 1}}', '{"a": 1, "b": 2, "c": 3}'])
def test_the_first_bad_line_is_named(tmp_path, monkeypatch, bad):
    monkeypatch.setattr(tables, "MOST_COLUMNS", 4)
    monkeypatch.setattr(sections, "MOST_COLUMNS", 4)
    monkeypatch.setattr(sections, "MOST_BYTES", 1)
    good = '{"text": "a"}\r\n\n{"text": "b"}\r' * 10
    (path := tmp_path / "in.jsonl").write_bytes(f'{good}{{"z": 1}}\n{bad}\n{good}nonsense\n'.encode())
    assert "line 32" in assert_same_error(path)


def test_a_bad_row_of_parquet_is_named(tmp_path):
    texts = [None] * 70 + [b"bytes"] * 20
    parquet.write_table(pa.table({"text": texts, "n": range(90)}), path := tmp_path / "in.parquet")
    assert "row 71" in assert_same_error(path)


LINES = '{"text": "掃除機の吸引力がとても強いです。"}\n' * 20


@pytest.mark.parametrize(
    ("name", "data", "target"),
    [
        ("in.csv", b"text\na\n", "out.jsonl"),
        ("in.jsonl.gz", gzip.compress(LINES.encode()), "out.jsonl"),
        ("in.jsonl", LINES.encode("utf-16"), "out.jsonl"),
        ("in.jsonl", LINES.encode("cp932"), "out.jsonl"),
        ("in.jsonl", b'[\n{"text": "a"}\n]', "out.jsonl"),
        ("in.jsonl", LINES.encode(), "out.csv"),
        ("in.jsonl", LINES.encode(), "out.jsonl.gz"),
    ],
    ids=["csv", "gzip", "utf-16", "cp932", "array", "to csv", "to gzip"],
)
def test_what_cannot_be_cut(tmp_path, name, data, target):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(CannotShare, match="is not an uncompressed file"):
        shared_table([tmp_path / name], tmp_path / target)


@pytest.mark.parametrize("change", ["edited", "replaced", "interrupted", "part lost"])
def test_a_failure_leaves_the_old_output_and_nothing_else(tmp_path, change):
    path, target = untidy_lines(tmp_path / "in.jsonl", 0), tmp_path / "out.jsonl"
    target.write_text("old")
    shared = shared_table([path], target)

    def failing(work, parts, cut):
        done = map_sections(work, parts, cut)
        yield from islice(done, 2)
        data, status = path.read_bytes(), path.stat()
        if change == "edited":
            path.write_bytes(data + b"\n")
        elif change == "replaced":  # by a file that only the caller can tell from it
            (other := tmp_path / "other").write_bytes(data.replace(b"text1", b"text2"))
            os.utime(other, ns=(status.st_atime_ns, status.st_mtime_ns))
            other.replace(path)
        elif change == "part lost":
            parts.path(cut[0]).unlink()
        else:
            raise KeyboardInterrupt
        yield from done

    with pytest.raises({"interrupted": KeyboardInterrupt, "part lost": OutputError}.get(change, InputError)):
        shared.write(failing, False, False, silent)
    assert target.read_text() == "old" and set(tmp_path.iterdir()) == {path, target}


def test_work_that_is_done_twice_does_no_harm(tmp_path):
    class Twice(Threads):
        def map(self, work, shared, items):
            return iter([[work(shared, item) for _ in range(2)][1] for item in items])

    def twice(*given):
        list(map_sections(*given))
        return map_sections(*given)

    path, once, again = untidy_lines(tmp_path / "in.jsonl", 0), tmp_path / "1.jsonl", tmp_path / "2.jsonl"
    shared_table([path], once).write(map_sections, False, False, silent)
    table = files_table([path], ColumnChoice())
    SharedTable(table, OutputFile(again), Twice(1), silent).write(twice, False, False, silent)
    assert again.read_bytes() == once.read_bytes()
