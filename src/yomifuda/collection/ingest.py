"""Documents on their way into a store: build, add, refit and index again."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import chain
from sqlite3 import Connection

import numpy as np

from yomifuda import pipeline
from yomifuda.analytics.drift import Familiarity
from yomifuda.collection.codebook import Codebook, make_codebook, sample_of
from yomifuda.collection.placement import NewRow, NewRows, Placement
from yomifuda.collection.ratings import learn_from_ratings
from yomifuda.collection.repeats import fingerprint
from yomifuda.collection.sources import NO_SOURCES, paths_of, record_sources
from yomifuda.core.arrays import Ints, batched
from yomifuda.core.documents import Document
from yomifuda.core.executor import Progress, Result, thread_map, worker_count
from yomifuda.core.results import Refitted
from yomifuda.core.settings import Settings
from yomifuda.files.columns import NO_TITLE, ColumnChoice, assign_roles
from yomifuda.files.tables import Table
from yomifuda.messages import Message
from yomifuda.readers.technical import find_jargon, load_tables
from yomifuda.store import writing
from yomifuda.store.clauses import append_clauses, clause_sample
from yomifuda.store.documents import (
    StoredDocument,
    all_documents,
    delete_documents,
    documents_at,
    put_documents,
    storable,
)
from yomifuda.store.snapshot import Snapshot
from yomifuda.store.values import append_array, get_array, set_fact
from yomifuda.tagging.tagger import TaggedShard
from yomifuda.tagging.topics import following_topics
from yomifuda.text.listed import term_keys
from yomifuda.text.mentions import Mentions, Shard, in_batches

_ROWS_AT_ONCE, _SHARDS_AT_ONCE = 500, 32


def _storing(connection: Connection, rows: Iterable[tuple[int, NewRow]]) -> Iterator[StoredDocument]:
    """Writes each row at its position as it passes."""
    for batch in batched(rows, _ROWS_AT_ONCE):
        stored = [StoredDocument(position, new.id, new.document, new.row) for position, new in batch]
        put_documents(connection, stored, [new.cells for _, new in batch])
        yield from stored


class _Indexer:
    """Analyses documents for the slots from `first_slot` on, and writes their index as they pass."""

    def __init__(
        self, connection: Connection, settings: Settings, workers: int | None, first_slot: int
    ) -> None:
        self.analyser, self._workers = pipeline.Analyser(settings, workers, is_indexed=True), workers
        self.positions = array("q")
        self.familiarity = Familiarity()
        self._connection = connection
        self._writer = writing.IndexWriter(connection, first_slot)
        self._fingerprints, self._tagged = array("I"), 0

    def documents(self, stored: Iterable[StoredDocument]) -> Iterator[Document]:
        for each in stored:
            self._fingerprints.append(fingerprint(storable(each.document.text)))
            self.positions.append(each.position)
            yield each.document

    def write(self, index: pipeline.Index) -> None:
        self._writer.add_definitions(index.definitions)
        self._writer.add(index.postings, index.own_tags)
        append_clauses(self._connection, index.clauses, index.phrases)
        self.familiarity.documents += len(index.own_tags)
        self.familiarity.terms += index.whole_terms

    def finish(self) -> None:
        self._writer.finish()
        append_array(self._connection, "slots/fingerprints", np.array(self._fingerprints))

    def map_terms(
        self, work: Callable[[Shard], Result], stored: Iterable[StoredDocument]
    ) -> Iterator[Result]:
        """What `work` makes of each batch's terms, on the thread that found them."""

        def analyse(documents: list[Document]) -> tuple[Result, pipeline.Index]:
            terms, index = self.analyser.analyse(documents)
            assert index
            return work(terms), index

        batches = in_batches(self.documents(stored))
        for result, index in thread_map(analyse, batches, worker_count(self._workers)):
            self.write(index)
            yield result
        self.finish()

    def write_tags(self, shards: Sequence[TaggedShard], document_frequency: Ints) -> list[Mentions]:
        """Of the next documents that have passed. Returns each shard's mentions."""
        first = self._tagged
        self._tagged += sum(len(shard.topics) for shard in shards)
        writing.append_slots(self._connection, self.positions[first : self._tagged], shards)
        for shard in shards:
            self.familiarity.count_familiar(shard.mentions, document_frequency)
        return [shard.mentions for shard in shards]


def build(connection: Connection, table: Table, settings: Settings, progress: Progress) -> int:
    """Returns how many rows repeated an id."""
    rows, roles = NewRows(table), table.parts[0].roles
    set_fact(connection, "sources", NO_SOURCES)
    _fit(connection, _storing(connection, enumerate(rows)), settings, True, progress)
    set_fact(connection, "corrections", {})
    set_fact(connection, "rejected_words", {})
    record_sources(connection, paths_of(table))
    set_fact(connection, "headings", rows.headings)
    set_fact(connection, "shared_columns", [])
    set_fact(connection, "definitions", {})
    single = {"title_column": roles.title, "id_column": roles.id}
    columns = {option: names[0] for option, names in single.items() if names}
    if not roles.title and assign_roles(ColumnChoice(tuple(roles.text)), table.parts[0].headings).title:
        columns["title_column"] = NO_TITLE  # so that added rows are read alike
    set_fact(connection, "columns", {"text_column": roles.text, **columns})
    return rows.repeated_ids


