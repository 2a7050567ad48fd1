"""What documents say of a theme: its commonest phrases, and a few passages that stand for the rest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, before, offsets_of, sort_order
from yomifuda.core.keys import Keys
from yomifuda.themes.coding import COMPLAINT, PRAISE

_MOST_CANDIDATES = 2000
_BEST_WORDS, _MOST_WORDS = 5, 12  # of a passage, not counting function words


class Said(NamedTuple):
    phrase: int  # its key
    tone: int
    documents: int


class Passage(NamedTuple):
    """A run of clauses within one sentence."""

    first: int
    last: int


class Voices:
    """Its arguments, and its methods' `all_tones`, are by clause."""

    def __init__(self, documents: Ints, phrases: Keys, opens_sentence: Bools, word_counts: Ints) -> None:
        self._documents, self._phrases = documents, phrases
        self._sentence_offsets = np.append(np.flatnonzero(opens_sentence), len(documents))
        self._sentences = np.cumsum(opens_sentence, dtype=np.int32)  # from 1
        self._word_counts = word_counts
        self._sentence_words = np.add.reduceat(word_counts, self._sentence_offsets[:-1], dtype=np.int32)

    def commonest(self, clauses: Ints, all_tones: Ints, most: int) -> list[Said]:
        """So many of each tone, by the number of documents that say them."""
        phrases = self._phrases.take(clauses)
        places = np.flatnonzero(phrases != 0)
        clauses, phrases = clauses.take(places), phrases.take(places)
        order = sort_order(phrases)  # and then by document
        phrases = phrases.take(order)
        documents, tones = (column.take(clauses).take(order) for column in (self._documents, all_tones))
        is_new = phrases != before(phrases)
        keys, numbers = phrases.compress(is_new), np.cumsum(is_new) - 1
        counts = np.bincount(numbers.compress(is_new | (documents != before(documents))))
        votes = np.bincount(numbers * 3 + tones, minlength=3 * len(keys))
        tones, order = votes.reshape(-1, 3).argmax(axis=1), np.argsort(-counts, kind="stable")
        return [
            Said(int(keys[place]), tone, int(counts[place]))
            for tone in (COMPLAINT, PRAISE, 0)
            for place in order[(tones[order] == tone) & (counts[order] > 1)][:most]
        ]

    def typical(self, clauses: Ints, all_tones: Ints, is_sure: Bools) -> Iterator[Passage]:
        """Best first: short, sure in tone, and saying what many say. Each phrase has one turn at a time."""
        every = len(clauses) // _MOST_CANDIDATES + 1
        clauses, is_sure = clauses[::every], is_sure[::every]
        sentences = self._sentences[clauses]
        firsts, ends = self._sentence_offsets[sentences - 1], self._sentence_offsets[sentences]
        # A whole sentence reads better than a clause, unless it is long or also says the opposite.
        in_sentences = self._sentence_words[sentences - 1]
        is_whole = in_sentences <= _MOST_WORDS
        for step in range(int((ends - firsts)[is_whole].max(initial=0))):
            tones = all_tones[np.minimum(firsts + step, ends - 1)]
            is_whole &= (tones == 0) | (tones == all_tones[clauses])
        firsts, ends = np.where(is_whole, firsts, clauses), np.where(is_whole, ends, clauses + 1)

        phrases = self._phrases[clauses]
        _, numbers, counts = np.unique(phrases, return_inverse=True, return_counts=True)
        words = np.maximum(np.where(is_whole, in_sentences, self._word_counts[clauses]), 0.5)
        scores = np.log(counts[numbers]) * (phrases != 0) - 1.5 * np.abs(np.log(words / _BEST_WORDS))
        scores += is_whole + 2 * is_sure
        order = np.lexsort((-scores, numbers))
        turns = np.arange(len(order)) - offsets_of(counts)[numbers[order]]
        for place in order[np.lexsort((-scores[order], turns))]:
            yield Passage(int(firsts[place]), int(ends[place]) - 1)
