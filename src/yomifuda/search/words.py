"""The words that documents are indexed by and queries are made of: a view of the same tokens as the tags."""

import threading
from typing import Any, NamedTuple

import numpy as np
import Stemmer

from yomifuda.core.arrays import Floats, Ints, after, distinct, group_starts, ranges
from yomifuda.core.keys import Keys, key_of
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import Kind, Trait, Word

TITLE_WEIGHT = 3
# What a query word counts for when it matches in a looser or a stricter form.
_PART_WEIGHT, _STEM_WEIGHT, _PAIR_WEIGHT = 0.4, 0.7, 0.45
_LIGHT_VERBS = frozenset("為る 有る 居る 成る 出来る 言う 無い".split())

_local = threading.local()


class SearchWords(NamedTuple):
    keys: Keys
    tokens: Ints
    starts: Ints  # among the normalised characters
    ends: Ints
    weights: Floats


class Postings(NamedTuple):
    """By key, then by document."""

    keys: Keys
    documents: Ints
    counts: Ints
    lengths: Ints  # by document


def _is_searched(word: Word) -> bool:
    return word.kind >= Kind.NUMBER and word.lemma not in _LIGHT_VERBS


def _stem_key(word: Word) -> int:
    """0 unless the word is English and has a stem other than its lemma."""
    if not (word.traits & Trait.LATIN.value and word.lemma.isascii() and word.lemma.isalpha()) or word.parts:
        return 0
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english")
    stem = _local.stemmer.stemWord(word.base_form or word.lemma)
    return 0 if stem == word.lemma else key_of(stem)


def search_words(tokens: Tokens) -> SearchWords:
    """Content words, their parts and stems, and neighbouring pairs of them."""
    (words, parts), lexicon = tokens.lexicon.tables(), tokens.lexicon
    is_searched = lexicon.derived(_is_searched, np.bool_)
    searched = is_searched.take(tokens.words)
    places = np.flatnonzero(searched)
    numbers, starts, ends = tokens.words[places], tokens.starts[places], tokens.ends[places]

    stems = lexicon.derived(_stem_key, np.uint64)[numbers]
    stemmed = np.flatnonzero(stems)
    counts = words.part_counts[numbers]
    rows, wholes = ranges(words.first_parts[numbers], counts), np.repeat(places, counts)
    rows, wholes = (values[is_searched[parts.words[rows]]] for values in (rows, wholes))
    origins = tokens.starts[wholes]
    pairs = np.flatnonzero(searched & after(searched))

    groups: tuple[tuple[Any, ...], ...] = (
        (tokens.keys[places], places, starts, ends, 1),
        (stems[stemmed], places[stemmed], starts[stemmed], ends[stemmed], _STEM_WEIGHT),
        (
            words.keys[parts.words[rows]],
            wholes,
            origins + parts.starts[rows],
            origins + parts.ends[rows],
            _PART_WEIGHT,
        ),
        (
            tokens.chain.between(pairs, pairs + 2),
            pairs,
            tokens.starts[pairs],
            tokens.ends[pairs + 1],
            _PAIR_WEIGHT,
        ),
    )
    weights = np.repeat([group[4] for group in groups], [len(group[0]) for group in groups])
    keys, places, starts, ends = map(np.concatenate, list(zip(*groups, strict=True))[:4])
    return SearchWords(keys, places, starts, ends, weights)


def postings_of(tokens: Tokens, listed: ListedTerms) -> Postings:
    """A listed term is also indexed by its own key under each of its other spellings."""
    found = search_words(tokens)
    firsts, _, listed_keys = listed.find(tokens)
    same = np.flatnonzero(np.isin(found.tokens, firsts))
    indexed = set(zip(found.tokens[same].tolist(), found.keys[same].tolist(), strict=True))
    places = zip(firsts.tolist(), listed_keys.tolist(), strict=True)
    is_other = np.array([place not in indexed for place in places], np.bool_)
    keys, _, which = distinct(np.append(found.keys, listed_keys[is_other]))
    fields = tokens.fields[np.append(found.tokens, firsts[is_other])]
    cells = np.sort(which.astype(np.int64) * (2 * tokens.document_count) + fields)
    starts = group_starts(cells >> 1)
    counts = np.add.reduceat(np.where(cells & 1, 1, TITLE_WEIGHT), starts)
    owners, documents = np.divmod(cells[starts] >> 1, tokens.document_count)
    lengths = np.bincount(tokens.documents[found.tokens[found.weights == 1]], minlength=tokens.document_count)
    return Postings(
        keys[owners], documents.astype(np.int32), np.minimum(counts, 255).astype(np.uint8), lengths
    )


def query_weights(tokens: Tokens) -> dict[int, float]:
    found, weights = search_words(tokens), dict[int, float]()
    for key, weight in zip(found.keys.tolist(), found.weights.tolist(), strict=True):
        weights[key] = max(weight, weights.get(key, 0))
    return weights
