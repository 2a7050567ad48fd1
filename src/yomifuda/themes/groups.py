"""Found themes: groups of words that a person would count as one subject."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, group_starts, row_of_each
from yomifuda.text.listed import ListedTerms
from yomifuda.text.vectors import cosines
from yomifuda.themes.index import Sample
from yomifuda.themes.meanings import ALIKE, RELATED, SYNONYMOUS, Meanings, meanings_of

_FEWEST_THEMES, _MOST_THEMES = 10, 30
_FEWEST_SENTENCES = 5  # with a theme's commonest word, unless that leaves too few themes
_MOST_SEEDS = 400

# Cosines in the collection: between the words of one subject, of a word that joins it later, and of an
# adjective that is said of little else ("helpful staff").
_ONE_SUBJECT, _JOINS, _BOUND = 0.57, 0.7, 0.8
_TOLL = 0.1  # common words all look alike, so each tenfold of uses takes this much off a cosine
_PARTNERS_DIFFER = 0.3  # a cosine
_AKIN = 0.4  # in language at large: a leading verb so near to the head speaks for the theme too
_SAID_OF = 1 / 3  # of a predicate's sentences: a subject that is in so many takes it
# Company may raise the cosine that two words have in language at large: freely once both are in so many
# sentences, and for an adjective by so much.
_CONVINCING, _ADJECTIVE_SLACK = 7, 0.15
# As shares of the commonest subject's sentences: a major noun, and a virtue that is a subject itself.
_MAJOR, _COMMON_VIRTUE = 0.2, 0.12
_WELL_ATTESTED = 40  # sentences

# What a clause adds to its theme's rank.
_TONE_WEIGHTS = (1.0, 2.0, 3.0)  # with no tone, with praise, and with a complaint
_SHARED_WEIGHT, _LEADING = 0.3, 10  # where its sentence has a larger theme, among so many leading ones
_NAME_WEIGHT = 0.05  # brands and places are seldom what people judge
_KEYNESS_POWER, _MOST_KEYNESS = 0.3, 3


class Theme(NamedTuple):
    name: str
    words: tuple[str, ...]


def find_themes(sample: Sample, listed: ListedTerms) -> list[Theme]:
    """The weightiest first."""
    meanings = meanings_of(sample, listed)
    return [theme_of(meanings, words) for words in find_groups(sample, meanings, meanings.is_telling)]


def theme_of(meanings: Meanings, words: Ints) -> Theme:
    return Theme(meanings.spellings[_head(meanings, words)], meanings.spelled(words))


def find_groups(sample: Sample, meanings: Meanings, is_free: Bools) -> list[Ints]:
    """The subjects that the free words make, the weightiest first."""
    seeds = np.flatnonzero(meanings.is_seed & is_free)[:_MOST_SEEDS]
    if not meanings.is_subject[seeds].any():
        return []
    labels = _clusters(_likeness(meanings, seeds), np.sqrt(meanings.counts[seeds]))
    clusters = _with_predicates_attached(meanings, [seeds[labels == label] for label in np.unique(labels)])
    owners = np.where(is_free, meanings.owners(meanings.centres(clusters), _JOINS), -1)
    for number, words in enumerate(clusters):
        owners[words] = number
    groups = [_without_strays(meanings, np.flatnonzero(owners == number)) for number in range(len(clusters))]
    groups = [groups[number] for number in np.argsort(-_worth(sample, meanings, groups), kind="stable")]
    common = [words for words in groups if meanings.counts[words].max() >= _FEWEST_SENTENCES]
    return common[:_MOST_THEMES] if len(common) >= _FEWEST_THEMES else groups[:_FEWEST_THEMES]


def _likeness(meanings: Meanings, words: Ints) -> Floats:
    """Between each two words; minus infinity if they may not share a cluster."""
    counts = meanings.counts[words]
    here, general, partners = (
        cosines(each, each)
        for each in (meanings.vectors[words], meanings.general[words], meanings.partners[words])
    )
    # Company alone does not join two words if one is rare, or an adjective: "clean" is no kind of room.
    slack = np.where(meanings.is_adjective[words], _ADJECTIVE_SLACK, _slack(counts))
    sizes = np.log10(counts)
    tolls = (sizes - np.average(sizes, weights=np.sqrt(counts))) * _TOLL / 2
    likeness = np.minimum(here, general + np.minimum.outer(slack, slack)) - np.add.outer(tolls, tolls)

    # Lesser words do not bridge two major ones. Nor does the table, if their partners differ: カメラ, 画面.
    is_major = meanings.is_subject[words] & (counts > max(_MAJOR * _largest(meanings), _WELL_ATTESTED))
    differ = (likeness < _ONE_SUBJECT) | (general > ALIKE) & (general < SYNONYMOUS) & (
        partners < _PARTNERS_DIFFER
    )
    return np.where(np.outer(is_major, is_major) & differ, -np.inf, likeness).astype(np.float32)


def _slack(counts: Ints) -> Floats:
    return np.square(counts / _CONVINCING)


def _largest(meanings: Meanings) -> int:
    return int(meanings.counts[meanings.is_subject].max())


def _clusters(likeness: Floats, weights: Floats) -> Ints:
    """Weighted average linkage, which overwrites its arguments. Gives one member of each one's cluster."""
    labels = np.arange(len(weights))
    np.fill_diagonal(likeness, -np.inf)
    while likeness.flat[nearest := int(likeness.argmax())] >= _ONE_SUBJECT:
        kept, merged = divmod(nearest, len(labels))
        total = weights[kept] + weights[merged]
        mean = (likeness[kept] * weights[kept] + likeness[merged] * weights[merged]) / total
        likeness[kept] = likeness[:, kept] = mean
        likeness[merged] = likeness[:, merged] = -np.inf
        weights[kept], labels[labels == merged] = total, kept
    return labels


