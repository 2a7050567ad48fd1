"""Learn from a store's documents, and write down the model and what it makes of each document."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from sqlite3 import Connection
from typing import Any

import numpy as np

from yomifuda import pipeline
from yomifuda.collection.drift import Familiarity
from yomifuda.collection.indexing import index_documents
from yomifuda.collection.records import Record
from yomifuda.core.arrays import Floats
from yomifuda.core.documents import Document, Topic
from yomifuda.core.executor import Executor, Progress
from yomifuda.core.settings import Settings
from yomifuda.readers.technical import technical_scores
from yomifuda.store.documents import StoredDocument, put_documents
from yomifuda.store.tagger import put_tagger
from yomifuda.store.values import append_array, delete_arrays, set_fact
from yomifuda.tagging.membership import main_topics, typicality
from yomifuda.tagging.ranked import Ranked, joined
from yomifuda.tagging.reading import FoundTerms, TermFinder, gather
from yomifuda.tagging.tagger import Tagger
from yomifuda.text.listed import term_keys
from yomifuda.text.mentions import Mentions

_ROWS_AT_ONCE = 500


def storing(connection: Connection, records: Iterable[tuple[int, Record]]) -> Iterator[StoredDocument]:
    """Writes each record at its position as it passes."""
    remaining = iter(records)
    while batch := list(islice(remaining, _ROWS_AT_ONCE)):
        stored = [
            StoredDocument(position, record.id, record.document, record.row) for position, record in batch
        ]
        put_documents(connection, stored, [record.cells for _, record in batch])
        yield from stored


def index_stored(
    connection: Connection,
    stored: Iterable[StoredDocument],
    finder: TermFinder,
    first_slot: int,
    executor: Executor,
) -> Iterator[FoundTerms]:
    """Gives each document the next slot."""
    positions: list[int] = []

    def documents() -> Iterator[Document]:
        for each in stored:
            positions.append(each.position)
            yield each.document

    done = 0
    for found in index_documents(connection, documents(), finder, first_slot, executor):
        count = len(found.own_tags)
        append_array(connection, "slots/positions", np.array(positions[done : done + count], np.int32))
        append_array(connection, "own_tags/lengths", np.array(list(map(len, found.own_tags)), np.int32))
        append_array(connection, "own_tags/keys", term_keys([tag for tags in found.own_tags for tag in tags]))
        done += count
        yield found


def fit(
    connection: Connection, stored: Iterable[StoredDocument], settings: Settings, progress: Progress
) -> None:
    """Replaces everything in the store that was derived from its documents."""
    pipeline.check(settings)
    delete_arrays(connection, "")
    connection.execute("DELETE FROM postings")
    connection.execute("DELETE FROM phrases")
    finder, familiarity = TermFinder(settings), Familiarity()

    def counted(executor: Executor) -> Iterator[FoundTerms]:
        for found in index_stored(connection, stored, finder, 0, executor):
            familiarity.count_all(found.shard.mentions)
            yield found

    with pipeline.executor_for(settings) as executor:
        reading = gather(counted(executor), finder.listed, settings, progress)
        tagging = pipeline.tag_reading(reading, settings, progress, executor)
    progress("Saving", 0, None)
    for mentions in reading.shards:
        familiarity.count_familiar(mentions, reading.spread - 1)  # as each document would find the others
    put_tagger(connection, tagging.tagger)
    append_array(connection, "model/technical", technical_scores(tagging.tagger, reading).astype(np.float32))
    append_array(connection, "slots/dead", np.empty(0, np.int32))
    put_results(connection, tagging.mentions, tagging.topic_counts, tagging.rankings)
    put_tags(connection, joined(tagging.chosen))
    put_rules(connection, tagging.tagger, tagging.all_topics, [""] * len(tagging.all_topics))
    set_fact(connection, "drift", {"fitted": asdict(familiarity), "added": asdict(Familiarity())})


def put_results(
    connection: Connection,
    shards: Sequence[Mentions],
    topic_counts: Sequence[Floats],
    rankings: Sequence[Ranked],
) -> None:
    ranked = joined(rankings)
    columns: dict[str, tuple[list[Any], Any]] = {
        "slots/blank": ([shard.is_blank for shard in shards], np.bool_),
        "slots/topics": (list(map(main_topics, topic_counts)), np.int16),
        "slots/typicality": (list(map(typicality, topic_counts)), np.float32),
        "mentions/lengths": ([np.diff(shard.offsets) for shard in shards], np.int32),
        "mentions/terms": ([shard.terms for shard in shards], np.int32),
        "mentions/counts": ([np.minimum(shard.counts, 255) for shard in shards], np.uint8),
        "ranked/lengths": ([np.diff(ranked.offsets)], np.int16),
        "ranked/terms": ([ranked.terms], np.int32),
        "ranked/scores": ([ranked.scores], np.float32),
    }
    for name, (parts, dtype) in columns.items():
        append_array(connection, name, np.concatenate(parts, dtype=dtype, casting="unsafe"))


def put_tags(connection: Connection, chosen: Ranked) -> None:
    append_array(connection, "tags/lengths", np.diff(chosen.offsets).astype(np.int16))
    append_array(connection, "tags/numbers", chosen.terms.astype(np.int32))
    append_array(connection, "tags/scores", chosen.scores.astype(np.float32))


def put_rules(
    connection: Connection, tagger: Tagger, topics: Sequence[Topic], given_labels: Sequence[str]
) -> None:
    """The settings, and all that follows from the bans and merges among them."""
    names, spellings = tagger.selector.names, tagger.vocabulary.spellings
    merged = [
        (number, name)
        for number, name in enumerate(names)
        if number >= len(spellings) or name != spellings[number]
    ]
    rows = zip(topics, given_labels, strict=True)
    set_fact(connection, "settings", asdict(tagger.settings) | {"workers": None, "why": False})
    set_fact(connection, "merged_names", merged)
    append_array(connection, "tags/of_terms", tagger.selector.targets)
    set_fact(
        connection,
        "topics",
        [{"label": t.label, "given_label": given, "terms": t.terms} for t, given in rows],
    )
    set_fact(connection, "model_state", secrets.token_hex(8))
