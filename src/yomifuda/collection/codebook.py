"""A collection's themes as names and words: found, completed, and applied to its documents."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Ints
from yomifuda.core.findings import ThemeSuggestions
from yomifuda.store.clauses import BATCH_MARKS, clause_sample, word_uses
from yomifuda.store.snapshot import Snapshot, Value
from yomifuda.text.listed import ListedTerms
from yomifuda.themes.coding import CodedTheme, Coding, Tones, theme_clauses
from yomifuda.themes.given import complete_codebook, suggestions
from yomifuda.themes.groups import Theme, find_themes
from yomifuda.themes.index import Sample
from yomifuda.themes.meanings import Meanings, meanings_of
from yomifuda.themes.ratings import with_learned_tone

Words = tuple[str, ...]
Codebook = dict[str, Words]


def sample_of(snapshot: Snapshot) -> Sample:
    return clause_sample(snapshot.connection, snapshot.settings.seed, snapshot.array("slots/dead"))


def make_codebook(sample: Sample, listed: ListedTerms, given: Mapping[str, Sequence[str]] | None) -> Codebook:
    """The given themes, with words for those that lack them; or else found ones."""
    themes = find_themes(sample, listed) if given is None else complete_codebook(sample, given, listed)
    return {theme.name: theme.words for theme in themes}


def _meanings(snapshot: Snapshot) -> tuple[Sample, Meanings]:
    def gather() -> tuple[Sample, Meanings]:
        sample = sample_of(snapshot)
        return sample, meanings_of(sample, snapshot.whole_terms)

    return snapshot.remember_beyond_edits("meanings", None, gather)


def completed(snapshot: Snapshot, given: Mapping[str, Sequence[str]]) -> Codebook:
    """With the collection's words for the themes that have none."""
    if all(given.values()):
        return {name: tuple(words) for name, words in given.items()}
    sample, meanings = _meanings(snapshot)
    return dict(complete_codebook(sample, given, snapshot.whole_terms, meanings))


def _themes(snapshot: Snapshot) -> tuple[Theme, ...]:
    return tuple(Theme(*theme) for theme in snapshot.codebook.items())


def suggest(snapshot: Snapshot) -> ThemeSuggestions:
    def gather() -> ThemeSuggestions:
        found = suggestions(*_meanings(snapshot), _themes(snapshot), snapshot.whole_terms)
        return ThemeSuggestions(found.words, {theme.name: list(theme.words) for theme in found.missed})

    words, missed = snapshot.remember_beyond_edits("suggestions", _themes(snapshot), gather)
    rejected = snapshot.fact("rejected_words")
    return ThemeSuggestions(
        {name: [word for word in own if word not in rejected.get(name, ())] for name, own in words.items()},
        missed,
    )


def _renewed(
    snapshot: Snapshot, kept: dict[Words, Value], make: Callable[[list[Words]], list[Value]]
) -> dict[Words, Value]:
    """A value for each theme, made only if its words are new. `kept` is left with just these."""
    known = kept.copy()
    if new := [words for words in snapshot.codebook.values() if words not in known]:
        known.update(zip(new, make(new), strict=True))
    kept.clear()
    kept.update({words: known[words] for words in snapshot.codebook.values()})
    return known


class _Found(NamedTuple):
    clauses: dict[Words, Ints]
    among: int  # the number of all clauses, from which those of further batches count


def _theme_clauses(snapshot: Snapshot) -> dict[Words, Ints]:
    def find(themes: list[Words], first_batch: int = 0) -> list[Ints]:
        read_uses = partial(word_uses, snapshot.connection, first_batch)
        return theme_clauses(read_uses, themes, snapshot.whole_terms)

    def grow(earlier: _Found | None, first_batch: int) -> _Found:
        clauses = earlier.clauses.copy() if earlier else {}
        if earlier and clauses:
            for words, more in zip(list(clauses), find(list(clauses), first_batch), strict=True):
                clauses[words] = np.concatenate([clauses[words], more + earlier.among])
        return _Found(clauses, len(snapshot.array("clauses/tones")))

    return _renewed(snapshot, snapshot.remember_growing("theme clauses", BATCH_MARKS, grow).clauses, find)


def coding_of(snapshot: Snapshot) -> Coding:
    """By slot. Counts, filters and exports all come from this, so they agree."""

    def read_tones(learned: Mapping[str, int]) -> Tones:
        offsets, signs = snapshot.lists("clauses", "tones")
        if learned:
            signs = with_learned_tone(signs, snapshot.array("clauses/phrases"), learned)
        return Tones(offsets, signs)

    def code(tones: Tones) -> Coding:
        clauses = _theme_clauses(snapshot)
        known: dict[Words, CodedTheme] = snapshot.remember_latest("coded themes", tones, dict)
        coded = _renewed(snapshot, known, lambda new: [tones.coded(clauses[words]) for words in new])
        themes = [coded[words] for words in snapshot.codebook.values()]
        return Coding(list(snapshot.codebook), themes, tones, snapshot.corrections)

    def latest() -> Coding:
        learned = snapshot.fact("learned_tones")
        tones = snapshot.remember_latest("tones", tuple(learned.items()), lambda: read_tones(learned))
        basis = tones, repr((snapshot.codebook, snapshot.corrections))
        return snapshot.remember_latest("coding", basis, lambda: code(tones))

    return snapshot.remember(("coding", *snapshot.codebook.items()), latest)
