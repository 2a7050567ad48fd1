"""How uncertain a share is, when its trials come in groups."""

from collections.abc import Sequence
from math import sqrt

Z = 1.96  # for 95%


def grouped_interval(groups: Sequence[Sequence[bool]]) -> tuple[float, float, float]:
    """The share of true values, and the ends of its Wilson interval. No group may be empty.

    Tags of one document tend to be right or wrong together, so they count as fewer independent trials.
    """
    total = sum(map(len, groups))
    share = sum(map(sum, groups)) / total
    trials: float = len(groups)  # the cautious count, for when the answers show no spread to measure
    if len(groups) > 1 and 0 < share < 1:
        spread = sum((sum(group) - share * len(group)) ** 2 for group in groups)
        variance = spread / total**2 * len(groups) / (len(groups) - 1)
        trials = min(total, share * (1 - share) / variance) if variance else total
    centre = share + Z**2 / (2 * trials)
    margin = Z * sqrt(share * (1 - share) / trials + (Z / (2 * trials)) ** 2)
    scale = 1 + Z**2 / trials
    return share, max(0.0, (centre - margin) / scale), min(1.0, (centre + margin) / scale)
