"""The default method: rank each document's candidates by all the evidence."""

from collections.abc import Sequence

import numpy as np

from yomifuda.core.arrays import Floats, Ints, best_of_each_row
from yomifuda.core.executor import Threads
from yomifuda.tagging.evidence import Sign, has_sign
from yomifuda.tagging.features import FEATURES, Shortlist
from yomifuda.tagging.forest import Forest
from yomifuda.tagging.ranked import SPARE, Ranked
from yomifuda.tagging.selection import Selector
from yomifuda.text.mentions import Mentions

# Set by reasoning and by reading results, not fitted. They steady the trees on unfamiliar kinds of text.
_SALIENCE_WEIGHT = 0.25
_UBIQUITY_PENALTY = 6.0  # a tag that most documents could have narrows nothing down
_LONE_PENALTY = 1.5
_HIGHEST_FLOOR, _BELOW_USUAL = -2.0, 3.0


def rank(mentions: Mentions, listed: Shortlist, forest: Forest, floor: float) -> Ranked:
    """Scores are on a scale of log-odds. No tag is better than one below the floor."""
    features = listed.features
    scores = forest.score(features) + _SALIENCE_WEIGHT * features[FEATURES.index("salience gap")]
    is_listed = has_sign(mentions.evidence[listed.entries], Sign.LISTED) > 0
    excess = np.maximum(np.exp(features[FEATURES.index("share")]) - 0.5, 0)
    scores -= _UBIQUITY_PENALTY * excess
    is_good = is_listed | (scores > floor)
    # Where all documents are alike, every term is in most of them, and the best is still a tag.
    best = best_of_each_row(listed.offsets, scores, 1)[0]
    is_good[best] |= excess[best] > 0
    return Ranked(listed.offsets, mentions.terms[listed.entries], scores, listed.entries).select(is_good)


def floor_for(sample: Ranked) -> float:
    """Far below a usual first tag. The more subjects a collection has, the lower all its scores are."""
    best = sample.best(1).scores
    return min(_HIGHEST_FLOOR, float(np.median(best)) - _BELOW_USUAL) if len(best) else _HIGHEST_FLOOR


def sharing_bonus(rankings: Sequence[Ranked], selector: Selector, size: int, threads: Threads) -> Floats:
    """By term: a penalty for each that would be a tag of one document at most."""

    def choose(bonus: Floats, ranked: Ranked) -> Ints:
        return selector.distinct(ranked.best(selector.most + SPARE, bonus[ranked.terms])).terms

    bonus: Floats = np.zeros(size, np.float32)
    for _ in range(2):
        uses = np.bincount(np.concatenate(list(threads.map(choose, bonus, rankings))), minlength=size)
        bonus = np.where(uses > 1, 0, -_LONE_PENALTY).astype(np.float32)
    return bonus
