"""The choice of language, and the command in Japanese."""

import re
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from rich.cells import cell_len

import yomifuda
from yomifuda.cli.app import app
from yomifuda.cli.console import language
from yomifuda.messages import LANGUAGES, section

JAPANESE = re.compile("[ぁ-ヺ一-鿿]")
TEXTS = ["The battery dies quickly. The battery is hot.", "The screen is bright. A screen saver runs."]


def run(arguments, language="ja", keys=None):
    environment = {"YOMIFUDA_LANGUAGE": language, "COLUMNS": "80"}
    return CliRunner().invoke(app, shlex.split(arguments), keys, environment, catch_exceptions=False)


def paths_under(command, path=""):
    yield path.strip()
    if isinstance(command, click.Group):
        for name, each in command.commands.items():
            yield from paths_under(each, f"{path} {name}")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """All in English, so any Japanese in the output is the command's own."""
    folder = tmp_path_factory.mktemp("language")
    lines = [f"{TEXTS[n % 2]},{['battery', 'screen'][n % 2]},{['', 'north'][n % 2]}" for n in range(20)]
    (folder / "in.csv").write_text("\n".join(["text,tags,shop", *lines]))
    terms = {"battery": [], "screen": []}
    with yomifuda.build(folder / "in.csv", terms=terms, iterations=5) as collection:
        collection.answer("aki", {"battery": False})
        collection.save(folder / "s.yomi")
    return folder


@pytest.fixture(autouse=True)
def _in_the_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


@pytest.mark.parametrize(
    ("variables", "chosen"),
    [
        ("LANG=ja_JP.UTF-8", "ja"),
        ("LANG=ja", "ja"),
        ("LANG=jam_JM", "en"),
        ("LANG=fr_FR", "en"),
        ("LANG=ja_JP LC_MESSAGES=en_US", "en"),
        ("LANG=en_US LC_MESSAGES=en_US LC_ALL=ja_JP.eucJP", "ja"),
        ("LANG=ja_JP LC_ALL= LANGUAGE=", "ja"),
        ("LANG=en_US LANGUAGE=fr:ja:en", "ja"),
        ("LANG=ja_JP LANGUAGE=en_GB:ja", "en"),
        ("LANG=ja_JP LC_ALL=C LANGUAGE=ja", "en"),
        ("LC_ALL=C YOMIFUDA_LANGUAGE=ja", "ja"),
        ("LANG=ja_JP YOMIFUDA_LANGUAGE=en", "en"),
        ("LANG=ja_JP YOMIFUDA_LANGUAGE=fr", "ja"),
    ],
)
def test_the_language_follows_the_locale(monkeypatch, variables, chosen):
    for name in ("YOMIFUDA_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    for variable in variables.split():
        monkeypatch.setenv(*variable.split("="))
    assert language() == chosen


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("path", list(paths_under(app)))
def test_every_command_has_help_that_fits_the_terminal(path, language):
    result = run(f"{path} --help", language)
    assert result.exit_code == 0
    assert bool(JAPANESE.search(result.stdout)) == (language == "ja")
    assert max(map(cell_len, result.stdout.splitlines())) <= 80
    assert not re.search(r"^ *[、。）\]]", result.stdout, re.MULTILINE)


def test_no_help_entry_is_left_unused():
    shown = "".join("".join(run(f"{path} --help", "en").stdout.split()) for path in paths_under(app))
    texts = {name: "".join(entry["en"].split()) for name, entry in section("help").items()}
    assert [name for name, text in texts.items() if "{" not in text and text not in shown] == []


@pytest.mark.parametrize(
    ("arguments", "english", "japanese"),
    [
        ("edit bam", "no such command: bam; did you mean ban?", "bam というコマンドはありません"),
        ("tag --sampl", "did you mean --sample?", "--sample の間違い"),
        ("search", "STORE is required", "STORE を指定"),
        ("quiz s.yomi", "--reader is required", "--reader を指定"),
        ("topics s.yomi more", 'too many arguments: "more"', "余分な引数"),
        ("tag -o", "-o needs a value", "-o には値が必要"),
        ("tag --why=1", "--why takes no value", "--why に値は付けられません"),
        ("tag -n x", "-n must be a whole number", "-n は整数"),
        ("tag --alpha x", "--alpha must be a number", "--alpha は数値"),
        ("tag --method x", "one of default, term-score", "default、term-score"),
        ("summary s.yomi --limit 0", "1 or more", "1以上"),
        ("serve s.yomi --port 70000", "from 0 to 65535", "0〜65535"),
        ("export s.yomi", "give -o FILE or --json", "-o FILE か --json"),
    ],
)
def test_a_usage_error_is_one_line_in_either_language(arguments, english, japanese):
    for code, expected in (("en", english), ("ja", japanese)):
        result = run(arguments, code)
        (line,) = result.stderr.splitlines()
        assert (result.exit_code, expected in line) == (2, True), line


def test_another_layers_error_is_translated():
    assert run("tag absent.csv").stderr.startswith("エラー: absent.csv を読み込めません")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("tag in.csv --iterations 5", "文書の例とそのタグ"),
        ("topics s.yomi", "主な語"),
        ("summary s.yomi", "文書20件"),
        ("summary s.yomi --by shop", "shop: north（10件）"),
        ("terms s.yomi --reader aki", "いいえ"),
        ("readers list s.yomi", "回答数"),
        ("quiz s.yomi --reader aki --questions 0", "推定の幅"),
        ("evaluate tags in.csv --iterations 5", "再現率"),
        ("evaluate tags in.csv --iterations 5 --judge 1", "95%区間"),
    ],
)
def test_tables_are_in_japanese_and_json_is_not(arguments, expected):
    assert expected in run(arguments, keys="y").stdout
    printed = [run(f"{arguments} --json", code, "y").stdout_bytes for code in LANGUAGES]
    assert printed[0] == printed[1] != b""


def test_the_explain_page_keeps_the_texts_own_language():
    assert (
        "page.html に書き出しました"
        in run("explain s.yomi - --reader aki -o page.html", keys="A battery.").stderr
    )
    page = Path("page.html").read_text("utf-8")
    assert '<html lang="en">' in page
    assert '<h2 lang="ja">用語</h2>' in page
