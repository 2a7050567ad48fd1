"""Queries, and documents as queries, against one state of a store."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from yomifuda.collection.filters import matching
from yomifuda.collection.readers import fitted_scores, knowledge_of, unknown_terms
from yomifuda.collection.terms import listed_terms
from yomifuda.collection.view import View
from yomifuda.core.arrays import Floats
from yomifuda.core.documents import Document
from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.results import Filter, Hit
from yomifuda.search.bm25 import best_matches
from yomifuda.search.snippets import snippet_of
from yomifuda.search.words import postings_of, query_weights
from yomifuda.store.documents import StoredDocument, document_with_id, positions_containing
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import analyse

LONGEST_QUERY = 10_000
_LIKENESS_KEYS, _TRIED_KEYS = 30, 300


class Query(NamedTuple):
    text: str
    weights: Mapping[int, float]  # by key
    scores: Floats  # by slot; 0 where it does not match


def run_query(view: View, text: str, most: int | None = None) -> Query:
    """An empty query matches every document. With `most`, matches beyond the best so many may be left out."""
    if not isinstance(text, str):
        raise OptionError(f"a query is a string, not {type(text).__name__}")
    if len(text) > LONGEST_QUERY:
        raise OptionError(f"a query holds at most {LONGEST_QUERY:,} characters, not {len(text):,}")
    text = text.strip()
    if not text:
        return Query(text, {}, view.alive.astype(np.float32))
    tokens = analyse([Document(text)])
    weights = query_weights(tokens)
    weights |= dict.fromkeys(listed_terms(view).find(tokens)[2].tolist(), 1.0)
    scores = view.bm25.scores(weights)
    if not scores.any():  # symbols, function words and fragments of words are not in the index
        scores[view.slots[positions_containing(view.connection, text, most)]] = 1
        return Query(text, {}, scores)
    return Query(text, weights, scores)


def stored_document(view: View, id_: object) -> StoredDocument:
    stored = document_with_id(view.connection, str(id_))
    if stored is None:
        raise InputError(f'no document has the id "{id_}"')
    return stored


def likeness_query(view: View, stored: StoredDocument) -> Query:
    """The words that most set this document apart, of those that another document has."""
    postings, bm25 = postings_of(analyse([stored.document]), ListedTerms({})), view.bm25
    commonest = np.argsort(-postings.counts.astype(int), kind="stable")[:_TRIED_KEYS]
    worth = {}
    for key, count in zip(
        postings.keys[commonest].tolist(), postings.counts[commonest].tolist(), strict=True
    ):
        if (spread := len(bm25.key_scores(key)[0])) > 1:
            worth[key] = 1 + np.log(count), bm25.rarity(spread)
    best = sorted(worth, key=lambda key: -worth[key][0] * worth[key][1])[:_LIKENESS_KEYS]
    weights = {key: float(worth[key][0]) for key in best}
    scores = bm25.scores(weights)
    scores[view.slots[stored.position]] = 0
    return Query("", weights, scores)


def hits(view: View, query: Query, limit: int, reader: str | None, only: Filter, skip: int = 0) -> list[Hit]:
    if not isinstance(limit, int) or limit < 1:
        raise OptionError(f"limit must be a whole number of at least 1, not {limit!r}")
    scores = query.scores * matching(view, only) if only else query.scores
    chances = None if reader is None else knowledge_of(view, reader).chances
    if chances is not None:
        scores = fitted_scores(view, scores, chances, skip + limit)

    def hit(slot: int) -> Hit:
        _, id_, (text, title, _), _ = view.document(slot)
        score, topic = round(float(scores[slot]), 4), view.topic_labels[view.topics[slot]]
        unknown = [] if chances is None else unknown_terms(view, slot, chances)
        make_snippet = partial(snippet_of, text, query.text, query.weights, listed_terms(view))
        return Hit(id_, title, score, view.tags_at(slot), topic, make_snippet, unknown)

    return [hit(slot) for slot in best_matches(scores, skip + limit)[skip:].tolist()]
