import numpy as np
import pytest

from yomifuda.analytics.columns import MOST_GROUPS
from yomifuda.analytics.tag_counts import log_odds_scores
from yomifuda.collection import Collection
from yomifuda.core.errors import OptionError
from yomifuda.core.settings import Settings
from yomifuda.options import table_of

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
