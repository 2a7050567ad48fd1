"""A collection in figures: its topics, counts and comparisons, alone or gathered for a page or a report."""

from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np

from yomifuda.analytics.columns import MOST_CHOICES, Grouping, grouped, obstacle
from yomifuda.analytics.topic_map import topic_places
from yomifuda.collection import query
from yomifuda.collection.codebook import coding_of
from yomifuda.collection.query import column_of, matching, tag_index
from yomifuda.collection.related import related_words
from yomifuda.collection.search import hits, run_query
from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.errors import OptionError
from yomifuda.core.findings import TONES
from yomifuda.core.memo import Memo
from yomifuda.core.names import shortened
from yomifuda.core.results import (
    ColumnCounts,
    Comparison,
    Count,
    Example,
    Filter,
    Group,
    Hit,
    MappedTopic,
    Match,
    Overview,
    Page,
    Period,
    Preview,
    Report,
    ReportTopic,
    Summary,
    TopicCount,
    TopicSummary,
    UnusedColumn,
    ValueCount,
)
from yomifuda.files.rows import cell_text
from yomifuda.store.documents import StoredDocument
from yomifuda.store.snapshot import Snapshot, Value
from yomifuda.tagging.topics import topic_members

_PAGE_TAGS, _OVERVIEW_TAGS, _REPORT_TAGS, _REPORT_GROUP_TAGS = 30, 60, 20, 6
_PAGE_RELATED = 5
_MOST_KEPT = 64
_MOST_COLUMNS = 12  # that are offered for browsing
# Of a typical document, in clauses: an answer that short need not judge, and no review is that long.
_LONGEST_ANSWER, _LONGEST_REVIEW = 4, 60
_FEWEST_JUDGING = 0.25  # of a review's clauses
_LONGEST_TEXT, _LONGEST_CELL = 280, 100  # in examples and previews


def topic_summaries(snapshot: Snapshot, kept: Bools) -> list[TopicSummary]:
    """Those that are some document's main topic, largest first."""
    topics, main = snapshot.fact("topics"), np.where(kept, snapshot.topics, -1)
    sizes, examples = topic_members(main, snapshot.array("slots/typicality"), len(topics))
    return [
        TopicSummary(
            index + 1,
            snapshot.topic_labels[index],
            int(sizes[index]),
            topics[index]["terms"],
            [snapshot.document(slot).id for slot in examples[index]],
        )
        for index in _largest_first(sizes)
    ]


def _largest_first(counts: Ints) -> list[int]:
    order: list[int] = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    return order


def summarise(
    snapshot: Snapshot, kept: Bools, by: str | None, limit: int, period: Period | None = None
) -> Summary:
    """`limit` is the most tags in all, or in each group."""
    query.require_limit(limit)
    size = int(kept.sum())
    if by is None:
        if period:
            raise OptionError("columns.period_without_by")
        return Summary(size, None, tag_index(snapshot).top_tags(kept, limit), [])
    grouping = grouping_of(snapshot, kept, by, period)
    groups = tag_index(snapshot).contrasts(grouping, size, limit)
    left_out = size - sum(group.size for group in groups)
    return Summary(size, grouping.column, [], groups, grouping.left_out, left_out)


def grouping_of(snapshot: Snapshot, kept: Bools, name: str, period: Period | None = None) -> Grouping:
    column = column_of(snapshot, name)
    if not np.array_equal(kept, snapshot.alive):
        return grouped(column, kept, period)
    return _of_columns(snapshot, ("grouping", column.name, period), lambda: grouped(column, kept, period))


def _of_columns(snapshot: Snapshot, key: Hashable, make: Callable[[], Value]) -> Value:
    """For what follows from the columns alone, and so outlasts an edit."""
    readings = repr(snapshot.fact("columns"))
    return snapshot.remember_beyond_edits("of columns", readings, lambda: Memo(_MOST_KEPT)).get(key, make)


