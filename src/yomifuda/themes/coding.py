"""Which documents speak of each theme and in what tone, once people's corrections are applied."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import chain
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, group_starts, locate, offsets_of, row_of_each
from yomifuda.core.documents import DocumentThemes
from yomifuda.core.findings import TONES, Correction
from yomifuda.core.keys import Keys
from yomifuda.tagging.default.general_words import general_keys
from yomifuda.text.listed import ListedTerms
from yomifuda.text.vectors import cosines, word_vectors
from yomifuda.themes.index import WordUses
from yomifuda.themes.words import phrase_keys, predicates_and_amounts

# A tone is its place in `TONES`, whose bits these are.
PRAISE, COMPLAINT, MIXED = 1, 2, 3
SPOKEN = 4
_CLAUSES_A_MENTION = 60  # in a longer document, a theme needs one clause in this many
_SAME_MATTER = 0.5  # a cosine in language at large: 安い has it with 値段, but 遅い not with 配送


def theme_clauses(
    read_uses: Callable[[Keys], Iterable[WordUses]], themes: Sequence[Sequence[str]], listed: ListedTerms
) -> list[Ints]:
    """The clauses that speak of each theme, in order. `read_uses` is given the sorted keys of their words."""
    keys = phrase_keys(list(chain(*themes)), listed)
    wanted, needs = np.unique(np.concatenate([np.empty(0, np.uint64), *keys])), iter(keys)
    phrases = [
        [(locate(wanted, next(needs)).tolist(), is_loose) for is_loose in are_loose]
        for are_loose in _fit_any_subject(themes)
    ]
    runs, first = [], 0
    for uses in read_uses(wanted):
        runs.append([clauses + np.int32(first) for clauses in _matches(uses, phrases)])
        first += len(uses.subjects)
    return list(map(np.concatenate, zip(*runs, strict=True)))


def _matches(uses: WordUses, themes: Sequence[Sequence[tuple[list[int], bool]]]) -> Iterator[Ints]:
    """A theme is given as phrases: the words that each needs, and whether it would fit any subject."""
    pairs = np.sort(uses.words.astype(np.int64) << 32 | uses.clauses)
    pairs = pairs.take(group_starts(pairs))

    def clauses_of(place: int) -> Ints:
        first, end = np.searchsorted(pairs, [place << 32, place + 1 << 32])
        return pairs[first:end].astype(np.int32)

    owners, needed = row_of_each(offsets_of(uses.lengths)), uses.lengths / _CLAUSES_A_MENTION
    no_subjects = np.append(general_keys(), np.uint64(0))  # 商品が届いた names none in particular
    for phrases in themes:
        by_phrase: list[Ints] = [np.empty(0, np.int32)]
        for places, is_loose in phrases:
            having = reduce(partial(np.intersect1d, assume_unique=True), map(clauses_of, places))
            by_phrase.append(having[np.isin(uses.subjects[having], no_subjects)] if is_loose else having)
        numbers = np.sort(np.concatenate(by_phrase))
        numbers = numbers.take(group_starts(numbers))
        documents = owners.take(numbers)
        yield numbers.compress((np.bincount(documents, minlength=len(needed)) >= needed).take(documents))


def _fit_any_subject(themes: Sequence[Sequence[str]]) -> list[Bools]:
    """Each theme's verbs and adjectives that do not mean what its first noun does, or tell only an amount.

    返信が遅い is not about 配送, nor 渋みが少ない about 量. Later nouns have no say, so that adding one
    (遅延) adds only the clauses that have it.
    """
    words, offsets = list(chain(*themes)), offsets_of(list(map(len, themes)))
    (is_predicate, is_amount), vectors = predicates_and_amounts(words), word_vectors(words)[0]
    found = []
    for own in map(slice, offsets, offsets[1:]):
        is_unlike = cosines(vectors[own], vectors[own][~is_predicate[own]][:1]) < _SAME_MATTER
        found.append(is_predicate[own] & (is_unlike | is_amount[own, None]).any(axis=1))
    return found


class CodedTheme(NamedTuple):
    clauses: Ints  # that speak of it
    states: Ints  # by document: SPOKEN, with the tone


class Tones:
    """Those of the clauses and documents, before any correction."""

    def __init__(self, offsets: Ints, signs: Ints) -> None:
        """`offsets` gives each document's clauses, and `signs` their tones."""
        self.offsets, self.documents = offsets, row_of_each(offsets)
        self.of_clauses: Ints = (signs > 0) * np.uint8(PRAISE) | (signs < 0) * np.uint8(COMPLAINT)
        self.of_documents = self._gathered(self.documents, self.of_clauses)

    def coded(self, clauses: Ints) -> CodedTheme:
        documents = self.documents.take(clauses)
        states = self._gathered(documents, self.of_clauses.take(clauses))
        states[documents] |= SPOKEN
        return CodedTheme(clauses, states)

    def _gathered(self, documents: Ints, tones: Ints) -> Ints:
        """By document: all the tones of these clauses."""
        gathered, starts = np.zeros(len(self.offsets) - 1, np.uint8), group_starts(documents)
        gathered[documents.take(starts)] = np.bitwise_or.reduceat(tones, starts)
        return gathered


