"""A collection's themes as names and words: found, completed, and applied to its documents."""

from collections.abc import Mapping, Sequence
from functools import partial

from yomifuda.core.findings import ThemeSuggestions
from yomifuda.store.clauses import clause_sample, word_uses
from yomifuda.store.snapshot import Snapshot
from yomifuda.text.listed import ListedTerms
from yomifuda.themes.coding import CodedTheme, Coding, Tones, theme_clauses
from yomifuda.themes.given import complete_codebook, suggestions
from yomifuda.themes.groups import Theme, find_themes
from yomifuda.themes.index import Sample
from yomifuda.themes.meanings import Meanings, meanings_of
from yomifuda.themes.ratings import with_learned_tone

Codebook = dict[str, tuple[str, ...]]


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


def coding_of(snapshot: Snapshot) -> Coding:
    """By slot. Counts, filters and exports all come from this, so they agree."""

    def read_tones(learned: Mapping[str, int]) -> Tones:
        offsets, signs = snapshot.lists("clauses", "tones")
        if learned:
            signs = with_learned_tone(signs, snapshot.array("clauses/phrases"), learned)
        return Tones(offsets, signs)

    def code_themes(tones: Tones) -> list[CodedTheme]:
        """Only those whose words have changed since it was last asked."""
        latest: dict[tuple[str, ...], CodedTheme] = snapshot.remember_latest("coded themes", tones, dict)
        known = latest.copy()
        if new := [words for words in snapshot.codebook.values() if words not in known]:
            found = theme_clauses(partial(word_uses, snapshot.connection), new, snapshot.whole_terms)
            known.update(zip(new, map(tones.coded, found), strict=True))
        latest.clear()
        latest.update({words: known[words] for words in snapshot.codebook.values()})
        return [known[words] for words in snapshot.codebook.values()]

    def latest() -> Coding:
        learned = snapshot.fact("learned_tones")
        tones = snapshot.remember_latest("tones", tuple(learned.items()), lambda: read_tones(learned))
        return snapshot.remember_latest(
            "coding",
            (tones, repr((snapshot.codebook, snapshot.corrections))),
            lambda: Coding(list(snapshot.codebook), code_themes(tones), tones, snapshot.corrections),
        )

    return snapshot.remember(("coding", *snapshot.codebook.items()), latest)
