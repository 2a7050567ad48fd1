"""What a collection keeps of its clauses, batch by batch, and the tables that are read back from that."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import (
    Bools,
    Ints,
    before,
    best_first,
    distinct,
    group_starts,
    offsets_of,
    row_of_each,
    rows_at,
)
from yomifuda.core.keys import Keys
from yomifuda.themes.clauses import Clauses
from yomifuda.themes.words import ThemeWords

_MOST_SAMPLED_CLAUSES = 400_000  # so that long documents take no more memory than short ones
MOST_SAMPLED = 20_000  # documents


class WordUses(NamedTuple):
    """Where some words stand in a run of documents, whose clauses are numbered from 0."""

    words: Ints  # by use: its place among the keys that were asked for
    clauses: Ints  # by use
    lengths: Ints  # by document: its number of clauses
    subjects: Keys  # by clause: the term that it says something of, or 0


@dataclass(frozen=True)
class Sample:
    """What themes are found from: the clauses of up to `MOST_SAMPLED` documents, in order."""

    keys: Keys  # sorted and distinct
    offsets: Ints  # by clause, into `words`
    words: Ints  # places in `keys`
    documents: Ints  # by clause
    subjects: Keys  # by clause
    spellings: Sequence[str]  # by key
    kinds: Ints  # by key
    sentences: Ints  # by clause; equal for the clauses of one sentence, and rising
    tones: Ints  # by clause


class ClauseBatch(NamedTuple):
    """It numbers its own words, so that no vocabulary grows while documents stream past."""

    lengths: Ints  # by document: its number of clauses
    # By clause
    opens_sentence: Bools
    in_title: Bools
    starts: Ints
    ends: Ints
    tones: Ints
    phrases: Keys
    subjects: Keys
    subject_heads: Keys
    word_counts: Ints
    # By use of a word
    words: Ints  # places in `keys`
    # By word
    keys: Keys
    kinds: Ints
    spellings: list[str]


def clause_batch(words: ThemeWords, clauses: Clauses, subjects: tuple[Keys, Keys]) -> ClauseBatch:
    return ClauseBatch(
        np.bincount(clauses.documents),
        clauses.sentences != before(clauses.sentences, -1),
        clauses.in_title,
        clauses.starts,
        clauses.ends,
        clauses.tones,
        clauses.phrases,
        *subjects,
        np.bincount(clauses.of_tokens[words.tokens], minlength=len(clauses.tones)),
        np.searchsorted(words.distinct_keys, words.keys).astype(np.int32),
        words.distinct_keys,
        words.kinds,
        words.spellings,
    )


class BatchWords(NamedTuple):
    """The fields of a `ClauseBatch` that a sample needs."""

    lengths: Ints
    opens_sentence: Bools
    tones: Ints
    subjects: Keys
    word_counts: Ints
    words: Ints
    keys: Keys
    kinds: Ints
    spellings: list[str]


def sampled(batches: Iterable[BatchWords], lengths: Ints, alive: Bools, seed: int) -> Sample:
    """A word takes the spelling and kind that it has in the batch that uses it most."""
    is_chosen = np.zeros(len(alive), np.bool_)
    drawn = np.random.default_rng(seed % 2**64).permutation(np.flatnonzero(alive))[:MOST_SAMPLED]
    is_chosen[drawn[offsets_of(lengths[drawn])[:-1] < _MOST_SAMPLED_CLAUSES]] = True
    parts = list(_selected(batches, is_chosen))

    def joined(field: str) -> NDArray[Any]:
        return np.concatenate([getattr(part, field) for part in parts])

    words, (keys, _, owners) = [part.words for part in parts], distinct(joined("keys"))
    by_batch = np.split(owners, np.cumsum([len(part.keys) for part in parts]))
    ranked = best_first(owners, np.concatenate(list(map(np.bincount, words)), dtype=np.float32))
    chosen = ranked[group_starts(owners[ranked])]
    spellings = [spelling for part in parts for spelling in part.spellings]
    return Sample(
        keys=keys,
        offsets=offsets_of(joined("word_counts")),
        words=np.concatenate([own.take(uses) for own, uses in zip(by_batch, words, strict=False)]),
        documents=row_of_each(offsets_of(joined("lengths"))),
        subjects=joined("subjects"),
        spellings=[spellings[place] for place in chosen.tolist()],
        kinds=joined("kinds")[chosen],
        sentences=np.cumsum(joined("opens_sentence")) - 1,
        tones=joined("tones"),
    )


def _selected(batches: Iterable[BatchWords], is_chosen: Bools) -> Iterator[BatchWords]:
    """Each batch with only the chosen documents, and the words that they use."""
    for batch in batches:
        documents, is_chosen = np.split(is_chosen, [len(batch.lengths)])
        clauses = rows_at(offsets_of(batch.lengths), np.flatnonzero(documents))[1]
        words = batch.words.take(rows_at(offsets_of(batch.word_counts), clauses)[1])
        is_used = np.bincount(words, minlength=len(batch.keys)) > 0
        yield BatchWords._make(
            (
                batch.lengths[documents],
                *(column[clauses] for column in batch[1:-4]),
                (np.cumsum(is_used, dtype=np.int32) - 1)[words],
                batch.keys[is_used],
                batch.kinds[is_used],
                list(compress(batch.spellings, is_used.tolist())),
            )
        )