class Coding:
    """After the themes comes one more row, for the documents that complain, but of no theme."""

    def __init__(
        self,
        names: Sequence[str],
        themes: Sequence[CodedTheme],
        tones: Tones,
        corrections: Mapping[int, Correction],
    ) -> None:
        self.names, self.uncorrected = list(names), tones
        self.offsets, self.documents = tones.offsets, tones.documents
        self._clauses = [theme.clauses for theme in themes]
        self._corrected = sorted(
            document for document, each in corrections.items() if each.tone or each.themes
        )
        self.clause_tones, self.tones = tones.of_clauses.copy(), tones.of_documents.copy()
        self.states = np.stack([*(theme.states for theme in themes), np.zeros_like(self.tones)])
        for document, correction in corrections.items():
            self.tones[document] = 0
            self._correct(document, correction)
            self.tones[document] |= np.bitwise_or.reduce(self._tones_in(document))
        themed = np.bitwise_or.reduce(self.states, axis=0) & MIXED
        self.tones |= themed
        self.states[-1, self.tones & ~themed & COMPLAINT > 0] = SPOKEN | COMPLAINT

    def _tones_in(self, document: int) -> Ints:
        return self.clause_tones[self.offsets[document] : self.offsets[document + 1]]

    def digest(self, theme: int) -> int:
        """Of the documents that speak of it, and of whatever tones were corrected in them."""
        states = self.states[theme]
        corrected = (document for document in self._corrected if states[document])
        tones = (
            (document, self.tones[document], self._tones_in(document).tobytes()) for document in corrected
        )
        return hash((states.tobytes(), *tones))

    def _correct(self, document: int, correction: Correction) -> None:
        states = self.states[:, document]
        if correction.tone:  # a document that is said to be positive complains of nothing
            self.tones[document] = tone = TONES.index(correction.tone)
            self._tones_in(document)[:] &= tone
            states &= SPOKEN | tone
        for name, change in correction.themes.items():
            if name not in self.names:
                continue
            theme = self.names.index(name)
            if isinstance(change, bool):
                states[theme] = states[theme] | SPOKEN if change else 0
                continue
            states[theme] = SPOKEN | TONES.index(change)
            if change != "mixed":
                self.clause_tones[self.clauses_in(theme, document)] = TONES.index(change)

    def having(self, theme: int | None, tone: str | None) -> Bools:
        """By document. Of a theme, `positive` is any praise and `negative` any complaint."""
        bits = TONES.index(tone or "neutral")
        values, wanted = (self.tones, bits) if theme is None else (self.states[theme], SPOKEN | bits)
        found: Bools = (values if theme is None or tone == "neutral" else values & wanted) == wanted
        return found

    def clauses_of(self, theme: int, kept: Bools) -> Ints:
        """Those that speak of it, in the kept documents."""
        is_other = theme == len(self.names)
        clauses = np.flatnonzero(self.clause_tones == COMPLAINT) if is_other else self._clauses[theme]
        is_kept: Bools = (kept & (self.states[theme] > 0)).take(self.documents.take(clauses))
        return clauses.compress(is_kept)

    def clauses_in(self, theme: int, document: int) -> Ints:
        clauses = self._clauses[theme]  # with bounds of another type, NumPy would convert them all
        first, end = clauses.searchsorted(self.offsets[document : document + 2].astype(clauses.dtype))
        return clauses[first:end] if self.states[theme, document] else np.empty(0, np.int64)

    def evidence(self, theme: int | None, tone: str | None, document: int) -> Ints:
        """The clauses that put a document among those `having` this theme and tone."""
        if theme is None or theme == len(self.names):
            clauses: Ints = np.arange(*self.offsets[document : document + 2])
            tone = tone if theme is None else "negative"
            if tone == "neutral":  # no one clause makes it so
                return clauses[:0]
        else:
            clauses = self.clauses_in(theme, document)
        bits = TONES.index(tone or "neutral")
        return clauses[self.clause_tones[clauses] & bits > 0] if bits else clauses

    def of_document(self, document: int) -> DocumentThemes:
        found = DocumentThemes([], [], [], TONES[self.tones[document]])
        for name, state in zip(self.names, self.states[:, document].tolist(), strict=False):
            if state:
                found.themes.append(name)
                if state & PRAISE:
                    found.praise.append(name)
                if state & COMPLAINT:
                    found.complaints.append(name)
        return found
