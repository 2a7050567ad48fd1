"""Analyse documents once, for the tags, the search index and the remarks together."""

from collections.abc import Iterable, Iterator
from sqlite3 import Connection
from typing import Any

import numpy as np

from yomifuda.core.arrays import Ints
from yomifuda.core.documents import Document
from yomifuda.core.executor import Executor
from yomifuda.search.words import Postings, postings_of
from yomifuda.store.postings import put_postings
from yomifuda.store.values import append_array
from yomifuda.tagging.reading import FoundTerms, TermFinder
from yomifuda.text.mentions import in_batches
from yomifuda.text.tokens import analyse
from yomifuda.themes.opinions import Opinions, find_opinions

_HELD_POSTINGS = 12_000_000


def index_documents(
    connection: Connection,
    documents: Iterable[Document],
    finder: TermFinder,
    first_slot: int,
    executor: Executor,
) -> Iterator[FoundTerms]:
    """Writes what searching needs as it goes, and passes on the terms."""

    held: list[tuple[Any, Ints, Ints]] = []

    def flush() -> None:
        if held:
            put_postings(connection, *map(np.concatenate, zip(*held, strict=True)))
            held.clear()

    for found, postings, remarks in executor.map(_views, finder, in_batches(documents)):
        held.append((postings.keys, postings.documents + first_slot, postings.counts))
        if sum(len(keys) for keys, _, _ in held) > _HELD_POSTINGS:
            flush()
        append_array(connection, "slots/lengths", postings.lengths.astype(np.int32))
        _put_remarks(connection, remarks, first_slot)
        first_slot += len(postings.lengths)
        yield found
    flush()


def _views(finder: TermFinder, batch: list[Document]) -> tuple[FoundTerms, Postings, Opinions]:
    tokens = analyse(batch)
    return (
        finder.find(batch, tokens),
        postings_of(tokens, finder.listed),
        find_opinions(tokens, finder.listed),
    )


def _put_remarks(connection: Connection, remarks: Opinions, first_slot: int) -> None:
    append_array(connection, "remarks/slots", (remarks.documents + first_slot).astype(np.int32))
    append_array(connection, "remarks/terms", remarks.terms)
    append_array(connection, "remarks/phrases", remarks.phrases)
    keys = np.array(list(remarks.texts), np.uint64).view(np.int64).tolist()
    connection.executemany(
        "INSERT OR IGNORE INTO phrases VALUES (?, ?)", zip(keys, remarks.texts.values(), strict=True)
    )
