"""Which words are terms, which of them join into one, and where given terms stand in a text."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before, cut_up, locate, ranges, take_rows
from yomifuda.core.documents import Document
from yomifuda.core.keys import KeyChain, Keys
from yomifuda.text.english_rules import UNITS
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import Tokens, analyse
from yomifuda.text.words import NOUNS, Kind, Trait, Word, kind_table

MOST_WORDS = 6  # a longer run is a list or a headline, and is cut up

_WITH_CAPITAL = Kind.CAPITALISED, Kind.NAME


class Compounds(NamedTuple):
    """The terms of some tokens, in order."""

    firsts: Ints
    ends: Ints
    keys: Keys
    is_listed: Bools


def find_compounds(tokens: Tokens, listed: ListedTerms) -> Compounds:
    return tokens.memo.get((Compounds, listed), lambda: _find_compounds(tokens, listed))


def _find_compounds(tokens: Tokens, listed: ListedTerms) -> Compounds:
    members = _members(tokens)
    joins = members & before(members) & _may_join(tokens, members)

    listed_firsts, listed_ends, listed_keys = listed.find(tokens)
    inside = ranges(listed_firsts, listed_ends - listed_firsts)
    members[inside] = joins[inside] = True
    joins[listed_firsts] = joins[listed_ends] = False

    opens, closes = np.flatnonzero(members & ~joins), np.flatnonzero(members & ~after(joins))
    closes[np.searchsorted(opens, listed_firsts)] = listed_firsts  # for now, so that these are not cut up
    firsts, ends = cut_up(opens, closes + 1, MOST_WORDS)

    keys, is_listed = tokens.chain.between(firsts, ends), np.zeros(len(firsts), np.bool_)
    places = np.searchsorted(firsts, listed_firsts)
    ends[places], keys[places], is_listed[places] = listed_ends, listed_keys, True
    # An affix is left alone when its noun is listed, or joins nothing.
    kept = is_listed | (ends - firsts > 1) | tokens.are(*NOUNS)[firsts]
    return take_rows(Compounds(firsts, ends, keys, is_listed), kept)


def _is_unit(word: Word) -> bool:
    return word.lemma in UNITS


def _members(tokens: Tokens) -> Bools:
    touches, latin = tokens.touches_previous, tokens.has(Trait.LATIN)
    suffix = tokens.are(Kind.SUFFIX) & touches

    counts = tokens.are(Kind.COUNTER, Kind.SUFFIX, Kind.TIME) | ((tokens.ends - tokens.starts == 1) & ~latin)
    counts |= tokens.lexicon.derived(_is_unit, np.bool_, UNITS).take(tokens.words)
    quantity = before(tokens.are(Kind.NUMBER)) & (touches | tokens.follows_space) & counts
    # "Keep the receipt" opens with a capital only because it opens the sentence.
    plain_opening = (
        tokens.has(Trait.EVERYDAY) & tokens.opens_sentence & after(latin & ~tokens.are(*_WITH_CAPITAL))
    )
    nouns = tokens.are(*NOUNS) & ~quantity & ~plain_opening

    members: Bools = nouns | (tokens.are(Kind.PREFIX) & after(nouns & touches))
    members |= tokens.has(Trait.MODIFIER) & ~latin & after(suffix)
    # After any other particle, a stem ends a clause: 部屋を使い|温泉へ.
    after_particle = before(tokens.are(Kind.FUNCTION) & ~tokens.has(Trait.GENITIVE))
    members |= tokens.has(Trait.STEM) & ~after_particle & after(nouns & touches & ~latin)
    for _ in range(2):
        members |= suffix & before(members)
    return members & ~tokens.is_markup


def _may_join(tokens: Tokens, members: Bools) -> Bools:
    touches, latin, loner = tokens.touches_previous, tokens.has(Trait.LATIN), tokens.has(Trait.LONER)
    capital = tokens.are(*_WITH_CAPITAL)
    # GitHub Actions; OSI 参照モデル. Words in lower case, and Japanese words, are set apart by a space.
    spaced = tokens.follows_space & (latin | before(latin)) & (capital | ~latin) & before(capital | ~latin)

    is_verb = tokens.are(Kind.VERBAL) & after(tokens.has(Trait.MAKES_VERB) & touches)  # 商品|到着しました
    is_opinion = tokens.are(Kind.QUALITY) & ~after(members & touches)  # コスパ|最高
    is_opinion &= ~tokens.has(Trait.BOUND) & ~before(tokens.has(Trait.STEM))  # 初期不良, 使い勝手
    after_adverb = before(tokens.are(Kind.TIME)) & ~tokens.are(Kind.SUFFIX)  # 翌朝|商品
    stands_apart = (is_verb | is_opinion) & ~before(tokens.are(Kind.PREFIX))
    joins: Bools = (touches | spaced) & ~stands_apart & ~after_adverb & ~loner & ~before(loner)
    return joins


_Stretches = tuple[Keys, Ints, Ints]  # starts and ends are among the normalised characters
_CAN_CLOSE = kind_table(*NOUNS, Kind.SUFFIX)


def term_uses(text: str, keys: Keys, listed: ListedTerms) -> list[tuple[int, int, int]]:
    """The place in `keys`, which are sorted, and the start and end of each use, in the order of the text.

    A listed term wins an overlap, and then the longer one does.
    """
    return uses_in(analyse([Document(text)]), keys, listed)


def uses_in(tokens: Tokens, keys: Keys, listed: ListedTerms) -> list[tuple[int, int, int]]:
    """`term_uses`, for one text with no title that is already analysed."""
    firsts, ends, listed_keys = listed.find(tokens)
    groups = [(listed_keys, tokens.starts[firsts], tokens.ends[ends - 1]), *_runs(tokens), *_parts(tokens)]
    found, starts, ends = map(np.concatenate, zip(*groups, strict=True))
    places = locate(keys, found)
    uses = np.flatnonzero(places >= 0)
    uses = uses[np.lexsort((starts[uses], (starts - ends)[uses], uses >= len(firsts)))]

    characters = tokens.characters
    origin = characters.original_offsets[1]  # the empty title comes first
    starts, ends = characters.origins[starts[uses]] - origin, characters.origin_ends[ends[uses] - 1] - origin
    taken, kept = bytearray(int(characters.original_offsets[-1])), []
    for place, start, end in zip(places[uses].tolist(), starts.tolist(), ends.tolist(), strict=True):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append((place, start, end))
    return sorted(kept, key=lambda use: use[1])


def _runs(tokens: Tokens) -> list[_Stretches]:
    closes = _CAN_CLOSE[tokens.kinds] & ~tokens.is_markup
    opens = (tokens.are(Kind.PREFIX) | tokens.has(Trait.MODIFIER | Trait.STEM)) & ~tokens.is_markup
    latin = tokens.has(Trait.LATIN)
    joins = (closes | opens) & (tokens.touches_previous | (tokens.follows_space & (latin | before(latin))))
    groups, firsts = [], np.flatnonzero(closes | opens)
    for length in range(1, MOST_WORDS + 1):
        chosen = firsts[closes[firsts + length - 1]]
        keys = tokens.chain.between(chosen, chosen + length)
        groups.append((keys, tokens.starts[chosen], tokens.ends[chosen + length - 1]))
        firsts = firsts[joins[firsts + length]]
    return groups


def _parts(tokens: Tokens) -> list[_Stretches]:
    """Uses inside one word: a compound that the dictionary has whole, or a hyphenated one."""
    words, parts = tokens.lexicon.tables()
    is_divisible = (words.part_counts[tokens.words] > 1) & _CAN_CLOSE[tokens.kinds] & ~tokens.is_markup
    wholes = np.flatnonzero(is_divisible)
    counts = words.part_counts[tokens.words[wholes]].astype(np.int32)
    rows, owners = ranges(words.first_parts[tokens.words[wholes]], counts), np.repeat(wholes, counts)
    starts, ends = tokens.starts[owners] + parts.starts[rows], tokens.starts[owners] + parts.ends[rows]
    chain = KeyChain(words.keys[parts.words[rows]], words.lemma_lengths[parts.words[rows]])
    is_pair: Bools = owners == after(owners, -1)
    singles, pairs = np.flatnonzero(ends - starts > 1), np.flatnonzero(is_pair)
    return [
        (chain.between(singles, singles + 1), starts[singles], ends[singles]),
        (chain.between(pairs, pairs + 2), starts[pairs], ends[pairs + 1]),
    ]
