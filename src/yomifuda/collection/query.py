"""Find documents in one state of a store: by id, by filter and by search."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from yomifuda.analytics.columns import Column, typed_column, with_value
from yomifuda.analytics.tag_counts import Pairs, TagIndex
from yomifuda.collection.page_fit import fitted_scores, unknown_terms
from yomifuda.collection.readers import knowledge_of
from yomifuda.core.arrays import Bools, Floats
from yomifuda.core.documents import Document, DocumentTags, why_untagged
from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.names import find_name, folded
from yomifuda.core.results import Entry, Filter, Hit, TagEvidence
from yomifuda.files.rows import JsonRow, Row
from yomifuda.search.bm25 import best_matches
from yomifuda.search.snippets import snippet_of
from yomifuda.search.words import postings_of, query_weights
from yomifuda.store.documents import StoredDocument, all_documents, document_with_id, positions_containing
from yomifuda.store.snapshot import Snapshot
from yomifuda.store.values import get_phrase
from yomifuda.text.compounds import term_uses
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import analyse

LONGEST_QUERY = 10_000
_LIKENESS_KEYS, _TRIED_KEYS = 30, 300


def stored_document(snapshot: Snapshot, id_: object) -> StoredDocument:
    stored = document_with_id(snapshot.connection, str(id_))
    if stored is None:
        raise InputError("collection.no_document", id=id_)
    return stored


def entry_of(snapshot: Snapshot, stored: StoredDocument) -> Entry:
    slot, (text, title, _) = snapshot.slots[stored.position], stored.document
    values = JsonRow(stored.id, stored.row).as_values()
    fields = {name: value for name, value in values.items() if name in snapshot.headings}
    own_tags, topic = snapshot.named(snapshot.own_tags.at(slot)), snapshot.topic_labels[snapshot.topics[slot]]
    return Entry(stored.id, title, text, snapshot.tags_at(slot), own_tags, topic, fields)


def tagged_rows(snapshot: Snapshot, kept: Bools) -> Iterator[tuple[Row, DocumentTags]]:
    is_blank = snapshot.array("slots/blank")
    for stored in all_documents(snapshot.connection):
        if kept[slot := snapshot.slots[stored.position]]:
            tags, topic = snapshot.tags_at(slot), snapshot.topic_labels[snapshot.topics[slot]]
            row = JsonRow(f'id "{stored.id}"', stored.row, snapshot.headings)
            yield row, DocumentTags(tags, topic, why_untagged(len(tags), is_blank[slot]))


def tag_evidence(snapshot: Snapshot, stored: StoredDocument) -> list[TagEvidence]:
    from yomifuda.pipeline import Analyser  # brings in Numba, which searching does without

    tagger, slot, names = snapshot.tagger, snapshot.slots[stored.position], snapshot.tag_names
    analyser = snapshot.remember("analyser", lambda: Analyser(snapshot.settings))
    mentions, topic = (
        tagger.mentions_in(analyser.analyse([stored.document]).terms),
        int(snapshot.topics[slot]),
    )
    evidence = []
    for tag, score in zip(snapshot.tags.at(slot), snapshot.lists("tags", "scores").at(slot), strict=True):
        entries = np.flatnonzero(names.tags[mentions.terms] == tag)  # several, if others were merged into it
        entry = int(entries[mentions.counts[entries].argmax()]) if len(entries) else -1
        reason = tagger.explain(
            names.names[tag], float(score), mentions, entry, topic, snapshot.topic_labels[topic]
        )
        keys = np.sort(snapshot.vocabulary.keys[mentions.terms[entries]])
        in_title, in_text = (
            [(start, end) for _, start, end in term_uses(field, keys, analyser.listed)]
            for field in (stored.document.title, stored.document.text)
        )
        evidence.append(TagEvidence(*reason, in_title, in_text))
    return evidence


def matching(snapshot: Snapshot, conditions: Filter) -> Bools:
    """By slot."""
    if unknown := conditions.keys() - Filter.__annotations__.keys():
        raise OptionError("collection.no_filter", name=min(unknown), filters=list(Filter.__annotations__))
    kept = snapshot.alive.copy()
    tags = conditions.get("tags") or ()
    for tag in [tags] if isinstance(tags, str) else tags:
        kept &= _with_tag(snapshot, tag)
    if about := conditions.get("about"):
        found = _with_tag(snapshot, about)
        found[tag_index(snapshot).mentioning(snapshot.tag_names.find([about])[0])] = True
        kept &= found
    if (topic := conditions.get("topic")) is not None:
        kept &= snapshot.topics == topic_index(snapshot, topic)
    where = conditions.get("where") or {}
    if not isinstance(where, Mapping):
        raise OptionError("collection.bad_where")
    for name, wanted in where.items():
        kept &= with_value(column_of(snapshot, name), wanted)
    return kept


def topic_index(snapshot: Snapshot, topic: int | str) -> int:
    """A topic's number comes before any label that is spelled like it."""
    labels = [folded(label) for label in snapshot.topic_labels[:-1]]
    for names in ([str(number + 1) for number in range(len(labels))], labels):
        if folded(topic) in names:
            return names.index(folded(topic))
    raise OptionError("collection.no_topic", topic=topic, count=len(labels))


