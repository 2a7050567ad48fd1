"""Documents as flat arrays of term ids."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from yomifuda.core.arrays import Ints, offsets_of
from yomifuda.core.errors import InputError
from yomifuda.lda.numbering import number_terms

MAX_COUNT = 2**31 - 1
_TOKENS_WORTH_A_KERNEL = 200_000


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
            raise InputError(f"vocabulary_size must be a count, not {self.vocabulary_size!r}")
        if max(len(term_ids), len(offsets) - 1, self.vocabulary_size) > MAX_COUNT:
            raise InputError(f"a corpus holds at most {MAX_COUNT:,} tokens, documents or terms")
        if not len(offsets) or offsets[0] or offsets[-1] != len(term_ids) or (np.diff(offsets) < 0).any():
            raise InputError(f"offsets must rise from 0 to the number of term ids, {len(term_ids)}")
        if len(term_ids) and (term_ids.min() < 0 or term_ids.max() >= self.vocabulary_size):
            raise InputError(f"term ids must be at least 0 and below vocabulary_size, {self.vocabulary_size}")
        # One array type means one compiled version of each kernel.
        object.__setattr__(self, "term_ids", np.require(term_ids, np.int32, ["C", "A", "W", "E"]))
        object.__setattr__(self, "offsets", np.require(offsets, np.int64, ["C", "A", "W", "E"]))

    @property
    def document_count(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)


def encode(term_lists: Iterable[Iterable[str]]) -> tuple[Corpus, list[str]]:
    """Number the terms in order of first use. Returns the corpus and the term of each id."""
    documents = [
        _items(document, f"document {number} must be a list of terms")
        for number, document in enumerate(_items(term_lists, "term_lists must be a list of lists of terms"))
    ]
    offsets = offsets_of([len(document) for document in documents])
    if offsets[-1] >= _TOKENS_WORTH_A_KERNEL and (numbered := number_terms(documents, int(offsets[-1]))):
        return Corpus(numbered[0], offsets, len(numbered[1])), numbered[1]
    ids: defaultdict[object, int] = defaultdict(count().__next__)
    try:
        term_ids = np.fromiter(map(ids.__getitem__, chain.from_iterable(documents)), np.int32, offsets[-1])
    except TypeError as error:
        raise InputError(f"terms must be strings ({error})") from None
    terms = []
    for term in ids:
        if not isinstance(term, str):
            raise InputError(f"terms must be strings, not {type(term).__name__}")
        terms.append(term)
    return Corpus(term_ids, offsets, len(terms)), terms


def _items(value: object, expectation: str) -> Collection[object]:
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise InputError(f"{expectation}, not {type(value).__name__}")
    return list(value)


def _whole_numbers(values: Ints, name: str) -> Ints:
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise InputError(f"{name} must be a flat array of integers")
    return array
