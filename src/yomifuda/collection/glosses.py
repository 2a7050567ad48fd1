"""The technical terms in any text, each with what the glossary or the collection says of it."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from yomifuda.collection.readers import technical_terms
from yomifuda.core.arrays import Floats, Ints
from yomifuda.core.documents import Document
from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.keys import Keys
from yomifuda.core.results import Gloss, GlossKind
from yomifuda.readers.definitions import (
    Sentence,
    defining_strength,
    example_worth,
    sentences_with,
    spelling_pattern,
)
from yomifuda.search.bm25 import best_matches
from yomifuda.search.words import query_weights
from yomifuda.store.snapshot import Snapshot
from yomifuda.text.compounds import term_uses
from yomifuda.text.tokens import analyse

LONGEST_TEXT = 1_000_000
# What is read to explain one term, however large the collection.
_MOST_DOCUMENTS, _MOST_CHARACTERS, _MOST_SENTENCES = 40, 300_000, 400


class Definition(NamedTuple):
    definition: str
    kind: GlossKind  # "none", with empty strings, if there is nothing to quote
    source: str  # "glossary", or a document's id


def glosses(snapshot: Snapshot, text: str, chances: Floats, said_unknown: Sequence[str] = ()) -> list[Gloss]:
    """For every use of a term that is probably unknown. `chances` goes with `technical_terms(snapshot)`.

    What the reader said they do not know is explained too, whether or not it was found to be technical.
    """
    if not isinstance(text, str):
        raise OptionError("collection.explain_not_text", kind=type(text).__name__)
    if len(text) > LONGEST_TEXT:
        raise InputError("collection.long_explain", most=LONGEST_TEXT, length=len(text))
    terms = technical_terms(snapshot)
    found = [
        Gloss(terms.names[place], start, end, *define(snapshot, place), round(float(chances[place]), 4))
        for place, start, end in term_spans(snapshot, text)
        if chances[place] < 0.5
    ]
    others = [name for name, place in zip(said_unknown, terms.places(said_unknown), strict=True) if place < 0]
    if others:
        keys, examples = np.unique(terms.listed.keys_of(others), return_index=True)
        is_glossed = np.zeros(len(text), np.bool_)
        for gloss in found:
            is_glossed[gloss.start : gloss.end] = True
        define_other = cache(
            lambda place: _from_documents(snapshot, others[examples[place]], int(keys[place]))
        )
        found += [
            Gloss(others[examples[place]], start, end, *define_other(place), 0.0)
            for place, start, end in term_uses(text, keys, terms.listed)
            if not is_glossed[start:end].any()
        ]
    return sorted(found, key=lambda gloss: gloss.start)


def term_spans(snapshot: Snapshot, text: str) -> list[tuple[int, int, int]]:
    """The place in `technical_terms(snapshot)`, start and end of each use, in order. None overlap."""
    terms = technical_terms(snapshot)

    def sort_keys() -> tuple[Keys, Ints]:
        return np.unique(terms.keys, return_index=True)

    keys, places = snapshot.remember("sorted technical terms", sort_keys)
    return [(int(places[found]), start, end) for found, start, end in term_uses(text, keys, terms.listed)]


def define(snapshot: Snapshot, place: int) -> Definition:
    known: dict[int, Definition] = snapshot.remember("definitions", lambda: _from_glossary(snapshot))
    if place not in known:
        terms = technical_terms(snapshot)
        known[place] = _from_documents(snapshot, terms.names[place], int(terms.keys[place]))
    return known[place]


def _from_glossary(snapshot: Snapshot) -> dict[int, Definition]:
    """By place. Listed terms that are spellings of each other share an entry, unless each has its own."""
    terms, glossary = technical_terms(snapshot), snapshot.settings.glossary
    listed = list(zip(terms.listed.names, terms.listed.keys.tolist(), strict=True))
    by_key = {key: glossary[name] for name, key in reversed(listed) if glossary.get(name)}
    return {
        place: Definition(glossary.get(name) or by_key[key], "glossary", "glossary")
        for place, (name, key) in enumerate(listed)
        if key in by_key
    }


def _from_documents(snapshot: Snapshot, name: str, key: int) -> Definition:
    best, best_worth = Definition("", "none", ""), (0, -np.inf)
    for rank, id_, sentence in _sentences(snapshot, name, key):
        strength = defining_strength(sentence)
        worth = strength, example_worth(sentence) - 0.5 * np.log1p(rank)
        if worth > best_worth:
            best, best_worth = Definition(sentence.text, "definition" if strength else "example", id_), worth
    return best


def _sentences(snapshot: Snapshot, name: str, key: int) -> Iterator[tuple[int, str, Sentence]]:
    """With the rank and id of their documents, from those that are most about the term."""
    pattern = spelling_pattern([name, *snapshot.settings.terms.get(name, ())])
    scores = snapshot.bm25.scores({key: 1.0})
    if not scores.any():  # the index holds words and pairs, and nothing longer
        scores = snapshot.bm25.scores(query_weights(analyse([Document(name)])))
    characters, count = _MOST_CHARACTERS, 0
    for rank, slot in enumerate(best_matches(scores, _MOST_DOCUMENTS).tolist()):
        stored = snapshot.document(slot)
        for text in (stored.document.text[:characters], stored.document.title[:characters]):
            for sentence in sentences_with(pattern, text):
                count += 1
                yield rank, stored.id, sentence
            characters -= len(text)
        if characters <= 0 or count >= _MOST_SENTENCES:
            return
