import codecs
import random

import pytest

from yomifuda.cli.tag import change_notes, undo_notes

BODY = "本文\n\n---\ntags: [body]\n---\nend"
STYLES = [
    ("---", "tags: [a] # c\n", "tags: [a, 海, x] # c\n"),
    ("---", "tags: [ 'a','b' ]\n", "tags: [ 'a','b','海','x' ]\n"),
    ("---", "tags: []\n", "tags: [海, x]\n"),
    ("---", "tags: # c\nz: 1\n", "tags: [海, x] # c\nz: 1\n"),
    ("---", "tags:\n- a # c\n\nz: 1\n", "tags:\n- a # c\n- 海\n- x\n\nz: 1\n"),
    ("---", "tags:\n  -\n", "tags:\n  -\n  - 海\n  - x\n"),
    ("---", 'tags:\n  - "#X"\n', 'tags:\n  - "#X"\n  - "#海"\n'),
    ("---", "tags: [\n  a # c\n]\n", "tags: [\n  a, # c\n  海,\n  x\n]\n"),
    ("---", "tags: 料理, 旅行\n", "tags: 料理, 旅行, 海, x\n"),
    ("---", "tags: 'a b'\n", "tags: 'a b 海 x'\n"),
    ("---", "tags: a\n", "tags: [a, 海, x]\n"),
    ("---", "z:\n  tags: [a]\n", "z:\n  tags: [a]\ntags: [海, x]\n"),
    ("---", "", "tags: [海, x]\n"),
    ("+++", "tags = ['a'] # c\n", "tags = ['a', '海', 'x'] # c\n"),
    ("+++", "tags = []\n", 'tags = ["海", "x"]\n'),
    ("+++", 'tags = [\n  "a]", # c\n]\n', 'tags = [\n  "a]", # c\n  "海",\n  "x",\n]\n'),
    ("+++", "z = nan\n\n[p]\ntags = 1\n", 'z = nan\ntags = ["海", "x"]\n\n[p]\ntags = 1\n'),
    ("+++", 'z = """\ntags = []\n"""\ntags = []\n', 'z = """\ntags = []\n"""\ntags = ["海", "x"]\n'),
]


def note_text(fence, matter, newline="\n"):
    return f"{fence}\n# 😀 メモ\n{matter}{fence}\n{BODY}".replace("\n", newline)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("fence", "before", "after"), STYLES)
def test_only_the_list_changes_in_its_own_style(notes, fence, before, after, newline):
    notes.put(note_text(fence, before, newline))
    original, rows = notes.files(), notes.rows()
    notes.write("海", "x")
    assert notes.get() == note_text(fence, after, newline)
    written = notes.files()
    notes.write("x", "海")
    assert notes.files() == written and notes.rows() == rows
    notes.undo()
    assert notes.files() == original and not notes.warnings


def test_any_series_of_writes_is_undone(notes):
    chance = random.Random(0)
    words = [
        "海",
        "A",
        "no",
        "1e3",
        "2024-01-02",
        "a: b",
        "it's",
        'q"',
        "#h",
        "C++",
        "[x]",
        "a, b",
        "\\",
        "~",
    ]
    for number in range(80):
        fence, matter, _ = chance.choice(STYLES)
        text = note_text(fence, matter, chance.choice(["\n", "\r\n"])) if number % 8 else BODY
        encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16"])
        notes.put(f"{text}{number}".encode(encoding), f"{'site' if number % 3 else 'plain'}/{number}.md")
    notes.put("", "site/hugo.toml")
    original, rows = notes.files(), notes.rows()
    for _ in range(6):
        tags = chance.sample(words, chance.randrange(7))
        notes.write(*tags)
        assert notes.rows() == rows and not notes.plan(*tags).changes
    notes.undo()
    assert notes.files() == original and all(".toml (1)" in warning for warning in notes.warnings)


