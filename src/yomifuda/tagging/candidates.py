"""Everything in a shard that could be a tag: compounds, their parts, and English phrases."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before, ranges, take_rows
from yomifuda.core.keys import KeyChain, Keys
from yomifuda.tagging.context import bit, context_signs
from yomifuda.tagging.evidence import SIGN_BYTES, WIDTH, Measure, Sign
from yomifuda.text.compounds import Compounds, find_compounds
from yomifuda.text.listed import ListedTerms
from yomifuda.text.mentions import Shard, Tally, Uses
from yomifuda.text.negation import did_not_happen
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import NOUNS, Kind, Trait, kind_table

_MOST_PHRASE_WORDS = 3
_IS_NOUN = kind_table(*NOUNS)


class _Found(NamedTuple):
    keys: Keys
    firsts: Ints  # tokens
    lasts: Ints
    starts: Ints  # characters
    ends: Ints
    signs: Ints
    last_words: Ints  # in the lexicon


def find_candidates(tokens: Tokens, listed: ListedTerms) -> Shard:
    compounds = find_compounds(tokens, listed)
    kept = ~did_not_happen(tokens, compounds.firsts, compounds.ends)
    kept &= ~tokens.has(Trait.LONER)[compounds.firsts] | compounds.is_listed
    compounds = take_rows(compounds, kept)
    free = np.zeros(len(tokens), np.bool_)  # in a compound that may be taken apart
    free[ranges(compounds.firsts, (compounds.ends - compounds.firsts) * ~compounds.is_listed)] = True

    groups = [_wholes(tokens, compounds), *_stretches(tokens, compounds, free), *_word_parts(tokens, free)]
    found = _Found(*map(np.concatenate, zip(*groups, strict=True)))
    tally = Tally(tokens, Uses(found.keys, found.firsts, found.starts, found.ends))
    return tally.shard(
        tally.reduce(np.add, found.signs >> Sign.WHOLE.value & 1), _evidence(tokens, found, tally)
    )


def _of_tokens(tokens: Tokens, keys: Keys, firsts: Ints, lasts: Ints, signs: Ints) -> _Found:
    signs = signs | 1 << Sign.UNCUT
    return _Found(keys, firsts, lasts, tokens.starts[firsts], tokens.ends[lasts], signs, tokens.words[lasts])


def _wholes(tokens: Tokens, compounds: Compounds) -> _Found:
    signs = bit(Sign.LISTED, compounds.is_listed) | 1 << Sign.WHOLE
    return _of_tokens(tokens, compounds.keys, compounds.firsts, compounds.ends - 1, signs)


def _stretches(tokens: Tokens, compounds: Compounds, free: Bools) -> list[_Found]:
    """Runs of words within a compound, or across those of an English phrase."""
    opens, closes = np.zeros((2, len(tokens)), np.bool_)
    opens[compounds.firsts] = closes[compounds.ends - 1] = True
    latin = tokens.has(Trait.LATIN)
    modifier = latin & tokens.has(Trait.MODIFIER) & ~tokens.is_markup
    in_phrase = latin & before(latin) & tokens.follows_space & before(free | modifier)
    continues = free & (~opens | in_phrase)
    can_close = free & (_IS_NOUN[tokens.kinds] | tokens.are(Kind.SUFFIX))

    groups = []
    firsts = np.flatnonzero((free & ~tokens.are(Kind.SUFFIX)) | modifier)
    is_one_compound = free[firsts]
    for length in range(1, _MOST_PHRASE_WORDS + 1):
        lasts = firsts + length - 1
        chosen = can_close[lasts] & ~(is_one_compound & opens[firsts] & closes[lasts])
        first, last = firsts[chosen], lasts[chosen]
        signs = bit(Sign.OPENS_COMPOUND, continues[last + 1]) | bit(Sign.CLOSES_COMPOUND, continues[first])
        groups.append(_of_tokens(tokens, tokens.chain.between(first, last + 1), first, last, signs))
        goes_on = continues[lasts + 1]
        firsts, is_one_compound = firsts[goes_on], (is_one_compound & ~opens[lasts + 1])[goes_on]
    return groups


def _word_parts(tokens: Tokens, free: Bools) -> list[_Found]:
    """One or two parts of a word that the dictionary has whole, or that hyphens hold together."""
    words, parts = tokens.lexicon.tables()
    wholes = np.flatnonzero(free & (words.part_counts[tokens.words] > 1))
    counts = words.part_counts[tokens.words[wholes]].astype(np.int32)
    rows = ranges(words.first_parts[tokens.words[wholes]], counts)
    owners, part_words = np.repeat(wholes, counts), parts.words[rows]
    starts, ends = tokens.starts[owners] + parts.starts[rows], tokens.starts[owners] + parts.ends[rows]
    is_first, is_last = owners != before(owners, -1), owners != after(owners, -1)
    kinds = words.kinds[part_words]
    is_noun = _IS_NOUN[kinds]
    chain = KeyChain(words.keys[part_words], words.lemma_lengths[part_words])

    singles = is_noun & (
        ends - starts > 1 + (words.traits[part_words] & Trait.LATIN.value)
    )  # not the js of Vue.js
    singles &= is_last | after(ends - starts > 1)  # 熱帯 is no part of what 熱帯夜 means
    pairs = is_noun & ~is_last & after(is_noun | (kinds == Kind.SUFFIX.value)) & ~(is_first & after(is_last))
    groups = []
    for length, chosen in ((1, singles), (2, pairs)):
        first = np.flatnonzero(chosen)
        last = first + length - 1
        signs = bit(Sign.OPENS_COMPOUND, ~is_last[last]) | bit(Sign.CLOSES_COMPOUND, ~is_first[first])
        keys = chain.between(first, last + 1)
        groups.append(
            _Found(keys, owners[first], owners[last], starts[first], ends[last], signs, part_words[last])
        )
    return groups


def _evidence(tokens: Tokens, found: _Found, tally: Tally) -> Ints:
    at_start, at_end = context_signs(tokens)
    signs = tally.reduce(np.bitwise_or, found.signs | at_start[found.firsts] | at_end[found.lasts])

    fields = tokens.fields[found.firsts]
    in_text, far = fields & 1 == 1, np.iinfo(np.int32).max
    positions = (found.firsts - tokens.field_offsets[fields]).astype(np.int32)
    first = tally.reduce(np.minimum, np.where(in_text, positions, far))
    text_lengths = np.diff(tokens.field_offsets)[tally.documents * 2 + 1]

    example = take_rows(found, tally.examples)
    uses = tally.reduce(np.add, np.ones(len(fields), np.int32))
    longer_uses, word_uses = _uses_of_neighbours(found, tally.for_each_use(uses), len(tokens))
    columns = {
        Measure.USES: uses,
        Measure.LONGER_USES: tally.reduce(np.maximum, longer_uses),
        Measure.WORD_USES: tally.reduce(np.maximum, word_uses),
        Measure.FIRST_WORD: 16 * np.log2(first.astype(np.float32) + 1),
        Measure.FIRST_PLACE: 256.0 * first / text_lengths,
        Measure.LAST_PLACE: 256.0 * tally.reduce(np.maximum, positions * in_text) / text_lengths,
        Measure.TITLE_WORD: tally.reduce(np.minimum, np.where(in_text, far, positions)),
        Measure.WORDS: example.lasts - example.firsts + 1,
        Measure.LAST_KIND: tokens.lexicon.tables()[0].kinds[example.last_words],
    }
    evidence = np.empty((len(signs), WIDTH), np.uint8)
    for column, values in columns.items():
        evidence[:, column] = np.minimum(values, 255)
    for byte in range(SIGN_BYTES):
        evidence[:, Measure.SIGNS + byte] = signs >> 8 * byte & 255
    return evidence


def _uses_of_neighbours(found: _Found, uses: Ints, token_count: int) -> tuple[Ints, Ints]:
    """These tell "open source", which holds together, from "source", which seldom stands without "open"."""
    is_cut = found.signs >> Sign.UNCUT.value & 1 == 0
    sizes = np.where(is_cut, 0, np.minimum(found.lasts - found.firsts + 1, _MOST_PHRASE_WORDS + 1))
    by_first, by_last = np.zeros((2, _MOST_PHRASE_WORDS + 3, token_count), np.int32)
    by_first[sizes, found.firsts] = by_last[sizes, found.lasts] = uses
    longer = np.maximum(by_first[sizes + 1, found.firsts], by_last[sizes + 1, found.lasts])
    return longer, np.maximum(np.maximum(by_first[1, found.firsts], by_last[1, found.lasts]), uses)
