"""Documents as flat arrays of term ids."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import numpy as np

from yomifuda.core.arrays import Ints, joined_offsets, offsets_of, row_of_each, rows_at
from yomifuda.core.errors import InputError
from yomifuda.core.jit import kernel

_FIRST_ROOM = 1 << 16  # distinct terms
_TOO_MANY, _HAS_SEPARATOR = -1, -2


def number_terms(documents: Sequence[Collection[Any]], tokens: int) -> tuple[Ints, list[str]] | None:
    """Each token's id, in order of first use, and the terms. None unless all are strings without NUL."""
    try:
        text = "\0".join([*map("\0".join, filter(None, documents)), ""])
    except TypeError:
        return None
    characters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    ids, room = np.empty(tokens, np.int32), _FIRST_ROOM
    while True:
        spans = np.empty((room, 2), np.int64)
        found = _number(characters, ids, spans, np.zeros(4 * room, np.uint32))
        if found == _HAS_SEPARATOR:
            return None
        if found != _TOO_MANY:
            return ids, [text[start:end] for start, end in zip(*spans[:found].T.tolist(), strict=True)]
        room *= 8


@kernel
def _number(characters: Ints, ids: Ints, spans: Ints, table: Ints) -> int:
    """Fill `ids`, and each term's first span. `table` is a hash table of id + 1. Returns the term count."""
    found, end, mask = 0, 0, len(table) - 1
    for token in range(len(ids)):
        start, hashed = end, 0
        while characters[np.uint64(end)]:
            hashed = (hashed ^ (hashed >> 29) ^ characters[np.uint64(end)]) * 0x2545F4914F6CDD1D + 1
            end += 1
        slot = (hashed >> 32) & mask
        while table[slot]:
            known, matched = spans[table[slot] - 1, 0], 0
            # The separator is compared too, so a prefix does not match.
            while start + matched <= end and (
                characters[np.uint64(known + matched)] == characters[np.uint64(start + matched)]
            ):
                matched += 1
            if start + matched > end:
                break
            slot = (slot + 1) & mask
        if not table[slot]:
            if found == len(spans):
                return _TOO_MANY
            spans[found, 0], spans[found, 1] = start, end
            found += 1
            table[slot] = found
        ids[token] = table[slot] - 1
        end += 1
    return found if end == len(characters) else _HAS_SEPARATOR


MAX_COUNT = 2**31 - 1  # of documents, of terms, and of the tokens of any one of them
_TOKENS_WORTH_A_KERNEL = 200_000


def check_counts(*counts: Any) -> None:
    """Raise InputError unless these numbers, or arrays of them, fit the 32 bits of an id or a count."""
    if any(np.max(numbers, initial=0) > MAX_COUNT for numbers in counts):
        raise InputError("lda.corpus_too_large", most=MAX_COUNT)


@dataclass(frozen=True, eq=False)
class Corpus:
    """Document i is `term_ids[offsets[i]:offsets[i + 1]]`. Other integer types are converted."""

    term_ids: Ints
    offsets: Ints
    vocabulary_size: int

    def __post_init__(self) -> None:
        # The kernels check no bounds, so everything they rely on is checked here.
        term_ids = _whole_numbers(self.term_ids, "term_ids")
        offsets = _whole_numbers(self.offsets, "offsets").astype(np.int64, copy=False)
        if not isinstance(self.vocabulary_size, int | np.integer) or self.vocabulary_size < 0:
            raise InputError("lda.bad_vocabulary_size", given=repr(self.vocabulary_size))
        check_counts(len(offsets) - 1, self.vocabulary_size, np.diff(offsets))
        if not len(offsets) or offsets[0] or offsets[-1] != len(term_ids) or (np.diff(offsets) < 0).any():
            raise InputError("lda.bad_offsets", count=len(term_ids))
        if len(term_ids) and (term_ids.min() < 0 or term_ids.max() >= self.vocabulary_size):
            raise InputError("lda.bad_term_ids", size=self.vocabulary_size)
        # One array type means one compiled version of each kernel.
        object.__setattr__(self, "term_ids", np.require(term_ids, np.int32, ["C", "A", "W", "E"]))
        object.__setattr__(self, "offsets", np.require(offsets, np.int64, ["C", "A", "W", "E"]))

    @property
    def document_count(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def of_documents(self, documents: Ints) -> "Corpus":
        offsets, places = rows_at(self.offsets, documents)
        return Corpus(self.term_ids[places], offsets, self.vocabulary_size)

    def sorted(self) -> "Corpus":
        """With each document's terms in order."""
        keys = np.sort(row_of_each(self.offsets).astype(np.int64) << 32 | self.term_ids)
        return Corpus(keys.astype(np.int32), self.offsets, self.vocabulary_size)

    @staticmethod
    def joined(parts: Sequence["Corpus"]) -> "Corpus":
        term_ids = np.concatenate([part.term_ids for part in parts])
        return Corpus(term_ids, joined_offsets([part.offsets for part in parts]), parts[0].vocabulary_size)


def encode(term_lists: Iterable[Iterable[str]]) -> tuple[Corpus, list[str]]:
    """Number the terms in order of first use. Returns the corpus and the term of each id."""
    documents = [_items(document, number) for number, document in enumerate(_items(term_lists))]
    offsets = offsets_of([len(document) for document in documents])
    if offsets[-1] >= _TOKENS_WORTH_A_KERNEL and (numbered := number_terms(documents, int(offsets[-1]))):
        return Corpus(numbered[0], offsets, len(numbered[1])), numbered[1]
    ids: defaultdict[object, int] = defaultdict(count().__next__)
    try:
        term_ids = np.fromiter(map(ids.__getitem__, chain.from_iterable(documents)), np.int32, offsets[-1])
    except TypeError as error:
        raise InputError("lda.unhashable_term", reason=str(error)) from None
    terms = []
    for term in ids:
        if not isinstance(term, str):
            raise InputError("lda.bad_term", kind=type(term).__name__)
        terms.append(term)
    return Corpus(term_ids, offsets, len(terms)), terms


def _items(value: object, number: int | None = None) -> Collection[object]:
    """The terms of the document with this number, or without one, the documents."""
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        if number is None:
            raise InputError("lda.bad_term_lists", kind=type(value).__name__)
        raise InputError("lda.bad_document", number=number, kind=type(value).__name__)
    return list(value)


def _whole_numbers(values: Ints, name: str) -> Ints:
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise InputError("lda.bad_array", name=name)
    return array