def _columns(snapshot: Snapshot) -> tuple[list[str], list[UnusedColumn]]:
    """Those that are offered to compare and filter by, and the others with the reason."""

    def sort() -> tuple[list[str], list[UnusedColumn]]:
        offered, unused = list[str](), []
        for name in snapshot.column_names:
            if len(offered) == _MOST_COLUMNS:
                unused.append(UnusedColumn(name, "surplus"))
            elif reason := obstacle(column_of(snapshot, name), snapshot.alive):
                unused.append(UnusedColumn(name, reason))
            else:
                offered.append(name)
        return offered, unused

    return _of_columns(snapshot, ("offered", *snapshot.headings), sort)


def _column_counts(snapshot: Snapshot, name: str, kept: Bools) -> ColumnCounts:
    """The groups are those of the whole collection, so they stay put as the selection narrows."""
    column = column_of(snapshot, name)
    grouping = _of_columns(
        snapshot, ("choices", name), lambda: grouped(column, snapshot.alive, most=MOST_CHOICES)
    )
    counts = np.bincount(grouping.of_slots[kept], minlength=len(grouping.labels)).tolist()
    groups = [ValueCount(*group) for group in zip(grouping.labels, counts, grouping.values, strict=False)]
    return ColumnCounts(name, column.kind, groups)


def browse(
    snapshot: Snapshot, text: str, match: Match, limit: int, skip: int, reader: str | None, only: Filter
) -> Page:
    if skip < 0:
        raise OptionError("collection.bad_skip", given=skip)
    search = run_query(snapshot, text, match)
    found = search.scores > 0
    kept = found & matching(snapshot, only)
    shown = hits(snapshot, search, limit, reader, only, skip)
    labels = snapshot.topic_labels
    sizes = np.bincount(snapshot.topics[kept] + 1, minlength=len(labels))[1:]
    topics = [TopicCount(index + 1, labels[index], int(sizes[index])) for index in _largest_first(sizes)]
    columns, where = [], only.get("where") or {}
    for name in _columns(snapshot)[0]:
        # A column's own condition is left out of its counts, so that further values can be added to it.
        others = {other: wanted for other, wanted in where.items() if other != name}
        within = found & matching(snapshot, {**only, "where": others}) if name in where else kept
        columns.append(_column_counts(snapshot, name, within))
    related = related_words(snapshot, text, _PAGE_RELATED, only) if text and not skip else []
    tags = query.commonest_tags(snapshot, kept, _PAGE_TAGS)
    previews = [_preview(snapshot, hit, only) for hit in shown]
    return Page(
        int(kept.sum()),
        shown,
        previews,
        tags,
        topics,
        *_theme_counts(snapshot, found, only),
        columns,
        related,
    )


def _theme_counts(snapshot: Snapshot, found: Bools, only: Filter) -> tuple[list[Count], list[Count]]:
    """What each theme would find in place of the chosen one, and likewise each tone."""
    theme, tone = only.get("theme"), only.get("tone")
    if not (theme or tone or _holds_opinions(snapshot)):
        return [], []
    coding = coding_of(snapshot)
    kept = found & matching(snapshot, {**only, "theme": None, "tone": None, "said": None})

    def counts(labels: Sequence[str], members: Iterable[Bools]) -> list[Count]:
        sizes = np.array([np.count_nonzero(kept & each) for each in members], np.int64)
        return [Count(labels[place], int(sizes[place])) for place in _largest_first(sizes)]

    return (
        counts(coding.names, (coding.having(place, tone) for place in range(len(coding.names)))),
        counts(TONES, (coding.having(query.theme_index(snapshot, theme), each) for each in TONES)),
    )


def _preview(snapshot: Snapshot, hit: Hit, only: Filter) -> Preview:
    stored = query.stored_document(snapshot, hit.id)
    entry, slot = query.entry_of(snapshot, stored), snapshot.slots[stored.position]
    cells = {
        name: shortened(cell, _LONGEST_CELL) for name, cell in query.other_cells(snapshot, entry).items()
    }
    return Preview(entry.own_tags, cells, query.counted_clauses(snapshot, slot, only).in_title)


