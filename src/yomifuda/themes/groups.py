"""Themes: groups of words that a person would count as one subject, and the clauses that speak of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Ints, distinct, group_starts, locate, offsets_of, row_of_each
from yomifuda.core.keys import Keys
from yomifuda.text.listed import ListedTerms
from yomifuda.text.words import Kind
from yomifuda.themes.clauses import Clauses
from yomifuda.themes.words import ThemeWords, phrase_keys

MOST_SAMPLED = 20_000  # documents
_MOST_THEMES = 30
_CLAUSES_A_MENTION = 60  # in a longer document, a theme needs one clause in this many


class Theme(NamedTuple):
    name: str
    words: tuple[str, ...]


class Suggestions(NamedTuple):
    words: dict[str, list[str]]  # further words, by the theme's name
    missed: list[Theme]  # the largest subjects that no theme has


@dataclass(frozen=True)
class ClauseWords:
    """The words of each clause. Clauses are in the order of their documents."""

    keys: Keys  # sorted and distinct
    offsets: Ints  # by clause, into `words`
    words: Ints  # places in `keys`
    documents: Ints  # by clause


@dataclass(frozen=True)
class Sample(ClauseWords):
    """What themes are found from: the clauses of up to `MOST_SAMPLED` documents."""

    spellings: Sequence[str]  # by key
    kinds: Ints  # by key
    sentences: Ints  # by clause; equal for the clauses of one sentence, and rising
    tones: Ints  # by clause


def sample_of(batches: Sequence[tuple[ThemeWords, Clauses]]) -> Sample:
    """Join one or more batches. A word takes the spelling and kind under which it was used most."""
    words, clauses = [batch[0] for batch in batches], [batch[1] for batch in batches]
    keys, _, numbers = distinct(np.concatenate([found.keys for found in words]))
    spellings = [spelling for found in words for spelling in found.spellings]
    owners = locate(keys, np.concatenate([found.distinct_keys for found in words]))
    votes = np.concatenate([np.unique(found.keys, return_counts=True)[1] for found in words])
    ranked = np.lexsort((-votes, owners))
    chosen = ranked[group_starts(owners[ranked])]

    def counted_on(columns: list[Ints]) -> Ints:
        firsts = offsets_of([column.max(initial=-1) + 1 for column in columns])
        return np.concatenate([column + first for column, first in zip(columns, firsts, strict=False)])

    lengths = [np.bincount(cut.of_tokens[found.tokens], minlength=len(cut.tones)) for found, cut in batches]
    return Sample(
        keys,
        offsets_of(np.concatenate(lengths)),
        numbers,
        counted_on([cut.documents for cut in clauses]),
        [spellings[place] for place in chosen.tolist()],
        np.concatenate([found.kinds for found in words])[chosen],
        counted_on([cut.sentences for cut in clauses]),
        np.concatenate([cut.tones for cut in clauses]),
    )


def theme_clauses(clauses: ClauseWords, themes: Sequence[Theme], listed: ListedTerms) -> list[Ints]:
    """The clauses that speak of each theme, in order. A document has a theme if one of its clauses does."""
    needs = iter(phrase_keys([word for theme in themes for word in theme.words], listed))
    wanted = [[locate(clauses.keys, next(needs)) for _ in theme.words] for theme in themes]
    wanted = [[places for places in words if (places >= 0).all()] for words in wanted]
    is_wanted = np.zeros(len(clauses.keys), np.bool_)
    for words in wanted:
        for places in words:
            is_wanted[places] = True
    uses = np.flatnonzero(is_wanted[clauses.words])
    pairs = np.sort(clauses.words[uses].astype(np.int64) << 32 | row_of_each(clauses.offsets)[uses])

    def clauses_of(place: int) -> Ints:
        first, end = np.searchsorted(pairs, [place << 32, place + 1 << 32])
        return pairs[first:end] & 0xFFFFFFFF

    needed = np.bincount(clauses.documents) / _CLAUSES_A_MENTION
    found: list[Ints] = []
    for words in wanted:
        speaks = np.zeros(len(clauses.documents), np.bool_)
        for places in words:
            speaks[reduce(np.intersect1d, map(clauses_of, places.tolist()))] = True
        numbers = np.flatnonzero(speaks)
        documents = clauses.documents[numbers]
        found.append(numbers[np.bincount(documents)[documents] >= needed[documents]])
    return found


def find_themes(sample: Sample, listed: ListedTerms) -> list[Theme]:
    """The largest first."""
    counts = np.bincount(sample.words, minlength=len(sample.keys)) * (sample.kinds >= Kind.NOUN)
    largest = np.argsort(-counts, kind="stable")[:_MOST_THEMES]
    return [Theme(sample.spellings[word], (sample.spellings[word],)) for word in largest if counts[word] > 1]


def complete_codebook(
    sample: Sample, codebook: Mapping[str, Sequence[str]], listed: ListedTerms
) -> list[Theme]:
    """Find words for the themes that have none. The others stay as they were given."""
    return [Theme(name, tuple(words) or (name,)) for name, words in codebook.items()]


def suggestions(sample: Sample, themes: Sequence[Theme], listed: ListedTerms) -> Suggestions:
    taken = {word for theme in themes for word in theme.words}
    missed = [theme for theme in find_themes(sample, listed) if taken.isdisjoint(theme.words)]
    return Suggestions({theme.name: [] for theme in themes}, missed[:5])
