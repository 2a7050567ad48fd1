"""Themes: groups of words that a person would count as one subject, and the clauses that speak of them."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, locate, row_of_each
from yomifuda.text.listed import ListedTerms
from yomifuda.text.vectors import cosines, unit, weighted_means, word_vectors
from yomifuda.themes.index import ClauseWords, Sample
from yomifuda.themes.meanings import Meanings, meanings_of
from yomifuda.themes.words import phrase_keys

_FEWEST_THEMES, _MOST_THEMES = 10, 30
_FEWEST_SENTENCES = 5  # with a theme's commonest word, unless that leaves too few themes
_MOST_SEEDS = 400
_MOST_SUGGESTED, _MOST_MISSED = 8, 5
_CLAUSES_A_MENTION = 60  # in a longer document, a theme needs one clause in this many

# Cosines in the collection: on average between two clusters, and between a word or cluster and a centre.
_ONE_SUBJECT = 0.57
_BELONGS, _MAY_BELONG, _RELATED = 0.73, 0.63, 0.47
_MARGIN = 0.1  # how much nearer than a seed any other word must be
# Cosines in language at large, with a given theme: of the words that it starts from, and of any word.
_NAMED, _FAINT = 0.58, 0.1
_SHARPNESS = 20  # how far the nearest of the starting words outweigh the rest


class Theme(NamedTuple):
    name: str
    words: tuple[str, ...]


class Suggestions(NamedTuple):
    words: dict[str, list[str]]  # further words, by the theme's name
    missed: list[Theme]  # the largest subjects that no theme has


def theme_clauses(clauses: ClauseWords, themes: Sequence[Theme], listed: ListedTerms) -> list[Ints]:
    """The clauses that speak of each theme, in order. A document has a theme if one of its clauses does."""
    needs = iter(phrase_keys([word for theme in themes for word in theme.words], listed))
    wanted = [[locate(clauses.keys, next(needs)) for _ in theme.words] for theme in themes]
    wanted = [[places for places in words if (places >= 0).all()] for words in wanted]
    is_wanted = np.zeros(len(clauses.keys), np.bool_)
    for words in wanted:
        for places in words:
            is_wanted[places] = True
    uses = np.flatnonzero(is_wanted[clauses.words])
    pairs = np.sort(clauses.words[uses].astype(np.int64) << 32 | row_of_each(clauses.offsets)[uses])

    def clauses_of(place: int) -> Ints:
        first, end = np.searchsorted(pairs, [place << 32, place + 1 << 32])
        return pairs[first:end] & 0xFFFFFFFF

    needed = np.bincount(clauses.documents) / _CLAUSES_A_MENTION
    found: list[Ints] = []
    for words in wanted:
        speaks = np.zeros(len(clauses.documents), np.bool_)
        for places in words:
            speaks[reduce(np.intersect1d, map(clauses_of, places.tolist()))] = True
        numbers = np.flatnonzero(speaks)
        documents = clauses.documents[numbers]
        found.append(numbers[np.bincount(documents)[documents] >= needed[documents]])
    return found


def find_themes(sample: Sample, listed: ListedTerms) -> list[Theme]:
    """The weightiest first."""
    meanings = meanings_of(sample, listed)
    return [_theme(meanings, words) for words in _groups(meanings, meanings.is_telling)]


def complete_codebook(
    sample: Sample, codebook: Mapping[str, Sequence[str]], listed: ListedTerms
) -> list[Theme]:
    """Find words for the themes that have none. The others stay as they were given."""
    themes = [Theme(name, tuple(words) or (name,)) for name, words in codebook.items()]
    if all(codebook.values()):
        return themes
    meanings = meanings_of(sample, listed)
    further, _ = _further_words(meanings, themes, listed, _BELONGS)
    return [
        theme if codebook[theme.name] else Theme(theme.name, theme.words + _spelled(meanings, words))
        for theme, words in zip(themes, further, strict=True)
    ]


def suggestions(sample: Sample, themes: Sequence[Theme], listed: ListedTerms) -> Suggestions:
    meanings = meanings_of(sample, listed)
    further, is_free = _further_words(meanings, themes, listed, _MAY_BELONG)
    words = [list(_spelled(meanings, own[:_MOST_SUGGESTED])) for own in further]
    missed = [_theme(meanings, group) for group in _groups(meanings, is_free)[:_MOST_MISSED]]
    return Suggestions({theme.name: own for theme, own in zip(themes, words, strict=True)}, missed)


def _groups(meanings: Meanings, is_free: Bools) -> list[Ints]:
    """The subjects that the free words make, the weightiest first."""
    seeds = np.flatnonzero(meanings.is_seed & is_free)[:_MOST_SEEDS]
    vectors = meanings.vectors[seeds]
    labels = _clusters(cosines(vectors, vectors), np.sqrt(meanings.counts[seeds]))
    clusters = [seeds[labels == label] for label in np.unique(labels[meanings.is_subject[seeds]])]
    clusters = _with_predicates_attached(meanings, clusters)
    owners = _owners(meanings, _centres(meanings, clusters), _BELONGS)
    # A word that only joins a theme may not outweigh it, as 商品 would 付属品.
    sizes = np.array([*(meanings.counts[words].sum() for words in clusters), 0])
    owners[~is_free | (meanings.counts > sizes[owners])] = -1
    for number, words in enumerate(clusters):
        owners[words] = number
    groups: list[Ints] = [np.flatnonzero(owners == number) for number in range(len(clusters))]
    groups.sort(key=lambda words: -meanings.worth[_plain(meanings, words)].sum())
    common = [words for words in groups if meanings.counts[words].max() >= _FEWEST_SENTENCES]
    return common[:_MOST_THEMES] if len(common) >= _FEWEST_THEMES else groups[:_FEWEST_THEMES]


def _clusters(likeness: Floats, weights: Floats) -> Ints:
    """Weighted average linkage, which overwrites its arguments. Gives one member of each one's cluster."""
    labels = np.arange(len(weights))
    np.fill_diagonal(likeness, -np.inf)
    while likeness.max(initial=0) >= _ONE_SUBJECT:
        kept, merged = divmod(int(likeness.argmax()), len(labels))
        total = weights[kept] + weights[merged]
        mean = (likeness[kept] * weights[kept] + likeness[merged] * weights[merged]) / total
        likeness[kept] = likeness[:, kept] = mean
        likeness[merged] = likeness[:, merged] = -np.inf
        weights[kept], labels[labels == merged] = total, kept
    return labels


