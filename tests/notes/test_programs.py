"""Notes are read and written as their own programs read them."""

import signal

import docx
import pytest

from yomifuda.cli.tag import change_notes
from yomifuda.files.notes import changes

VAULT, HUGO, JEKYLL, LOGSEQ = ".obsidian/app.json", "hugo.toml", "_config.yml", "logseq/config.edn"


def fenced(matter):
    return f"---\n{matter}\n---\nbody"


# The program's mark, the note, its own tags, and the note with "deep sea" added.
NOTES = [
    (VAULT, fenced("topics: [a]"), [], fenced("topics: [a]\ntags:\n  - deep-sea")),
    (VAULT, fenced("emoji: x\ntype: book"), [], fenced("emoji: x\ntype: book\ntags:\n  - deep-sea")),
    (VAULT, fenced("tag: a"), [], fenced("tag: a\ntags:\n  - deep-sea")),
    (VAULT, fenced("tags: a, b"), ["a", "b"], fenced("tags: [a, b, deep-sea]")),
    (VAULT, fenced("emoji: x\ntype: tech"), [], fenced("emoji: x\ntype: tech\ntopics:\n  - deepsea")),
    (HUGO, fenced("tags: slow food"), ["slow food"], fenced("tags: [slow food, deep sea]")),
    (HUGO, fenced("tags: a, b"), ["a, b"], fenced('tags: ["a, b", deep sea]')),
    (HUGO, fenced("topics: [a]"), [], fenced("topics: [a]\ntags: [deep sea]")),
    (HUGO, "+++\ntags = 'a, b'\n+++\n", ["a, b"], "+++\ntags = ['a, b', 'deep sea']\n+++\n"),
    (JEKYLL, fenced("tags: a b"), ["a", "b"], fenced("tags: a b deep-sea")),
    (JEKYLL, fenced("tags: a,b"), ["a,b"], fenced('tags: ["a,b", deep sea]')),
    (JEKYLL, fenced("tag: a b"), ["a b"], fenced("tag: [a b, deep sea]")),
    (LOGSEQ, "tags:: [[a b]], c\n\n- body", ["a b", "c"], "tags:: [[a b]], c, deep-sea\n\n- body"),
    (LOGSEQ, "alias:: x\r\n- body", [], "alias:: x\r\ntags:: deep-sea\r\n- body"),
    (LOGSEQ, "tags::\n", [], "tags:: deep-sea\n"),
    (LOGSEQ, "- body", [], "tags:: deep-sea\n\n- body"),
    (".keep", "tags:: a\n\n- body", ["a"], "tags:: a, deep-sea\n\n- body"),
]


@pytest.mark.parametrize(("mark", "before", "own", "after"), NOTES)
def test_tags_go_where_the_program_reads_them(notes, mark, before, own, after):
    notes.put("", mark)
    notes.put(before)
    for _ in range(2):
        notes.write("deep sea")
        assert (notes.get(), notes.rows()["a.md"]["tags"]) == (after, own)
    notes.undo()
    assert notes.get() == before


@pytest.mark.parametrize(("mark", "before", "own", "after"), NOTES[:12])
def test_tags_written_before_the_program_was_known_are_moved_and_undone(notes, mark, before, own, after):
    notes.put(before)
    notes.write("deep sea", "x")
    notes.put("", mark)
    notes.write("deep sea")
    assert notes.get() == after
    notes.undo()
    assert notes.get() == before


@pytest.mark.parametrize(
    ("mark", "settings", "name", "text"),
    [
        (".obsidian/templates.json", '{"folder": "Forms/"}', "Forms/b/c.md", "text"),
        (".obsidian/daily-notes.json", '{"template": "Day"}', "Day.md", "text"),
        (".obsidian/plugins/templater-obsidian/data.json", '{"templates_folder": "T"}', "T/c.md", "text"),
        (HUGO, "", "archetypes/default.md", "text"),
        (JEKYLL, "", "README.md", "text"),
        ("articles/.keep", "", "books/b/1.md", fenced("title: one")),
        (LOGSEQ, "", "logseq/bak/c.md", "text"),
        (LOGSEQ, "", "pages/c.md", "- alias:: x\n- text"),
        (LOGSEQ, "", "pages/c.md", fenced("title: one")),
    ],
)
def test_other_files_of_a_program_are_named_and_left_alone(notes, mark, settings, name, text):
    notes.put(settings, mark)
    path = notes.put(text, name)
    notes.write("new")
    assert any(name.split("/")[0] in warning for warning in notes.warnings)
    notes.write("new", below=path.parent)
    assert notes.get(name) == text


def test_logseq_properties_are_no_text(notes):
    notes.put("", LOGSEQ)
    notes.put("title:: Bread\nalias:: loaf\n\n- TODO Feed it\n  collapsed:: true\n\t- daily\n\t  id:: 1\n")
    assert notes.rows()["a.md"] == {"id": "a.md", "title": "Bread", "text": "Feed it\ndaily", "tags": []}


def test_a_wrapped_japanese_line_is_joined_unless_the_program_shows_the_break(notes):
    notes.put("露天風\n呂  \n朝食\nand\ntea")
    assert notes.rows()["a.md"]["text"] == "露天風呂\n朝食\nand\ntea"
    notes.put("", VAULT)
    assert notes.rows()["a.md"]["text"].startswith("露天風\n呂")


def pdf(content):
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    return f"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]/Contents 4 0 R/Resources<</Font<</F {font}>>>>>>endobj
4 0 obj<</Length {len(content)}>>stream\n{content}\nendstream endobj
trailer<</Root 1 0 R>>"""


def test_word_and_pdf(notes):
    manual = docx.Document()
    manual.add_paragraph("電源を切る", style="List Bullet")
    manual.add_table(1, 1).cell(0, 0).text = "フィルター"
    manual.save(notes.root / "a.docx")
    notes.put(pdf("BT /F 12 Tf 20 200 Td (Clean the fil-) Tj 0 -14 Td (ter weekly) Tj ET"), "b.pdf")
    for name, content in {
        "scan.pdf": pdf(""),
        "c.pdf": "x",
        "d.docx": "x",
        "~$a.docx": "x",
        "e.pptx": "x",
    }.items():
        notes.put(content, name)
    assert [row["text"] for row in notes.rows().values()] == [
        "電源を切る\nフィルター",
        "Clean the filter weekly",
    ]
    causes = ("damaged", "damaged", "OCR", ".pptx (1)")
    assert all(cause in warning for cause, warning in zip(causes, notes.warnings, strict=True))


@pytest.mark.parametrize("is_stopped", [False, True])
def test_a_write_that_is_cut_short_says_what_it_changed(notes, monkeypatch, capsys, is_stopped):
    store = changes.store

    def failing(path, *given):
        if path.name == "b.md":
            signal.raise_signal(signal.SIGINT) if is_stopped else 1 / 0
        store(path, *given)

    monkeypatch.setattr(changes, "store", failing)
    results = [(notes.put("text", name).name, ["海"]) for name in ("a.md", "b.md")]
    with pytest.raises(KeyboardInterrupt if is_stopped else ZeroDivisionError):
        change_notes(notes.folder(), results, write=True)
    assert capsys.readouterr().err.startswith("a.md: +海\nChanged 1 of 2 notes before stopping.")
