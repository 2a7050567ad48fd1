"""Search one state of a store: what a query matches, in what order, and the hits to show."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from yomifuda.collection.page_fit import fitted_scores, unknown_terms
from yomifuda.collection.query import matching, require_limit
from yomifuda.collection.readers import knowledge_of
from yomifuda.core.arrays import Floats
from yomifuda.core.documents import Document
from yomifuda.core.errors import OptionError
from yomifuda.core.results import Filter, Hit
from yomifuda.search.bm25 import best_matches
from yomifuda.search.snippets import snippet_of
from yomifuda.search.words import postings_of, query_weights
from yomifuda.store.documents import StoredDocument, positions_containing
from yomifuda.store.snapshot import Snapshot
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import analyse

LONGEST_QUERY = 10_000
_LIKENESS_KEYS, _TRIED_KEYS = 30, 300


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
        scores = fitted_scores(snapshot, query.text, scores, chances, skip + limit)

    def hit(slot: int) -> Hit:
        _, id_, (text, title, _), _ = snapshot.document(slot)
        score, topic = round(float(scores[slot]), 4), snapshot.topic_labels[snapshot.topics[slot]]
        unknown = [] if chances is None else unknown_terms(snapshot, slot, chances)
        make_snippet = partial(snippet_of, text, query.text, query.weights, snapshot.listed_terms)
        return Hit(id_, title, score, snapshot.tags_at(slot), topic, make_snippet, unknown)

    return [hit(slot) for slot in best_matches(scores, skip + limit)[skip:].tolist()]
