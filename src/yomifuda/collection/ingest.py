"""Documents on their way into a store: build, add, refit and index again."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from yomifuda import pipeline
from yomifuda.analytics.drift import Familiarity, refit_advice
from yomifuda.collection.codebook import make_codebook
from yomifuda.collection.sources import NO_SOURCES, is_known_folder, record_sources
from yomifuda.core.documents import Document
from yomifuda.core.errors import InputError
from yomifuda.core.executor import Executor, Progress, Threads, silent
from yomifuda.core.results import Added, Clash, Refitted
from yomifuda.core.settings import Settings
from yomifuda.files.rows import cell_text
from yomifuda.files.tables import Table
from yomifuda.messages import Message
from yomifuda.readers.technical import technical_scores
from yomifuda.store import writing
from yomifuda.store.clauses import append_clauses
from yomifuda.store.documents import (
    StoredDocument,
    all_documents,
    delete_documents,
    document_with_id,
    put_documents,
    storable,
)
from yomifuda.store.snapshot import Snapshot
from yomifuda.store.values import get_array, set_fact
from yomifuda.tagging.topics import following_topics
from yomifuda.text.listed import term_keys

_ROWS_AT_ONCE = 500


class _NewRow(NamedTuple):
    id: str
    document: Document
    row: bytes
    cells: dict[str, str]  # of the columns that documents can be filtered and grouped by
    origin: Path | None


class _NewRows:
    """A row with no id gets one from its content. A repeated id gets #2, #3, so that no row is lost."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.repeated_ids = 0

    def __iter__(self) -> Iterator[_NewRow]:
        uses: Counter[str] = Counter()
        for part in self._table.parts:
            for given_id, row, document in map(part.record, part.read_rows()):
                fields = row.as_json()
                id_ = first_choice = storable(given_id.strip()) or _content_id(fields)
                self.repeated_ids += bool(given_id and uses[id_])
                while uses[id_]:
                    uses[first_choice] += 1
                    id_ = f"{first_choice}#{uses[first_choice]}"
                uses[id_] += 1
                others = part.headings.keys() - {name for role in part.roles for name in role}
                cells = {
                    name: cell_text(value).strip() for name, value in row.fields().items() if name in others
                }
                yield _NewRow(id_, document, fields, cells, part.source.path if part.source else None)


def _content_id(row: bytes) -> str:
    return hashlib.blake2b(row, digest_size=8).hexdigest()


def _paths(table: Table) -> list[Path]:
    return [part.source.path for part in table.parts if part.source]


def _storing(connection: Connection, rows: Iterable[tuple[int, _NewRow]]) -> Iterator[StoredDocument]:
    """Writes each row at its position as it passes."""
    remaining = iter(rows)
    while batch := list(islice(remaining, _ROWS_AT_ONCE)):
        stored = [StoredDocument(position, new.id, new.document, new.row) for position, new in batch]
        put_documents(connection, stored, [new.cells for _, new in batch])
        yield from stored


class _Indexer:
    """Analyses documents for the slots from `first_slot` on, and writes their index as they pass."""

    def __init__(self, connection: Connection, settings: Settings, first_slot: int) -> None:
        self.analyser = pipeline.Analyser(settings, is_indexed=True)
        self.positions: list[int] = []
        self.familiarity = Familiarity()
        self._connection = connection
        self._writer = writing.IndexWriter(connection, first_slot)

    def batches(self, stored: Iterable[StoredDocument], executor: Executor) -> Iterator[pipeline.Batch]:
        def documents() -> Iterator[Document]:
            for each in stored:
                self.positions.append(each.position)
                yield each.document

        for batch in self.analyser.batches(documents(), executor):
            assert batch.postings and batch.definitions
            self._writer.add_definitions(batch.definitions)
            self._writer.add(batch.postings, batch.own_tags)
            assert batch.clauses and batch.phrases is not None
            append_clauses(self._connection, batch.clauses, batch.phrases)
            self.familiarity.count_all(batch.terms.mentions)
            yield batch
        self._writer.finish()


def build(connection: Connection, table: Table, settings: Settings, progress: Progress) -> int:
    """Returns how many rows repeated an id."""
    rows, roles = _NewRows(table), table.parts[0].roles
    set_fact(connection, "sources", NO_SOURCES)
    _fit(connection, _storing(connection, enumerate(rows)), settings, progress)
    set_fact(connection, "corrections", {})
    _put_themes(connection, settings, progress)
    record_sources(connection, _paths(table))
    set_fact(connection, "headings", table.headings)
    set_fact(connection, "shared_columns", [])
    set_fact(connection, "definitions", {})
    single = {"title_column": roles.title, "id_column": roles.id}
    columns = {option: names[0] for option, names in single.items() if names}
    set_fact(connection, "columns", {"text_column": roles.text, **columns})
    return rows.repeated_ids


def refit(snapshot: Snapshot, settings: Settings, new_themes: bool, progress: Progress) -> Refitted:
    connection, labels = snapshot.connection, snapshot.fact("labels")
    before = snapshot.topics[snapshot.slots[snapshot.slots >= 0]]  # in the order of the new slots
    new_labels = [""] * len(_fit(connection, all_documents(connection), settings, progress).all_topics)
    labelled = [topic for topic, label in enumerate(labels) if label]
    followers = following_topics(before, get_array(connection, "slots/topics"), labelled)
    for old, new in followers.items():
        new_labels[new] = labels[old]
    set_fact(connection, "labels", new_labels)
    if new_themes or settings.codebook or not snapshot.codebook:
        _put_themes(connection, settings, progress)
    return Refitted([labels[topic] for topic in labelled if topic not in followers])


