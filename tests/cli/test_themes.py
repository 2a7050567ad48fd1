import json
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from yomifuda.cli.app import app
from yomifuda.samples import sample_path


def run(arguments, status=0, language="en"):
    environment = {"YOMIFUDA_LANGUAGE": language}
    result = CliRunner().invoke(app, shlex.split(arguments), env=environment, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(sample_path("shop"), "shop.csv")
    Path("codes.csv").write_text("theme,words\n配送,配送|発送|到着|届く|配達\n香り,\n", "utf-8")
    run("build shop.csv s.yomi --codebook codes.csv")


def test_files_give_what_a_store_gives_and_nothing_is_kept():
    before = set(Path().iterdir())
    direct = json.loads(run("themes shop.csv --codebook codes.csv --by date --json").stdout)
    assert direct == json.loads(run("themes s.yomi --by date --suggest --json").stdout)
    assert direct["findings"] and direct["suggestions"]["missed"] and set(Path().iterdir()) == before


@pytest.mark.parametrize(("language", "words"), [("en", "rose from"), ("ja", "へ増えました")])
@pytest.mark.parametrize("options", ["", "--theme 配送", "--period week", "--period day -o out.xlsx"])
def test_the_terminal_shows_any_grouping_and_ends_on_the_findings(language, words, options):
    shown = run(f"themes s.yomi --by date {options}", language=language).stdout
    assert "配送" in shown and (options or words in " ".join(shown.splitlines()[-2:]))


def test_the_filters_reach_search_and_export():
    theme = next(t for t in json.loads(run("themes s.yomi --json").stdout)["themes"] if t["name"] == "配送")
    for command in ("export s.yomi", "search s.yomi --limit 500"):
        assert (
            len(run(f"{command} --theme 配送 --tone negative --json").stdout.splitlines())
            == theme["complaints"]
        )


def test_edits_say_what_they_did():
    assert "Made the theme" in run("edit theme s.yomi 価格 --add 値段").stderr
    assert "Merged it" in run("edit theme s.yomi 価格 --rename 香り").stderr
    assert "Deleted" in run("edit theme s.yomi 香り --delete").stderr
    assert (
        "Praise: 配送" in run("edit document s.yomi s020 --add 急ぎ --add-theme 配送 --tone positive").stderr
    )
    assert "s020" in run("edit undo s.yomi").stderr


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("themes", 2),
        ("themes s.yomi shop.csv", 2),
        ("themes s.yomi --seed 2", 2),
        ("themes s.yomi --theme なし", 2),
        ("themes missing.yomi", 1),
        ("themes s.yomi -o shop.csv", 1),
        ("themes s.yomi -o codes.csv", 1),
        ("themes shop.csv -o shop.csv", 1),
        ("themes s.yomi --codebook missing.txt", 1),
        ("edit theme s.yomi 配送 --delete --add 箱", 2),
        ("edit undo s.yomi", 1),
    ],
)
def test_a_mistake_gets_one_line(arguments, status):
    assert len(run(arguments, status).stderr.splitlines()) == 1


def test_the_sample_comes_with_the_command_that_keeps_it():
    shown = run("themes --sample --json")
    run(shown.stderr.splitlines()[-1].partition(": yomifuda ")[2])
    assert run("themes shop.yomi --json").stdout == shown.stdout
