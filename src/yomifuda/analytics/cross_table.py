"""Themes by the groups of a column: each share with its interval, and the differences worth a sentence."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from yomifuda.analytics.columns import Grouping
from yomifuda.analytics.differences import Excess, excesses, wilson_interval
from yomifuda.core.arrays import Ints
from yomifuda.core.findings import MEASURES, OTHER, Cell, Finding, Share
from yomifuda.core.results import NO_VALUE, ValueCount
from yomifuda.messages import Message, percent
from yomifuda.themes.coding import COMPLAINT, PRAISE, SPOKEN

_BITS = np.array([[state & bit > 0 for state in range(2 * SPOKEN)] for bit in (SPOKEN, PRAISE, COMPLAINT)])


def _measured(states: Ints, groups: Ints, count: int) -> Ints:
    """Themes x `MEASURES` x groups, from each theme's state in each document and each document's group."""
    starts = groups.astype(np.intp) * 2 * SPOKEN
    tables = [np.bincount(starts + row, minlength=count * 2 * SPOKEN).reshape(count, -1) for row in states]
    return np.array([_BITS @ table.T for table in tables])


class CrossTable:
    def __init__(self, names: Sequence[str], states: Ints, grouping: Grouping, is_time: bool) -> None:
        self._names, self._grouping, self._is_time = names, grouping, is_time
        width = len(grouping.labels) + 2
        self._counts = _measured(states, grouping.of_slots, width)
        self._sizes = np.bincount(grouping.of_slots, minlength=width)
        self.groups = list(map(ValueCount, grouping.labels, self._sizes.tolist(), grouping.values))

    def cells(self, theme: int) -> list[Cell]:
        return [
            Cell(*(_share(count, group.documents) for count in counts))
            for group, counts in zip(self.groups, self._counts[theme].T.tolist(), strict=False)
        ]

    def findings(self) -> list[Finding]:
        """Clearest first. Documents with no value take no part."""
        ordered = self._grouping.ordered
        is_ordered = ordered > 1
        valued = [
            at for at, group in enumerate(self.groups) if group.documents and group.label is not NO_VALUE
        ]
        compared = [at for at in valued if at < ordered] if is_ordered else valued
        # Values off the scale, and groups too small to show, count only as elsewhere. Time has no elsewhere.
        columns = compared if is_ordered and self._is_time else [*valued, len(self.groups)]
        counts, sizes = self._counts[:, :, columns], self._sizes[columns]
        counts[[name is OTHER for name in self._names], 0] = 0  # the same documents as its complaints
        counts = counts.reshape(len(counts) * len(MEASURES), len(columns))
        found = sorted(excesses(counts, sizes, len(compared), is_ordered), key=lambda excess: -excess.score)
        return [
            self._finding(excess, counts[excess.row], [self.groups[at] for at in compared], int(sizes.sum()))
            for excess in found
            if not any(_explains(other, excess) for other in found)
        ]

    def _finding(self, excess: Excess, counts: Ints, groups: list[ValueCount], total: int) -> Finding:
        theme, measure = divmod(excess.row, len(MEASURES))
        name, (measure_name, tone) = self._names[theme], list(MEASURES.items())[measure]
        run, column = slice(excess.first, excess.end), self._grouping.column
        here, size = int(counts[run].sum()), sum(group.documents for group in groups[run])
        share, elsewhere = here / size, int(counts.sum() - here) / (total - size)

        kind: Literal["rose", "fell", "peaked", "higher"] = "higher"
        if self._is_time and self._grouping.ordered > 1:
            kind = "rose" if excess.end == len(groups) else "peaked" if excess.first else "fell"
        named = [group.label for group in (groups[excess.end :] if kind == "fell" else groups[run])]
        place = Message("report.range", low=named[0], high=named[-1]) if named[1:] else named[0]
        if kind != "higher":
            when = "in_period" if len(named) == 1 else "between" if kind == "peaked" else "since"
            place = Message(f"themes.{when}", first=named[0], last=named[-1])
        is_fine = share - elsewhere < 0.03  # whole percentages would hide the difference
        high, low = (f"{each:.1%}" if is_fine else percent(each) for each in (share, elsewhere))
        subject = Message("themes.of_other" if name is OTHER else f"themes.of_{measure_name}", theme=name)
        text = Message(f"themes.{kind}", subject=subject, column=column, groups=place, high=high, low=low)
        where = {column: [value for group in groups[run] for value in group.values]}
        return Finding(text, kind, name, tone, where, here, share, elsewhere, excess.chance)


def _share(count: int, size: int) -> Share:
    return (
        Share(count, count / size, *wilson_interval(count / size, size)) if size else Share(0, 0.0, 0.0, 1.0)
    )


def _explains(toned: Excess, mentions: Excess) -> bool:
    """More praise or complaints of a theme are also more mentions of it, which need no second sentence."""
    is_same_theme = mentions.row % len(MEASURES) == 0 and 0 < toned.row - mentions.row < len(MEASURES)
    return is_same_theme and toned.first < mentions.end and mentions.first < toned.end