def _holds_opinions(snapshot: Snapshot) -> bool:
    def judge() -> bool:
        tones = snapshot.lists("clauses", "tones")
        length, signs = (
            np.median(np.diff(tones.offsets)[snapshot.alive]),
            tones.of_slots(snapshot.alive),
        )
        is_judging = np.count_nonzero(signs) >= _FEWEST_JUDGING * len(signs)
        return bool(length <= (_LONGEST_REVIEW if is_judging else _LONGEST_ANSWER))

    return bool(snapshot.codebook and snapshot.alive.any()) and snapshot.remember_beyond_edits(
        "holds opinions", None, judge
    )


def overview(snapshot: Snapshot) -> Overview:
    def place(topics: list[TopicSummary]) -> Floats:
        ranked, main = snapshot.lists("ranked", "terms"), np.where(snapshot.alive, snapshot.topics, -1)
        return topic_places(main, ranked, [topic.number - 1 for topic in topics])

    def gather() -> Overview:
        alive = snapshot.alive
        topics = topic_summaries(snapshot, alive)
        places = snapshot.remember_beyond_edits("topic places", None, lambda: place(topics))
        offered, unused = _columns(snapshot)
        return Overview(
            int(alive.sum()),
            int((alive & (np.diff(snapshot.tags.offsets) == 0)).sum()),
            [
                MappedTopic(*topic, x, y)
                for topic, (x, y) in zip(topics, places.round(4).tolist(), strict=True)
            ],
            query.commonest_tags(snapshot, alive, _OVERVIEW_TAGS),
            [_column_counts(snapshot, name, alive) for name in offered],
            unused,
            _holds_opinions(snapshot),
        )

    return snapshot.remember(("overview", snapshot.is_for_readers), gather)


def report(
    snapshot: Snapshot, by: Sequence[str], columns: Sequence[str], period: Period | None = None
) -> Report:
    """Ids and cells may be customers' names, so only the columns that were asked for are in it."""
    shown = list(dict.fromkeys(query.column_name(snapshot, name, snapshot.headings) for name in columns))
    whole, topics = overview(snapshot), []
    for topic in whole.topics:
        examples = [_example(snapshot, query.stored_document(snapshot, id_), shown) for id_ in topic.examples]
        topics.append(
            ReportTopic(topic.number, topic.label, topic.size, topic.terms, topic.x, topic.y, examples)
        )
    periods = periods_of(snapshot, by, period)
    comparisons = [_comparison(snapshot, name, shown, periods[name]) for name in periods]
    tags = summarise(snapshot, snapshot.alive, None, _REPORT_TAGS).tags
    return Report(whole.documents, whole.untagged, topics, tags, comparisons)


def periods_of(snapshot: Snapshot, by: Sequence[str], period: Period | None) -> dict[str, Period | None]:
    """By column. Only those of dates take the period."""
    periods = {name: period if column_of(snapshot, name).kind == "date" else None for name in by}
    if period and not any(periods.values()):
        raise OptionError("columns.period_without_by")
    return periods


def _comparison(snapshot: Snapshot, name: str, shown: Sequence[str], period: Period | None) -> Comparison:
    def example_of(group: Group) -> Example | None:
        """The group's best match for the tag that most sets it apart."""
        if not group.tags:
            return None
        kept = matching(snapshot, {"where": group.where, "tags": [group.tags[0].tag]})
        scores = (run_query(snapshot, group.tags[0].tag).scores + 1) * kept
        return _example(snapshot, snapshot.document(int(scores.argmax())), shown) if kept.any() else None

    summary = summarise(snapshot, snapshot.alive, name, _REPORT_GROUP_TAGS, period)
    groups = [(group, example_of(group)) for group in summary.groups]
    return Comparison(summary.by or name, groups, summary.groups_left_out)


def _example(snapshot: Snapshot, stored: StoredDocument, shown: Sequence[str]) -> Example:
    entry = query.entry_of(snapshot, stored)
    cells = [(name, cell_text(entry.fields[name])) for name in shown if name in entry.fields]
    return Example(
        shortened(entry.title, _LONGEST_CELL),
        shortened(entry.text, _LONGEST_TEXT),
        entry.tags,
        [(name, shortened(cell, _LONGEST_CELL)) for name, cell in cells if cell],
    )
