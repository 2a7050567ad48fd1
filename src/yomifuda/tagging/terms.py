"""The terms of a whole corpus, under one vocabulary."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from yomifuda.core.arrays import Ints, offsets_of
from yomifuda.core.keys import Keys
from yomifuda.text.listed import term_keys
from yomifuda.text.mentions import Mentions
from yomifuda.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class CorpusTerms:
    vocabulary: Vocabulary
    shards: list[Mentions]
    own_tag_offsets: Ints  # by document
    own_tags: Ints  # as terms

    @cached_property
    def document_frequency(self) -> Ints:
        return document_frequency(self.shards, len(self.vocabulary))

    @cached_property
    def shard_offsets(self) -> Ints:
        return offsets_of([shard.document_count for shard in self.shards])

    @property
    def document_count(self) -> int:
        return int(self.shard_offsets[-1])


def document_frequency(shards: Sequence[Mentions], size: int) -> Ints:
    frequency = np.zeros(size, np.int64)
    for shard in shards:
        np.add.at(frequency, shard.terms, 1)
    return frequency


def keyed_own_tags(own_tags: Sequence[tuple[str, ...]]) -> tuple[dict[int, str], Ints, Keys]:
    """The user's commonest spelling of each tag, and the distinct tags of each document."""
    names = [name for name, _ in Counter(tag for tags in own_tags for tag in tags).most_common()]
    keys = dict(zip(names, term_keys(names).tolist(), strict=True))
    rows = [sorted({keys[tag] for tag in tags} - {0}) if tags else () for tags in own_tags]
    spellings = {keys[name]: name.strip() for name in reversed(names) if keys[name]}
    flat = np.array([key for row in rows for key in row], np.uint64)
    return spellings, offsets_of([len(row) for row in rows]), flat
