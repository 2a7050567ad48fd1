"""Documents per tag, and the tags that set one group of documents apart from the rest."""

import numpy as np

from yomifuda.collection.summary_counts import TagIndex, tag_index
from yomifuda.collection.summary_groups import Grouping, grouping_of
from yomifuda.collection.view import View
from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.errors import OptionError
from yomifuda.core.results import Contrast, Group, Opinion, Summary, TagCount

MOST_REMARKS = 5
FEWEST_DOCUMENTS = 2
LOWEST_SCORE = 1.5


def summarise(view: View, kept: Bools, by: str | None, limit: int) -> Summary:
    """`kept` is by slot. `limit` is the most tags in all, or in each group."""
    if not isinstance(limit, int) or limit < 1:
        raise OptionError(f"limit must be a whole number of at least 1, not {limit!r}")
    kept = kept & view.alive
    index, size = tag_index(view), int(kept.sum())
    if by is None:
        return Summary(size, None, _top_tags(view, index, kept, limit), [])
    grouping = grouping_of(view, kept, by)
    groups = _groups(view, index, grouping, size, limit)
    left_out = size - sum(group.size for group in groups)
    return Summary(size, grouping.column, [], groups, grouping.left_out, left_out)


def tag_counts(view: View, kept: Bools, limit: int) -> list[tuple[str, int]]:
    """The commonest tags of these documents."""
    index = tag_index(view)
    counts = index.count_tagged(kept)
    best = np.argsort(-counts, kind="stable")[:limit].tolist()
    return [(index.name(view, tag), int(counts[tag])) for tag in best if counts[tag]]


def _top_tags(view: View, index: TagIndex, kept: Bools, limit: int) -> list[TagCount]:
    groups, size = np.where(kept, 0, 1), int(kept.sum())
    tagged, mentioned, _ = (table[0] for table in index.count(groups, 2))
    return [
        TagCount(
            index.name(view, tag),
            int(tagged[tag]),
            int(mentioned[tag]),
            int(tagged[tag]) / size,
            int(mentioned[tag]) / size,
            _remarks(view, index, tag, kept),
        )
        for tag in np.lexsort((-mentioned, -tagged))[:limit].tolist()
        if tagged[tag]
    ]


def _groups(view: View, index: TagIndex, grouping: Grouping, total: int, limit: int) -> list[Group]:
    rows = len(grouping.labels) + 2
    tagged, mentioned, either = index.count(grouping.of_slots, rows)
    everywhere = either[:-1].sum(axis=0)
    groups = []
    for number, (label, values) in enumerate(zip(grouping.labels, grouping.values, strict=True)):
        members = grouping.of_slots == number
        size = int(members.sum())
        tags = np.flatnonzero((tagged[number] > 0) & (either[number] >= FEWEST_DOCUMENTS) & (size < total))
        here = either[number, tags]
        elsewhere = everywhere[tags] - here
        scores = log_odds_scores(here, size, elsewhere, total - size)
        best = [
            place for place in np.argsort(-scores, kind="stable")[:limit] if scores[place] >= LOWEST_SCORE
        ]
        contrasts = [
            Contrast(
                index.name(view, int(tags[place])),
                int(tagged[number, tags[place]]),
                int(mentioned[number, tags[place]]),
                int(here[place]),
                int(here[place]) / size,
                int(elsewhere[place]),
                int(elsewhere[place]) / (total - size),
                float(scores[place]),
                _remarks(view, index, int(tags[place]), members),
            )
            for place in best
        ]
        groups.append(Group(label, {grouping.column: list(values)}, size, contrasts))
    return groups


def log_odds_scores(here: Ints, size: int, elsewhere: Ints, rest: int) -> Floats:
    """The log odds ratio over its standard error, after both sides are pulled towards the overall share.

    The prior weighs as much as the smaller side: enough to quieten a rare tag, not to drown a small group.
    """
    weight = max(min(size, rest), 1)
    prior = weight * (here + elsewhere + 0.5) / (size + rest + 1)
    a, b = here + prior, size - here + weight - prior
    c, d = elsewhere + prior, rest - elsewhere + weight - prior
    scores: Floats = np.log(a * d / (b * c)) / np.sqrt(1 / a + 1 / b + 1 / c + 1 / d)
    return scores


def _remarks(view: View, index: TagIndex, tag: int, members: Bools) -> list[Opinion]:
    return [Opinion(*said) for said in index.said_of(view, tag, members, MOST_REMARKS)]
