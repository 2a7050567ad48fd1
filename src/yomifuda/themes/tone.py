"""How far each word praises or complains, where it stands: 高い complains of a price, and praises quality."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before
from yomifuda.text.negation import is_negated
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import Kind
from yomifuda.themes.cues import COMPLAINS, Cue, Units, cross

# A complaint outweighs praise in the same clause: "a pretty piece of junk".
HINT, MILD, PRAISE, COMPLAINT = 1, 2, 4, -6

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
    _pass_over_topics(units, scores, negated)
    _score_amounts(units, scores, negated)
    _score_endings(units, scores, negated)
    return Judged(scores, negated)


def score_parts(units: Units, scores: Ints, parts: Ints) -> tuple[Ints, Bools]:
    """The score of each stretch that opens at one of `parts`, and by unit whether its stretch is set aside.

    A wish complains, whatever its words. What is only supposed, expected or asked counts for nothing, and
    nor does the trouble that made someone look for a thing.
    """
    totals = np.add.reduceat(scores, parts, dtype=np.int32)
    # Japanese puts its verdict last: 静音を信じた分がっかり.
    is_verdict = (np.abs(scores) >= MILD) & ~units.is_latin
    places = np.maximum.reduceat(np.where(is_verdict, np.arange(len(scores)), -1), parts)
    lasts = np.append(scores, 0)[places]
    totals = np.where((lasts != 0) & (lasts * totals <= 0), lasts, totals)

    is_if = units.have(Cue.COPULA | Cue.PAST) & units.end_in("ら")  # なら, たら
    cues = np.bitwise_or.reduceat(units.cues | is_if * int(Cue.CONDITION), parts)
    is_wish, is_set_aside = cues & Cue.WISH != 0, cues & (Cue.CONDITION | Cue.DOUBT | Cue.QUESTION) != 0
    is_set_aside |= (cues & (Cue.BACKGROUND | Cue.THAN) == Cue.BACKGROUND) & (totals < 0)
    totals[is_set_aside], totals[is_wish] = 0, COMPLAINT
    return totals, np.repeat(is_set_aside & ~is_wish, np.diff(parts, append=len(scores)))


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
    scores[is_plain & is_alone] = -HINT
    fails = before(units.have(Cue.CANNOT)) | after(units.have(Cue.PASSIVE)) & before(units.have(Cue.SUBJECT))
    fails |= units.are_nouns & after(units.end_in("が")) & after(units.have(Cue.NONE), steps=2)
    fails |= before(units.have(Cue.NONE) & units.is_latin & before(units.have(Cue.COPULA | Cue.CONTRAST)))
    scores[is_plain & fails] = -MILD


def _soften_modifiers(units: Units, scores: Ints) -> None:
    """A word that only says how much (すごく遅い, "big problem") or which (小さい子供) is no verdict."""
    sizes = np.abs(scores)
    is_adverb = units.are(Kind.ADVERB) | units.end_in("く")
    yields = (sizes <= MILD) | is_adverb & units.is_latin  # "terribly good"
    stresses = units.have(Cue.MORE) | yields & (scores * after(scores) < 0)
    scores[stresses & (after(sizes) >= PRAISE)] = 0

    words = np.flatnonzero((scores < 0) | (scores == MILD) & units.have(Cue.MORE | Cue.LESS))
    nexts = cross(words + 1, units.have(Cue.PAST | Cue.NONE | Cue.COPULA) & ~units.is_latin)
    may_modify = (units.is_latin & ~is_adverb | units.end_in("いたなる"))[nexts - 1]
    says_which = may_modify & units.are_nouns[nexts]
    says_which &= ~(units.have(Cue.DEGREE) | units.end_in("が"))[words - 1]
    scores[words[says_which & (sizes[words] == MILD)]] //= 2
    scores[words[says_which & units.end_in("の")[words - 1]]] = 0  # 腰の悪い母
    scores[words[may_modify & units.have(Cue.SETTING)[nexts]]] = 0


def _pass_over_topics(units: Units, scores: Ints, negated: Bools) -> None:
    """Trouble may be only what is spoken of: 汚れを拭く, やけどの心配がない, 埃が舞わない."""
    is_trouble = units.are_nouns & (scores < 0) & ~negated
    scores[is_trouble & after(units.end_in("をの")) & (scores == -MILD)] = 0
    scores[is_trouble & after(units.end_in("の") & after(units.have(COMPLAINS)))] = 0
    is_denied = units.are(Kind.VERB) & negated & ~units.have(Cue.ABLE)
    is_denied &= before(units.have(Cue.SUBJECT) & before(is_trouble))
    scores[is_denied | after(is_denied, steps=2)] = 0


def _score_amounts(units: Units, scores: Ints, negated: Bools) -> None:
    """More of what is wanted is praise, and so is less of what is not: 故障が少ない, "high price"."""
    nouns = units.are_nouns
    worth = (units.have(Cue.WANTED | Cue.PRAISE) & nouns).astype(np.int8)
    worth[units.have(Cue.UNWANTED) | (units.have(COMPLAINS) & nouns)] = -1
    is_stress = units.end_in("く") & after(units.are(Kind.ADJECTIVE) & ~units.have(Cue.NONE))  # すごく良い
    amounts = np.flatnonzero(units.have(Cue.MORE | Cue.LESS) & ~is_stress)
    links = units.have(Cue.DEGREE | Cue.COPULA | Cue.ARTICLE | Cue.TOO) | units.are(Kind.FUNCTION)
    links &= ~units.have(Cue.LINK | Cue.CONTRAST | Cue.REASON)
    later = cross(amounts + 1, links & units.is_latin)
    links &= ~units.is_latin | units.have(Cue.DEGREE | Cue.COPULA | Cue.TOO)  # not "perfect for a short stay"
    earlier = cross(amounts - 1, links, -1)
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
    # Not every excess is a fault: おいしすぎる, 食べすぎた, "not too bad".
    is_harmless = units.have(Cue.PRAISE) | units.are(Kind.VERB, Kind.NOUN, Kind.COUNTER) & (units.cues == 0)
    is_word &= ~np.where(is_latin, negated[marks], is_harmless[words])
    scores[words[is_word]] = np.where(negated[marks[is_word]], MILD, COMPLAINT)
