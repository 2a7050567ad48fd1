"""Write down a model, what it makes of each document, and the index. `Snapshot` reads them."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

import numpy as np

from yomifuda.core.arrays import Floats
from yomifuda.core.documents import Topic
from yomifuda.core.keys import Keys
from yomifuda.core.settings import Rule
from yomifuda.readers.definition_index import Definitions
from yomifuda.readers.technical import Jargon
from yomifuda.search.words import Postings
from yomifuda.store import schema
from yomifuda.store.values import (
    HeldPostings,
    append_array,
    append_strings,
    delete_arrays,
    get_strings,
    renew,
    set_fact,
)
from yomifuda.tagging.ranked import Ranked, joined
from yomifuda.tagging.tagger import TaggedShard, Tagger

_HELD_POSTINGS = 12_000_000


def put_model(connection: Connection, tagger: Tagger) -> None:
    """It replaces the earlier model, and leaves no slot."""
    delete_arrays(connection, schema.MODEL_ARRAYS | schema.TAG_ARRAYS)
    connection.execute("DELETE FROM facts WHERE instr(name, 'ranker/') = 1")
    model, parts = tagger.model, tagger.ranker.parts()
    append_strings(connection, "model/spellings", model.vocabulary.spellings)
    values: dict[str, Any] = {
        "model/keys": model.vocabulary.keys,
        "model/document_frequency": model.document_frequency,
        "model/topical": model.is_topical,
        "model/term_topic_counts": model.topic_counts,
        "slots/dead": np.empty(0),
        "model": {"document_count": model.document_count, "alpha": model.alpha, "beta": model.beta},
        "settings": {name: getattr(tagger.settings, name) for name in schema.SETTINGS},
        "ranker": list(parts),
    }
    for name, value in (values | {f"ranker/{name}": part for name, part in parts.items()}).items():
        (append_array if name in schema.ARRAYS else set_fact)(connection, name, value)


def put_jargon(connection: Connection, jargon: Jargon) -> None:
    delete_arrays(connection, ["model/technical", "model/familiarity"])
    append_array(connection, "model/technical", jargon.scores)
    append_array(connection, "model/familiarity", jargon.familiarity)


def replace_keys(connection: Connection, keys: Keys) -> None:
    delete_arrays(connection, ["model/keys"])
    append_array(connection, "model/keys", keys)


def append_slots(connection: Connection, positions: Sequence[int], shards: Sequence[TaggedShard]) -> None:
    mentions, ranked = [shard.mentions for shard in shards], joined([shard.ranked for shard in shards])
    columns = {
        "slots/positions": [np.array(positions)],
        "slots/blank": [each.is_blank for each in mentions],
        "slots/topics": [shard.topics for shard in shards],
        "slots/typicality": [shard.typicality for shard in shards],
        "mentions/lengths": [np.diff(each.offsets) for each in mentions],
        "mentions/terms": [each.terms for each in mentions],
        "mentions/counts": [np.minimum(each.counts, 255) for each in mentions],
        "ranked/lengths": [np.diff(ranked.offsets)],
        "ranked/terms": [ranked.terms],
        "ranked/scores": [ranked.scores],
    }
    for name, parts in columns.items():
        append_array(connection, name, np.concatenate(parts, dtype=schema.ARRAYS[name], casting="unsafe"))
    _append_tags(connection, joined([shard.chosen for shard in shards]))
    for shard in shards:
        append_mixes(connection, shard.topic_counts)


def append_mixes(connection: Connection, topic_counts: Floats) -> None:
    """From a table of documents x topics, most of which is zeros."""
    documents, topics = np.nonzero(topic_counts)
    append_array(connection, "mixes/lengths", np.bincount(documents, minlength=len(topic_counts)))
    append_array(connection, "mixes/topics", topics)
    append_array(connection, "mixes/counts", topic_counts[documents, topics])


def replace_tags(connection: Connection, chosen: Ranked) -> None:
    delete_arrays(connection, schema.TAG_ARRAYS)
    _append_tags(connection, chosen)


def _append_tags(connection: Connection, chosen: Ranked) -> None:
    append_array(connection, "tags/lengths", np.diff(chosen.offsets))
    append_array(connection, "tags/terms", chosen.terms)
    append_array(connection, "tags/scores", chosen.scores)


def put_rules(connection: Connection, rules: Sequence[Rule]) -> None:
    set_fact(connection, "rules", rules)
    renew(connection, "model_state")


def put_topics(connection: Connection, topics: Sequence[Topic]) -> None:
    set_fact(connection, "topics", [{"label": topic.label, "terms": topic.terms} for topic in topics])


class IndexWriter:
    """Takes the slots from `first_slot` on, batch by batch. From 0, it replaces the index."""

    def __init__(self, connection: Connection, first_slot: int) -> None:
        self._connection, self._slot = connection, first_slot
        self._held = HeldPostings(first_slot)
        if not first_slot:
            delete_arrays(connection, schema.INDEX_ARRAYS)
            connection.execute("DELETE FROM postings")
            connection.execute("DELETE FROM phrases")
            set_fact(connection, "versions", schema.key_versions())
            renew(connection, "index_state")
        known = get_strings(connection, "own_tags/names") if first_slot else []
        self._own_tags = {name: number for number, name in enumerate(known)}
        self._stored_names = len(known)

    def add_definitions(self, found: Definitions) -> None:
        """Of the batch that is added next."""
        for name, values in found._replace(slots=found.slots + self._slot)._asdict().items():
            append_array(self._connection, f"definitions/{name}", values)

    def add(self, postings: Postings, own_tags: Sequence[tuple[str, ...]]) -> None:
        if len(self._held) > _HELD_POSTINGS:
            self._write_postings()
        self._held.add(postings.keys, postings.documents + self._slot, postings.counts)
        numbers = [self._own_tags.setdefault(tag, len(self._own_tags)) for tags in own_tags for tag in tags]
        arrays = {
            "slots/lengths": postings.lengths,
            "own_tags/lengths": np.array(list(map(len, own_tags))),
            "own_tags/numbers": np.array(numbers),
        }
        for name, values in arrays.items():
            append_array(self._connection, name, values)
        self._slot += len(own_tags)

    def finish(self) -> None:
        self._write_postings()
        append_strings(self._connection, "own_tags/names", list(self._own_tags)[self._stored_names :])

    def _write_postings(self) -> None:
        self._held.write(self._connection)
        self._held = HeldPostings(self._slot)
