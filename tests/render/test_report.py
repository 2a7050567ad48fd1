import re

import pytest
from click.testing import CliRunner

import yomifuda
from yomifuda.cli.search import report
from yomifuda.core.errors import OptionError, OutputError

MARKUP = '<script>alert("x")</script>'
TEXTS = ["電池がすぐ切れます。電池が熱い。", "画面がきれいです。画面が明るい。"]


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    rows = [
        {
            "id": f"yamada{n}",
            "address": f"Kyoto {n}",
            "shop": [MARKUP, "north"][n % 2],
            "title": MARKUP,
            "text": TEXTS[n % 2],
        }
        for n in range(20)
    ]
    with yomifuda.build(rows, iterations=5) as built:
        built.rename_topic(built.topics()[0].number, MARKUP)
        built.save(tmp_path_factory.mktemp("report") / "store.html")
        yield built


@pytest.fixture
def page(collection, tmp_path):
    def write(**options):
        collection.report(tmp_path / "report.html", **options)
        return (tmp_path / "report.html").read_text("utf-8")

    return write


def test_it_holds_only_the_columns_asked_for(page, collection):
    def columns_in(html):
        return [word for word in ("yamada", "Kyoto", "north") if word in html]

    assert columns_in(page()) == columns_in(collection._repr_html_()) == []
    assert columns_in(page(by="shop")) == ["north"]
    assert columns_in(page(columns=["Address", "id"])) == ["yamada", "Kyoto"]


def test_it_escapes_text_and_loads_nothing(page, collection):
    whole = page(by="shop", columns="shop")
    assert TEXTS[0] in whole and "default-src 'none'" in whole
    for html in (whole, collection._repr_html_()):
        assert "&lt;script&gt;" in html
        assert not re.search(r'<script|src=|href="[^#]|url\(|@import', html)


def test_the_language_follows_the_texts_unless_chosen(page):
    assert "代表的な文書" in page()
    assert "Typical documents" in page(language="en")


@pytest.mark.parametrize("options", [{"by": "none"}, {"columns": "none"}, {"language": "fr"}])
def test_a_wrong_option_leaves_the_last_report(page, tmp_path, options):
    before = page()
    with pytest.raises(OptionError):
        page(**options)
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == [before]


def test_it_never_replaces_other_kinds_of_file(collection, tmp_path):
    for path in (collection.path, tmp_path / "reviews.csv", tmp_path / "absent" / "report.html"):
        with pytest.raises(OutputError):
            collection.report(path)
    assert len(collection) == 20


def test_an_emptied_collection_still_gets_a_report(tmp_path):
    with yomifuda.build([{"id": "a", "text": TEXTS[0]}], iterations=2) as collection:
        collection.remove("a")
        collection.report(tmp_path / "empty.html")
        assert "documents: 0" in collection._repr_html_()
    assert "<dd>0</dd>" in (tmp_path / "empty.html").read_text("utf-8")


def test_the_command(collection, page, tmp_path):
    arguments = [str(collection.path), "-o", str(tmp_path / "a.html"), "--by", "shop", "--column", "address"]
    CliRunner().invoke(report, [*arguments, "--language", "en"], catch_exceptions=False)
    assert (tmp_path / "a.html").read_text("utf-8") == page(by="shop", columns="address", language="en")
