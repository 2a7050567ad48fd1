"""Shares with their intervals, and the groups in which a share is higher than chance would make it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats, Ints

FALSE_ALARMS = 0.05  # the chance that a whole table shows any excess where there is none
_Z_95 = 1.96
_MOST_CUTS = 60
_LOWEST_SCORE = 1.5  # below this z-score, the exact test cannot pass


def wilson_interval(share: float, trials: float) -> tuple[float, float]:
    """For 95%."""
    centre, scale = share + _Z_95**2 / (2 * trials), 1 + _Z_95**2 / trials
    margin = _Z_95 * math.sqrt(share * (1 - share) / trials + (_Z_95 / (2 * trials)) ** 2)
    return (centre - margin) / scale if share else 0.0, (centre + margin) / scale if share < 1 else 1.0


class Excess(NamedTuple):
    """The groups from `first` up to `end` have more than their share of a row's documents."""

    row: int
    first: int
    end: int
    score: float  # a z-score
    chance: float  # the one-sided p-value, times the number of comparisons


def excesses(counts: Ints, sizes: Ints, compared: int, is_ordered: bool) -> Iterator[Excess]:
    """`counts` is rows x groups. Each of the first `compared` groups is set against all the others.

    Where the groups have an order, so is each run of them, and a row gives only its clearest. Fisher's exact
    test decides, with Bonferroni's allowance for every row and run.
    """
    firsts, ends = _runs(compared) if is_ordered else (np.arange(compared), np.arange(compared) + 1)
    size_sums, total = np.append(0, np.cumsum(sizes)), int(sizes.sum())
    inside = size_sums[ends] - size_sums[firsts]
    is_part = (inside > 0) & (inside < total)
    firsts, ends, inside = firsts[is_part], ends[is_part], inside[is_part]
    rows = np.flatnonzero((counts.sum(axis=1) > 0) & (counts.sum(axis=1) < total))
    log_factorials = np.append(0, np.cumsum(np.log(np.arange(1, total + 1))))
    for row in rows.tolist():
        sums = np.append(0, np.cumsum(counts[row]))
        here, having = sums[ends] - sums[firsts], int(sums[-1])
        scores = _signed_roots(here, inside, having, total)
        tried = np.flatnonzero(scores > _LOWEST_SCORE)
        for run in tried[scores[tried] == scores.max(initial=0)][:1] if is_ordered else tried:
            tail = _upper_tail(int(here[run]), int(inside[run]), having, log_factorials)
            if (chance := tail * len(rows) * len(firsts)) <= FALSE_ALARMS:
                yield Excess(row, int(firsts[run]), int(ends[run]), float(scores[run]), chance)


def _runs(count: int) -> tuple[Ints, Ints]:
    """Each group alone, and longer runs. Among very many groups, those begin and end only at some."""
    cuts = np.linspace(0, count, min(count, _MOST_CUTS) + 1).round().astype(np.int64)
    firsts, ends = (cuts[places] for places in np.triu_indices(len(cuts), 1))
    is_long, singles = ends - firsts > 1, np.arange(count)
    return np.append(singles, firsts[is_long]), np.append(singles + 1, ends[is_long])


def _signed_roots(here: Ints, inside: Ints, having: int, total: int) -> Floats:
    """Of the likelihood-ratio statistic, which unlike Pearson's does not favour a small group's fluke."""
    cells = np.stack([here, inside - here, having - here, total - inside - having + here])
    share, outside = having / total, total - inside
    expected = np.stack([inside * share, inside * (1 - share), outside * share, outside * (1 - share)])
    statistic = 2 * (cells * np.log(np.maximum(cells, 1) / expected)).sum(axis=0)
    roots: Floats = np.sign(here - expected[0]) * np.sqrt(np.maximum(statistic, 0))
    return roots


def _upper_tail(here: int, inside: int, having: int, log_factorials: Floats) -> float:
    """The chance that so many or more of those `having` something fall among `inside` random documents."""

    def log_choices(whole: int, part: Ints | int) -> Floats:
        found: Floats = log_factorials[whole] - log_factorials[part] - log_factorials[whole - part]
        return found

    total, counts = len(log_factorials) - 1, np.arange(here, min(inside, having) + 1)
    ways = log_choices(having, counts) + log_choices(total - having, inside - counts)
    return float(np.exp(ways - log_choices(total, inside)).sum())
