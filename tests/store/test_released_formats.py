"""Every later release must open these stores, whole. Never make one again: add one for each new format.

format-1 holds the first 40 sample reviews, three of them with the own tag 家電の音. It was built with a
glossary, a listed term and 4 topics. Then n1 was added, r002 replaced, r004 removed, topic 1 renamed, a tag
banned and another merged, and the reader aki gave two answers.
"""

import gzip
import json
from pathlib import Path

import pytest

import yomifuda

HERE = Path(__file__).parent


@pytest.fixture
def released(tmp_path):
    path = tmp_path / "old.yomi"
    path.write_bytes(gzip.decompress((HERE / "format-1.yomi.gz").read_bytes()))
    with yomifuda.load(path) as collection:
        yield collection


def test_every_row_comes_back_with_its_tags_and_topic(released, tmp_path):
    released.export(tmp_path / "out.jsonl")
    expected = gzip.decompress((HERE / "format-1.jsonl.gz").read_bytes())
    rows = list(map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines()))
    assert rows == list(map(json.loads, expected.splitlines()))
    assert len(rows) == 40


def test_edits_and_readers_are_kept(released):
    assert "名前を変えた" in [topic.label for topic in released.topics()]
    assert list(released.settings.ban) == ["本体"]
    assert released.settings.merge == {"電池": ["バッテリー"]}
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
