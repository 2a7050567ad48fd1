import pytest
from click.testing import CliRunner

import yomifuda
from yomifuda.cli.app import app


@pytest.fixture
def store(reviews_file, tmp_path):
    (tmp_path / "glossary.csv").write_text("term,definition\n内釜,米を入れる容器\n", "utf-8")
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "index.html").write_text("<p>炊飯器の説明</p>", "utf-8")
    with yomifuda.build(reviews_file, glossary=tmp_path / "glossary.csv", topics=2, iterations=5) as built:
        built.add(tmp_path / "site")
        built.answer("aki", {"内釜": True})
        built.save(tmp_path / "shop.yomi")
    return tmp_path / "shop.yomi"


@pytest.mark.parametrize(
    "command",
    [
        "export shop.yomi -o reviews.csv",
        "export shop.yomi -o moved.csv",
        "export shop.yomi -o glossary.csv",
        "readers export shop.yomi -o reviews.csv",
        "tag --sample --collection shop.yomi -o reviews.csv",
        "report shop.yomi -o site/index.html",
        "explain shop.yomi glossary.csv --reader aki -o site/index.html",
    ],
)
def test_no_output_replaces_what_a_collection_was_read_from(store, reviews_file, monkeypatch, command):
    monkeypatch.chdir(store.parent)
    reviews_file.rename("moved.csv")
    reviews_file.write_text("text\nedited since\n")
    target = store.parent / command.split()[-1]
    before, done = target.read_bytes(), CliRunner().invoke(app, command.split())
    assert (done.exit_code, target.read_bytes()) == (1, before)
    assert "read from" in done.stderr


def test_an_earlier_output_is_replaced(store):
    with yomifuda.load(store) as collection:
        for _ in range(2):
            collection.export(store.with_name("out.csv"))
            collection.report(store.with_name("site") / "report.html")
    assert str(store.parent).encode() not in store.read_bytes()


@pytest.mark.parametrize("is_saved", [False, True])
def test_replacing_a_collection_keeps_its_answers_but_not_their_links(store, is_saved):
    with yomifuda.load(store) as old:
        token = old.reader_tokens()["aki"]
    with yomifuda.build(["猫の餌", "犬の餌"]) as new:
        if is_saved:
            new.save(store.with_name("new.yomi"))
        new.save(store, overwrite=True)
        assert new.readers() == {"aki": {"内釜": True}}
        assert (len(new), new.reader_with_token(token)) == (2, None)
    if is_saved:
        with yomifuda.load(store.with_name("new.yomi")) as other:
            assert other.readers() == {}
