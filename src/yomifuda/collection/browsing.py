"""Narrow a collection step by step, with the count of documents behind each next step."""

from itertools import islice

import numpy as np

from yomifuda.collection import searching
from yomifuda.collection.columns import column_names, column_of
from yomifuda.collection.filters import matching
from yomifuda.collection.summary import tag_counts
from yomifuda.collection.summary_groups import grouping_of
from yomifuda.collection.view import View
from yomifuda.core.arrays import Bools, Ints
from yomifuda.core.errors import OptionError
from yomifuda.core.results import ColumnCounts, Count, Filter, Page, TopicCount, ValueCount

_TAGS, _MOST_VALUES, _MOST_COLUMNS = 30, 100, 12


def browse(view: View, text: str, limit: int, skip: int, reader: str | None, only: Filter) -> Page:
    if skip < 0:
        raise OptionError(f"skip must not be negative, as {skip} is")
    query = searching.run_query(view, text)
    found = query.scores > 0
    kept = found & matching(view, only)
    hits = searching.hits(view, query._replace(scores=query.scores * kept), limit, reader, {}, skip)
    sizes = np.bincount(view.topics[kept] + 1, minlength=len(view.topic_labels))[1:]
    topics = [
        TopicCount(index + 1, view.topic_labels[index], int(sizes[index])) for index in _largest_first(sizes)
    ]

    columns, where = [], only.get("where") or {}
    for name in groupable_columns(view):
        # A column's own condition is left out of its counts, so that further values can be added to it.
        others = {other: wanted for other, wanted in where.items() if other != name}
        within = found & matching(view, {**only, "where": others}) if name in where else kept
        columns.append(column_counts(view, name, within))
    return Page(
        int(kept.sum()), hits, [Count(*each) for each in tag_counts(view, kept, _TAGS)], topics, columns
    )


def _largest_first(counts: Ints) -> list[int]:
    order: list[int] = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    return order


def groupable_columns(view: View) -> list[str]:
    """Those that sort documents into groups, unlike a column of names or one that never varies."""

    def is_groupable(name: str) -> bool:
        column = column_of(view, name)
        most = min(_MOST_VALUES, view.alive.sum() / 2) if column.kind == "text" else np.inf
        return bool(1 < len(column.values) <= most)

    return view.remember(
        "groupable", lambda: list(islice(filter(is_groupable, column_names(view)), _MOST_COLUMNS))
    )


def column_counts(view: View, name: str, kept: Bools) -> ColumnCounts:
    """The groups are those of the whole collection, so they stay put as the selection narrows."""
    grouping = grouping_of(view, view.alive, name)
    counts = np.bincount(grouping.of_slots[kept], minlength=len(grouping.labels)).tolist()
    groups = [ValueCount(*group) for group in zip(grouping.labels, counts, grouping.values, strict=False)]
    return ColumnCounts(name, column_of(view, name).kind, groups)
