"""From ranked candidates to tags: the user's bans and merges, and no two that overlap."""

from functools import cached_property

import numpy as np

from yomifuda.core.arrays import Bools, Ints, before, offsets_of
from yomifuda.core.settings import Settings
from yomifuda.tagging.kernels import mark_distinct
from yomifuda.tagging.ranked import Ranked
from yomifuda.text.characters import encode
from yomifuda.text.listed import term_keys
from yomifuda.text.vocabulary import Vocabulary


class Selector:
    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        self.most = settings.n
        self.names = list(vocabulary.spellings)  # by tag; those past the vocabulary are only merged into
        self._targets = np.arange(len(vocabulary), dtype=np.int32)
        self._spots_overlaps = settings.method == "default"
        for name, others in settings.merge.items():
            target, *sources = vocabulary.find(term_keys([name, *others])).tolist()
            if target < 0:
                target = len(self.names)
                self.names.append(name)
            self.names[target] = name
            self._targets[[source for source in sources if source >= 0]] = target
        banned = term_keys(settings.ban)
        is_banned = np.isin(np.append(vocabulary.keys, term_keys(self.names[len(vocabulary) :])), banned)
        self._targets[is_banned[self._targets] | is_banned[: len(vocabulary)]] = -1

    def choose(self, ranked: Ranked, most: int | None = None) -> Ranked:
        """The result's terms are numbers in `names`."""
        tags = self._targets[ranked.terms]
        return self.distinct(ranked._replace(terms=tags).select(tags >= 0), most)

    def distinct(self, ranked: Ranked, most: int | None = None) -> Ranked:
        chosen = np.zeros(len(ranked.terms), np.bool_)
        tags = ranked.terms.astype(np.int32, copy=False)
        mark_distinct(ranked.offsets, tags, most or self.most, *self._spellings, chosen)
        return ranked.select(chosen)

    @cached_property
    def _spellings(self) -> tuple[Ints, Ints, Bools]:
        """Each tag's letters, and the places among them where a word may begin or end."""
        if not self._spots_overlaps:  # a letter of its own for each tag, so that it overlaps only itself
            count = len(self.names)
            return np.arange(count + 1), np.arange(count, dtype=np.uint32), np.ones(count + 1, np.bool_)
        folded = [_fold(name) for name in self.names]
        codes, offsets = encode("".join(folded) + " ").copy(), offsets_of([len(name) for name in folded])
        is_letter = ((codes >= ord("a")) & (codes <= ord("z"))) | (codes == ord("+")) | (codes == ord("#"))
        breaks = ~(is_letter & before(is_letter))
        breaks[offsets] = True
        return offsets, codes, breaks


def _fold(name: str) -> str:
    folded = name.casefold().replace("ー", "") or name
    return folded.replace("s ", " ").removesuffix("s") if len(folded) > 3 else folded
