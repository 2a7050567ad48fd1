"""What is kept from one state to the next must equal what a fresh handle works out.

So must what is worked out in part, or piece by piece.
"""

import yomifuda
from yomifuda.collection import search
from yomifuda.samples import sample_path
from yomifuda.store import clauses


def figures(collection):
    model, answers = collection.knowledge("aki")
    return (
        [
            collection.themes(by, **only)
            for by in (None, "rating")
            for only in ({}, {"where": {"rating": "1"}})
        ],
        collection.overview(),
        collection.suggest_themes(),
        collection.undefined_terms(5),
        model.profile(answers),
        collection.summary("rating"),
        collection.explain("タンクとフィルターとノイズキャンセリング", "aki"),
        collection.search("タンク"),
        collection.count('"タンクが重い"'),
        collection.tag(["音が静かで、タンクが重い。"]),
    )


def test_no_change_leaves_a_stale_figure(tmp_path):
    with yomifuda.build(sample_path("reviews"), iterations=20) as collection:
        collection.save(tmp_path / "c.yomi")
        collection.answer("aki", {"タンク": False})
        quoted = collection.undefined_terms(1)[0].sentences[0].source
        for change in [
            lambda: collection.rename_topic(1, "新しい名前"),
            lambda: collection.remove(quoted),
            lambda: collection.add([{"id": "new", "text": "タンクが重い。", "rating": "6"}]),
            lambda: collection.read_column_as("rating", "text"),
            lambda: collection.edit_document("new", tone="positive"),
            lambda: collection.edit_document("new", add=[collection.overview().tags[0].label]),
            lambda: collection.ban(collection.overview().tags[0].label),
            collection.undo,
            lambda: collection.edit_theme("重さ", add=["重い"]),
            lambda: collection.edit_document("new", add_themes="重さ", tone="negative"),
            lambda: collection.edit_theme("重さ", add=["タンク"], drop=["重い"]),
            lambda: collection.define({"タンク": "水を入れる所。"}),
            lambda: collection.merge("水槽", "タンク"),
            lambda: collection.refit(topics=3),
        ]:
            before = figures(collection)
            change()
            with yomifuda.load(collection.path) as fresh:
                assert figures(collection) == figures(fresh) != before


def test_themes_are_the_same_however_the_clauses_are_read(tmp_path, monkeypatch):
    with yomifuda.build(sample_path("reviews"), iterations=20) as collection:
        collection.add(["タンクが重い。音は静か。", "配送が遅い。"])
        collection.add(["電池がすぐ切れる。"])
        collection.save(tmp_path / "c.yomi")
        together = collection.themes()
    monkeypatch.setattr(clauses, "_BATCHES_AT_ONCE", 1)
    with yomifuda.load(tmp_path / "c.yomi") as collection:
        assert collection.themes() == together


def test_the_first_hits_for_a_phrase_are_those_of_the_whole_list(monkeypatch):
    monkeypatch.setattr(search, "_READ_FOR_A_MATCH", 2)
    with yomifuda.build(sample_path("reviews"), iterations=20) as collection:
        for query in ('"タンク"', '"タンクが"', '"タンクの" 水', '"フィルター" "交換"'):
            whole = [(hit.id, hit.score) for hit in collection.browse(query, 1000).hits]
            assert whole
            for limit in (1, 2, 5):
                assert [(hit.id, hit.score) for hit in collection.search(query, limit)] == whole[:limit]


def test_a_copy_with_other_additions_may_take_the_place_of_an_open_collection(tmp_path):
    with yomifuda.build(sample_path("reviews"), iterations=20) as collection:
        collection.answer("aki", {"タンク": False})
        collection.save(tmp_path / "other.yomi")
        collection.save(tmp_path / "c.yomi")
        collection.add(["タンクが重い。"])
        figures(collection)
        with yomifuda.load(tmp_path / "other.yomi") as other:
            other.add(["音が静か。配送が遅い。"])
            other.add(["電池がすぐ切れる。"])
            other.save(tmp_path / "c.yomi", overwrite=True)
            assert figures(collection) == figures(other)
