import pytest

MARKDOWN = """# 旅の*記録*

[宿](https://example.com/inn)の**朝食**と[[温泉|露天風呂]]。![[photo.png]]`inline`<code>x</code>

```python
hidden = 1
```

    indented

> [!note] 海 &amp; 山
- [x] 予約 {{< figure src="a.png" >}}

:::message
<div>注意<script>var a</script></div>

:::
"""


def test_markdown_gives_prose_only(notes):
    notes.put(MARKDOWN)
    text = "宿の朝食と露天風呂。\n海 & 山\n予約\n注意"
    assert notes.rows()["a.md"] == {"id": "a.md", "title": "旅の記録", "text": text, "tags": []}


def test_html_gives_prose_only(notes):
    page = "<title>宿</title><nav>menu</nav><p><ruby>朝<rt>あさ</rt></ruby><b>食</b><p>海<pre>x</pre>"
    notes.put(page, "a.html")
    (row,) = notes.folder().rows()
    assert row.as_cells() == {"id": "a.html", "title": "宿", "text": "朝食\n海", "tags": ""}


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("2024-01-02-hot-springs.md", "hot springs"),
        ("温泉.txt", "温泉"),
        ("007.md", ""),
        ("Untitled 2.md", ""),
    ],
)
def test_a_file_name_is_a_title_if_it_says_something(notes, name, title):
    notes.put("text", name)
    assert notes.rows()[name]["title"] == title


@pytest.mark.parametrize(
    ("line", "tags"),
    [
        ('tags: ["#Docker", 2024, no]', ["Docker", "2024", "no"]),
        ("tags: 料理, 旅行", ["料理", "旅行"]),
        ("Tags: ruby rails", ["ruby", "rails"]),
        ("tags: null", []),
    ],
)
def test_own_tags(notes, line, tags):
    notes.put(f"---\n{line}\n---\n")
    assert notes.rows()["a.md"]["tags"] == tags


def test_drawings_hidden_folders_and_links_are_skipped(notes):
    for name in ("z.md", "b/c.md", "a.excalidraw.md", ".trash/a.md", "a.png"):
        notes.put("text", name)
    drawing = notes.put("---\nexcalidraw-plugin: parsed\n---\n", "drawing.md")
    (notes.root / "link.md").symlink_to(drawing)
    (notes.root / "loop").symlink_to(notes.root)
    assert list(notes.rows()) == ["b/c.md", "z.md"]
    assert len(notes.warnings) == 3 and ".png (1)" in notes.warnings[-1]
    before = notes.files()
    notes.write("new")
    assert {path.name for path in before if path.read_bytes() != before[path]} == {"c.md", "z.md"}


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: [\n---\n",
        "---\ntitle: a\n",
        "---\nprose\n---\n",
        "---\ntags: [a]\ntags: [b]\n---\n",
        "---\na: *missing\n---\n",
        "+++\ntitle =\n+++\n",
        pytest.param("---\na: " + "[" * 50_000 + "\n---\n", id="deep YAML"),
        pytest.param("+++\na = " + "[" * 50_000 + "\n+++\n", id="deep TOML"),
        pytest.param("---\na: " + "x" * 200_000 + "\n---\n", id="long"),
    ],
)
def test_broken_front_matter_is_named_and_left_alone(notes, text):
    notes.put(text, "broken.md")
    notes.put("text")
    notes.write("new")
    assert notes.get("broken.md") == text and "new" in notes.get()
    assert len(notes.warnings) == 1 and "broken.md" in notes.warnings[0]
    assert "front matter" in notes.warnings[0]


def test_aliases_are_not_expanded(notes):
    levels = "".join(f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]\n" for n in range(30))
    notes.put(f"---\nk0: &k0 x\n{levels}---\n")
    notes.write("new")
    assert notes.get().endswith("tags: [new]\n---\n")


def test_a_note_in_another_encoding_than_the_one_given_is_named(notes):
    notes.put("海".encode("cp932"))
    assert notes.rows(encoding="utf-8") == {}
    assert notes.warnings[0].startswith("Skipped a.md: not utf-8 text; ")
