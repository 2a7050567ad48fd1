"""Terms that the user lists: kept whole, matched under all their spellings, and shown as given."""

from collections.abc import Mapping, Sequence

import numpy as np

from yomifuda.core.arrays import Bools, Ints, locate
from yomifuda.core.documents import Document
from yomifuda.core.keys import KeyChain, Keys
from yomifuda.text.tokens import Tokens, analyse
from yomifuda.text.words import Kind, Trait

_SPARE_WORDS = 2  # in running text, a term may be split more finely than it is alone


def _bounds(tokens: Tokens) -> tuple[Ints, Ints]:
    """The tokens of each document's text, less the closing one."""
    return tokens.field_offsets[1:-1:2], tokens.field_offsets[2::2] - 1


def _as_written(tokens: Tokens) -> KeyChain:
    return KeyChain(tokens.characters.chain.between(tokens.starts, tokens.ends), tokens.ends - tokens.starts)


def _analyse_alone(texts: Sequence[str]) -> Tokens:
    return analyse([Document(text.strip()) for text in texts])


def term_keys(texts: Sequence[str]) -> Keys:
    """The key that each string has as a term. Spellings of one term share it."""
    tokens = _analyse_alone(texts)
    return tokens.chain.between(*_bounds(tokens))


class ListedTerms:
    def __init__(self, terms: Mapping[str, Sequence[str]]) -> None:
        names = [term for term in terms if term.strip()]
        aliases = [
            (alias, number) for number, name in enumerate(names) for alias in terms[name] if alias.strip()
        ]
        tokens = _analyse_alone(names + [alias for alias, _ in aliases])
        firsts, ends = _bounds(tokens)
        lemma_keys = tokens.chain.between(firsts, ends)
        owners = np.array([*range(len(names)), *(number for _, number in aliases)], np.int64)

        self.names = names
        self.keys = lemma_keys[: len(names)]
        self._most_words = int((ends - firsts).max(initial=0)) + _SPARE_WORDS
        # The lemmas of a word that the dictionary lacks vary with its context; its letters do not.
        forms = np.concatenate([lemma_keys, _as_written(tokens).between(firsts, ends)])
        self._forms, places = np.unique(forms, return_index=True)
        self._targets = self.keys[np.tile(owners, 2)[places]]
        self._is_phrase = np.isin(self._forms, forms[np.tile(ends - firsts > 1, 2)])

    def spellings(self) -> dict[int, str]:
        """By key. Of two listed terms that are spellings of each other, the first is shown."""
        return dict(zip(self.keys[::-1].tolist(), map(str.strip, self.names[::-1]), strict=True))

    def keys_of(self, texts: Sequence[str]) -> Keys:
        """Like `term_keys`, but another spelling of a listed term gives that term's key."""
        keys = term_keys(texts)
        places = locate(self._forms, keys)
        keys[places >= 0] = self._targets[places[places >= 0]]
        return keys

    def find(self, tokens: Tokens) -> tuple[Ints, Ints, Keys]:
        """The first token, end and key of each use. The leftmost, then the longest, wins an overlap."""
        if not self.names:
            return np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.uint64)
        # A term may hold punctuation, as Yahoo! does, but no end of a line or of a field.
        usable = ~tokens.is_markup & (tokens.characters.codes[tokens.starts] > ord(" "))
        is_function = tokens.has(Trait.LATIN) & tokens.are(Kind.FUNCTION)
        ends, forms = np.zeros(len(tokens), np.int64), np.zeros(len(tokens), np.int64)
        firsts, chains = np.flatnonzero(usable), (_as_written(tokens), tokens.chain)
        for length in range(1, self._most_words + 1):
            firsts = firsts[usable[firsts + length - 1]]
            for chain in chains:
                places = locate(self._forms, chain.between(firsts, firsts + length))
                found, places = firsts[places >= 0], places[places >= 0]
                if length > 1:  # Keys ignore spaces, but "me at" is not "meat".
                    real = self._is_phrase[places] | ~(is_function[found] | is_function[found + length - 1])
                    found, places = found[real], places[real]
                ends[found], forms[found] = found + length, places
        # Listing Go or IT must not make a term of every "go" and "it".
        is_grammar = is_function | (tokens.has(Trait.LATIN) & tokens.are(Kind.VERB))
        is_grammar &= ~self._listed_in_lower_case(forms)
        firsts = np.flatnonzero((ends > 0) & ~(is_grammar & (ends == np.arange(1, len(tokens) + 1))))
        kept = _without_overlaps(firsts, ends[firsts])
        return kept, ends[kept], self._targets[forms[kept]]

    def _listed_in_lower_case(self, forms: Ints) -> Bools:
        lower_case = self.keys[[name.islower() for name in self.names]]
        return np.isin(self._targets, lower_case)[forms]


def _without_overlaps(firsts: Ints, ends: Ints) -> Ints:
    if (firsts[1:] >= ends[:-1]).all():
        return firsts
    kept, reached = [], 0
    for first, end in zip(firsts.tolist(), ends.tolist(), strict=True):
        if first >= reached:
            kept.append(first)
            reached = end
    return np.array(kept, np.int64)
