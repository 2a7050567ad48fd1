import pytest

import yomifuda
from yomifuda.analytics.columns import standard

ROWS = [
    {"id": "a", "text": "電池の故障", "rating": 10, "date": "2026/1/5", "shop": "Tokyo", "tags": ["要確認"]},
    {"id": "b", "text": "電池の価格", "rating": "2.0", "date": "2026年1月20日", "shop": "ｔｏｋｙｏ"},
    {"id": "c", "text": "画面の故障", "rating": 2, "date": "2026-10-01T09:00", "shop": "大阪"},
    {"id": "d", "text": "画面の価格", "rating": 1, "date": "2025-01-05"},
]


@pytest.fixture(scope="module")
def collection():
    with yomifuda.build(ROWS, topics=2, iterations=20) as built:
        yield built


def ids(collection, **only):
    return "".join(hit.id for hit in collection.search("", **only))


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"rating": 2}, "bc"),
        ({"Rating": [1, "１０"]}, "ad"),
        ({"date": "2026-1"}, "ab"),
        ({"date": "2026年"}, "abc"),
        ({"date": "2026-10-01"}, "c"),
        ({"shop": "TOKYO", "rating": 2}, "b"),
        ({"shop": None}, "d"),
        ({"shop": "京都"}, ""),
    ],
)
def test_by_column(collection, where, expected):
    assert ids(collection, where=where) == expected


def test_by_tag_and_topic(collection):
    hits = collection.search("")
    tag = hits[0].tags[0]
    assert ids(collection, tags=tag) == "".join(hit.id for hit in hits if tag in hit.tags)
    assert ids(collection, tags="要確認") == "a"
    assert ids(collection, tags=[tag, "キリン"]) == ids(collection, tags=[""]) == ""
    for topic in collection.topics():
        assert (
            len(ids(collection, topic=topic.label)) == len(ids(collection, topic=topic.number)) == topic.size
        )


@pytest.mark.parametrize("only", [{"where": {"size": 1}}, {"where": "rating=1"}, {"topic": 99}, {"tag": "x"}])
def test_mistakes_are_named(collection, only):
    with pytest.raises(yomifuda.OptionError):
        collection.search("", **only)


def test_numbers_are_in_numeric_order(collection):
    assert [group.label for group in collection.summary("rating").groups] == ["1", "2", "10"]


def test_standard_spellings():
    assert [
        standard(value, "number") for value in ("0.00001", "100", "-0", "007")
    ] == "0.00001 100 0 007".split()
    assert standard("2026-123", "date") == "2026-123"


@pytest.mark.parametrize("period", ["day", "week", "month", "quarter", "year"])
def test_each_period_selects_its_documents(collection, period):
    for group in collection.summary("date", period=period).groups:
        assert collection.count(where=group.where) == group.size