@pytest.mark.parametrize(("fence", "before", "after"), STYLES)
def test_undo_after_the_user_has_edited_the_list(notes, fence, before, after):
    notes.put(note_text(fence, before))
    own = notes.rows()["a.md"]["tags"]
    notes.write("海", "zz")
    notes.put(notes.get().replace("zz", "mine"))
    notes.undo()
    assert notes.rows()["a.md"]["tags"] == [*own, "mine"]
    assert ("# c" in notes.get()) == ("# c" in before) and not notes.warnings


def test_zenn_topics(notes):
    notes.put('---\nemoji: "😀"\ntype: "tech"\ntopics: ["nextjs"]\n---\n')
    notes.write("Next.js", "C++", "deep learning", "x" * 19, "海", "山", "川")
    assert 'topics: ["nextjs", "Cpp", "deeplearning", "海", "山"]\n' in notes.get()


def test_obsidian_tags(notes):
    (notes.root / ".obsidian").mkdir()
    notes.put("text")
    notes.write("deep learning", "2024", "C#", "null")
    assert notes.get() == '---\ntags:\n  - deep-learning\n  - Csharp\n  - "null"\n---\ntext'


def test_a_site_keeps_spaces_and_other_types_are_quoted(notes):
    notes.put("", "_config.yml")
    notes.put("---\n---\ntext")
    notes.write("deep learning", "2024", "on", "a: b")
    assert 'tags: [deep learning, "2024", "on", "a: b"]' in notes.get()


@pytest.mark.parametrize(
    "matter", ["tags: &t [a]\nz: *t", "z: &t [a]\ntags: *t", "tags: {a: 1}", "tags: |\n  a", "{z: 1}"]
)
def test_unusual_lists_are_left_alone(notes, matter):
    notes.put(f"---\n{matter}\n---\n")
    before = notes.files()
    notes.write("new")
    assert notes.files() == before and len(notes.warnings) == 1


def test_bytes_outside_the_list_are_kept(notes):
    head = b"---\r\ntitle: \xed\x40\x87\x90\r\n"  # each has a second code in Shift_JIS
    path = notes.put(head + b"---\r\n")
    notes.write("海", "한글", encoding="cp932")
    assert path.read_bytes() == head + "tags: [海]\r\n---\r\n".encode("cp932")
    notes.undo()
    assert path.read_bytes() == head + b"---\r\n"


@pytest.mark.parametrize(
    ("mark", "codec"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "cp932")]
)
def test_the_encoding_is_found(notes, mark, codec):
    body = "露天風呂から海が見えます。朝食もおいしかったです。"
    path = notes.put(mark + body.encode(codec))
    notes.write("海")
    assert path.read_bytes() == mark + f"---\ntags: [海]\n---\n{body}".encode(codec)


def test_preview_write_and_undo_are_reported(notes, capsys):
    notes.put("text")
    notes.put("text", "b.txt")
    before, results = notes.files(), [("a.md", ["海"]), ("b.txt", ["海"])]
    change_notes(notes.folder(), results, write=False)
    assert capsys.readouterr().out == "a.md: +海\n" and notes.files() == before
    change_notes(notes.folder(), results, write=True)
    undo_notes(notes.root)
    assert "Took back the tags of 1 note." in capsys.readouterr().err and notes.files() == before


@pytest.mark.parametrize(
    ("own", "tag"),
    [
        ("cats", "Cat"),
        ("サーバ", "サーバー"),
        ("Cpp", "C++"),
        ("Csharp", "Ｃ＃"),
        ("deep_learning", "deep learning"),
    ],
)
def test_another_spelling_of_an_own_or_deleted_tag_is_not_added(notes, own, tag):
    notes.put(f"---\ntags: [{own}]\n---\none")
    notes.put("two", "b.md")
    notes.write(own, "C")
    notes.put(notes.get("b.md").replace(f"{own}, ", ""), "b.md")
    notes.write(tag, "C")
    assert f"tags: [{own}, C]" in notes.get() and "tags: [C]" in notes.get("b.md")


def test_utf8_is_found_after_a_long_ascii_start(notes):
    body = "a" * 199_999 + "海"
    notes.put(body)
    notes.write("海")
    assert notes.get() == f"---\ntags: [海]\n---\n{body}"
