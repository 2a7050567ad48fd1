"""How far each word praises or complains, where it stands: 高い complains of a price, and praises quality."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before
from yomifuda.text.negation import is_negated
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import Kind
from yomifuda.themes.cues import COMPLAINS, Cue, Units, cross

# A complaint outweighs praise in the same clause: きれいなだけの粗悪品.
HINT, MILD, PRAISE, COMPLAINT = 1, 2, 4, -5

# Each kind's score, plain and negated. A later row overrides an earlier one.
_SCORES = [
    (Cue.GOOD_SIGN, HINT, -MILD),
    (Cue.BAD_SIGN, -HINT, -HINT),
    (Cue.FAVOUR | Cue.ABLE, HINT, -MILD),
    (Cue.UNWANTED, 0, HINT),
    (Cue.EXPECTED | Cue.WANTED, 0, -MILD),
    (Cue.FEARED, 0, PRAISE),
    (Cue.MILD_PRAISE, MILD, -MILD),
    (Cue.MILD_COMPLAINT, -MILD, MILD),
    (Cue.PRAISE, PRAISE, COMPLAINT),
    (Cue.COMPLAINT, COMPLAINT, PRAISE),
]


class Judged(NamedTuple):
    """By unit."""

    scores: Ints
    is_negated: Bools


def judge(tokens: Tokens, units: Units) -> Judged:
    negated = _negated(tokens, units)
    scores = np.zeros(len(negated), np.int8)
    scored = np.flatnonzero(units.have(sum(cues for cues, _, _ in _SCORES)))
    own = units.cues[scored]
    for cues, plain, denied in _SCORES:
        chosen = scored[own & int(cues) != 0]
        scores[chosen] = np.where(negated[chosen], denied, plain)

    _score_lacks(units, scores, negated)
    _soften_modifiers(units, scores)
    _score_amounts(units, scores, negated)
    _score_endings(units, scores, negated)
    return Judged(scores, negated)


def _negated(tokens: Tokens, units: Units) -> Bools:
    lengths = units.ends - units.firsts
    asked = np.flatnonzero((units.kinds >= Kind.VERB.value) | (units.cues != 0))
    negated = np.zeros(len(lengths), np.bool_)
    is_idiom = np.repeat((lengths > 1) & ~units.have(Cue.FAVOUR), lengths)
    negated[asked] = is_negated(tokens, units.firsts[asked], units.ends[asked], is_idiom)
    return negated


def _score_lacks(units: Units, scores: Ints, negated: Bools) -> None:
    """What is not there, or does not happen, was mostly wanted: 説明書がない, "won't pair"."""
    is_plain = negated & (scores == 0) & ~units.have(Cue.EMPTY | Cue.DEGREE | Cue.COPULA)
    is_plain &= units.are_nouns | units.are(Kind.VERB)
    is_alone = ~before(negated & (scores != 0)) & ~after(negated & (scores != 0))
    fails = before(units.have(Cue.CANNOT)) | after(units.have(Cue.PASSIVE)) & before(units.have(Cue.SUBJECT))
    scores[is_plain & is_alone] = -HINT
    scores[is_plain & fails] = -MILD


def _soften_modifiers(units: Units, scores: Ints) -> None:
    """A word that only says how much (すごく遅い, "big problem") or which (小さい子供) is no verdict."""
    sizes = np.abs(scores)
    is_adverb = units.are(Kind.ADVERB) | units.end_in("く")
    stresses = units.have(Cue.MORE) | (scores * after(scores) < 0) & (
        (sizes <= MILD) | is_adverb & units.is_latin
    )
    scores[stresses & (after(sizes) >= PRAISE)] = 0
    says_which = after(units.are_nouns) & (units.is_latin | units.end_in("い")) & ~is_adverb
    says_which &= ~before(units.have(Cue.SUBJECT | Cue.DEGREE))
    scores[says_which & (sizes == MILD)] //= 2


def _score_amounts(units: Units, scores: Ints, negated: Bools) -> None:
    """More of what is wanted is praise, and so is less of what is not: 故障が少ない, "high price"."""
    nouns = units.are_nouns
    worth = (units.have(Cue.WANTED | Cue.PRAISE) & nouns).astype(np.int8)
    worth[units.have(Cue.UNWANTED) | (units.have(COMPLAINS) & nouns)] = -1
    amounts = np.flatnonzero(units.have(Cue.MORE | Cue.LESS))
    links = units.have(Cue.DEGREE | Cue.COPULA | Cue.ARTICLE | Cue.TOO) | units.are(Kind.FUNCTION)
    links &= ~units.have(Cue.LINK | Cue.CONTRAST | Cue.REASON)
    earlier, later = cross(amounts - 1, links, -1), cross(amounts + 1, links & units.is_latin)
    subjects = np.where(worth[later] != 0, later, earlier)
    amounts, subjects = amounts[worth[subjects] != 0], subjects[worth[subjects] != 0]

    is_more = units.have(Cue.MORE)[amounts] != (negated[amounts] | negated[subjects])
    scores[subjects] = 0
    scores[amounts] = np.where(is_more, PRAISE, -PRAISE) * worth[subjects]


def _score_endings(units: Units, scores: Ints, negated: Bools) -> None:
    """These decide for the word that they go with: 使いやすい, 壊れにくい, 軽すぎる, "too soft"."""
    endings = np.flatnonzero(units.have(Cue.EASY | Cue.HARD) & before(units.are(Kind.VERB)))
    is_good = units.have(Cue.EASY)[endings] ^ units.have(COMPLAINS)[endings - 1] ^ negated[endings]
    scores[endings - 1], scores[endings] = np.where(is_good, PRAISE, COMPLAINT), 0

    marks = np.flatnonzero(units.have(Cue.TOO))
    is_latin = units.is_latin[marks]
    words = np.where(is_latin, marks + 1, marks - 1)
    is_word = (units.kinds[words] >= Kind.VERB.value) | units.have(Cue.MORE | Cue.LESS)[words]
    is_word &= is_latin | ~units.have(Cue.PRAISE)[words]  # おいしすぎる only stresses
    is_word &= ~(is_latin & negated[marks])  # "not too bad"
    scores[words[is_word]] = np.where(negated[marks[is_word]], MILD, COMPLAINT)
