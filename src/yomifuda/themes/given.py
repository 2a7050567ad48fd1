"""The user's own themes: words for a bare name, further words, and the subjects that they miss."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Floats
from yomifuda.text.listed import ListedTerms
from yomifuda.text.vectors import cosines, unit, weighted_means, word_vectors
from yomifuda.themes.groups import Theme, find_groups, theme_of
from yomifuda.themes.index import Sample
from yomifuda.themes.meanings import ALIKE, RELATED, SYNONYMOUS, Meanings, meanings_of
from yomifuda.themes.words import phrase_keys

_MOST_SUGGESTED, _MOST_MISSED = 8, 5
_BELONGS, _MAY_BELONG = 0.75, 0.63  # cosines in the collection, between a word and a theme's centre
_STRESS = 9  # in a name, a word of one character counts for next to nothing
_SHARPNESS = 20  # how far the nearest of the words that a theme starts from outweigh the rest
_FEWEST_SENTENCES = 8  # with words like a name, for a collection to speak of it with no synonym
_SELDOM = 0.002  # of sentences: writers have no word for a name whose synonyms are in fewer
# The cosine at which a name claims a subject that is in every sentence; each tenfold rarer needs more.
_CLAIMS, _CLAIM_TOLL = 0.4, 0.1


class Suggestions(NamedTuple):
    words: dict[str, list[str]]  # further words, by the theme's name
    missed: list[Theme]  # the largest subjects that no theme has


def complete_codebook(
    sample: Sample,
    codebook: Mapping[str, Sequence[str]],
    listed: ListedTerms,
    meanings: Meanings | None = None,
) -> list[Theme]:
    """Find words for the themes that have none. The others stay as they were given."""
    themes = [Theme(name, tuple(words) or (name,)) for name, words in codebook.items()]
    if all(codebook.values()):
        return themes
    further, _ = _further_words(sample, meanings or meanings_of(sample, listed), themes, listed, _BELONGS)
    return [
        theme if codebook[theme.name] else Theme(theme.name, theme.words + words)
        for theme, words in zip(themes, further, strict=True)
    ]


def suggestions(
    sample: Sample, meanings: Meanings, themes: Sequence[Theme], listed: ListedTerms
) -> Suggestions:
    further, is_free = _further_words(sample, meanings, themes, listed, _MAY_BELONG)
    return Suggestions(
        {theme.name: list(words[:_MOST_SUGGESTED]) for theme, words in zip(themes, further, strict=True)},
        [theme_of(meanings, group) for group in find_groups(sample, meanings, is_free)[:_MOST_MISSED]],
    )


def _further_words(
    sample: Sample, meanings: Meanings, themes: Sequence[Theme], listed: ListedTerms, least: float
) -> tuple[list[tuple[str, ...]], Bools]:
    """The words that each theme should have too, and whether each word is then still in no theme."""
    is_own = np.zeros((len(themes), len(meanings.keys)), np.bool_)
    nearness = np.zeros(is_own.shape)  # in language at large
    for number, theme in enumerate(themes):
        whole = [keys[0] for keys in phrase_keys(theme.words, listed) if len(keys) == 1]
        is_own[number] = np.isin(meanings.keys, np.array(whole, np.uint64))
        general = word_vectors([theme.name, *theme.words], _STRESS)[0]
        nearness[number] = cosines(general, meanings.general).max(axis=0)
    nearness[is_own] = 1
    is_free = meanings.is_telling & ~is_own.any(axis=0) & ~meanings.holds[:, is_own.any(axis=0)].any(axis=1)
    centres = _centres(meanings, nearness, is_own)
    owners = np.where(is_free, meanings.owners(centres, least), -1)
    for number, row in enumerate(nearness):
        if meanings.is_virtue[row > ALIKE][:1].any():  # cleanliness is not the things that are clean
            owners[(owners == number) & (row < RELATED)] = -1

    # Writers may have no word for the name (接客), and still say much of its subject (スタッフ).
    sentences = sample.sentences.max(initial=0) + 1
    is_unsaid = ((nearness > SYNONYMOUS) * meanings.counts).sum(axis=1) < _SELDOM * sentences
    if len(unsaid := np.flatnonzero(is_unsaid & centres.any(axis=1))):
        groups = find_groups(sample, meanings, meanings.is_telling)
        groups = [words for words in groups if is_free[words[0]] and owners[words[0]] < 0]
        shares = np.array([meanings.counts[words].sum() for words in groups]) / sentences
        claims = cosines(centres[unsaid], meanings.centres(groups)) + _CLAIM_TOLL * np.log10(shares)
        for number, row in zip(unsaid.tolist(), claims, strict=True):
            if row.max(initial=0) > _CLAIMS:
                words = groups[row.argmax()]
                owners[words[is_free[words] & (owners[words] < 0)]] = number
    further = [meanings.spelled(np.flatnonzero(owners == number)) for number in range(len(themes))]
    return further, is_free & (owners < 0)


def _centres(meanings: Meanings, nearness: Floats, is_own: Bools) -> Floats:
    """Where the user's themes lie among the collection's words; zero for one that it never speaks of."""
    is_near = meanings.is_telling & (nearness == nearness.max(axis=0, initial=ALIKE))
    is_spoken = (is_own | is_near & (nearness > SYNONYMOUS)).any(axis=1)
    is_spoken |= is_near @ meanings.counts >= _FEWEST_SENTENCES
    centres = weighted_means(
        np.exp(nearness * _SHARPNESS) * (is_own | is_near) * is_spoken[:, None], meanings.vectors
    )

    # A name is often a word that writers seldom use, so it moves towards the related words that they do.
    owners = meanings.owners(centres, RELATED)
    related = [np.flatnonzero(owners == number) for number in range(len(centres))]
    return unit(centres + meanings.centres(related))
