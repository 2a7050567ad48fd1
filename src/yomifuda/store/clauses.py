"""The clauses in a store, written and read batch by batch."""

from collections.abc import Iterator, Mapping
from sqlite3 import Connection

import numpy as np

from yomifuda.store.errors import damaged_error
from yomifuda.store.values import (
    append_array,
    append_strings,
    array_parts,
    get_array,
    put_phrases,
    strings_in,
)
from yomifuda.themes.index import ClauseBatch, ClauseWords, Sample, clause_words, sampled


def append_clauses(connection: Connection, batch: ClauseBatch, phrases: Mapping[int, str]) -> None:
    put_phrases(connection, phrases)
    for name in batch._fields[:-1]:
        append_array(connection, f"clauses/{name}", getattr(batch, name), whole=True)
    append_strings(connection, "clauses/spellings", batch.spellings, whole=True)


def _batches(connection: Connection) -> Iterator[ClauseBatch]:
    columns = [array_parts(connection, f"clauses/{name}") for name in ClauseBatch._fields]
    try:
        for *arrays, spellings in zip(*columns, strict=True):
            yield ClauseBatch._make((*arrays, strings_in(spellings)))
    except ValueError:
        raise damaged_error("clauses") from None


def clause_sample(connection: Connection, seed: int) -> Sample:
    """Of the documents that are still there."""
    lengths = get_array(connection, "clauses/lengths")
    alive = np.ones(len(lengths), np.bool_)
    alive[get_array(connection, "slots/dead")] = False
    return sampled(_batches(connection), lengths, alive, seed)


def all_clause_words(connection: Connection) -> ClauseWords:
    lengths, word_counts = (get_array(connection, f"clauses/{name}") for name in ("lengths", "word_counts"))
    words, keys = (list(array_parts(connection, f"clauses/{name}")) for name in ("words", "keys"))
    return clause_words(lengths, word_counts, words, keys)