def _put_themes(connection: Connection, settings: Settings, progress: Progress) -> None:
    progress(Message("themes.finding"), 0, None)
    set_fact(connection, "themes", list(make_codebook(connection, settings, settings.codebook).items()))


def _fit(
    connection: Connection, stored: Iterable[StoredDocument], settings: Settings, progress: Progress
) -> pipeline.Tagging:
    """Replaces everything in the store that was derived from its documents."""
    with pipeline.executor_for(settings) as executor:
        indexer = _Indexer(connection, settings, 0)
        batches, listed = indexer.batches(stored, executor), indexer.analyser.listed
        tagging = pipeline.fit(batches, listed, settings, progress, executor)
    progress(Message("collection.saving"), 0, None)
    corpus = tagging.corpus
    for mentions in corpus.shards:  # as each document would find the others
        indexer.familiarity.count_familiar(mentions, corpus.document_frequency - 1)
    writing.put_model(connection, tagging.tagger, technical_scores(corpus))
    writing.append_slots(connection, indexer.positions, tagging.shards)
    writing.put_rules(connection, settings.rules)
    writing.put_topics(connection, tagging.all_topics)
    set_fact(connection, "labels", [""] * len(tagging.all_topics))
    set_fact(connection, "history", [])
    set_fact(connection, "drift", {"fitted": asdict(indexer.familiarity), "added": asdict(Familiarity())})
    record_sources(connection, settings.files)
    return tagging


def index_again(snapshot: Snapshot) -> None:
    """After the analyser or its dictionary has changed. The model and every document's tags stay.

    A term whose key no document gives any more takes the key that its spelling has now.
    """
    vocabulary, gone = snapshot.vocabulary, StoredDocument(-1, "", Document(""), b"")
    stored = (snapshot.document(slot) if alive else gone for slot, alive in enumerate(snapshot.alive))
    is_stale = np.ones(len(vocabulary) + 1, np.bool_)
    for batch in _Indexer(snapshot.connection, snapshot.settings, 0).batches(stored, Threads(None)):
        is_stale[vocabulary.find(batch.terms.keys)] = False
    stale, keys = np.flatnonzero(is_stale[:-1]), vocabulary.keys.copy()
    fresh = term_keys([vocabulary.spellings[term] for term in stale])
    is_free = ~np.isin(fresh, keys[~is_stale[:-1]])
    keys[stale[is_free]] = fresh[is_free]
    writing.replace_keys(snapshot.connection, keys)
    if not snapshot.codebook:
        _put_themes(snapshot.connection, snapshot.settings, silent)


class _Placement:
    """Decides where each incoming row goes."""

    def __init__(self, snapshot: Snapshot, on_clash: Clash, paths: Iterable[Path]) -> None:
        self._connection, self._on_clash = snapshot.connection, on_clash
        self._next_position = len(snapshot.slots)
        self._own_folders = {path for path in paths if is_known_folder(snapshot, path)}
        self._placed: set[str] = set()  # the store may not show these yet
        self.added = self.unchanged = 0
        self.replaced: list[int] = []

    def place(self, rows: Iterable[_NewRow]) -> Iterator[tuple[int, _NewRow]]:
        for new in rows:
            old = document_with_id(self._connection, new.id)
            while new.id in self._placed or (old and old.row != new.row and not self._may_replace(new)):
                if self._on_clash == "stop":
                    raise InputError("collection.clash", id=new.id)
                new = new._replace(id=f"{new.id}~{_content_id(new.row)[:8]}")
                old = document_with_id(self._connection, new.id)
            self._placed.add(new.id)
            if old is None:
                self.added += 1
                yield self._next_position + self.added - 1, new
            elif old.row == new.row:
                self.unchanged += 1
            else:
                self.replaced.append(old.position)
                delete_documents(self._connection, [old.position])
                yield old.position, new

    def _may_replace(self, new: _NewRow) -> bool:
        """An export may number its rows from 1 again, but a path in a folder names one note for good."""
        return self._on_clash == "replace" or (self._on_clash == "stop" and new.origin in self._own_folders)


def add(snapshot: Snapshot, table: Table, on_clash: Clash, workers: int | None, progress: Progress) -> Added:
    connection, tagger, rows = snapshot.connection, snapshot.tagger, _NewRows(table)
    placement, drift = _Placement(snapshot, on_clash, _paths(table)), snapshot.fact("drift")
    indexer = _Indexer(connection, tagger.settings, len(snapshot.positions))
    indexer.familiarity = familiarity = Familiarity(**drift["added"])
    shards = []
    for batch in indexer.batches(_storing(connection, placement.place(rows)), Threads(workers)):
        shards.append(tagger.tag(batch.terms))
        familiarity.count_familiar(shards[-1].mentions, tagger.model.document_frequency)
        progress(Message("collection.adding"), placement.added + len(placement.replaced), None)
    if shards:
        writing.append_slots(connection, indexer.positions, shards)
        snapshot.mark_dead(placement.replaced)
        set_fact(connection, "drift", drift | {"added": asdict(familiarity)})
    set_fact(connection, "headings", snapshot.headings | table.headings)
    record_sources(connection, _paths(table))
    advice = refit_advice(Familiarity(**drift["fitted"]), familiarity)
    return Added(placement.added, len(placement.replaced), placement.unchanged, rows.repeated_ids, advice)
