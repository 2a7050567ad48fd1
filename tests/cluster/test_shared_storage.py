"""`yomifuda tag` with workers that read and write for themselves."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pyarrow as pa
import pytest
from click.testing import CliRunner
from pyarrow import parquet

from yomifuda.cli.app import app
from yomifuda.files import sections, tables
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.rows import JsonRow
from yomifuda.files.source import Source
from yomifuda.messages import Message

QUICK = ["--topics", "5", "--iterations", "25"]
COMPILING = Message("cli.compiling")
CALLER_READS = "This machine reads and writes every row, since "


@pytest.fixture
def rows(reviews_file, tmp_path, monkeypatch):
    """They are also saved, under names that mean nothing in the workers' own folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sections, "LEAST_BYTES", 1)
    texts = [document.text for document in tables.file_table(reviews_file, ColumnChoice()).documents()]
    rows = [{"id": number, "text": text} for number, text in enumerate([*texts, "", "！"])]
    parquet.write_table(pa.Table.from_pylist(rows), "in.parquet", row_group_size=50)
    rows[-5]["tags"] = ["電池"]
    Path("in.jsonl").write_bytes("".join(f"{json.dumps(row)}\n" for row in rows).encode())
    return rows


def tag(*words, **given):
    return CliRunner().invoke(app, ["tag", *words, *QUICK], **given)


def hidden_files():
    return list(Path().glob(".*"))


@pytest.mark.parametrize(
    ("words", "ending"),
    [
        (["in.jsonl", "--why"], "jsonl"),
        (["in.parquet"], "parquet"),
        (["in.parquet", "in.jsonl", "--row-per-tag"], "parquet"),
    ],
)
def test_the_same_file_and_messages(cluster, rows, monkeypatch, words, ending):
    cluster.resize(2)
    here = tag(*words, "-o", f"here.{ending}")
    monkeypatch.setattr(tables, "SAMPLE_ROWS", 3)
    touched = []
    fields = tables.TablePart._fields
    monkeypatch.setattr(tables.TablePart, "_fields", lambda *given: touched.append(1) or fields(*given))
    monkeypatch.delattr(JsonRow, "as_json")
    there = tag(*words, "-o", f"there.{ending}", "--cluster", cluster.address)

    expected = here.output.replace(f"{COMPILING}\n", "").replace("Wrote here.", "Wrote there.")
    assert (there.exit_code, there.output) == (0, expected)
    assert len(touched) <= 6 and not hidden_files()
    if ending == "jsonl":
        assert Path("there.jsonl").read_bytes() == Path("here.jsonl").read_bytes()
    else:
        assert parquet.read_table("there.parquet").equals(parquet.read_table("here.parquet"), True)


def test_the_same_error(cluster, rows, monkeypatch):
    monkeypatch.setattr(tables, "SAMPLE_ROWS", 3)
    with Path("in.jsonl").open("a") as file:
        file.write('\n{"text": }\n')
    here, there = (tag("in.jsonl", "-o", "out.jsonl", *more) for more in ([], ["--cluster", cluster.address]))
    assert (there.exit_code, there.output) == (1, here.output)
    assert f"in.jsonl, line {len(rows) + 2}" in there.output
    assert not hidden_files() and not Path("out.jsonl").exists()


@pytest.mark.parametrize("obstacle", ["piped", "json", "unseen input", "unseen folder"])
def test_the_caller_takes_over_and_says_why(cluster, rows, monkeypatch, obstacle):
    words, given, cause = ["in.jsonl"], {}, "not every worker can"
    if obstacle == "piped":
        words, given, cause = ["-"], {"input": Path("in.parquet").read_bytes()}, "standard input is not"
    elif obstacle == "json":
        words, cause = ["in.jsonl", "--json"], "the results are wanted here"
    elif obstacle == "unseen input":  # as if the workers had another file at that path
        version = Source.current_version
        monkeypatch.setattr(Source, "current_version", lambda source: version(source)._replace(time=1))
    else:
        monkeypatch.setattr(Path, "mkdir", lambda *given, **options: None)
    done = tag(*words, "-o", "out.jsonl", "--cluster", cluster.address, **given)
    assert done.exit_code == 0 and done.stderr.count(CALLER_READS + cause) == 1
    assert len(Path("out.jsonl").read_bytes().splitlines()) == len(rows) and not hidden_files()


def test_a_worker_killed_while_writing(cluster, rows, monkeypatch):
    cluster.resize(2)
    write = sections.SharedTable.write

    def losing_one(*given):
        cluster.kill(cluster.workers()[-1])
        return write(*given)

    monkeypatch.setattr(sections.SharedTable, "write", losing_one)
    assert tag("in.jsonl", "-o", "there.jsonl", "--cluster", cluster.address).exit_code == 0
    tag("in.jsonl", "-o", "here.jsonl")
    assert len(cluster.workers()) == 1 and Path("there.jsonl").read_bytes() == Path("here.jsonl").read_bytes()


STOPPED_AFTER_ONE_PART = """
import signal
from yomifuda import cli
from yomifuda.files import sections

sections.LEAST_BYTES, write = 1, sections.SharedTable.write
sections.SharedTable.write = lambda *given: write(*given[:-1], lambda *_: signal.raise_signal(signal.SIGINT))
cli.main()
"""


def test_ctrl_c_leaves_nothing(cluster, rows):
    Path("out.jsonl").write_text("old")
    words = ["tag", "in.jsonl", "-o", "out.jsonl", "--cluster", cluster.address, *QUICK]
    run = subprocess.run([sys.executable, "-c", STOPPED_AFTER_ONE_PART, *words], timeout=120)
    while any(cluster.client.run(lambda dask_worker: dask_worker.state.executing_count).values()):
        time.sleep(0.05)
    assert run.returncode == 130 and not hidden_files() and Path("out.jsonl").read_text() == "old"
