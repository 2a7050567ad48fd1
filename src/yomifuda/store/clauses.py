"""The clauses in a store, written and read batch by batch."""

from collections.abc import Iterable, Iterator, Mapping
from sqlite3 import Connection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import Ints, locate, offsets_of, row_of_each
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
from yomifuda.themes.index import ClauseBatch, ClauseWords, Sample, sampled


def append_clauses(connection: Connection, batch: ClauseBatch, phrases: Mapping[int, str]) -> None:
    put_phrases(connection, phrases)
    for name in batch._fields[:-1]:
        append_array(connection, f"clauses/{name}", getattr(batch, name), whole=True)
    append_strings(connection, "clauses/spellings", batch.spellings, whole=True)


def _columns(connection: Connection, names: Iterable[str]) -> Iterator[tuple[NDArray[Any], ...]]:
    """Batch by batch."""
    try:
        yield from zip(*(array_parts(connection, f"clauses/{name}") for name in names), strict=True)
    except ValueError:
        raise damaged_error("clauses") from None


def _batches(connection: Connection) -> Iterator[ClauseBatch]:
    for *arrays, spellings in _columns(connection, ClauseBatch._fields):
        yield ClauseBatch._make((*arrays, strings_in(spellings)))


def clause_sample(connection: Connection, seed: int, dead: Ints) -> Sample:
    """Of all but the `dead` slots."""
    lengths = get_array(connection, "clauses/lengths")
    alive = np.ones(len(lengths), np.bool_)
    alive[dead] = False
    return sampled(_batches(connection), lengths, alive, seed)


def clause_words_among(connection: Connection, wanted: Keys) -> ClauseWords:
    """Every clause, with only these of its words."""
    wanted, counts, found = np.unique(wanted), [], []
    for word_counts, words, keys in _columns(connection, ("word_counts", "words", "keys")):
        places, numbers = locate(keys, wanted), np.full(len(keys), -1, np.int32)
        numbers[places[places >= 0]] = np.flatnonzero(places >= 0)
        numbers = numbers.take(words)
        found.append(numbers.compress(numbers >= 0))
        counts.append(np.diff(offsets_of(numbers >= 0).take(offsets_of(word_counts))).astype(np.int32))
    documents = row_of_each(offsets_of(get_array(connection, "clauses/lengths")))
    subjects = get_array(connection, "clauses/subjects")
    return ClauseWords(wanted, offsets_of(np.concatenate(counts)), np.concatenate(found), documents, subjects)


def all_opinions(connection: Connection, vocabulary: Vocabulary) -> tuple[Lists, Keys]:
    """The terms that each slot says something of, and the key of what it says of each."""
    names = "lengths", "phrases", "subjects", "subject_heads"
    counts, terms, said = [], [], []
    for lengths, phrases, *subjects in _columns(connection, names):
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
