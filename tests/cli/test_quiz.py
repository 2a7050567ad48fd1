import json
import shutil

import pytest
from click.testing import CliRunner

import yomifuda
from yomifuda.cli.app import app
from yomifuda.samples import sample_path


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("quiz") / "store"
    with yomifuda.build(sample_path("articles"), terms=["DNS", "TLS"], iterations=20) as collection:
        collection.save(path)
    return path


@pytest.fixture(autouse=True)
def _beside_a_store(built, tmp_path, monkeypatch):
    shutil.copyfile(built, tmp_path / "store")
    monkeypatch.chdir(tmp_path)


def run(command, keys=None, status=0):
    result = CliRunner().invoke(app, command.split(), keys, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows(command):
    return [json.loads(line) for line in run(command).stdout.splitlines()]


def known():
    return [row["known"] for row in rows("readers export store")]


def test_undo_stop_go_on_and_ask_for_more():
    assert "nothing to undo" in run("quiz store --reader aki", "uyxＮnuq").stderr
    assert known() == [1, 0]
    assert "Likely range" in run("quiz store --reader Aki", "y" * 20).stdout
    assert known() == [1, 0] + [1] * 8
    run("quiz store --reader aki --questions 2", "n" * 20)
    (profile,) = rows("quiz store --reader aki --questions 0 --json")
    assert profile["answers"] == 12
    assert all(topic["low"] <= topic["known"] <= topic["high"] for topic in profile["topics"])


def test_stopping_at_once_adds_no_reader():
    assert "No answers" in run("quiz store --reader aki", "").stderr
    assert rows("readers list store --json") == []


def test_answers_from_a_file_are_listed_once_and_can_be_exported(tmp_path):
    (tmp_path / "given.csv").write_text("term,known\nｄｎｓ,はい\nTLS,0\nZig,1\n", "utf-8")
    run("quiz store --reader aki --answers given.csv")
    answered = {
        row["term"]: row["chance"] for row in rows("terms store --reader aki --json") if row["answered"]
    }
    assert answered == {"DNS": 1, "TLS": 0, "Zig": 1}
    run("readers export store -o out.csv")
    run("quiz store --reader ben --answers out.csv")
    assert known() == [1, 0, 1] * 2


def test_correct_and_delete():
    run("quiz store --reader aki", "y")
    term = rows("readers export store")[0]["term"]
    CliRunner().invoke(
        app, ["readers", "correct", "store", "--reader", "aki", "--forget", term, "--unknown", "Zig"]
    )
    assert rows("readers list store --json") == [{"reader": "aki", "answers": 1, "known": 0}]
    run("readers correct store --reader aki --known DNS --unknown DNS", status=2)
    run("readers delete store --reader aki")
    assert rows("readers list store --json") == []


@pytest.mark.parametrize("command", ["terms", "search", "readers delete", "readers correct --known DNS"])
def test_a_mistyped_reader_is_refused(command):
    assert 'no reader "aik"' in run(f"{command} store --reader aik", status=1).stderr
