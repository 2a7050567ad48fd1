"""Which documents speak of each theme and in what tone, once people's corrections are applied."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import chain

import numpy as np

from yomifuda.core.arrays import Bools, Ints, group_starts, locate, offsets_of, row_of_each
from yomifuda.core.documents import DocumentThemes
from yomifuda.core.findings import TONES, Correction
from yomifuda.core.keys import Keys
from yomifuda.tagging.default.general_words import general_keys
from yomifuda.text.listed import ListedTerms
from yomifuda.text.vectors import cosines, word_vectors
from yomifuda.themes.index import ClauseWords
from yomifuda.themes.words import are_predicates, phrase_keys

# A tone is its place in `TONES`, whose bits these are.
PRAISE, COMPLAINT, MIXED = 1, 2, 3
SPOKEN = 4
_CLAUSES_A_MENTION = 60  # in a longer document, a theme needs one clause in this many
_SAME_MATTER = 0.5  # a cosine in language at large: 安い has it with 値段, but 遅い not with 配送


def theme_clauses(
    read_clauses: Callable[[Keys], ClauseWords], themes: Sequence[Sequence[str]], listed: ListedTerms
) -> list[Ints]:
    """The clauses that speak of each theme, in order. They need only be read with the words asked for."""
    keys = phrase_keys(list(chain(*themes)), listed)
    clauses, needs = read_clauses(np.concatenate([np.empty(0, np.uint64), *keys])), iter(keys)
    wanted = [[locate(clauses.keys, next(needs)) for _ in words] for words in themes]
    pairs = np.sort(clauses.words.astype(np.int64) << 32 | row_of_each(clauses.offsets))

    def clauses_of(place: int) -> Ints:
        first, end = np.searchsorted(pairs, [place << 32, place + 1 << 32])
        return pairs[first:end].astype(np.int32)

    needed = np.bincount(clauses.documents) / _CLAUSES_A_MENTION
    no_subjects = np.append(general_keys(), np.uint64(0))  # 商品が届いた names none in particular
    found: list[Ints] = []
    for words, are_loose in zip(wanted, _fit_any_subject(themes), strict=True):
        by_word: list[Ints] = [np.empty(0, np.int32)]
        for places, is_loose in zip(words, are_loose, strict=True):
            having = reduce(np.intersect1d, map(clauses_of, places.tolist()))
            by_word.append(having[np.isin(clauses.subjects[having], no_subjects)] if is_loose else having)
        numbers = np.sort(np.concatenate(by_word))
        numbers = numbers.take(group_starts(numbers))
        documents = clauses.documents.take(numbers)
        found.append(
            numbers.compress((np.bincount(documents, minlength=len(needed)) >= needed).take(documents))
        )
    return found


def _fit_any_subject(themes: Sequence[Sequence[str]]) -> list[Bools]:
    """Each theme's verbs and adjectives that do not mean what its nouns do: 返信が遅い is not about 配送."""
    words, offsets = list(chain(*themes)), offsets_of(list(map(len, themes)))
    is_predicate, vectors = are_predicates(words), word_vectors(words)[0]
    found = []
    for own in map(slice, offsets, offsets[1:]):
        is_near = cosines(vectors[own], vectors[own][~is_predicate[own]]) >= _SAME_MATTER
        found.append(is_predicate[own] & ~is_near.any(axis=1) & ~is_predicate[own].all())
    return found


class Coding:
    """After the themes comes one more row, for the documents that complain, but of no theme."""

    def __init__(
        self,
        names: Sequence[str],
        clauses: Sequence[Ints],
        offsets: Ints,
        signs: Ints,
        corrections: Mapping[int, Correction],
    ) -> None:
        """`clauses` is by theme. `offsets` gives each document's clauses, and `signs` their tones."""
        self.names, self.offsets, self.documents = list(names), offsets, row_of_each(offsets)
        self.clause_tones = np.array([0, PRAISE, COMPLAINT], np.uint8).take(signs)
        self.states = np.zeros((len(names) + 1, len(offsets) - 1), np.uint8)  # SPOKEN, with the tone
        for states, found in zip(self.states, clauses, strict=False):
            states[self.documents[found]] = SPOKEN
            self._mark(states, found)
        self._clauses = clauses
        self.tones = np.zeros(len(offsets) - 1, np.uint8)
        for document, correction in corrections.items():
            self._correct(document, correction)
        self._mark(self.tones, np.flatnonzero(self.clause_tones > 0))
        themed = np.bitwise_or.reduce(self.states, axis=0) & MIXED
        self.tones |= themed
        self.states[-1, self.tones & ~themed & COMPLAINT > 0] = SPOKEN | COMPLAINT

    def _mark(self, tones: Ints, clauses: Ints) -> None:
        """Add these clauses' tones to their documents'."""
        documents, own = self.documents.take(clauses), self.clause_tones.take(clauses)
        for tone in (PRAISE, COMPLAINT):
            tones[documents.compress(own == tone).astype(np.intp)] |= tone

    def _correct(self, document: int, correction: Correction) -> None:
        states = self.states[:, document]
        if correction.tone:  # a document that is said to be positive complains of nothing
            self.tones[document] = tone = TONES.index(correction.tone)
            self.clause_tones[self.offsets[document] : self.offsets[document + 1]] &= tone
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
        first, end = map(int, np.searchsorted(self._clauses[theme], self.offsets[document : document + 2]))
        return self._clauses[theme][first:end] if self.states[theme, document] else np.empty(0, np.int64)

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
