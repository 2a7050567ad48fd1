"""A collection outlives the dictionary, stemmer and ranker that it was made with."""

import hashlib
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

import yomifuda
from yomifuda.store import schema
from yomifuda.store.database import Database, sqlite_uri
from yomifuda.tagging.default import method

TEXTS = [
    "The pumps were leaking. 加湿器のタンクが重い。",
    "A pump leaks again. 加湿器のタンクを洗う。",
    "The kettle is quiet. 炊飯器の内釜は軽い。",
    "Two kettles boiled. 炊飯器の内釜を洗う。",
]
# Another stemmer, and a dictionary with other lemmas, in a process of their own.
OLDER_BUILD = f"""
import sys, Stemmer, yomifuda
from yomifuda.store import schema
from yomifuda.text import japanese

class OtherStemmer:
    def __init__(self, language): pass
    def stemWord(self, word): return word[:3] + "~"

def describe(*arguments, describe=japanese.describe):
    word = describe(*arguments)
    return word._replace(lemma=word.lemma.replace("タンク", "たんく"))

Stemmer.Stemmer, japanese.describe = OtherStemmer, describe
schema.key_versions().update(stemmer="0", dictionary="0")
with yomifuda.build([{{"id": n, "text": text}} for n, text in enumerate({TEXTS!a})], n=9) as built:
    built.remove(3)
    built.save(sys.argv[1])
    built.export(sys.argv[2])
""".replace("タンク", "\\u30bf\\u30f3\\u30af").replace("たんく", "\\u305f")


@pytest.fixture(scope="module")
def older(tmp_path_factory):
    paths = [tmp_path_factory.mktemp("older") / name for name in ("c.yomi", "rows.jsonl")]
    subprocess.run([sys.executable, "-c", OLDER_BUILD, *paths], check=True)
    return [path.read_bytes() for path in paths]


@pytest.mark.parametrize("is_writable", [True, False])
def test_another_dictionary_and_stemmer_lose_no_tag_and_no_match(older, tmp_path, monkeypatch, is_writable):
    path = tmp_path / "c.yomi"
    path.write_bytes(older[0])
    monkeypatch.setattr(Database, "is_writable", property(lambda self: is_writable or self.is_draft))
    with yomifuda.load(path) as collection:
        assert {hit.id for hit in collection.search("leaked")} == {"0", "1"}
        assert {hit.id for hit in collection.search("ﾀﾝｸ")} == {"0", "1"}
        assert [hit.id for hit in collection.search("kettle")] == ["2"]
        assert "タンク" in collection.tag(["タンクが割れた"])[0]
        collection.export(tmp_path / "rows.jsonl")
    assert (tmp_path / "rows.jsonl").read_bytes() == older[1]
    assert (path.read_bytes() != older[0]) == is_writable


def test_a_collection_keeps_its_ranker_until_a_refit(path, reviews, monkeypatch):
    with yomifuda.load(path) as collection:
        before = collection.tag(reviews)
    monkeypatch.setattr(method, "shipped_trees", lambda: [["uses", 0, 0, 0]])
    with yomifuda.load(path) as collection:
        assert collection.tag(reviews) == before
        collection.refit()
        assert collection.tag(reviews) != before


def test_the_analysers_version_goes_with_its_keys(tmp_path):
    """If this fails, raise ANALYSER_VERSION, so that saved collections are indexed again."""
    with yomifuda.build(TEXTS) as built:
        built.save(tmp_path / "c")
    with closing(sqlite3.connect(tmp_path / "c")) as connection:
        queries = "SELECT key, data FROM postings ORDER BY key", "SELECT * FROM phrases ORDER BY key"
        index = repr([connection.execute(query).fetchall() for query in queries])
    assert (schema.ANALYSER_VERSION, hashlib.sha256(index.encode()).hexdigest()[:12]) == (3, "dd9649183566")


def test_a_store_holds_what_the_schema_declares(reviews, tmp_path):
    with yomifuda.build([row | {"tags": row["product"]} for row in reviews], iterations=5) as built:
        built.save(tmp_path / "c")
    with closing(sqlite3.connect(tmp_path / "c")) as connection:
        assert dict(connection.execute("SELECT name, type FROM arrays")) == schema.ARRAYS
        assert {name for (name,) in connection.execute("SELECT name FROM facts")} == set(schema.FACTS)


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PurePosixPath("/a/b #1?.yomi"), "file:///a/b%20%231%3F.yomi"),
        (PureWindowsPath(r"C:\a\b.yomi"), "file:///C:/a/b.yomi"),
        (PureWindowsPath(r"\\server\share\b.yomi"), "file:////server/share/b.yomi"),
    ],
)
def test_a_path_never_names_a_host(path, uri):
    assert sqlite_uri(path) == uri