def refit(snapshot: Snapshot, settings: Settings, new_themes: bool, progress: Progress) -> Refitted:
    connection, labels = snapshot.connection, snapshot.fact("labels")
    before = snapshot.topics[snapshot.slots[snapshot.slots >= 0]]  # in the order of the new slots
    new_themes = bool(new_themes or settings.codebook or not snapshot.codebook)
    new_labels = [""] * _fit(connection, all_documents(connection), settings, new_themes, progress)
    labelled = [topic for topic, label in enumerate(labels) if label]
    followers = following_topics(before, get_array(connection, "slots/topics"), labelled)
    for old, new in followers.items():
        new_labels[new] = labels[old]
    set_fact(connection, "labels", new_labels)
    return Refitted([labels[topic] for topic in labelled if topic not in followers])


def _put_themes(connection: Connection, codebook: Codebook, given: Mapping[str, Sequence[str]]) -> None:
    set_fact(connection, "themes", list(codebook.items()))
    set_fact(connection, "typed_words", [*given, *(word for words in given.values() for word in words)])


def _fit(
    connection: Connection,
    stored: Iterable[StoredDocument],
    settings: Settings,
    new_themes: bool,
    progress: Progress,
) -> int:
    """Replaces everything in the store that was derived from its documents. Returns the number of topics."""
    with pipeline.executor_for(settings) as executor, ThreadPoolExecutor(1) as aside:
        indexer = _Indexer(connection, settings, settings.workers, 0)
        sections = pipeline.sections_of(indexer.documents(stored))
        corpus = pipeline.gather(sections, indexer.analyser, settings, progress, executor, indexer.write)
        indexer.finish()
        listed, themes = indexer.analyser.listed, None
        if new_themes:  # these take one core, so they overlap the fit
            sample = clause_sample(connection, settings.seed, np.empty(0, np.int32))
            themes = aside.submit(make_codebook, sample, listed, settings.codebook)
        aside.submit(load_tables, corpus.vocabulary, corpus.document_frequency)
        tagging = pipeline.fit(corpus, settings, progress)
        if themes:
            progress(Message("themes.finding"), 0, None)
            _put_themes(connection, themes.result(), settings.codebook or {})
        progress(Message("collection.saving"), 0, None)
        writing.put_model(connection, tagging.tagger)
        others = corpus.document_frequency - 1  # as each document would find them
        written = (indexer.write_tags(some, others) for some in batched(tagging.shards, _SHARDS_AT_ONCE))
        mentions = chain.from_iterable(written)
        writing.put_jargon(connection, find_jargon(corpus.vocabulary, mentions, listed.keys))
    writing.put_rules(connection, settings.rules)
    writing.put_topics(connection, tagging.all_topics)
    set_fact(connection, "labels", [""] * len(tagging.all_topics))
    set_fact(connection, "history", [])
    set_fact(connection, "drift", {"fitted": asdict(indexer.familiarity), "added": asdict(Familiarity())})
    learn_from_ratings(connection)
    record_sources(connection, settings.files)
    return len(tagging.all_topics)


def index_again(snapshot: Snapshot) -> None:
    """After the analyser or its dictionary has changed. The model and every document's tags stay.

    A term whose key no document gives any more takes the key that its spelling has now.
    """
    vocabulary, gone = snapshot.vocabulary, StoredDocument(-1, "", Document(""), b"")
    living = documents_at(snapshot.connection, snapshot.positions[snapshot.alive])
    stored = (next(living) if alive else gone for alive in snapshot.alive)
    is_stale = np.ones(len(vocabulary) + 1, np.bool_)

    def mentions_in(shard: Shard) -> Mentions:
        terms = vocabulary.find(shard.keys)
        is_stale[terms] = False
        return shard.mentions.renumbered(terms)

    mentions = _Indexer(snapshot.connection, snapshot.settings, None, 0).map_terms(mentions_in, stored)
    writing.put_jargon(snapshot.connection, find_jargon(vocabulary, mentions, snapshot.listed_terms.keys))
    stale, keys = np.flatnonzero(is_stale[:-1]), vocabulary.keys.copy()
    fresh = term_keys([vocabulary.spellings[term] for term in stale])
    is_free = ~np.isin(fresh, keys[~is_stale[:-1]])
    keys[stale[is_free]] = fresh[is_free]
    writing.replace_keys(snapshot.connection, keys)
    learn_from_ratings(snapshot.connection)
    if not snapshot.codebook:
        _put_themes(snapshot.connection, make_codebook(sample_of(snapshot), snapshot.whole_terms, None), {})


def add(snapshot: Snapshot, placement: Placement, workers: int | None, progress: Progress) -> None:
    rows, connection, tagger = placement.rows(), snapshot.connection, snapshot.tagger
    drift = snapshot.fact("drift")
    delete_documents(connection, placement.replaced)
    indexer = _Indexer(connection, tagger.settings, workers, len(snapshot.positions))
    indexer.familiarity = familiarity = Familiarity(**drift["added"])

    def tagged() -> Iterator[TaggedShard]:
        for shard in indexer.map_terms(tagger.tag, _storing(connection, rows)):
            progress(Message("collection.adding"), len(indexer.positions), placement.stored)
            yield shard

    for shards in batched(tagged(), _SHARDS_AT_ONCE):
        indexer.write_tags(shards, tagger.model.document_frequency)
    snapshot.mark_dead(placement.replaced)
    set_fact(connection, "drift", drift | {"added": asdict(familiarity)})
