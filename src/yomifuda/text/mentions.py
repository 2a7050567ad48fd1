"""The terms of each document in a shard, counted. A shard stands alone: it refers to no lexicon."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from yomifuda.core.arrays import (
    Bools,
    Ints,
    distinct,
    joined_offsets,
    offsets_of,
    ranges,
    row_of_each,
    rows_at,
)
from yomifuda.core.documents import Document
from yomifuda.core.keys import Keys, salted
from yomifuda.text.compounds import find_compounds
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import Tokens

_SHARD_CHARACTERS = 300_000


@dataclass(frozen=True)
class Mentions:
    """One entry for each distinct term of each document, by document and then by the term's key."""

    offsets: Ints
    terms: Ints
    counts: Ints  # uses as a whole term, which is what the topic model sees
    evidence: Ints  # entries x kinds of evidence, for methods that want more than the count
    is_blank: Bools  # by document

    @property
    def document_count(self) -> int:
        return len(self.offsets) - 1

    @property
    def documents(self) -> Ints:
        return row_of_each(self.offsets)

    def select(self, kept: Bools) -> Self:
        places = np.flatnonzero(kept)
        return self._at(np.searchsorted(places, self.offsets), places, self.is_blank)

    def of_documents(self, documents: Ints) -> Self:
        return self._at(*rows_at(self.offsets, documents), self.is_blank[documents])

    def _at(self, offsets: Ints, places: Ints, is_blank: Bools) -> Self:
        terms, counts, evidence = (each.take(places, 0) for each in (self.terms, self.counts, self.evidence))
        return type(self)(offsets, terms, counts, evidence, is_blank)

    @staticmethod
    def joined(parts: Sequence["Mentions"]) -> "Mentions":
        columns = zip(
            *((each.terms, each.counts, each.evidence, each.is_blank) for each in parts), strict=True
        )
        return Mentions(joined_offsets([each.offsets for each in parts]), *map(np.concatenate, columns))

    def renumbered(self, numbers: Ints) -> Self:
        """With `numbers[term]` for each term, and without those for which that is negative."""
        terms = numbers[self.terms].astype(np.int32)
        return replace(self, terms=terms).select(terms >= 0)


class Spellings(NamedTuple):
    """Each distinct way in which a term was written."""

    keys: Keys  # sorted
    terms: Ints
    votes: Ints
    offsets: Ints
    codes: Ints

    def at(self, rows: Ints) -> "Spellings":
        offsets, places = rows_at(self.offsets, rows)
        return Spellings(self.keys[rows], self.terms[rows], self.votes[rows], offsets, self.codes[places])


class Shard(NamedTuple):
    keys: Keys  # sorted; the shard's own term numbers point here
    mentions: Mentions
    spellings: Spellings


class Uses(NamedTuple):
    """Every use of a term in some tokens."""

    keys: Keys
    tokens: Ints  # the token in which it begins
    starts: Ints  # among the normalised characters
    ends: Ints


class Tally:
    """Uses, grouped into the entries of `Mentions`."""

    def __init__(self, tokens: Tokens, uses: Uses) -> None:
        self._tokens, self._uses = tokens, uses
        self.keys, _, self._terms = distinct(uses.keys)
        documents = tokens.documents[uses.tokens]
        cells = documents.astype(np.int64) * len(self.keys) + self._terms
        _, self.examples, entries = distinct(cells)  # an example is the entry's first use
        self.entries = entries.astype(np.intp)  # by use
        self.documents = documents[self.examples]

    def count(self, chosen: Bools | slice = slice(None)) -> Ints:
        """Each entry's uses, or those of them that are chosen."""
        return np.bincount(self.entries[chosen], minlength=len(self.examples)).astype(np.int32)

    def reduce(self, operation: np.ufunc, values: Ints) -> Ints:
        """Combine a value of each use into a value of each entry: the least, the greatest, or any bit."""
        combined = values[self.examples]
        operation.at(combined, self.entries, values)
        return combined

    def shard(self, counts: Ints, evidence: Ints) -> Shard:
        tokens = self._tokens
        offsets = np.searchsorted(self.documents, np.arange(tokens.document_count + 1))
        mentions = Mentions(offsets, self._terms[self.examples], counts, evidence, tokens.is_blank)
        return Shard(self.keys, mentions, self._spellings())

    def _spellings(self) -> Spellings:
        characters, uses = self._tokens.characters, self._uses
        keys, examples, which = distinct(salted(characters.chain.between(uses.starts, uses.ends), uses.keys))
        # A capital that opens a sentence or stands in a title says little of how a word is spelled.
        is_telling = ~(self._tokens.opens_sentence | self._tokens.in_title)[uses.tokens]
        votes = np.bincount(which, 1 + 3 * is_telling, len(keys)).astype(np.int64)
        starts, lengths = uses.starts[examples], (uses.ends - uses.starts)[examples]
        codes = characters.codes[ranges(starts, lengths)]
        return Spellings(keys, self._terms[examples], votes, offsets_of(lengths), codes)


def count_compounds(tokens: Tokens, listed: ListedTerms) -> Shard:
    """Nouns, with consecutive ones joined: the terms of the published methods."""
    found = find_compounds(tokens, listed)
    tally = Tally(
        tokens, Uses(found.keys, found.firsts, tokens.starts[found.firsts], tokens.ends[found.ends - 1])
    )
    counts = tally.count()
    return tally.shard(counts, np.empty((len(counts), 0), np.uint8))


def in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Batches of documents: large enough for array work to pay, and small enough for the CPU's cache."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.title) + len(document.text) + 2
        if size >= _SHARD_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
