"""A collection's themes as names and words: found, completed, and applied to its documents."""

from collections.abc import Mapping, Sequence
from functools import partial

from yomifuda.core.arrays import Ints
from yomifuda.core.findings import ThemeSuggestions
from yomifuda.store.clauses import clause_sample, clause_words_among
from yomifuda.store.snapshot import Snapshot
from yomifuda.text.listed import ListedTerms
from yomifuda.themes.coding import Coding, theme_clauses
from yomifuda.themes.given import complete_codebook, suggestions
from yomifuda.themes.groups import Theme, find_themes
from yomifuda.themes.index import Sample
from yomifuda.themes.meanings import meanings_of
from yomifuda.themes.ratings import with_learned_tone

Codebook = dict[str, tuple[str, ...]]


def sample_of(snapshot: Snapshot) -> Sample:
    return clause_sample(snapshot.connection, snapshot.settings.seed, snapshot.array("slots/dead"))


def make_codebook(sample: Sample, listed: ListedTerms, given: Mapping[str, Sequence[str]] | None) -> Codebook:
    """The given themes, with words for those that lack them; or else found ones."""
    themes = find_themes(sample, listed) if given is None else complete_codebook(sample, given, listed)
    return {theme.name: theme.words for theme in themes}


def _themes(snapshot: Snapshot) -> tuple[Theme, ...]:
    return tuple(Theme(*theme) for theme in snapshot.codebook.items())


def suggest(snapshot: Snapshot) -> ThemeSuggestions:
    def gather() -> ThemeSuggestions:
        sample = snapshot.remember_beyond_edits("clause sample", None, lambda: sample_of(snapshot))
        meanings = snapshot.remember_beyond_edits(
            "meanings", None, lambda: meanings_of(sample, snapshot.whole_terms)
        )
        found = suggestions(sample, meanings, _themes(snapshot), snapshot.whole_terms)
        return ThemeSuggestions(found.words, {theme.name: list(theme.words) for theme in found.missed})

    words, missed = snapshot.remember_beyond_edits("suggestions", _themes(snapshot), gather)
    rejected = snapshot.fact("rejected_words")
    return ThemeSuggestions(
        {name: [word for word in own if word not in rejected.get(name, ())] for name, own in words.items()},
        missed,
    )


def coding_of(snapshot: Snapshot) -> Coding:
    """By slot. Counts, filters and exports all come from this, so they agree."""

    def find_clauses() -> list[Ints]:
        """Only for the themes whose words have changed since it was last asked."""
        latest: dict[tuple[str, ...], Ints] = snapshot.remember_latest("theme clauses", None, dict)
        known = latest.copy()
        if new := [words for words in snapshot.codebook.values() if words not in known]:
            read = partial(clause_words_among, snapshot.connection)
            known.update(zip(new, theme_clauses(read, new, snapshot.whole_terms), strict=True))
        latest.clear()
        latest.update({words: known[words] for words in snapshot.codebook.values()})
        return [known[words] for words in snapshot.codebook.values()]

    def read_tones(learned: Mapping[str, int]) -> tuple[Ints, Ints]:
        tones = snapshot.lists("clauses", "tones")
        return tones.offsets, with_learned_tone(tones.values, snapshot.array("clauses/phrases"), learned)

    def code() -> Coding:
        clauses, learned = find_clauses(), snapshot.fact("learned_tones")
        tones = snapshot.remember_latest("clause tones", tuple(learned.items()), lambda: read_tones(learned))
        return Coding(list(snapshot.codebook), clauses, *tones, snapshot.corrections)

    def latest() -> Coding:
        basis = repr((snapshot.codebook, snapshot.corrections, snapshot.fact("learned_tones")))
        return snapshot.remember_latest("coding", basis, code)

    return snapshot.remember(("coding", *snapshot.codebook.items()), latest)
