"""Every later release must open these stores, whole. Never make one again: add one for each new format.

format-1 holds the first 40 sample reviews, three of them with the own tag 家電の音. It was built with a
glossary, a listed term and 4 topics. Then n1 was added, r002 replaced, r004 removed, topic 1 renamed, a tag
banned and another merged, and the reader aki gave two answers. format-1-scores holds what that release
made of the other sample reviews with it, given 50,000 sweeps to fold each in. format-1-published holds 30
reviews under term-score, two of them with the own tag 要確認, and two tags merged into a new name.

format-2 holds the first 60 shop reviews, with own tags, a glossary and a listed term. Then n1 was added, s002
replaced and s004 removed, and it was given the edits, the definition and the answers that its tests name.
"""

import gzip
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

import yomifuda
from yomifuda.cli.app import app
from yomifuda.store import schema

HERE = Path(__file__).parent


def unpacked(name):
    return gzip.decompress((HERE / f"{name}.gz").read_bytes())


def rows_of(collection, tmp_path):
    collection.export(tmp_path / "out.jsonl")
    rows, count = re.subn(rb', "auto_themes": .*', b"}", (tmp_path / "out.jsonl").read_bytes())
    assert count == len(collection) and collection.count(tone="negative")
    return rows


def format_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.yomi").write_bytes(unpacked("format-1.yomi"))
    return tmp_path / "old.yomi"


@pytest.fixture(params=["as it is", "upgraded"])
def released(old, request):
    with yomifuda.load(old) as collection:
        if request.param == "upgraded":
            collection.upgrade()
        yield collection


def test_every_row_comes_back_with_its_tags_and_topic(released, tmp_path):
    assert rows_of(released, tmp_path) == unpacked("format-1.jsonl")


def test_so_it_does_under_a_published_method(old, tmp_path):
    old.write_bytes(unpacked("format-1-published.yomi"))
    with yomifuda.load(old) as collection:
        assert rows_of(collection, tmp_path) == unpacked("format-1-published.jsonl")
        assert collection.count(tags="要確認") == 2
        assert "家電" in collection.tag(["炊飯器"])[0]


def test_every_stored_feature_keeps_its_meaning(released, reviews, monkeypatch):
    """Chance or a changed analyser may move a few of the 160 documents. A changed feature moves many."""
    monkeypatch.setattr("yomifuda.tagging.tagger._FOLD_IN_SWEEPS", 50_000)  # so that chance plays little part
    expected, details = json.loads(unpacked("format-1-scores.json")), released.tag_details(reviews[40:])
    scores = [{reason.tag: reason.score for reason in result.details} for result in details]
    moved = [
        new for new, old in zip(scores, expected.values(), strict=True) if new != pytest.approx(old, rel=0.02)
    ]
    assert len(moved) <= 8


def test_reading_changes_nothing_and_the_first_change_migrates(old, caplog):
    with yomifuda.load(old) as first, yomifuda.load(old) as second:
        assert first.search("冷蔵庫")
        assert "yomifuda upgrade" in caplog.text
        with pytest.raises(yomifuda.InputError):
            second.remove("unknown")
        assert format_of(old) == 1
        assert old.read_bytes() == unpacked("format-1.yomi")
        second.answer("ben", {"花粉": False})
        assert format_of(old) == schema.FORMAT_VERSION
        assert first.knowledge("ben").answers == {"花粉": False}
    with closing(sqlite3.connect(old)) as connection:
        assert {name for (name,) in connection.execute("SELECT name FROM arrays")} == set(schema.ARRAYS)
        assert {name for (name,) in connection.execute("SELECT name FROM facts")} == set(schema.FACTS)


def test_topic_shares_are_found_again_and_agree_with_the_stored_topics(released):
    shares, topics = released.document_topics(), released.to_frame().auto_topic
    assert shares.idxmax(axis=1)[topics != ""].tolist() == topics[topics != ""].tolist()


def test_edits_and_readers_are_kept(released):
    assert "名前を変えた" in [topic.label for topic in released.topics()]
    assert released.rules() == (["本体"], {"電池": ["バッテリー"]})
    assert released.readers() == {"aki": {"花粉": True, "ノイズキャンセリング": False}}


def test_it_answers(released):
    assert released.search("冷蔵庫", reader="aki")[0].id == "n1"
    assert released.count(tags="家電の音") >= 3
    assert sum(group.size for group in released.summary("rating").groups) == 40
    assert released.explain("ノイキャンが効く", "aki")[0].definition == "周りの音を打ち消す機能。"
    assert [evidence.tag for evidence in released.why("r003")] == released.get("r003").tags


def test_it_grows_and_refits(released):
    assert released.add([{"id": "n2", "text": "バッテリーがすぐ切れる。バッテリーが弱い。"}]).added == 1
    assert "電池" in released.get("n2").tags
    released.refit()
    assert len(released) == 41


def test_it_gets_themes(released):
    theme = released.themes().themes[0]
    assert theme.documents == released.count(theme=theme.name) > 1
    assert released.delete_theme(theme.name) == theme.documents


@pytest.fixture(params=["as it is", "indexed again"])
def second(old, request, monkeypatch):
    old.write_bytes(unpacked("format-2.yomi"))
    if request.param == "indexed again":
        monkeypatch.setitem(schema.key_versions(), "dictionary", "a later one")
    with yomifuda.load(old) as collection:
        yield collection


def test_format_2_gives_back_every_row(second, tmp_path):
    """A changed analyser may move the themes of a few, but no tag."""
    expected = unpacked("format-2.jsonl")
    assert rows_of(second, tmp_path) == re.sub(rb', "auto_themes": .*', b"}", expected)
    assert len(set(expected.splitlines()) - set((tmp_path / "out.jsonl").read_bytes().splitlines())) <= 6


def test_format_2_keeps_what_people_made(second):
    assert second.rules() == (["サイト"], {"値段": ["価格"]})
    assert second.codebook()["お金"] == ["お金", "値段", "価格"]
    assert "濃厚" not in second.suggest_themes().words["味"]
    assert (second.get("s005").tags, second.get("s005").topic) == (["味", "要確認"], "名前を変えた")
    assert second.themes_of("s005").complaints == ["量", "箱"]
    assert second.shared_columns() == ["product"]
    assert second.readers() == {"aki": {"焙煎": False, "酸味": False, "送料": True}}
    assert [gloss.definition for gloss in second.explain("焙煎と酸味", "aki")] == [
        "豆を煎ること。",
        "すっぱさ。",
    ]
    assert [second.undo().kind for _ in second.edits()] == "document theme theme theme tag tag topic".split()
    assert second.rules() == ([], {}) and "お金" not in second.codebook()


def test_format_2_answers_grows_and_refits(second):
    assert second.search("焙煎 苦い", reader="aki")[0].id == "n1"
    assert sum(group.documents for group in second.themes("date").groups) == 60
    assert second.summary().tags[0].tag == "味"
    assert second.add([second.get("s003").fields, {"id": "n2", "text": "価格が高い。"}])[:3] == (1, 0, 1)
    assert "値段" in second.get("n2").tags
    second.refit()
    assert second.themes_of("n2").complaints == ["お金"]


def test_the_command_says_whether_it_changed_the_format(old):
    first, second = (CliRunner().invoke(app, ["upgrade", str(old)]).stderr for _ in range(2))
    assert "can no longer open it" in first and second.endswith(" is up to date.\n")
