import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import yomifuda
from yomifuda.cli.app import app

NEW = '{"id": "new", "text": "炊飯器の内釜に象の絵が描いてあります。"}\n'
CLASH = '{"id": "r001", "text": "The hotel was close to the station."}\n'


def run(arguments, status=0, stdin=None):
    result = CliRunner().invoke(app, shlex.split(arguments), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def rows(arguments, stdin=None):
    return [json.loads(line) for line in run(f"{arguments} --json", stdin=stdin).stdout_bytes.splitlines()]


def tags():
    return {row["id"]: row["auto_tags"] for row in rows("export s.yomi")}


def all_tags():
    return {tag for each in tags().values() for tag in each}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("built") / "s.yomi"
    run(f"build --sample {shlex.quote(str(path))}")
    return path


@pytest.fixture(autouse=True)
def _beside_a_collection(built, reviews_file, monkeypatch):
    monkeypatch.chdir(reviews_file.parent)
    shutil.copyfile(built, "s.yomi")
    Path("new.jsonl").write_text(NEW, "utf-8")
    Path("clash.jsonl").write_text(CLASH, "utf-8")


def test_export_gives_what_tag_gives():
    for exported, tagged in zip(rows("export s.yomi"), rows("tag reviews.csv"), strict=True):
        assert exported.items() > tagged.items()
        assert exported.keys() - tagged.keys() == {
            "auto_themes",
            "auto_praise",
            "auto_complaints",
            "auto_tone",
        }


def test_force_replaces_and_repeated_ids_are_reported():
    assert "repeated" not in run("build reviews.csv s.yomi --force").stderr
    assert "1 document repeated an id" in run("build reviews.csv clash.jsonl s.yomi --force").stderr
    assert [hit["id"] for hit in rows("search s.yomi station")] == ["r001#2"]


def test_add_moves_no_tags_and_remove_takes_it_back():
    before, [foreseen] = tags(), rows("tag new.jsonl --collection s.yomi")
    assert "Added 1 document, replaced 0, unchanged 0." in run("add s.yomi -", stdin=NEW).stderr
    assert tags() == before | {"new": foreseen["auto_tags"]}
    assert "Added 0 documents, replaced 0, unchanged 1." in run("add s.yomi new.jsonl").stderr
    assert [hit["id"] for hit in rows("search s.yomi 象")] == ["new"]
    assert "Removed 1 document." in run("remove s.yomi new").stderr
    assert tags() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("clash.jsonl --on-clash replace", "Added 0 documents, replaced 1"),
        ("clash.jsonl --on-clash keep-both", "Added 1 document, replaced 0"),
        ("new.jsonl clash.jsonl reviews.csv --on-clash keep-both", "1 document repeated an id"),
    ],
)
def test_add_reports_what_became_of_known_ids(arguments, message):
    assert message in run(f"add s.yomi {arguments}").stderr


def test_add_advises_a_refit():
    lines = "".join(f"Hotel {number} is close to the station.\n" for number in range(100))
    assert "`yomifuda refit` would help" in run("add s.yomi -", stdin=lines).stderr


def test_a_label_survives_add_and_can_be_taken_back():
    def labels():
        return {topic["number"]: topic["label"] for topic in rows("topics s.yomi")}

    before = labels()
    run("edit rename s.yomi 1 '[b]音'")
    run("add s.yomi new.jsonl")
    assert labels() == before | {1: "[b]音"}
    assert "[b]音" in run("topics s.yomi").stdout
    assert "automatic label" in run("edit rename s.yomi '[b]音'").stderr
    assert labels() == before


def test_bans_and_merges_can_be_taken_back():
    before = tags()
    banned, merged = before["r001"][:2]
    count = sum(banned in each for each in before.values())
    assert f"took it off {count} document" in run(f"edit ban s.yomi '{banned}'").stderr
    run(f"edit merge s.yomi Other '{merged}'")
    assert all_tags() & {banned, merged, "Other"} == {"Other"}
    run(f"edit restore s.yomi '{banned}' Other")
    assert tags() == before


