import pytest

import yomifuda
from yomifuda.collection import page_fit, readers
from yomifuda.core.errors import YomifudaError

JARGON = ["kubelet", "etcd", "cgroup", "StatefulSet"]
PAGES = {
    "plain": "保管庫の使い方。保管庫は写真や文章を入れる箱です。",
    "expert": "保管庫の使い方。保管庫はkubelet、etcd、cgroup、StatefulSetです。",
    "aside": "朝は公園を歩き、昼は店で弁当を買い、夜は家で本を読み、週末は保管庫と庭と台所の掃除をします。",
}


@pytest.fixture
def collection():
    with yomifuda.build(
        [{"id": id_, "text": text} for id_, text in PAGES.items()], terms=JARGON, iterations=2
    ) as built:
        built.answer("novice", dict.fromkeys(JARGON, False))
        built.answer("expert", dict.fromkeys(JARGON, True))
        yield built


def ranking(collection, query, reader):
    return [hit.id for hit in collection.search(query, reader=reader)]


def test_pages_at_the_readers_level_come_first_while_relevance_leads(collection):
    assert ranking(collection, "保管庫の使い方", "novice") == ["plain", "expert", "aside"]
    assert ranking(collection, "保管庫の使い方", "expert") == ["expert", "plain", "aside"]
    assert ranking(collection, "保管庫 kubelet etcd", "novice")[0] == "expert"
    assert ranking(collection, "保管庫 写真 文章", "expert")[0] == "plain"
    assert set(collection.search("etcd", reader="novice")[0].unknown_terms) >= set(JARGON)
    assert not set(collection.search("etcd", reader="expert")[0].unknown_terms) & set(JARGON)


def test_paging_past_the_reordered_hits_shows_each_document_once(collection, monkeypatch):
    monkeypatch.setattr(page_fit, "RERANKED", 1)
    pages = [collection.browse("", 1, skip, reader="expert").hits[0].id for skip in range(3)]
    assert sorted(pages) == sorted(PAGES)


def test_answers_and_links_survive_add_and_refit(collection):
    before = collection.readers(), collection.reader_tokens()
    collection.add([{"id": "new", "text": "etcdを再起動します。"}])
    collection.refit(seed=2)
    assert (collection.readers(), collection.reader_tokens()) == before
    assert ranking(collection, "保管庫の使い方", "expert")[0] == "expert"


def test_spellings_of_a_name_or_term_are_one(collection):
    collection.answer("Aki", {"etcd": True, "wasm": True, "WebAssembly": True, "C++": True, "C#": False})
    collection.answer(" ａｋｉ", {"ＥＴＣＤ": False})
    collection.refit(terms={"WebAssembly": ["wasm"]})
    collection.answer("aki", {"wasm": None})
    assert collection.readers()["Aki"] == {"etcd": False, "C++": True, "C#": False}


@pytest.mark.parametrize(
    ("reader", "answers"),
    [
        (" ", {}),
        ("a" * 201, {}),
        ("new", {"etcd": True, "": True}),
        ("new", {"etcd": "no"}),
        ("new", ["etcd"]),
    ],
)
def test_a_bad_answer_stores_nothing(collection, reader, answers):
    with pytest.raises(YomifudaError):
        collection.answer(reader, answers)
    assert list(collection.readers()) == ["expert", "novice"]


def test_a_model_is_refitted_only_when_other_readers_answer(collection):
    model = collection.knowledge("novice").model
    collection.answer("novice", {"etcd": True})
    assert collection.knowledge("novice").model is model
    collection.delete_reader("expert")
    assert collection.knowledge("novice").model is not model


def test_a_crowd_shares_one_model(collection, monkeypatch):
    monkeypatch.setattr(readers, "_CROWD", 4)
    assert collection.knowledge("novice").model is collection.knowledge("expert").model


def test_many_readers_push_nothing_else_out_of_the_cache(collection):
    for reader in ("novice", "expert"):
        collection.delete_reader(reader)
    overview = collection.overview()
    for number in range(70):
        collection.knowledge(f"visitor {number}", may_be_new=True)
    assert collection.overview() is overview
