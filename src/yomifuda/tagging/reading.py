"""From documents to a vocabulary and the terms of each document, for any method."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, offsets_of
from yomifuda.core.documents import Document
from yomifuda.core.executor import Executor, Progress
from yomifuda.core.keys import Keys
from yomifuda.core.settings import Settings
from yomifuda.core.spool import Spool
from yomifuda.tagging.candidates import find_candidates
from yomifuda.tagging.evidence import Measure, Sign, has_sign
from yomifuda.tagging.general_words import general_keys, has_general_shape
from yomifuda.text.listed import ListedTerms, term_keys
from yomifuda.text.mentions import Mentions, Shard, count_compounds, in_batches
from yomifuda.text.tokens import Tokens, analyse
from yomifuda.text.vocabulary import Vocabulary, VocabularyBuilder

_SMALL_COLLECTION = 300  # documents; so few share so little that any whole term may be needed as a tag


class FoundTerms(NamedTuple):
    shard: Shard
    own_tags: list[tuple[str, ...]]  # by document


class TermFinder:
    """Finds a method's terms in analysed text."""

    def __init__(self, settings: Settings) -> None:
        self.listed = ListedTerms({**dict.fromkeys(settings.want, ()), **settings.technical_terms})
        self._is_default = settings.method == "default"

    def find(self, documents: Sequence[Document], tokens: Tokens) -> FoundTerms:
        if self._is_default:
            return FoundTerms(find_candidates(tokens, self.listed), [document.tags for document in documents])
        return FoundTerms(count_compounds(tokens, self.listed), [()] * len(documents))

    def find_all(self, documents: Iterable[Document], executor: Executor) -> Iterator[FoundTerms]:
        return executor.map(_analyse_and_find, self, in_batches(documents))


def _analyse_and_find(finder: TermFinder, documents: list[Document]) -> FoundTerms:
    return finder.find(documents, analyse(documents))


@dataclass(frozen=True)
class Reading:
    vocabulary: Vocabulary
    shards: list[Mentions]
    own_tag_offsets: Ints  # by document
    own_tags: Ints  # as terms

    @cached_property
    def spread(self) -> Ints:
        """How many documents have each term."""
        return _spread(self.shards, len(self.vocabulary))

    @cached_property
    def shard_offsets(self) -> Ints:
        return offsets_of([shard.document_count for shard in self.shards])

    @property
    def document_count(self) -> int:
        return int(self.shard_offsets[-1])


def gather(
    found: Iterable[FoundTerms], listed: ListedTerms, settings: Settings, progress: Progress
) -> Reading:
    builder, spool = VocabularyBuilder(), Spool()
    shards: list[Mentions] = []
    own_tags: list[tuple[str, ...]] = []
    for shard, tags in found:
        shards.append(builder.add(shard).kept_in(spool))
        own_tags.extend(tags)
        progress("Reading text", len(own_tags), None)

    spellings, tag_offsets, tag_keys = _key_own_tags(own_tags)
    spellings |= listed.spellings()
    given = np.array(list(spellings), np.uint64)
    kept = np.ones(len(builder.keys), np.bool_)
    if settings.method == "default":
        builder.include(given)
        kept = _worth_ranking(shards, len(builder.keys)) & ~np.isin(builder.keys, general_keys())
        kept |= np.isin(builder.keys, given)
    vocabulary, numbers = builder.finish(
        kept & ~np.isin(builder.keys, term_keys(settings.stopwords)), spellings
    )
    if settings.method == "default":
        kept = ~has_general_shape(vocabulary.spellings) | np.isin(vocabulary.keys, given)
        vocabulary = Vocabulary(vocabulary.keys[kept], list(compress(vocabulary.spellings, kept)))
        numbers = vocabulary.find(builder.keys)
    spool = Spool()
    for place, provisional in enumerate(shards):  # in place, so that two copies are never held
        shards[place] = provisional.renumbered(numbers).kept_in(spool)
    tag_terms = vocabulary.find(tag_keys)
    return Reading(vocabulary, shards, offsets_of(tag_terms >= 0)[tag_offsets], tag_terms[tag_terms >= 0])


def _key_own_tags(own_tags: Sequence[tuple[str, ...]]) -> tuple[dict[int, str], Ints, Keys]:
    """The user's commonest spelling of each tag, and the distinct tags of each document."""
    names = [name for name, _ in Counter(tag for tags in own_tags for tag in tags).most_common()]
    keys = dict(zip(names, term_keys(names).tolist(), strict=True))
    rows = [sorted({keys[tag] for tag in tags} - {0}) if tags else () for tags in own_tags]
    spellings = {keys[name]: name.strip() for name in reversed(names) if keys[name]}
    return (
        spellings,
        offsets_of([len(row) for row in rows]),
        np.array([key for row in rows for key in row], np.uint64),
    )


def _spread(shards: Sequence[Mentions], size: int) -> Ints:
    spread = np.zeros(size, np.int64)
    for shard in shards:
        np.add.at(spread, shard.terms, 1)
    return spread


def _worth_ranking(shards: Sequence[Mentions], size: int) -> Bools:
    """A candidate must stand alone somewhere, and be in two documents or matter much to one."""
    is_small = sum(shard.document_count for shard in shards) <= _SMALL_COLLECTION
    stands_alone, matters = np.zeros((2, size), np.bool_)
    for shard in shards:
        evidence = shard.evidence
        is_part = has_sign(evidence, Sign.OPENS_COMPOUND) | has_sign(evidence, Sign.CLOSES_COMPOUND)
        stands_alone[shard.terms[(shard.counts > 0) | (is_part == 0)]] = True
        weight = evidence[:, Measure.USES] + 2.0 * has_sign(evidence, Sign.TITLE)
        matters[shard.terms[(shard.counts > 0) & (is_small | (weight > 3))]] = True
    worth: Bools = stands_alone & ((_spread(shards, size) > 1) | matters)
    return worth
