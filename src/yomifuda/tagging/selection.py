"""From ranked candidates to tags: the user's bans and merges, and no two that overlap."""

import re
from functools import cached_property

import numpy as np

from yomifuda.core.arrays import Bools, Ints, before
from yomifuda.core.settings import Settings
from yomifuda.tagging.kernels import mark_distinct
from yomifuda.tagging.own_tags import OwnTags
from yomifuda.tagging.ranked import Ranked
from yomifuda.text.characters import encode
from yomifuda.text.listed import term_keys
from yomifuda.text.vocabulary import Vocabulary

_PLURAL = re.compile("(?<=[a-z]{3})s(?![a-z])")


class Selector:
    def __init__(self, vocabulary: Vocabulary, settings: Settings, own_tags: OwnTags | None) -> None:
        self.most = settings.n
        self.names = list(vocabulary.spellings)  # by tag; those past the vocabulary are only merged into
        self.targets = np.arange(len(vocabulary), dtype=np.int32)  # by term: its tag, or -1
        for name, others in settings.merge.items():
            target, *sources = vocabulary.find(term_keys([name, *others])).tolist()
            if target < 0:
                target = len(self.names)
                self.names.append(name)
            self.names[target] = name
            self.targets[[source for source in sources if source >= 0]] = target
        self.keys = np.append(vocabulary.keys, term_keys(self.names[len(vocabulary) :]))
        is_banned = np.isin(self.keys, term_keys(settings.ban))
        self.targets[is_banned[self.targets] | is_banned[: len(vocabulary)]] = -1
        # The published methods allow overlaps, and tags that the user tells apart are not the same.
        self._may_overlap = np.full(len(self.names), settings.method != "default")
        if own_tags is not None:
            self._may_overlap[: len(vocabulary)] = own_tags.given > 0

    def choose(self, ranked: Ranked, most: int | None = None) -> Ranked:
        """The result's terms are numbers in `names`."""
        tags = self.targets[ranked.terms]
        return self.distinct(ranked._replace(terms=tags).select(tags >= 0), most)

    def distinct(self, ranked: Ranked, most: int | None = None) -> Ranked:
        chosen = np.zeros(len(ranked.terms), np.bool_)
        tags = ranked.terms.astype(np.int32, copy=False)
        mark_distinct(ranked.offsets, tags, most or self.most, *self._spellings, self._may_overlap, chosen)
        return ranked.select(chosen)

    @cached_property
    def _spellings(self) -> tuple[Ints, Ints, Bools, Ints]:
        """Each tag's letters, the places among them where a word may begin or end, and its acronym's tag."""
        names = [] if self._may_overlap.all() else self.names
        numbers = {name: number for number, name in enumerate(names) if name.isupper()}
        acronyms = np.array(
            [numbers.get(_initials(name), -1) if " " in name else -1 for name in names], np.int32
        )
        folded = encode(_fold("\0".join([name.replace("\0", " ") for name in names]) + "\0"))
        ends = np.flatnonzero(folded == 0)
        codes, offsets = (
            np.append(folded[folded > 0], np.uint32(0)),
            np.append(0, ends - np.arange(len(ends))),
        )
        is_letter = ((codes >= ord("a")) & (codes <= ord("z"))) | (codes == ord("+")) | (codes == ord("#"))
        breaks = ~(is_letter & before(is_letter))
        breaks[offsets] = True
        return offsets, codes, breaks, acronyms


def _fold(text: str) -> str:
    return _PLURAL.sub("", text.casefold()).replace("ー", "")


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split()).upper()
