import random

import pytest

import yomifuda
from yomifuda.core.settings import METHODS

QUICK = {"topics": 4, "iterations": 20}


@pytest.fixture
def collection(reviews):
    with yomifuda.build(reviews, **QUICK) as built:
        yield built


def tags_of(collection, **only):
    return {hit.id: hit.tags for hit in collection.search("", 1000, **only)}


def given(collection):
    return {tag for tags in tags_of(collection).values() for tag in tags}


def test_adding_moves_nothing_and_counts(collection, reviews):
    before = tags_of(collection)
    edited = reviews[0] | {"text": reviews[0]["text"] + "追記: 蓋が割れた。"}
    added = collection.add([edited, reviews[1], {"id": "new", "text": "加湿器のタンク"}], on_clash="replace")
    assert added[:4] == (1, 1, 1, 0)
    del before["r001"]
    assert before.items() <= tags_of(collection).items()
    assert collection.get("r001").text == edited["text"]


def test_ids_that_start_again_replace_nothing_unasked(collection, reviews):
    rows = [{"id": "new", "text": "猫"}, reviews[0] | {"text": "配送が遅くて困りました。"}]
    with pytest.raises(yomifuda.InputError, match="r001"):
        collection.add(rows)
    assert len(collection) == len(reviews)
    assert collection.add(rows, on_clash="keep-both")[:3] == (2, 0, 0)
    assert collection.add(rows, on_clash="keep-both")[:3] == (0, 0, 2)
    assert collection.get("r001").text == reviews[0]["text"]
    assert collection.add(rows, on_clash="replace")[:3] == (0, 0, 2)


@pytest.mark.parametrize("change", [{"rating": "0"}, {"title": "別の題"}, {"text": ""}])
def test_any_other_content_under_a_stored_id_stops_an_add(collection, reviews, change):
    with pytest.raises(yomifuda.InputError, match="--on-clash"):
        collection.add([reviews[0] | change])
    assert collection.get("r001").fields == reviews[0]


def test_a_note_is_replaced_from_its_own_folder_alone(tmp_path):
    for folder, text in (("ours", "梅干しの漬け方"), ("theirs", "自転車の修理")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "index.md").write_text(text, "utf-8")
    with yomifuda.build(tmp_path / "ours") as notes:
        with pytest.raises(yomifuda.InputError, match=r"index\.md"):
            notes.add(tmp_path / "theirs")
        (tmp_path / "ours" / "index.md").write_text("味噌の仕込み", "utf-8")
        assert notes.add(tmp_path / "ours").replaced == 1


def test_repeated_and_missing_ids_lose_no_row(collection, reviews):
    rows = [{"id": id_, "text": "猫の餌", "": "x"} for id_ in ("a", "a", "a#2", "", "", None)]
    assert collection.add(rows).added == collection.add(rows).unchanged == 6
    assert collection.add([rows[0] | {"": "y"}], on_clash="replace").replaced == 1
    assert len(collection) == len(reviews) + 6


def test_removing_everything_and_adding_again(collection, reviews):
    with pytest.raises(yomifuda.InputError):
        collection.remove(["r001", "unknown"])
    assert collection.remove(row["id"] for row in reviews) == len(reviews)
    assert collection.search("充電") == collection.topics() == []
    collection.ban("充電")
    with pytest.raises(yomifuda.InputError):
        collection.refit()
    assert collection.add(reviews).added == len(reviews)
    collection.refit()
    assert collection.search("充電")


def test_awkward_text_is_kept(collection):
    for number, text in enumerate(["", "★", "前\0キリン\ud800シマウマ"]):
        collection.add([{"id": number, "text": text}])
        assert collection.get(number).fields["text"] == text
    assert [hit.id for hit in collection.search("シマウマ")] == ["2"]


def test_edits_survive_add_and_refit(collection, reviews):
    collection.ban("充電")
    collection.merge("家電", "加湿器", "炊飯器")
    collection.rename_topic(1, "音の話")
    collection.add([row | {"id": "b" + row["id"]} for row in reviews])
    assert "音の話" in [topic.label for topic in collection.topics()]
    for _ in range(2):
        assert given(collection) & {"充電", "加湿器", "炊飯器", "家電"} == {"家電"}
        collection.refit(seed=2)


def test_a_label_follows_its_documents_or_is_named(collection):
    def members(label):
        return set(tags_of(collection, topic=label))

    collection.rename_topic(1, "最初")
    collection.rename_topic(2, "二番目")
    before = members("最初")
    assert collection.refit().lost_labels == []
    assert members("最初") == before
    collection.remove(members("二番目"))
    assert "二番目" in collection.refit().lost_labels