def _needs_subject(meanings: Meanings, words: Ints) -> bool:
    """Whether a cluster is led by a verb, or by an adjective without its own noun (clean: cleaning)."""
    nouns = words[meanings.is_subject[words]]
    has_noun = (
        words[0] in nouns or cosines(meanings.general[nouns], meanings.general[words[:1]]).max() > _NAMED
    )
    return bool(meanings.is_verb[words[0]] or not has_noun)


def _with_predicates_attached(meanings: Meanings, clusters: list[Ints]) -> list[Ints]:
    """Join 届く and 遅い to the subject that they are said of.

    They need nouns half as common as themselves, there or in their own cluster. Alone, they make a heap.
    """
    is_predicate = np.array([_needs_subject(meanings, words) for words in clusters], np.bool_)
    centres, kept = _centres(meanings, clusters), dict(enumerate(clusters))
    likeness = cosines(centres, centres) * ~is_predicate
    for number in np.flatnonzero(is_predicate).tolist():
        words, host = clusters[number], int(likeness[number].argmax())
        half = meanings.counts[words[0]] / 2
        if likeness[number, host] > _RELATED and meanings.counts[clusters[host]].sum() >= half:
            kept[host] = np.append(kept[host], kept.pop(number))
        elif meanings.counts[words[meanings.is_subject[words]]].max() < half:
            del kept[number]
    return list(kept.values())


def _centres(meanings: Meanings, groups: Sequence[Ints]) -> Floats:
    weights = np.zeros((len(groups), len(meanings.keys)))
    for row, words in zip(weights, groups, strict=True):
        row[words] = np.sqrt(meanings.counts[words])
    return weighted_means(weights, meanings.vectors)


def _owners(meanings: Meanings, centres: Floats, least: float) -> Ints:
    """The centre that each word is nearest, or -1 if none is near enough."""
    # The table sets even a fitting verb further from its nouns than they are from each other.
    margins = np.where(meanings.is_seed, -_MARGIN * meanings.is_verb, _MARGIN)
    floors = np.where(meanings.is_telling, least + margins, np.inf)
    owners: Ints = np.column_stack([floors, cosines(meanings.vectors, centres)]).argmax(axis=1) - 1
    return owners


def _further_words(
    meanings: Meanings, themes: Sequence[Theme], listed: ListedTerms, least: float
) -> tuple[list[Ints], Bools]:
    """The words that each theme should have too, and whether each word is then still in no theme."""
    is_own = np.zeros((len(themes), len(meanings.keys)), np.bool_)
    nearness = np.zeros(is_own.shape)
    for number, theme in enumerate(themes):
        whole = [keys[0] for keys in phrase_keys(theme.words, listed) if len(keys) == 1]
        is_own[number] = np.isin(meanings.keys, np.array(whole, np.uint64))
        nearness[number] = cosines(word_vectors([theme.name, *theme.words])[0], meanings.general).max(axis=0)
    nearness[is_own] = 1
    owned = np.nonzero(is_own)[1]
    is_taken = np.count_nonzero(meanings.holds[:, owned], axis=1) > 0
    is_taken[owned] = True
    owners = _owners(meanings, _given_centres(meanings, nearness, is_own), least)
    is_jargon = ~meanings.general.any(axis=1)
    further = [
        np.flatnonzero((owners == number) & ~is_taken & (is_jargon | (row > _FAINT)))
        for number, row in enumerate(nearness)
    ]
    for words in further:
        is_taken[words] = True
    return [_plain(meanings, words) for words in further], ~is_taken


def _given_centres(meanings: Meanings, nearness: Floats, is_own: Bools) -> Floats:
    """Where the user's themes lie among the collection's words; zero for one that it never speaks of."""
    is_near = meanings.is_telling & (nearness == nearness.max(axis=0, initial=_NAMED))
    weights = np.exp(nearness * _SHARPNESS) * np.sqrt(meanings.counts) * (is_own | is_near)
    centres = weighted_means(weights, meanings.vectors)

    # A name is often a word that writers seldom use, so it moves towards the related words that they do.
    owners = _owners(meanings, centres, _RELATED)
    related = [np.flatnonzero(owners == number) for number in range(len(centres))]
    return unit(centres + _centres(meanings, related))


def _theme(meanings: Meanings, words: Ints) -> Theme:
    """Named after its commonest noun, unless a verb or adjective is far commoner."""
    fitness = meanings.counts[words] * (meanings.is_seed[words] + 4 * meanings.is_subject[words])
    return Theme(meanings.spellings[words[fitness.argmax()]], _spelled(meanings, _plain(meanings, words)))


def _plain(meanings: Meanings, words: Ints) -> Ints:
    """Without the compounds of other members, which add nothing."""
    plain: Ints = words[~meanings.holds[np.ix_(words, words)].any(axis=1)]
    return plain


def _spelled(meanings: Meanings, words: Ints) -> tuple[str, ...]:
    return tuple(meanings.spellings[word] for word in words.tolist())
