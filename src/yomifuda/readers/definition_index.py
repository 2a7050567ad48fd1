"""What documents say of terms, looked up under any name that the collection shows to be the same."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Floats, Ints, take_rows
from yomifuda.core.keys import Keys
from yomifuda.text.japanese import synonym_group

_KATAKANA = re.compile("[ァ-ヺー]+")
_OTHER_NAME = 1.0  # what a definition loses in worth when it calls the term something else
_FORM_PAGES = 5
_SHARED_PAGES = 0.2  # of those with the rarer of an English word and its katakana, if they are one term


class Form(IntEnum):
    """How a document tells of a term. Stores keep these numbers."""

    TITLE = 0  # the page is about it
    SYNONYM = 1  # 名前空間(Namespace)
    LABEL = 2  # X: and anything but a description
    ROLE = 3  # X lets you ...
    EXPANSION = 4  # Transport Layer Security (TLS)
    APPOSITION = 5  # X, a tool that ...,
    NAMING = 6  # ... is called X
    OPENING = 7  # whatever its own page first says of it
    ENTRY = 8  # X: ...
    CLASS = 9  # X is a tool that ...
    MEANING = 10  # X refers to ...


class Definitions(NamedTuple):
    """Each place where a document tells of a term."""

    keys: Keys
    loans: Ints  # see `loan_number`
    synonyms: Keys  # the name that a bracket pairs it with, or 0
    slots: Ints  # in a batch, its documents
    forms: Ints
    starts: Ints  # of what to quote, in the text as it was given; 0 to 0 for nothing
    ends: Ints
    worth: Floats  # as a gloss


def loan_number(name: str) -> int:
    """An English word and its katakana have numbers of opposite sign. Any other name has 0."""
    if name.isascii() and name.isalpha():
        sign, group, letters = 1, synonym_group(name) or synonym_group(name.removesuffix("s")), name.upper()
    elif _KATAKANA.fullmatch(name):
        sign, group = -1, synonym_group(name)
        letters = "".join(unicodedata.name(kana).split()[-1] for kana in name if kana != "ー")
    else:
        return 0
    # A group also has mere equivalents, as タスク is of job. A loanword keeps the nasal and lip consonants.
    sounds = (letter in "MN" for letter in re.findall("[MNBV]|P(?!H)", letters))
    pattern = "".join("01"[is_nasal] for is_nasal, _ in groupby(sounds))
    return sign * (group << 8 | int(f"1{pattern[:7]}", 2)) if group else 0


class _Lookup:
    def __init__(self, keys: Ints) -> None:
        self._order = np.argsort(keys)
        self._keys = keys[self._order]

    def rows(self, key: int) -> Ints:
        wanted = self._keys.dtype.type(key)
        return self._order[self._keys.searchsorted(wanted) : self._keys.searchsorted(wanted, "right")]


class DefinitionIndex:
    def __init__(self, found: Definitions, slots_with: Callable[[int], Ints]) -> None:
        """`slots_with` gives the documents that have a word."""
        self._found, self._slots_with = found, slots_with
        self._by_key, self._by_loan, self._by_synonym = map(_Lookup, found[:3])

    def about(self, keys: Sequence[int], loan: int) -> Definitions:
        """Of the term that has these keys, best first."""
        found = self._found
        own = np.concatenate([self._by_key.rows(key) for key in keys])
        alike = set(found.keys[self._by_loan.rows(-loan)].tolist()) - set(keys) if loan else set()
        others = [other for other in sorted(alike) if self.go_together(keys[0], other)]
        if synonym := self.synonym(keys[0]):
            others.append(synonym)
        rows = np.concatenate([own, *map(self._by_key.rows, others)])
        if not len(rows):
            return take_rows(found, rows)
        forms = found.forms[rows]
        is_other, is_expansion = np.arange(len(rows)) >= len(own), forms == Form.EXPANSION
        # Of an abbreviation's several full names, the usual one comes first.
        is_lesser = is_other | (is_expansion & (found.synonyms[rows] != np.uint64(synonym)))
        worth = found.worth[rows] - _OTHER_NAME * is_lesser
        order = np.lexsort((rows, -worth))
        is_void = (is_other & is_expansion) | (forms == Form.LABEL)
        # After a label that many pages fill in, as a form's, comes a value and not a meaning.
        if len(set(found.slots[rows[forms == Form.LABEL]].tolist())) >= _FORM_PAGES:
            is_void |= forms == Form.ENTRY
        return take_rows(found, rows[order[~is_void[order]]])

    def go_together(self, key: int, other: int) -> bool:
        """Whether the pages that use one word often use the other."""
        slots, other_slots = self._slots_with(key), self._slots_with(other)
        shared = np.count_nonzero(np.isin(slots, other_slots, kind="table")) if len(other_slots) else 0
        return bool(shared > _SHARED_PAGES * min(len(slots), len(other_slots)))

    def synonym(self, key: int) -> int:
        """The name that brackets most often pair with this one, if that goes both ways; or else 0."""
        other = self._usual_pairing(key)
        return other if other and self._usual_pairing(other) == key else 0

    def _usual_pairing(self, key: int) -> int:
        found, own, reverse = self._found, self._by_key.rows(key), self._by_synonym.rows(key)
        paired = own[found.synonyms[own] != 0]
        if not len(paired) + len(reverse):
            return 0
        rows, others = np.append(paired, reverse), np.append(found.synonyms[paired], found.keys[reverse])
        # One bracket in running text may hold an instance or an aside: it takes a second page to agree.
        is_sure = found.forms[rows] == Form.EXPANSION
        is_sure |= np.isin(found.slots[rows], found.slots[own[found.forms[own] == Form.TITLE]])
        votes: Counter[int] = Counter()
        for other, _, sure in sorted(
            {*zip(others.tolist(), found.slots[rows].tolist(), is_sure.tolist(), strict=True)}
        ):
            votes[other] += 1 + sure
        ((other, count),) = votes.most_common(1)
        return other if count > 1 else 0
