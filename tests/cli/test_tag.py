import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from yomifuda.cli.app import app


@pytest.fixture(autouse=True)
def _in_the_folder_of_the_reviews(reviews_file, monkeypatch):
    monkeypatch.chdir(reviews_file.parent)


def tag(arguments):
    return CliRunner().invoke(app, ["tag", *arguments.split()], catch_exceptions=False)


def rows_of(content):
    return [json.loads(line) for line in content.splitlines()]


def files():
    return {path: path.read_bytes() for path in Path().iterdir()}


def test_every_row_is_written_with_its_tags(reviews):
    result = tag("reviews.csv -o out.jsonl -n 2")
    rows = rows_of(Path("out.jsonl").read_bytes())
    assert (result.exit_code, result.stdout) == (0, "")
    assert f"of {len(reviews)} documents" in result.stderr
    assert [{name: row[name] for name in reviews[0]} for row in rows] == reviews
    assert max(len(row["auto_tags"]) for row in rows) == 2
    assert rows[0]["auto_topic"]


def test_json_prints_what_a_file_would_hold_for_any_workers():
    tag("reviews.csv -o out.jsonl --workers 1")
    assert tag("--sample --json --workers 8").stdout_bytes == Path("out.jsonl").read_bytes()


@pytest.mark.parametrize("method", ["default", "term-score", "probability", "tf-idf"])
def test_without_an_output_examples_are_shown(method):
    result = tag(f"--sample --method {method}")
    assert result.exit_code == 0
    assert "[r0" in result.stdout
    assert "→" in result.stdout


def test_shown_text_is_neither_markup_nor_an_escape(reviews):
    rows = (json.dumps({"text": "[/bold]\x1b[2J\ud800:smile:" + row["text"]}) for row in reviews)
    Path("odd.jsonl").write_text("\n".join(rows))
    shown = tag("odd.jsonl").stdout
    assert "[/bold] [2J :smile:" in shown
    assert "\x1b" not in shown


def test_a_guessed_column_and_untagged_rows_are_reported(reviews):
    rows = (json.dumps({"感想": text}) for text in [*(row["text"] for row in reviews), ""])
    Path("a.jsonl").write_text("\n".join(rows))
    result = tag("a.jsonl --json")
    assert '"感想"' in result.stderr
    assert "No tags for" in result.stderr
    assert rows_of(result.stdout_bytes)[-1]["auto_tags"] == []


def test_word_lists_reach_the_tags():
    Path("stop.txt").write_bytes("掃除機\n".encode())
    Path("terms.csv").write_bytes("term,aliases\nRice cooker,炊飯器\n".encode())
    result = tag("--sample --json -n 50 --stopwords stop.txt --terms terms.csv")
    tags = {name for row in rows_of(result.stdout_bytes) for name in row["auto_tags"]}
    assert "Rice cooker" in tags
    assert not tags & {"掃除機", "炊飯器"}


def tags_given(arguments):
    return [
        name for row in rows_of(tag(f"--sample --json {arguments}").stdout_bytes) for name in row["auto_tags"]
    ]


def test_tags_are_banned_by_option_and_by_file():
    first, second = list(dict.fromkeys(tags_given("")))[:2]
    Path("ban.txt").write_bytes(second.encode())
    assert not {first, second} & set(tags_given(f"--ban {first} --ban-file ban.txt"))


def test_tags_are_merged_by_option_and_by_file():
    Path("merge.txt").write_bytes("調理家電=炊飯器\n".encode())
    tags = set(tags_given("-n 50 --merge Cleaner=掃除機|クリーナー --merge-file merge.txt"))
    assert tags >= {"Cleaner", "調理家電"}
    assert not tags & {"掃除機", "炊飯器"}


def test_a_wanted_tag_is_given_more_often():
    assert tags_given("-n 1 --want 部屋").count("部屋") > tags_given("-n 1").count("部屋")


@pytest.mark.parametrize("method", ["default", "tf-idf"])
def test_why_explains_each_tag_in_json_and_on_the_terminal(method):
    rows = rows_of(tag(f"--sample --json --why --method {method}").stdout_bytes)
    assert [[why["tag"] for why in row["auto_why"]] for row in rows] == [row["auto_tags"] for row in rows]
    assert all(why["reasons"] for row in rows for why in row["auto_why"])
    assert "): " in tag(f"--sample --why --method {method}").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "INPUT"),
        ("reviews.csv --sample", "either"),
        ("missing.csv", "missing.csv"),
        ("reviews.csv --write", "folder"),
        (". --write --undo", "either"),
        (". --write -o old.csv", "leave out"),
        ("reviews.csv --row-per-tag", "needs -o"),
        ("reviews.csv --encoding klingon", "klingon"),
        ("reviews.csv --encoding ascii", "--encoding"),
        ("reviews.csv --sheet 一覧", "workbook"),
        ("reviews.csv old.csv -o old.csv", "same file"),
        ("broken.csv -o old.csv", "line 302"),
        ("reviews.csv -o old.csv --topics 0", "topics"),
        ("reviews.csv --topics many", "--topics"),
        ("reviews.csv --alpha nan", "alpha"),
        ("reviews.csv --workers 0", "workers"),
        ("reviews.csv -n 0", "number of tags"),
        ("reviews.csv --method best", "term-score"),
        ("reviews.csv --topic 3", "--topics"),
        ("reviews.csv --text-column なし", "なし"),
        ("reviews.csv --stopwords missing.txt", "missing.txt"),
        ("reviews.csv -o ./reviews.csv", "same file"),
        ("reviews.csv --terms old.csv -o old.csv", "same file"),
        ("reviews.csv --ban-file old.csv -o old.csv", "same file"),
        ("reviews.csv --want-file missing.txt", "missing.txt"),
        ("reviews.csv --merge 掃除機", "TAG=OTHER"),
        ("reviews.csv --ban 音 --want 音", "both"),
        ("reviews.csv -o out.pdf", ".jsonl"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(arguments, cause):
    Path("old.csv").write_text("old")
    Path("broken.csv").write_text("id,text\n" + "1,battery\n" * 300 + "2,a,b\n")
    before = files()
    result = tag(arguments)
    (line,) = result.stderr.splitlines()
    assert result.exit_code
    assert line.startswith("Error: ")
    assert cause in line
    assert (result.stdout, files()) == ("", before)
