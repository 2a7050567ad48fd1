"""The clauses in a store, written and read batch by batch."""

from collections.abc import Iterable, Iterator, Mapping
from sqlite3 import Connection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import Bools, Ints, batched, locate, offsets_of
from yomifuda.core.keys import Keys
from yomifuda.core.lists import Lists
from yomifuda.store.errors import damaged_error
from yomifuda.store.values import (
    append_array,
    append_strings,
    array_parts,
    get_array,
    put_phrases,
    strings_in,
)
from yomifuda.text.vocabulary import Vocabulary
from yomifuda.themes.index import BatchWords, ClauseBatch, Sample, WordUses, sampled

BATCH_MARKS = "clauses/words"  # the array whose parts best tell batches apart
_BATCHES_AT_ONCE = 16


def append_clauses(connection: Connection, batch: ClauseBatch, phrases: Mapping[int, str]) -> None:
    put_phrases(connection, phrases)
    for name in batch._fields[:-1]:
        append_array(connection, f"clauses/{name}", getattr(batch, name), whole=True)
    append_strings(connection, "clauses/spellings", batch.spellings, whole=True)


def _columns(
    connection: Connection, names: Iterable[str], first_batch: int = 0
) -> Iterator[tuple[NDArray[Any], ...]]:
    """Batch by batch."""
    try:
        yield from zip(
            *(array_parts(connection, f"clauses/{name}", first_batch) for name in names), strict=True
        )
    except ValueError:
        raise damaged_error("clauses") from None


def _batches(connection: Connection) -> Iterator[BatchWords]:
    for *arrays, spellings in _columns(connection, BatchWords._fields):
        yield BatchWords._make((*arrays, strings_in(spellings)))


def clause_sample(connection: Connection, seed: int, dead: Ints) -> Sample:
    """Of all but the `dead` slots."""
    lengths = get_array(connection, "clauses/lengths")
    alive = np.ones(len(lengths), np.bool_)
    alive[dead] = False
    return sampled(_batches(connection), lengths, alive, seed)


def word_uses(connection: Connection, first_batch: int, wanted: Keys) -> Iterator[WordUses]:
    """Of these sorted keys, a few batches at a time."""
    columns = _columns(connection, ("lengths", "subjects", "word_counts", "words", "keys"), first_batch)
    for batches in batched(columns, _BATCHES_AT_ONCE):
        parts, first = [], 0
        for lengths, subjects, word_counts, words, keys in batches:
            places = locate(wanted, keys)
            uses = np.flatnonzero((places >= 0).take(words))
            clauses = np.searchsorted(offsets_of(word_counts), uses, side="right") + (first - 1)
            parts.append((places.take(words.take(uses)), clauses, lengths, subjects))
            first += len(subjects)
        yield WordUses(*map(np.concatenate, zip(*parts, strict=True)))


def unused_words(connection: Connection, keys: Keys, alive: Bools) -> Bools:
    """By key: whether no live slot has it. Reading stops once all have been seen."""
    wanted, places = np.unique(keys, return_inverse=True)
    is_unused = np.ones(len(wanted), np.bool_)
    for uses in word_uses(connection, 0, wanted):
        own, alive = np.split(alive, [len(uses.lengths)])
        is_unused[uses.words[np.repeat(own, uses.lengths)[uses.clauses]]] = False
        if not is_unused.any():
            break
    return is_unused[places]


def opinions(
    connection: Connection, vocabulary: Vocabulary, earlier: tuple[Lists, Keys] | None, first_batch: int
) -> tuple[Lists, Keys]:
    """The terms that each slot says something of, and the key of what it says of each.

    `earlier` has those of the batches before the first.
    """
    names = "lengths", "phrases", "subjects", "subject_heads"
    counts, terms, said = [], [], []
    if earlier:
        counts, terms, said = [np.diff(earlier[0].offsets)], [earlier[0].values], [earlier[1]]
    for lengths, phrases, *subjects in _columns(connection, names, first_batch):
        keys = np.column_stack(subjects).ravel()
        places = np.flatnonzero(keys != 0)
        places = places[np.argsort(keys[places])]  # they are found faster in order
        found = np.full(len(keys), -1, np.int32)
        found[places] = vocabulary.find(keys[places])
        places = np.flatnonzero(found >= 0)
        counts.append(np.diff(np.searchsorted(places, len(subjects) * offsets_of(lengths))))
        terms.append(found[places])
        said.append(phrases[places // len(subjects)])
    return Lists(offsets_of(np.concatenate(counts)), np.concatenate(terms)), np.concatenate(said)
