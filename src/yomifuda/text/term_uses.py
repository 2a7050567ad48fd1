"""Where given terms stand in a text, alone or inside compounds."""

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before, locate, ranges
from yomifuda.core.documents import Document
from yomifuda.core.keys import KeyChain, Keys
from yomifuda.text.compounds import MOST_WORDS
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import Tokens, analyse
from yomifuda.text.words import NOUNS, Kind, Trait, kind_table

_Stretches = tuple[Keys, Ints, Ints]  # starts and ends are among the normalised characters
_CAN_CLOSE = kind_table(*NOUNS, Kind.SUFFIX)


def term_uses(text: str, keys: Keys, listed: ListedTerms) -> list[tuple[int, int, int]]:
    """The place in `keys`, which are sorted, and the start and end of each use, in the order of the text.

    A listed term wins an overlap, and then the longer one does.
    """
    tokens = analyse([Document(text)])
    firsts, ends, listed_keys = listed.find(tokens)
    groups = [(listed_keys, tokens.starts[firsts], tokens.ends[ends - 1]), *_runs(tokens), *_parts(tokens)]
    found, starts, ends = map(np.concatenate, zip(*groups, strict=True))
    places = locate(keys, found)
    uses = np.flatnonzero(places >= 0)
    uses = uses[np.lexsort((starts[uses], (starts - ends)[uses], uses >= len(firsts)))]

    characters = tokens.characters
    origin = characters.original_offsets[1]  # the empty title comes first
    starts, ends = characters.origins[starts[uses]] - origin, characters.origin_ends[ends[uses] - 1] - origin
    taken, kept = bytearray(len(text)), []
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