def test_a_label_is_never_taken_for_another_topics_number(collection):
    with pytest.raises(yomifuda.OptionError, match="another topic"):
        collection.rename_topic(2, "１")
    collection.rename_topic(2, "2026")
    assert tags_of(collection, topic="2026") == tags_of(collection, topic="2")


def test_the_words_of_removed_documents_are_not_shown(reviews):
    secret = [{"id": n, "text": "高血圧の降圧剤。高血圧なので降圧剤を飲みます。"} for n in range(12)]
    with yomifuda.build(reviews[:40] + secret, topics=2) as built:

        def shown():
            views = built.topics(), built.overview(), built.themes(), built.knowledge_model().terms.names
            return str(views)

        built.edit_theme("薬", add=["降圧剤", "頭痛薬"])
        assert "高血圧" in shown() and "高血圧" in str(built.themes())
        built.remove(range(12))
        assert "高血圧" not in shown()
        assert {theme.name: theme.words for theme in built.themes().themes}["薬"] == [
            "薬",
            "降圧剤",
            "頭痛薬",
        ]


def test_a_tag_that_only_removed_documents_had_is_given_no_more(reviews):
    text = "高血圧の降圧剤。高血圧なので降圧剤を飲みます。"
    secret = [{"id": n, "text": text, "tags": ["極秘案件"]} for n in range(14)]
    with yomifuda.build([*reviews[:60], *secret, {"id": "like", "text": text}], topics=3) as built:
        assert "極秘案件" in built.tag([text])[0]
        built.remove(range(14))
        built.add([{"id": "later", "text": text}])
        assert "極秘案件" not in {*given(built), *built.tag([text])[0]}


@pytest.mark.parametrize("method", METHODS)
def test_the_same_tags_alone_in_a_batch_added_and_reloaded(reviews, method, tmp_path):
    rows = reviews[:12]
    with yomifuda.build(reviews[12:], method=method, **QUICK) as built:
        together = built.tag(rows)
        assert any(together)
        built.save(tmp_path / "c")
    with yomifuda.load(tmp_path / "c") as loaded:
        assert [loaded.tag([row])[0] for row in rows] == together
        loaded.add(rows[::-1])
        assert [loaded.get(row["id"]).tags for row in rows] == together
        before = tags_of(loaded)
        loaded.ban("キリン")
        assert tags_of(loaded) == before


def test_unfamiliar_text_advises_a_refit(collection, reviews):
    assert not collection.add([reviews[0] | {"id": "again"}]).refit_advice
    assert "familiar" in collection.add([f"惑星の軌道と彗星の観測 {n}" for n in range(40)]).refit_advice
    collection.refit()
    assert not collection.add([reviews[1] | {"id": "more"}]).refit_advice


@pytest.mark.parametrize("seed", range(3))
def test_random_changes_agree_with_a_dict(seed):
    rng, words = random.Random(seed), "電池 画面 配送 価格 音質 梱包 説明 故障".split()

    def rows(ids):
        return {
            str(n): {"id": str(n), "text": "と".join(rng.sample(words, 3)), "shop": rng.choice("ab")}
            for n in ids
        }

    model, banned = rows(range(12)), set()
    with yomifuda.build(list(model.values()), **QUICK) as collection:
        for step in rng.choices(["add", "remove", "ban", "refit"], [5, 4, 1, 1], k=25):
            if step == "add" or len(model) < 6:
                new = rows(rng.sample(range(25), 4))
                assert collection.add(list(new.values()), on_clash="replace").added == len(new.keys() - model)
                model |= new
            elif step == "remove":
                gone = rng.sample(sorted(model), 2)
                collection.remove(gone)
                model = {id_: row for id_, row in model.items() if id_ not in gone}
            elif step == "ban":
                banned.add(word := rng.choice(words))
                collection.ban(word)
            else:
                collection.refit()
            with collection.rows() as (_, stored, _):
                assert [dict(row.as_values()) for row, _ in stored()] == list(model.values())
            word = rng.choice(words)
            assert {hit.id for hit in collection.search(word, 99, where={"shop": "a"})} == {
                id_ for id_, row in model.items() if word in row["text"] and row["shop"] == "a"
            }
            for id_, tags in tags_of(collection).items():
                assert all(tag in model[id_]["text"] and tag not in banned for tag in tags)