def _needs_subject(meanings: Meanings, words: Ints) -> bool:
    """Whether a cluster is led by a verb, or by an adjective without its own noun (clean: cleaning)."""
    nouns, general = words[meanings.is_subject[words]], meanings.general
    has_noun = words[0] in nouns or (cosines(general[nouns], general[words[:1]]) > ALIKE).any()
    return bool(meanings.is_verb[words[0]] or not has_noun)


def _with_predicates_attached(meanings: Meanings, clusters: list[Ints]) -> list[Ints]:
    """Join 届く and 遅い to the subject that they are said of.

    They need nouns half as common as themselves, there or in their own cluster. Alone, they make a heap.
    But a common virtue that is said of many things, such as 清潔, is a subject itself.
    """
    is_predicate = np.array([_needs_subject(meanings, words) for words in clusters], np.bool_)
    centres, kept = meanings.centres(clusters), dict(enumerate(clusters))
    likeness = cosines(centres, centres)
    is_host, owners = ~is_predicate, np.full(len(meanings.keys), len(clusters))
    for number, words in enumerate(clusters):
        owners[meanings.plain(words)] = number
    firsts = np.array([words[0] for words in clusters])
    is_bound = cosines(meanings.vectors[firsts], meanings.vectors[firsts[~is_predicate]]) > _BOUND
    is_common = meanings.counts[firsts] > max(_COMMON_VIRTUE * _largest(meanings), _WELL_ATTESTED)
    stands_alone = meanings.is_virtue[firsts] & is_common & ~is_bound.any(axis=1)
    for number in np.flatnonzero(is_predicate & ~stands_alone).tolist():
        words = clusters[number]
        met = np.bincount(owners, meanings.together[words].sum(axis=0))[: len(clusters)]
        met = met / max(meanings.together[words, words].sum(), 1)
        ties = np.maximum(likeness[number] / RELATED, met / _SAID_OF) * is_host
        # The commonest subject meets every predicate, so likeness has a say among those that are tied to it.
        host = int(np.where(ties > 1, likeness[number] + met, -np.inf).argmax())
        half = meanings.counts[words[0]] / 2
        if ties[host] > 1 and meanings.counts[clusters[host]].sum() >= half:
            kept[host] = np.append(kept[host], kept.pop(number))
        elif meanings.counts[words[meanings.is_subject[words]]].max(initial=0) < half:
            del kept[number]
        else:
            is_host[number] = True
    return list(kept.values())


def _head(meanings: Meanings, words: Ints) -> int:
    """The commonest noun, unless a verb or adjective is far commoner."""
    fitness = meanings.counts[words] * (meanings.is_seed[words] + 4 * meanings.is_subject[words])
    return int(words[fitness.argmax()])


def _without_strays(meanings: Meanings, words: Ints) -> Ints:
    """A noun or verb must be near the head, and a rare one must mean much the same as a commoner member."""
    head, counts, general = _head(meanings, words), meanings.counts[words], meanings.general[words]
    leads = (
        [head, words[0]] if cosines(general[:1], meanings.general[[head]]) > _AKIN else [head]
    )  # 配送, 届く
    nearness = cosines(meanings.vectors[words], meanings.vectors[leads]).max(axis=1)
    nearness -= _TOLL * np.log10(counts / meanings.counts[head])
    nearness[meanings.is_adjective[words]] = 1
    # Anything can be 便利, so a few shared sentences do not tie a virtue to one subject.
    is_chance = meanings.is_virtue[words] & (counts < _CONVINCING)
    slack = np.where(is_chance, np.minimum(_slack(counts), _ADJECTIVE_SLACK), _slack(counts))
    support = np.tril(cosines(general, general), -1).max(axis=1) + slack
    kept: Ints = words[(words == head) | (np.minimum(nearness, support) > _ONE_SUBJECT)]
    return kept


def _worth(sample: Sample, meanings: Meanings, groups: list[Ints]) -> Floats:
    """How much each group is spoken of, judged, and peculiar to the collection."""
    boosts = 10 ** (_KEYNESS_POWER * meanings.keyness.clip(0, _MOST_KEYNESS))
    boosts[meanings.is_name] *= _NAME_WEIGHT
    owners, factors = np.full(len(sample.keys), -1, np.int32), []
    for number, words in enumerate(map(meanings.plain, groups)):
        owners[np.searchsorted(sample.keys, meanings.keys[words])] = number
        factors.append(np.average(boosts[words], weights=meanings.counts[words]))
    used = owners.take(sample.words)
    cells = np.sort((used.astype(np.int64) << 32 | row_of_each(sample.offsets))[used >= 0])
    cells = cells[group_starts(cells)]
    numbers, clauses = cells >> 32, cells & 0xFFFFFFFF
    weights = np.take(_TONE_WEIGHTS, sample.tones[clauses]) * np.take(factors, numbers)

    ranks = np.argsort(np.argsort(-np.bincount(numbers, weights), kind="stable"))[numbers].clip(max=_LEADING)
    sentences, best = sample.sentences[clauses], np.full(sample.sentences[-1] + 1, _LEADING)
    np.minimum.at(best, sentences, ranks)
    weights[best[sentences] < ranks] *= _SHARED_WEIGHT
    return np.bincount(numbers, weights).astype(np.float64)
