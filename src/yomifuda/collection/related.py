"""Other words to search for: those of the collection that are close to a query's, and find more."""

from typing import NamedTuple

import numpy as np

from yomifuda.collection.query import matching, require_limit
from yomifuda.collection.search import run_query
from yomifuda.core.arrays import Floats
from yomifuda.core.results import Count, Filter
from yomifuda.search.query import parse, wording_of
from yomifuda.store.snapshot import Snapshot
from yomifuda.text.vectors import cosines, word_vectors

_MOST_TERMS, _MOST_QUERY_WORDS, _TRIES_PER_WORD = 5000, 3, 3
_LEAST_COSINE = 0.75


class _Terms(NamedTuple):
    names: list[str]  # commonest first
    vectors: Floats


def _terms(snapshot: Snapshot) -> _Terms:
    frequency = snapshot.array("model/document_frequency")
    is_allowed = snapshot.tag_names.tags[: len(frequency)] >= 0
    commonest = np.argsort(-frequency, kind="stable")
    kept = commonest[is_allowed[commonest]][:_MOST_TERMS]
    names = list(dict.fromkeys(snapshot.vocabulary.spellings[term] for term in kept))
    return _Terms(names, word_vectors(names)[0])


def related_words(snapshot: Snapshot, query: str, limit: int, only: Filter) -> list[Count]:
    """Closest first, each with the documents that a search for it finds under the same filters."""
    require_limit(limit)
    kept, found = matching(snapshot, only), run_query(snapshot, query).scores > 0
    syntax, related = parse(query.strip()), list[Count]()
    words = [word.text for word in wording_of(syntax.text, snapshot.listed_terms).words] + syntax.phrases
    if not 0 < len(words) <= _MOST_QUERY_WORDS:  # no one word stands for a whole question
        return []
    terms = snapshot.remember_latest("related terms", snapshot.model_state, lambda: _terms(snapshot))
    closeness = cosines(terms.vectors, word_vectors(words)[0]).max(axis=1)
    is_found, typed = found.any(), [word.casefold() for word in words]
    for place, name in enumerate(map(str.casefold, terms.names)):
        for word in typed:
            if is_found and name in word:  # a part of the word is only vaguer
                closeness[place] = 0
            elif not is_found and (name.startswith(word) or word.startswith(name)):
                closeness[place] += 1  # the query may be half of a word, or two run together

    for place in np.argsort(-closeness, kind="stable")[: _TRIES_PER_WORD * limit].tolist():
        if len(related) == limit or closeness[place] < _LEAST_COSINE:
            break
        if terms.names[place] in syntax.unwanted_words:
            continue
        with_it = kept & (run_query(snapshot, terms.names[place], "all").scores > 0)
        if (with_it & ~found).any():
            related.append(Count(terms.names[place], int(with_it.sum())))
            found |= with_it
    return related
