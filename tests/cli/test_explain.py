import json
from html.parser import HTMLParser
from pathlib import Path

import pytest
from click.testing import CliRunner

import yomifuda
from yomifuda.cli.glosses import DRAFT_COLUMNS, explain, glossary, prepare
from yomifuda.collection.glosses import LONGEST_TEXT
from yomifuda.core.errors import InputError, OutputError
from yomifuda.files.output import OutputFile
from yomifuda.files.tables import open_source, read_file
from yomifuda.files.wordlists import load_glossary

DEFINITION, EXAMPLE = (
    "kubeletとは、各ノードで動くエージェントです。",
    "etcdは設定を残しておくために使用されます。",
)
MARKUP = '<script>alert("x")</script>[bold]\x1b[2J'
TERMS = {"kubelet": [], "etcd": [], "WebAssembly": ["wasm"], "公開鍵": [], "公開鍵暗号": [], "Zig": []}
TEXT = "①ﾃﾞｰﾀ㈱…\r\nｋｕｂｅｌｅｔとetcd。\r\nwasmとkubelet設定。"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    documents = [
        {"id": "use", "text": "kubeletを止めます。kubeletが戻ります。cgroupを使います。cgroupが要ります。"},
        {"id": "intro", "text": f"はじめに。{DEFINITION}cgroupの設定を読みます。"},
        {"id": "<b>ops", "text": EXAMPLE},
    ]
    path = tmp_path_factory.mktemp("explain") / "docs.yomifuda"
    with yomifuda.build(documents, terms=TERMS, glossary={"WebAssembly": MARKUP}, iterations=2) as collection:
        collection.answer("new", dict.fromkeys([*TERMS, "cgroup"], False))
        collection.answer("old", dict.fromkeys(TERMS, True))
        collection.save(path)
    return path


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(store, arguments, given=None, command=explain):
    return CliRunner().invoke(command, [str(store), *arguments.split()], given, catch_exceptions=False)


def glosses_of(store, text, reader="new"):
    with yomifuda.load(store) as collection:
        return collection.explain(text, reader=reader)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_offsets_count_the_characters_of_the_file(store, encoding):
    Path("page.txt").write_bytes(TEXT.encode(encoding))
    rows = map(json.loads, run(store, "page.txt --reader new --json").stdout.splitlines())
    assert [
        (TEXT[row["start"] : row["end"]], row["kind"], row["definition"], row["source"]) for row in rows
    ] == [
        ("ｋｕｂｅｌｅｔ", "definition", DEFINITION, "intro"),
        ("etcd", "example", EXAMPLE, "<b>ops"),
        ("wasm", "glossary", MARKUP, "glossary"),
        ("kubelet", "definition", DEFINITION, "intro"),
    ]


def test_known_terms_are_left_alone(store):
    assert glosses_of(store, TEXT, "old") == glosses_of(store, "") == []


def test_the_longest_term_wins_and_compounds_are_looked_into(store):
    text = "公開鍵暗号と公開鍵、cgroup設定とsystemd-cgroup。https://example.com/cgroup"
    found = [text[gloss.start : gloss.end] for gloss in glosses_of(store, text)]
    assert found == ["公開鍵暗号", "公開鍵", "cgroup", "cgroup"]


def test_nothing_is_made_up_for_a_term_that_no_document_has(store):
    (gloss,) = glosses_of(store, "Zigで書く。")
    assert (gloss.definition, gloss.kind, gloss.source) == ("", "none", "")


def test_a_removed_document_is_no_longer_quoted(store):
    Path("copy").write_bytes(store.read_bytes())
    with yomifuda.load("copy") as collection:
        assert collection.explain("kubelet", reader="new")[0].source == "intro"
        collection.remove("intro")
        assert collection.explain("kubelet", reader="new")[0].kind == "none"


def test_the_terminal_explains_each_term_once(store):
    shown = run(store, "- --reader new", TEXT.encode()).stdout
    assert "ｋｕｂｅｌｅｔ[1]とetcd[2]。\nwasm[3]とkubelet設定。" in shown
    assert shown.count(DEFINITION) == 1
    assert "etcd (only an example, from document <b>ops)" in shown
    assert "[bold]" in shown
    assert "\x1b" not in shown


def test_users_text_stays_text_in_the_page(store):
    run(store, "- --reader new -o page.html", f"{TEXT}<img src=x>".encode())
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = texts.append
    parser.feed(Path("page.html").read_bytes().decode())
    assert not tags & {"script", "img", "b", "link"}
    assert f"{TEXT}<img src=x>" in "".join(texts)
    assert MARKUP in texts


def test_the_input_is_never_overwritten(store):
    Path("page.html").write_text("etcd")
    with pytest.raises(OutputError, match="same file as the input"):
        run(store, "page.html --reader new -o page.html")
    with pytest.raises(OutputError, match=r"must end in \.html"):
        run(store, "page.html --reader new -o page.txt")


def test_unusable_files_are_named(store):
    with pytest.raises(InputError, match=r"missing\.txt"):
        run(store, "missing.txt --reader new")
    with pytest.raises(OutputError, match=r"page\.html"):
        run(store, "- --reader new -o nowhere/page.html", b"etcd")
    with pytest.raises(InputError, match="at most 1,000,000 characters"):
        glosses_of(store, "a" * (LONGEST_TEXT + 1))


def test_any_word_that_the_reader_said_they_lack_is_explained():
    with yomifuda.build(
        ["時間とは、時計で測る量のことです。", "時間がありません。"], iterations=2
    ) as collection:
        collection.answer("new", {"時間": False})
        (gloss,) = collection.explain("その時間です", "new")
    assert (gloss.term, gloss.start, gloss.end) == ("時間", 2, 4)
    assert gloss.definition == "時間とは、時計で測る量のことです。"


def test_terms_with_no_definition_are_named_in_one_line(store):
    result = run(store, "- --reader new", "Zigとcgroup".encode())
    assert "no definition of them" in result.stdout
    assert "likely to be new" not in result.output


def test_a_stored_page_is_explained_and_prepared_for_by_its_id(store):
    assert DEFINITION in run(store, "--page use --reader new").stdout
    assert "[intro]" in run(store, "use --reader new", command=prepare).stdout


@pytest.mark.parametrize("name", ["draft.csv", "draft.xlsx"])
def test_a_half_filled_draft_loses_nothing(store, name):
    Path("copy").write_bytes(store.read_bytes())
    with yomifuda.load("copy") as collection:
        collection.define({"Zig": "A language."})
    run("copy", f"-o {name}", command=glossary)
    assert "cgroup" in [row.fields()["term"] for row in read_file(open_source(Path(name)))]

    rows = [
        ("cgroup", "A quota.", 1, 2, "", ""),
        ("Zig", "", 1, 0, "", ""),
        ("--force", "A flag.", 0, 0, "", ""),
    ]
    OutputFile(Path(name)).write_cells(DRAFT_COLUMNS, rows)
    with pytest.raises(OutputError, match="hand it back"):
        run("copy", f"-o {name}", command=glossary)
    run("copy", f"--set {name}", command=glossary)
    run("copy", f"--written -o {name}", command=glossary)
    assert load_glossary(name) == {"Zig": "A language.", "cgroup": "A quota.", "--force": "A flag."}