def column_name(snapshot: Snapshot, name: str, among: Collection[str]) -> str:
    if (found := find_name(name, among)) is not None:
        return found
    if snapshot.is_for_readers:
        raise OptionError("collection.not_shared")
    if not among:
        raise OptionError("collection.no_columns", name=name)
    raise OptionError("collection.no_column", name=name, columns=list(among))


def column_of(snapshot: Snapshot, name: str) -> Column:
    name = column_name(snapshot, name, snapshot.column_names)
    return snapshot.remember(
        ("column", name), lambda: typed_column(name, *snapshot.cells(name), len(snapshot.alive))
    )


def _tagged(snapshot: Snapshot) -> Pairs:
    """By yomifuda or by the user. Counts and filters both come from this, so they agree."""

    def pairs() -> Pairs:
        given, own = snapshot.tags, snapshot.own_tags
        slots, tags = Pairs(given.slots, given.values).joined(Pairs(own.slots, own.values))
        kept = snapshot.alive[slots] & (tags >= 0)
        return Pairs(slots[kept], tags[kept])

    return snapshot.remember("tagged", pairs)


def _with_tag(snapshot: Snapshot, name: str) -> Bools:
    found, tagged = np.zeros(len(snapshot.alive), np.bool_), _tagged(snapshot)
    found[tagged.slots[tagged.tags == snapshot.tag_names.find([name])[0]]] = True
    return found


def tag_index(snapshot: Snapshot) -> TagIndex:
    def index() -> TagIndex:
        names, mentions, database = snapshot.tag_names, snapshot.lists("mentions", "terms"), snapshot.database
        subjects = np.append(names.tags, -1)[snapshot.vocabulary.find(snapshot.array("opinions/terms"))]
        return TagIndex(
            names.names,
            _tagged(snapshot),
            Pairs(mentions.slots, names.tags[mentions.values]),
            Pairs(snapshot.array("opinions/slots"), subjects),
            snapshot.array("opinions/phrases"),
            lambda key: get_phrase(database.connection, key),
        )

    return snapshot.remember("tag index", index)


def require_limit(limit: object) -> None:
    if not isinstance(limit, int) or limit < 1:
        raise OptionError("collection.bad_limit", given=repr(limit))


class Query(NamedTuple):
    text: str
    weights: Mapping[int, float]  # by key
    scores: Floats  # by slot; 0 where it does not match


def run_query(snapshot: Snapshot, text: str, most: int | None = None) -> Query:
    """An empty query matches every document. With `most`, matches beyond the best so many may be left out."""
    if not isinstance(text, str):
        raise OptionError("collection.query_not_text", kind=type(text).__name__)
    if len(text) > LONGEST_QUERY:
        raise OptionError("collection.long_query", most=LONGEST_QUERY, length=len(text))
    text = text.strip()
    if not text:
        return Query(text, {}, snapshot.alive.astype(np.float32))
    tokens = analyse([Document(text)])
    weights = query_weights(tokens)
    weights |= dict.fromkeys(snapshot.listed_terms.find(tokens)[2].tolist(), 1.0)
    scores = snapshot.bm25.scores(weights)
    if not scores.any():  # symbols, function words and fragments of words are not in the index
        scores[snapshot.slots[positions_containing(snapshot.connection, text, most)]] = 1
        return Query(text, {}, scores)
    return Query(text, weights, scores)


def likeness_query(snapshot: Snapshot, stored: StoredDocument) -> Query:
    """The words that most set this document apart, of those that another document has."""
    postings, bm25 = postings_of(analyse([stored.document]), ListedTerms({})), snapshot.bm25
    commonest = np.argsort(-postings.counts.astype(int), kind="stable")[:_TRIED_KEYS]
    worth = {}
    for key, count in zip(
        postings.keys[commonest].tolist(), postings.counts[commonest].tolist(), strict=True
    ):
        if (frequency := len(bm25.key_scores(key)[0])) > 1:
            worth[key] = 1 + np.log(count), bm25.rarity(frequency)
    best = sorted(worth, key=lambda key: -worth[key][0] * worth[key][1])[:_LIKENESS_KEYS]
    weights = {key: float(worth[key][0]) for key in best}
    scores = bm25.scores(weights)
    scores[snapshot.slots[stored.position]] = 0
    return Query("", weights, scores)


def hits(
    snapshot: Snapshot, query: Query, limit: int, reader: str | None, only: Filter, skip: int = 0
) -> list[Hit]:
    require_limit(limit)
    scores = query.scores * matching(snapshot, only) if only else query.scores
    chances = None if reader is None else knowledge_of(snapshot, reader).chances
    if chances is not None:
        scores = fitted_scores(snapshot, scores, chances, skip + limit)

    def hit(slot: int) -> Hit:
        _, id_, (text, title, _), _ = snapshot.document(slot)
        score, topic = round(float(scores[slot]), 4), snapshot.topic_labels[snapshot.topics[slot]]
        unknown = [] if chances is None else unknown_terms(snapshot, slot, chances)
        make_snippet = partial(snippet_of, text, query.text, query.weights, snapshot.listed_terms)
        return Hit(id_, title, score, snapshot.tags_at(slot), topic, make_snippet, unknown)

    return [hit(slot) for slot in best_matches(scores, skip + limit)[skip:].tolist()]
