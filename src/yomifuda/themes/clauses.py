"""The clauses of a text, each with its tone and what it says: 音は良いが、|すぐ壊れた.

A sentence is cut wherever a clause may end. Parts that cannot stand alone are then joined again, so that a
subject stays with its verdict: 部屋も、風呂も広く、快適でした is one clause.
"""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before
from yomifuda.core.keys import Keys
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import Kind
from yomifuda.themes.cues import COMPLAINS, PRAISES, Cue, Units, cross, find_units
from yomifuda.themes.phrases import find_phrases
from yomifuda.themes.tone import COMPLAINT, MILD, judge

# How a part follows the one before. A later one overrides an earlier one.
_PLAIN, _REASON, _CONTRAST, _SENTENCE = range(1, 5)


class Clauses(NamedTuple):
    """Every token is in one clause, and no clause spans two sentences. All but the first are by clause."""

    of_tokens: Ints
    documents: Ints
    sentences: Ints  # as `Tokens.sentences` numbers them
    in_title: Bools
    starts: Ints  # in the title or text as it was given; a blank clause ends where it starts
    ends: Ints
    tones: Ints  # -1 for a complaint, 1 for praise
    phrases: Keys  # `key_of` what it says, such as 遅い or "stopped working"; 0 for nothing
    subjects: Ints  # the last token of what that is said of, or -1
    texts: dict[int, str]  # of the phrases


def find_clauses(tokens: Tokens) -> Clauses:
    units = find_units(tokens)
    judged = judge(tokens, units)
    links = np.where(units.is_latin, _english_links(units), _japanese_links(units))
    links[before(units.are(Kind.STOP), True)] = _SENTENCE
    parts = np.flatnonzero(links)
    is_wish = _any(units.have(Cue.WISH), parts)
    is_supposed = _any(_supposes(units), parts) & ~is_wish
    scores = np.add.reduceat(judged.scores, parts, dtype=np.int32)
    scores[is_wish], scores[is_supposed] = COMPLAINT, 0  # whatever their words
    opens = np.flatnonzero(~_joins_previous(units, parts, links[parts], scores))
    totals = np.add.reduceat(scores, opens)
    tones = (np.sign(totals) * (np.abs(totals) >= MILD)).astype(np.int8)

    firsts = units.firsts[parts[opens]]
    lengths = np.diff(firsts, append=len(tokens))
    is_supposed = np.repeat(is_supposed, np.diff(parts, append=len(links)))
    phrases, subjects, texts = find_phrases(tokens, units, judged, is_supposed, parts[opens], tones)
    return Clauses(
        np.repeat(np.arange(len(firsts), dtype=np.int32), lengths),
        tokens.documents[firsts],
        tokens.sentences[firsts],
        tokens.fields[firsts] & 1 == 0,
        *_places(tokens, firsts, firsts + lengths),
        tones,
        phrases,
        subjects,
        texts,
    )


def _places(tokens: Tokens, firsts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    ends = ends - (tokens.characters.codes[tokens.starts[ends - 1]] <= ord(" "))  # a line's or field's end
    starts, stops = tokens.original_offsets(firsts, np.maximum(ends, firsts + 1))
    return starts, np.where(ends > firsts, stops, starts)


def _japanese_links(units: Units) -> Ints:
    """By unit, how it follows a part that ends before it; 0 within a part. Also cuts after any pause."""
    function, pause = units.are(Kind.FUNCTION), units.have(Cue.PAUSE)
    inflects = units.are(Kind.VERB, Kind.ADJECTIVE) | (function & units.end_in("ただすいんずる"))
    after_predicate = function & before(inflects)
    goes_on = after(function | units.have(Cue.EMPTY | Cue.LIGHT | Cue.NOT))

    is_plain = after_predicate & units.end_in("てでしばら") | units.have(Cue.COPULA) & units.end_in("でら")
    is_plain |= units.end_in("くず") & inflects & ~after(units.are(Kind.VERB)) & ~units.have(Cue.DEGREE)
    is_reason = units.have(Cue.REASON) & (before(inflects) | units.end_in("で"))
    is_contrast = units.have(Cue.CONTRAST) & (before(inflects | units.end_in("なの")) | ~units.end_in("に"))
    is_contrast |= after_predicate & units.end_in("が")
    ends = np.select([is_contrast, is_reason, is_plain & ~goes_on | pause], [_CONTRAST, _REASON, _PLAIN])
    ends = np.where(pause, np.maximum(ends, before(ends)), ends)
    links: Ints = before(ends) * ~(pause | units.are(Kind.STOP))
    links[units.have(Cue.TURN) & after(pause)] = _CONTRAST
    return links.astype(np.int8)


def _english_links(units: Units) -> Ints:
    opens = [
        units.have(Cue.CONTRAST | Cue.TURN),
        units.have(Cue.REASON | Cue.CONDITION),
        before(units.have(Cue.PAUSE)),
        units.have(Cue.LINK) & ~(units.have(Cue.DEGREE) & ~after(units.are(Kind.FUNCTION))),  # not "so good"
    ]
    return np.select(opens, [_CONTRAST, _REASON, _PLAIN, _PLAIN]).astype(np.int8)


def _any(found: Bools, parts: Ints) -> Bools:
    some: Bools = np.logical_or.reduceat(found, parts)
    return some


def _supposes(units: Units) -> Bools:
    """Marks of what is only supposed, expected or asked."""
    is_if = units.have(Cue.COPULA | Cue.PAST) & units.end_in("ら")  # なら, たら
    return is_if | units.have(Cue.CONDITION | Cue.DOUBT | Cue.QUESTION)


def _joins_previous(units: Units, parts: Ints, links: Ints, scores: Ints) -> Bools:
    is_verb = units.are(Kind.VERB, Kind.ADJECTIVE) | units.have(Cue.COPULA | Cue.AUXILIARY)
    says = _any(is_verb, parts) | (scores != 0)
    has_subject = _any(units.are_nouns & ~units.have(PRAISES | COMPLAINS), parts)
    is_close, is_silent = links < _CONTRAST, np.abs(scores) < MILD

    # A list goes with the predicate that follows it, or else with the one before it.
    list_ends = cross(np.arange(len(parts)), ~says & after(is_close))
    joins: Bools = before(~says) & (links < _SENTENCE) | is_close & ~says[list_ends]
    # A verdict with no subject of its own is on the part before.
    agrees = is_close & (scores * before(scores) >= 0)
    joins |= says & ~has_subject & (agrees | before(is_silent) & (links == _CONTRAST))
    joins |= (links == _REASON) & np.where(units.is_latin[parts], is_silent, before(is_silent))
    return joins
