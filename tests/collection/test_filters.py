from datetime import datetime

import openpyxl
import pytest

import yomifuda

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
        ({"date": "2026-01-06..2026-10"}, "bc"),
        ({"date": "..2025"}, "d"),
        ({"date": "令和8年1月20日〜"}, "bc"),
        ({"date": "2025年度"}, "ab"),
        ({"rating": "2.."}, "abc"),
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


@pytest.mark.parametrize("period", ["week", "month", "quarter", "year"])
def test_each_period_selects_its_documents(collection, period):
    for group in collection.summary("date", period=period).groups:
        assert collection.count(where=group.where) == group.size


@pytest.mark.parametrize(
    "where",
    [{"rating": text} for text in (">3", "high", "5..1", "..", "1..2..3")]
    + [{"date": "last week"}, {"date": "2026-02-30"}, {"date": "2026-W60"}, {"shop": "a..c"}, {"shop": ">3"}],
)
def test_a_filter_that_is_not_understood_is_an_error(collection, where):
    with pytest.raises(yomifuda.OptionError):
        collection.count(where=where)


def test_empty_periods_stay_on_the_axis(collection, tmp_path):
    groups = collection.summary("date", period="quarter", where={"date": "2026"}).groups
    assert [(g.label, g.size) for g in groups] == [
        ("2026-Q1", 2),
        ("2026-Q2", 0),
        ("2026-Q3", 0),
        ("2026-Q4", 1),
    ]
    collection.report(tmp_path / "r.html", by=["date", "rating"], period="quarter")
    assert "2026-Q3" in (tmp_path / "r.html").read_text("utf-8")


def test_ambiguous_dates_are_refused_until_settled():
    with yomifuda.build([{"text": "電池", "day": day} for day in ("01/02/2026", "03/02/2026")]) as built:
        assert built.overview().documents == built.browse().total == 2
        for ask in (lambda: built.summary("day"), lambda: built.count(where={"day": "2026-02"})):
            with pytest.raises(yomifuda.OptionError, match="--read-as"):
                ask()
        with pytest.raises(yomifuda.OptionError, match="ymd"):
            built.read_column_as("day", "ymd")
        built.read_column_as("Day", "dmy")
        built.refit()
        assert built.count(where={"day": "2026-02"}) == 2


def test_a_workbook_gets_dates_and_numbers(collection, tmp_path):
    collection.export(tmp_path / "out.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert [row[2:4] for row in rows[2:4]] == [(2, datetime(2026, 1, 20)), (2, datetime(2026, 10, 1, 9))]
