"""The words that themes are made of: nouns, compounds and their parts, verbs and adjectives."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import (
    Bools,
    Ints,
    after,
    before,
    best_first,
    distinct,
    group_starts,
    ranges,
    take_rows,
)
from yomifuda.core.documents import Document
from yomifuda.core.keys import Keys, key_of, salted
from yomifuda.text.characters import decode
from yomifuda.text.compounds import find_compounds
from yomifuda.text.english_rules import ADJECTIVES
from yomifuda.text.listed import ListedTerms, term_keys
from yomifuda.text.tokens import Tokens, analyse
from yomifuda.text.words import NOUNS, Kind, Trait, Word, kind_table, roles_by_lemma
from yomifuda.themes.cues import Cue, entries_with

_IS_NOUN = kind_table(*NOUNS)
_INFLECTS = kind_table(Kind.VERB, Kind.ADJECTIVE)
_EASE = frozenset("易い やすい 難い にくい づらい".split())  # 使いやすい is a subject of its own
_INFLECTED_EASE = re.compile("(?<=やす|にく|づら)(?:かっ|けれ|く|し)?$")

# Words around a noun that is pointed at. "At this price" points at no thing, and nor does この値段で.
_THIS, _CASE, _CONDITION = 1, 2, 4
_POINTING = roles_by_lemma({_THIS: "this 此の", _CASE: "は を が に も", _CONDITION: "at for"})
_POINTED_SHARE, _FEWEST_POINTED = 0.02, 3

# In place of a noun's kind, if writers often say "this hotel": it may be what the whole collection is about.
POINTED_AT = len(Kind)


class ThemeWords(NamedTuple):
    """Every use of a word in a batch, in the order of the text. Uses overlap: 駐車料金, 駐車, 料金."""

    tokens: Ints  # the token in which each use begins
    keys: Keys  # of each use
    distinct_keys: Keys  # sorted
    spellings: list[str]  # of each distinct key: its commonest, and the base form of a verb or adjective
    kinds: Ints  # of each distinct key; a compound is a `NOUN`, and a noun may be `POINTED_AT`


class _Uses(NamedTuple):
    tokens: Ints
    keys: Keys
    kinds: Ints
    starts: Ints  # among the normalised characters
    ends: Ints


def find_words(tokens: Tokens, listed: ListedTerms) -> ThemeWords:
    uses = _find_uses(tokens, listed)
    keys, _, which = distinct(uses.keys)
    written = tokens.characters.chain.between(uses.starts, uses.ends)
    _, examples, forms = distinct(salted(written, uses.keys))
    ranked = examples[best_first(which[examples], np.bincount(forms).astype(np.float32))]
    chosen = ranked[group_starts(which[ranked])]

    text, words = decode(tokens.characters.codes), tokens.lexicon.words
    firsts, starts, ends = uses.tokens[chosen], uses.starts[chosen], uses.ends[chosen]
    spellings = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    is_token = (starts == tokens.starts[firsts]) & (ends == tokens.ends[firsts])
    for place, number in zip(
        np.flatnonzero(is_token).tolist(), tokens.words[firsts[is_token]].tolist(), strict=True
    ):
        word = words[number]
        spellings[place] = word.base_form or spellings[place]
    for place in np.flatnonzero(~is_token & tokens.are(Kind.VERB)[firsts]).tolist():
        spellings[place] = _INFLECTED_EASE.sub("い", spellings[place])
    pointed = np.bincount(which[_pointed_at(tokens)[uses.tokens]], minlength=len(keys))
    kinds = uses.kinds[chosen]
    is_pointed = (pointed >= _FEWEST_POINTED) & (pointed > _POINTED_SHARE * np.bincount(which))
    kinds[is_pointed & _IS_NOUN[kinds]] = POINTED_AT
    return ThemeWords(uses.tokens, uses.keys, keys, spellings, kinds)


def word_keys(names: Sequence[str], listed: ListedTerms) -> Keys:
    """One key for each word, as `find_words` gives it. A longer phrase needs `phrase_keys`."""
    needs = phrase_keys(names, listed)
    keys = np.array([needed[0] for needed in needs], np.uint64)
    longer = [place for place, needed in enumerate(needs) if len(needed) > 1]
    keys[longer] = listed.keys_of([names[place] for place in longer])
    return keys


def phrase_keys(names: Sequence[str], listed: ListedTerms) -> list[Keys]:
    """The keys that a clause must all have, to have each word or phrase: 電源が入る needs 電源 and 入る."""
    tokens = analyse([Document(name.strip()) for name in names])
    uses = _find_uses(tokens, listed)
    # A use that lies within another adds nothing to it.
    order = np.lexsort((-uses.ends, uses.starts))
    reach = np.maximum.accumulate(uses.ends[order])
    outer = order[np.diff(reach, prepend=-1) > 0]
    bounds = np.searchsorted(tokens.documents[uses.tokens[outer]], np.arange(len(names) + 1))
    wholes = iter(
        listed.keys_of([names[place] for place in np.flatnonzero(np.diff(bounds) == 0).tolist()])[:, None]
    )
    return [
        uses.keys[outer[first:end]] if end > first else next(wholes)
        for first, end in pairwise(bounds.tolist())
    ]


def predicates_and_amounts(names: Sequence[str]) -> tuple[Bools, Bools]:
    """Whether each is one verb or adjective, and whether it says that there is more or less of a thing."""
    tokens = analyse([Document(name.strip()) for name in names])
    inflects = _INFLECTS[tokens.lexicon.derived(_base_kind, np.uint8)[tokens.words]]
    is_content = inflects | _IS_NOUN[tokens.kinds]
    predicates, words = (np.bincount(tokens.documents, each, len(names)) for each in (inflects, is_content))
    amounts = term_keys([text.removeprefix("=") for text in entries_with(Cue.MORE | Cue.LESS)])
    is_amount = np.bincount(tokens.documents, np.isin(tokens.keys, amounts), len(names)) > 0
    return (predicates == 1) & (words == 1), is_amount


def _pointed_at(tokens: Tokens) -> Bools:
    """By token: the hotel of "this hotel" and このホテルは."""
    roles = tokens.lexicon.derived(_pointing_role, np.uint8).take(tokens.words)
    is_thing = np.where(tokens.has(Trait.LATIN), before(roles != _CONDITION, steps=2), after(roles == _CASE))
    found: Bools = before(roles == _THIS) & is_thing
    return found


def _pointing_role(word: Word) -> int:
    return _POINTING.get(word.lemma, 0)


def _base_key(word: Word) -> int:
    """English lemmas keep their tense."""
    return key_of(word.base_form if word.base_form and word.lemma.isascii() else word.lemma)


def _base_kind(word: Word) -> int:
    """A capital makes no name of Clean or Arrive."""
    if word.has(Trait.EVERYDAY):
        return Kind.ADJECTIVE if word.base_form in ADJECTIVES else Kind.VERB
    return word.kind


def _tells_ease(word: Word) -> bool:
    return word.lemma in _EASE


def _find_uses(tokens: Tokens, listed: ListedTerms) -> _Uses:
    def column(value_of: Callable[[Word], int], dtype: type) -> NDArray[Any]:
        return tokens.lexicon.derived(value_of, dtype).take(tokens.words)

    def stretches(firsts: Ints, ends: Ints, keys: Keys) -> _Uses:
        kinds = np.full(len(firsts), Kind.NOUN, np.uint8)
        return _Uses(firsts, keys, kinds, tokens.starts[firsts], tokens.ends[ends - 1])

    compounds = find_compounds(tokens, listed)
    lengths = compounds.ends - compounds.firsts
    kinds, is_term = column(_base_kind, np.uint8), np.zeros(len(tokens), np.bool_)
    is_term[ranges(compounds.firsts, lengths)] = True
    is_noun = is_term & _IS_NOUN[kinds]
    is_single = is_noun | (_INFLECTS[kinds] & ~tokens.is_markup)
    is_single[compounds.firsts[compounds.is_listed & (lengths == 1)]] = False
    singles, whole = np.flatnonzero(is_single), (lengths > 1) | compounds.is_listed

    # Two nouns side by side: part of a longer compound, or an English one in lower case.
    spaced = tokens.follows_space & tokens.has(Trait.LATIN)
    closes = is_noun | (is_term & tokens.are(Kind.SUFFIX))
    is_pair = is_noun & after(closes & (spaced | tokens.touches_previous))
    is_pair[compounds.firsts[lengths == 2]] = False
    pairs = np.flatnonzero(is_pair)
    eases = np.flatnonzero(tokens.are(Kind.VERB) & after(column(_tells_ease, np.bool_)))

    groups = [
        _Uses(
            singles,
            column(_base_key, np.uint64)[singles],
            kinds[singles],
            tokens.starts[singles],
            tokens.ends[singles],
        ),
        stretches(compounds.firsts[whole], compounds.ends[whole], compounds.keys[whole]),
        stretches(pairs, pairs + 2, tokens.chain.between(pairs, pairs + 2)),
        stretches(eases, eases + 2, tokens.chain.between(eases, eases + 2)),
        _parts(tokens, np.flatnonzero(is_noun)),
    ]
    uses = _Uses(*map(np.concatenate, zip(*groups, strict=True)))
    order = np.argsort(uses.tokens, kind="stable")
    return take_rows(uses, order)


def _parts(tokens: Tokens, nouns: Ints) -> _Uses:
    """The nouns inside a word that the dictionary has whole: 駐車 in 駐車場."""
    words, parts = tokens.lexicon.tables()
    counts = words.part_counts[tokens.words[nouns]].astype(np.int32)
    rows, owners = ranges(words.first_parts[tokens.words[nouns]], counts), np.repeat(nouns, counts)
    is_noun = _IS_NOUN[words.kinds[parts.words[rows]]]
    rows, owners = rows[is_noun], owners[is_noun]
    numbers, origins = parts.words[rows], tokens.starts[owners]
    return _Uses(
        owners,
        words.keys[numbers],
        words.kinds[numbers],
        origins + parts.starts[rows],
        origins + parts.ends[rows],
    )
