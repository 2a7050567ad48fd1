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
from yomifuda.themes.tone import MILD, judge, score_parts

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
    links = np.maximum(_english_links(tokens, units), _japanese_links(tokens, units))
    links[before(units.are(Kind.STOP), True)] = _SENTENCE
    parts = np.flatnonzero(links)
    scores, is_set_aside = score_parts(units, judged.scores, parts)
    # What leads to praise with no contrast is no fault: 暑かったので、プールが楽しかった.
    is_happy_end = (scores > MILD) & (links[parts] < _CONTRAST) & ~units.is_latin[parts]
    scores[(scores == -MILD) & after(is_happy_end)] = 0
    opens = np.flatnonzero(~_joins_previous(units, parts, links[parts], scores))
    totals = np.add.reduceat(scores, opens)
    tones = (np.sign(totals) * (np.abs(totals) >= MILD)).astype(np.int8)

    firsts = units.firsts[parts[opens]]
    lengths = np.diff(firsts, append=len(tokens))
    phrases, subjects, texts = find_phrases(tokens, units, judged, is_set_aside, parts[opens], tones)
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
    """Without the end of a line or field, or the bracket that opens the next clause."""
    ends = ends - np.isin(tokens.characters.codes[tokens.starts[ends - 1]], list(map(ord, "\0\n\v\f(")))
    starts, stops = tokens.original_offsets(firsts, np.maximum(ends, firsts + 1))
    return starts, np.where(ends > firsts, stops, starts)


def _japanese_links(tokens: Tokens, units: Units) -> Ints:
    """By unit, how it follows a part that ends before it; 0 within a part. Pauses cut English too."""
    function, pause = units.are(Kind.FUNCTION), units.have(Cue.PAUSE)
    inflects = units.are(Kind.VERB, Kind.ADJECTIVE) | function & units.end_in("ただすいんずる")
    after_predicate = function & before(inflects)

    is_plain = after_predicate & units.end_in("てでしばらすん")
    is_plain |= units.have(Cue.COPULA) & units.end_in("でらす")
    is_plain |= inflects & units.end_in("くず") & ~after(units.are(Kind.VERB)) & ~units.have(Cue.DEGREE)
    is_plain &= ~after(function | units.have(Cue.EMPTY | Cue.LIGHT | Cue.NONE))  # 使っている goes on
    is_plain |= pause | ~after(tokens.touches_previous[units.firsts])
    is_reason = units.have(Cue.REASON) & (before(inflects) | units.end_in("で"))
    is_contrast = units.have(Cue.CONTRAST) | after_predicate & units.end_in("が")
    is_contrast &= ~units.end_in("に") | before(inflects | units.end_in("なの"))
    ends = np.select([is_contrast, is_reason, is_plain], [_CONTRAST, _REASON, _PLAIN]) * ~units.is_latin
    ends = np.where(pause, np.maximum(ends, before(ends)), ends)  # a comma stays with what it follows
    links: Ints = before(ends) * ~(pause | units.are(Kind.STOP))
    links[units.have(Cue.TURN) & after(pause)] = _CONTRAST
    return links


def _english_links(tokens: Tokens, units: Units) -> Ints:
    is_degree = units.have(Cue.DEGREE) & ~after(units.are(Kind.FUNCTION))  # "so good", against "so we left"
    is_plain = units.have(Cue.LINK) & ~is_degree
    # In a hurry, people mark a new sentence by its capital alone.
    initials = tokens.characters.codes[tokens.starts[units.firsts]]
    has_capital = (initials >= ord("A")) & (initials <= ord("Z"))
    is_plain |= has_capital & (units.letters >= ord("a")) & before(units.is_latin & ~has_capital)
    opens = [units.have(Cue.CONTRAST | Cue.TURN), units.have(Cue.REASON | Cue.CONDITION), is_plain]
    links: Ints = np.select(opens, [_CONTRAST, _REASON, _PLAIN]) * units.is_latin
    return links


def _joins_previous(units: Units, parts: Ints, links: Ints, scores: Ints) -> Bools:
    is_verb = units.are(Kind.VERB, Kind.ADJECTIVE) | units.have(Cue.COPULA | Cue.AUXILIARY)
    says = np.logical_or.reduceat(is_verb, parts) | (scores != 0)
    has_subject = np.logical_or.reduceat(units.are_nouns & ~units.have(PRAISES | COMPLAINS), parts)
    is_close, is_silent = links < _CONTRAST, np.abs(scores) < MILD

    # A list goes with the predicate that follows it, or else with the one before it.
    list_ends = cross(np.arange(len(parts)), ~says & after(is_close))
    joins: Bools = before(~says) & (links < _SENTENCE) | is_close & ~says[list_ends]
    # A verdict with no subject of its own is on the part before.
    agrees = is_close & (scores * before(scores) >= 0)
    joins |= says & ~has_subject & (agrees | before(is_silent) & (links == _CONTRAST))
    joins |= (links == _REASON) & np.where(units.is_latin[parts], is_silent, before(is_silent))
    return joins
