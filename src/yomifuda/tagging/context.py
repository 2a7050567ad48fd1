"""The signs that a candidate gets from the words around it."""

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before
from yomifuda.tagging.evidence import Sign
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import Kind, Trait, Word

_LONGEST_HEADING = 12  # words

# By lemma: the sign that a word gives to the candidate before it, and to the one after it.
_FOLLOWING = {
    Sign.THEME: "は is are was were",
    Sign.SUBJECT: "が も has",
    Sign.OBJECT: "を",
    Sign.OWNER: "の 's of",
    Sign.PLACE: "で に へ から",
    Sign.AS_VERB: "為る 出来る 致す 下さる 頂く the a an our your their it them us",
    Sign.AS_ADJECTIVE: "だ です",
    Sign.QUOTED: '」 』 】 ” ] "',
}
_PRECEDING = {
    Sign.MODIFIED: "の た だ ない 此の 其の この その",
    Sign.AFTER_ARTICLE: "the a an our your their its my this of in on for with about",
    Sign.AS_VERB: "to we i you they it can will should could would must may don't doesn't didn't",
}


def _by_lemma(table: dict[Sign, str]) -> dict[str, int]:
    return {lemma: 1 << sign for sign, lemmas in table.items() for lemma in lemmas.split()}


_FOLLOWING_SIGNS, _PRECEDING_SIGNS = _by_lemma(_FOLLOWING), _by_lemma(_PRECEDING)


_VERBS_AND_ADJECTIVES = (Kind.VERB, Kind.ADJECTIVE)
_FOLLOWING_KINDS = {Kind.NUMBER: 1 << Sign.NUMBERED} | dict.fromkeys(
    (*_VERBS_AND_ADJECTIVES, Kind.ADVERB), 1 << Sign.BARE
)
_FOLLOWING_SIGNS |= dict.fromkeys("、,", 1 << Sign.BARE)
_PRECEDING_KINDS = dict.fromkeys(_VERBS_AND_ADJECTIVES, 1 << Sign.MODIFIED)
_PARTICLE_ROLES = {"と": 1, "に": 2, "つく": 3, "付く": 3, "就く": 3, "関する": 3}


def _sign_to_previous(word: Word) -> int:
    return _FOLLOWING_SIGNS.get(word.lemma) or _FOLLOWING_KINDS.get(word.kind, 0)


def _sign_to_next(word: Word) -> int:
    return _PRECEDING_SIGNS.get(word.lemma) or _PRECEDING_KINDS.get(word.kind, 0)


def _particle_role(word: Word) -> int:
    return _PARTICLE_ROLES.get(word.lemma, 0)


def bit(sign: Sign, holds: Bools) -> Ints:
    return holds.astype(np.int32) << sign.value


def context_signs(tokens: Tokens) -> tuple[Ints, Ints]:
    """By token: the signs of a candidate that begins with it, and of one that ends with it."""
    to_previous = tokens.lexicon.derived(_sign_to_previous, np.int32).take(tokens.words)
    roles = tokens.lexicon.derived(_particle_role, np.uint8).take(tokens.words)
    is_theme = after(to_previous) == 1 << Sign.THEME
    to_previous |= bit(Sign.THEME, ((roles == 1) & is_theme) | ((roles == 2) & (after(roles) == 3)))
    describes = tokens.are(Kind.ADJECTIVE) | tokens.are(Kind.QUALITY)
    has_particle = to_previous & (1 << Sign.THEME | 1 << Sign.SUBJECT) != 0
    to_previous |= bit(Sign.DESCRIBED, has_particle & (after(describes) | after(describes, steps=2)))

    in_title, opens = tokens.fields & 1 == 0, tokens.opens_sentence
    is_name = tokens.are(Kind.NAME)
    has_capital = tokens.has(Trait.LATIN) & (is_name | (tokens.are(Kind.CAPITALISED) & ~opens & ~in_title))
    at_start = (
        before(tokens.lexicon.derived(_sign_to_next, np.int32).take(tokens.words))
        | bit(Sign.TITLE, in_title)
        | bit(Sign.HEADING, _in_heading(tokens) & ~in_title)
        | bit(Sign.OPENS_SENTENCE, opens)
        | bit(Sign.CAPITAL, has_capital)
        | bit(Sign.NAME, is_name)
        | bit(Sign.UNKNOWN, tokens.has(Trait.UNKNOWN))
    )
    return at_start, after(to_previous)


def _in_heading(tokens: Tokens) -> Bools:
    """A heading is a short line with no full stop."""
    stops = np.flatnonzero(tokens.are(Kind.STOP))
    codes = tokens.characters.codes[tokens.starts[stops]]
    is_line = (codes == ord("\n")) & (before(codes) <= ord("\n"))
    is_heading: Bools = is_line & (np.diff(stops, prepend=-1) <= _LONGEST_HEADING + 1)
    return is_heading[tokens.sentences]
