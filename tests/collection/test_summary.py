import numpy as np
import pytest

import yomifuda
from yomifuda.analytics.columns import MOST_GROUPS
from yomifuda.analytics.tag_counts import log_odds_scores
from yomifuda.collection import Collection
from yomifuda.core.errors import OptionError
from yomifuda.core.settings import Settings
from yomifuda.options import table_of
from yomifuda.samples import sample_path

TEXTS = ["配送が遅い。梱包も雑だ。", "音質が良い。デザインも好き。", "配送が早くない。", "音質が良い。"]
ROWS = [
    {
        "id": str(n),
        "text": TEXTS[n % 4],
        "rating": "5" if n % 2 else "1",
        "price": str(100 + n * 10) if n else "",
        "day": f"2026/1/{n % 3 + 9}",
        "month": f"2026/{n % 3 + 9}/{n % 28 + 1}",
        "year": f"{2020 + n % 5}-01-05",
        "shop": f"shop {n % 50}",
    }
    for n in range(60)
]


def build(rows=ROWS):
    return Collection.build(table_of(rows, {"text_column": "text"}), Settings(workers=1))


@pytest.fixture(scope="module")
def collection():
    with build() as built:
        yield built


def by_name(tags):
    return {tag.tag: tag for tag in tags}


def test_counts_agree_with_filters(collection):
    tags = by_name(collection.summary().tags)
    assert all(tag.tagged == len(collection.search(limit=99, tags=name)) for name, tag in tags.items())
    assert (tags["配送"].mentioned, tags["配送"].mentioned_share) == (30, 0.5)
    assert dict(tags["配送"].remarks) == {"遅い": 15, "早くない": 15}


def test_each_group_has_its_own_tags(collection):
    low, high = collection.summary("rating").groups
    assert (low.label, low.size, low.tags[0].tag, high.tags[0].tag) == ("1", 30, "配送", "音質")
    assert (low.tags[0].share, low.tags[0].share_elsewhere) == (1, 0)
    assert "配送" not in by_name(high.tags)


@pytest.mark.parametrize(
    ("column", "labels"),
    [
        ("day", ["2026-01-09", "2026-01-10", "2026-01-11"]),
        ("month", ["2026-09", "2026-10", "2026-11"]),
        ("year", ["2020", "2021", "2022", "2023", "2024"]),
        ("price", ["110 to 220", "230 to 340", "350 to 450", "460 to 570", "580 to 690", "(no value)"]),
    ],
)
def test_groups_select_their_documents(collection, column, labels):
    groups = collection.summary(column).groups
    assert [group.label for group in groups] == labels
    assert all(group.size == len(collection.search(limit=99, where=group.where)) for group in groups)


def test_the_smallest_groups_are_left_out(collection):
    summary = collection.summary("shop")
    assert [group.label for group in summary.groups] == [f"shop {n}" for n in range(MOST_GROUPS)]
    assert (summary.groups_left_out, summary.documents_left_out) == (10, 10)


def test_one_group_or_none(collection):
    assert [group.tags for group in collection.summary("rating", where={"rating": 1}).groups] == [[]]
    assert collection.summary("rating", where={"rating": 3}).groups == []
    assert collection.summary(where={"rating": 3}).tags == []


@pytest.mark.parametrize("options", [{"by": "colour"}, {"limit": 0}])
def test_bad_options(collection, options):
    with pytest.raises(OptionError):
        collection.summary(**options)


def test_tiny_counts_score_low():
    only_here, commoner_here = log_odds_scores(np.array([2, 20]), 30, np.array([0, 600]), 3000)
    assert only_here < 2 < commoner_here


def test_removals_merges_and_bans():
    with build() as collection:
        collection.remove(["0", "4"])
        collection.merge("物流", "配送", "梱包")
        collection.ban("音質")
        summary = collection.summary()
    tags = by_name(summary.tags)
    assert (summary.documents, tags["物流"].mentioned, dict(tags["物流"].remarks)["遅い"]) == (58, 28, 13)
    assert not tags.keys() & {"配送", "梱包", "音質"}


def test_own_tags_count_even_when_new():
    with build([row | {"tags": "要対応"} for row in ROWS]) as collection:
        collection.add([{"id": "new", "text": "蓋が固い。", "tags": "保留"}])
        tags = by_name(collection.summary().tags)
    assert (tags["要対応"].tagged >= 60, tags["保留"].tagged, tags["保留"].mentioned) == (True, 1, 0)


def test_a_word_that_is_no_tag_can_set_a_group_apart():
    texts = ["部屋が広い。朝食もおいしい。", "駅から近い。温泉も良い。"]
    rows = [
        {"text": texts[n % 2] + "返金を頼んだ。" * (n < 14), "rating": 1 if n < 80 else 5} for n in range(360)
    ]
    with Collection.build(table_of(rows, {}), Settings(workers=1, n=1)) as collection:
        for hit in collection.search(limit=99, tags="返金"):
            collection.edit_document(hit.id, drop="返金")
        [found] = collection.summary("rating").groups[0].tags
        assert (found.tag, found.tagged, found.documents, found.may_be_chance) == ("返金", 0, 14, False)
        assert collection.count(about="返金") == 14


def test_the_columns_that_are_offered_and_why_the_others_are_not():
    def row(n):
        serial = {"No.": n + 1, "again": n % 100, "shuffled": n * 77 % 200, "age": 20 + n * 7 % 50}
        labels = {"product": f"p{n % 130}x", "name": f"n{n}x", "shop": "one", "due": f"0{n % 3 + 1}/04/2026"}
        return {"text": TEXTS[n % 4], **serial, "price": 980 + n * 30, **labels}

    with build(list(map(row, range(200)))) as collection:
        overview = collection.overview()
    assert {column.name: len(column.groups) for column in overview.columns} == {
        "age": 5,
        "price": 5,
        "product": 130,
    }
    assert dict(overview.unused_columns) == {
        **dict.fromkeys(["No.", "again", "shuffled"], "serial"),
        **{"name": "unique", "shop": "constant", "due": "ambiguous"},
    }


def test_every_theme_and_tone_of_a_page_counts_what_choosing_it_finds(collection):
    theme = next(iter(collection.codebook()))
    for only in ({}, {"tone": "negative"}, {"theme": theme, "where": {"day": "2026-01-09"}}):
        page = collection.browse(**only)
        assert page.themes and page.tones
        for name, counts in (("theme", page.themes), ("tone", page.tones)):
            assert all(collection.count(**only | {name: label}) == count for label, count in counts)


def test_a_hit_marks_the_counted_clause_even_in_its_title():
    rows = [{"title": "配送が遅い", "text": "音質が良い。箱は青い。配送は雑だ。"}] * 2
    with yomifuda.build(rows, codebook={"配送": ["配送"]}, workers=1) as collection:
        page = collection.browse(theme="配送", tone="negative")
        hit, preview = page.hits[0], page.previews[0]
        assert [hit.snippet[start:end].strip("。") for start, end in hit.highlights] == ["配送は雑だ"]
        assert preview.in_title == collection.passages(hit.id, theme="配送").in_title == [(0, 5)]
        assert collection.passages(hit.id) == ([], [])


@pytest.mark.parametrize(("sample", "holds_opinions"), [("shop", True), ("articles", False)])
def test_reviews_hold_opinions_and_articles_do_not(sample, holds_opinions):
    with yomifuda.build(sample_path(sample), workers=1, iterations=5) as collection:
        assert collection.overview().holds_opinions is holds_opinions
