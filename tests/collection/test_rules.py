import random

import pytest

import yomifuda
from yomifuda.core.settings import METHODS

QUICK = {"topics": 4, "iterations": 20}


@pytest.fixture
def rows(reviews):
    return [row | {"tags": [["要確認"], ["フィルタ"], [], []][n % 4]} for n, row in enumerate(reviews)]


@pytest.fixture
def collection(reviews):
    with yomifuda.build(reviews, **QUICK) as built:
        yield built


def state(collection):
    return (
        [(hit.tags, hit.topic) for hit in collection.search("", 999)],
        collection.topics(),
        collection.rules(),
    )


def test_a_merge_does_not_lift_a_ban(collection):
    collection.ban("充電")
    before = state(collection)
    for tags in (("充電", "バッテリー"), ("バッテリー", "充電")):
        with pytest.raises(yomifuda.OptionError, match="banned"):
            collection.merge(*tags)
        with pytest.raises(yomifuda.OptionError, match="banned"):
            collection.refit(merge={tags[0]: [tags[1]]})
    assert state(collection) == before


@pytest.mark.parametrize("restored", ["炊飯器", "家電"])
def test_taking_back_the_last_of_two_merges_leaves_the_first(collection, restored):
    collection.merge("炊飯器", "加湿器")
    before = state(collection)
    collection.merge("家電", "炊飯器")
    assert collection.count(tags="加湿器") == collection.count(tags="家電") > 0
    collection.restore(restored)
    assert state(collection) == before


def test_one_tag_leaves_a_merge_under_any_spelling(collection):
    collection.merge("部品", "フィルター", "タンク")
    collection.restore("ﾌｨﾙﾀ")
    assert collection.rules() == ([], {"部品": ["タンク"]})
    with pytest.raises(yomifuda.OptionError, match="neither"):
        collection.restore("フィルター")


@pytest.mark.parametrize("method", METHODS)
def test_a_ban_gives_the_same_before_the_fit_as_after(reviews, method):
    options = QUICK | {"method": method}
    with (
        yomifuda.build(reviews, ban=["音", "充電"], **options) as early,
        yomifuda.build(reviews, **options) as late,
    ):
        plain = state(late)
        late.ban("音", "充電")
        assert state(early) == state(late) != plain
        early.refit(ban=["音"])  # given again, it is still one rule
        early.restore("音", "充電")
        assert state(early) == plain


@pytest.mark.parametrize("method", ["default", "term-score"])
@pytest.mark.parametrize("seed", range(2))
def test_random_corrections_keep_counts_true_and_come_off_in_reverse(rows, method, seed):
    rng, names = random.Random(seed), "要確認 フィルター 充電 バッテリー 音 新語 late".split()
    with yomifuda.build(rows[:150], method=method, **QUICK) as collection:
        collection.add([row | {"tags": ["Late"]} for row in rows[150:]])
        assert collection.count(tags="LATE") == 50
        history = []
        for _ in range(10):
            before, rules, (tag, other) = state(collection), collection.settings.rules, rng.sample(names, 2)
            try:
                collection.ban(tag) if rng.random() < 0.25 else collection.merge(tag, other)
            except yomifuda.OptionError:
                continue
            if collection.settings.rules != rules:
                history.append((tag, before))
            entries = [collection.get(row["id"]) for row in rows]
            for counted in collection.summary(limit=15).tags:
                listed = {entry.id for entry in entries if counted.tag in entry.tags + entry.own_tags}
                assert {hit.id for hit in collection.search("", 999, tags=counted.tag)} == listed
                assert counted.tagged == len(listed)
            assert not any(collection.count(tags=banned) for banned in collection.rules().banned)
        assert len(history) > 3
        for tag, before in reversed(history):
            collection.restore(tag)
            assert state(collection) == before