def test_refit_adds_to_the_rules_and_keeps_other_settings():
    run("edit ban s.yomi 掃除機")
    run("edit merge s.yomi Cooker 炊飯器")
    Path("glossary.csv").write_text("term,definition\n内釜,米を入れる容器\n", "utf-8")
    run("refit s.yomi -n 20 --glossary glossary.csv")
    run("refit s.yomi --ban 加湿器 --merge Pot=内釜 --only-listed-terms")
    assert all_tags() & {"掃除機", "炊飯器", "加湿器", "内釜", "Cooker", "Pot"} == {"Cooker", "Pot"}
    with yomifuda.load("s.yomi") as collection:
        assert (collection.settings.n, collection.settings.only_listed_terms) == (20, True)


def test_search_and_similar():
    first, _ = rows("search s.yomi 内釜 息子 --limit 2")
    assert first["id"] == "r001"
    assert {first["snippet"][start:end] for start, end in first["highlights"]} >= {"息子"}
    assert "[r001]" in run("search s.yomi 内釜 息子").stdout
    similar = [hit["id"] for hit in rows("similar s.yomi r001 --limit 3")]
    assert len(similar) == 3
    assert "r001" not in similar


def test_finding_nothing_is_no_error():
    result = run("search s.yomi --json -- -zzzqqq")
    assert (result.stdout, result.stderr) == ("", "No document matches.\n")


def test_filters(reviews):
    low = [row["id"] for row in reviews if row["rating"] in {"1", "2"}]
    where = "--where rating=1 --where rating＝2"
    assert [row["id"] for row in rows(f"export s.yomi {where}")] == low
    assert [hit["id"] for hit in rows(f"search s.yomi {where} --limit 999")] == low
    topic = rows("topics s.yomi")[0]
    assert len(rows(f"export s.yomi --topic {topic['number']}")) == topic["size"]
    tag = tags()["r001"][0]
    assert {tag in row["auto_tags"] for row in rows(f"export s.yomi --tag '{tag}'")} == {True}


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("build reviews.csv s.yomi", 1, "--force"),
        ("build reviews.csv", 2, "end with the STORE"),
        ("build reviews.csv new.jsonl --force", 2, "end with the STORE"),
        ("build other.yomi", 2, "give an INPUT"),
        ("build missing.csv s.yomi --force", 1, "missing.csv"),
        ("add s.yomi", 2, "give an INPUT"),
        ("add s.yomi new.jsonl clash.jsonl", 1, "r001"),
        ("add reviews.csv s.yomi", 1, "not a yomifuda collection"),
        ("remove s.yomi r001 nobody", 1, "nobody"),
        ("export s.yomi", 2, "-o FILE"),
        ("export s.yomi -o s.yomi", 1, "same file"),
        ("search missing.yomi 音", 1, "no collection"),
        ("search s.yomi --where rating", 2, "COLUMN=VALUE"),
        ("search s.yomi --where stars=1", 2, "rating"),
        ("similar s.yomi nobody", 1, "nobody"),
        ("edit rename s.yomi 999 音", 2, "no topic"),
        ("edit restore s.yomi 音", 2, "neither banned nor merged"),
        ("tag new.jsonl --collection s.yomi -n 5", 2, "leave out -n"),
        ("tag new.jsonl --collection s.yomi --only-listed-terms", 2, "leave out --only-listed-terms"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(arguments, status, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    [line] = run(arguments, status).stderr.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_search_does_not_import_numba():
    command = [sys.executable, "-X", "importtime", "-m", "yomifuda", "search", "s.yomi", "炊飯器"]
    result = subprocess.run([*command, "--where", "rating=5"], capture_output=True, check=True, timeout=300)
    imported = {line.rpartition(b"|")[2].strip() for line in result.stderr.splitlines()}
    assert result.stdout
    assert imported & {b"numpy", b"numba"} == {b"numpy"}


@pytest.mark.parametrize(
    ("command", "verb"), [("export s.yomi", "Exported 200"), ("tag reviews.csv", "Tagged")]
)
def test_writing_rows_says_what_was_done_and_where(command, verb):
    lines = run(f"{command} -o out.csv").stderr.splitlines()
    assert [line.startswith(verb) for line in lines if line.startswith(("Exported", "Tagged"))] == [True]
    assert lines[-1] == "Wrote out.csv."
