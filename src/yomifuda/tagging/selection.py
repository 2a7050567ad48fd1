"""From ranked candidates to tags: the user's bans and merges, and no two that overlap."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, before, offsets_of
from yomifuda.core.jit import kernel
from yomifuda.core.settings import Settings
from yomifuda.tagging.ranked import Ranked
from yomifuda.tagging.rules import TagNames
from yomifuda.text.characters import encode
from yomifuda.text.vocabulary import Vocabulary

SPARE = 12  # candidates kept beyond those asked for, to stand in for overlapping, banned and merged ones
_WANTED_BONUS = 12.0  # outweighs any other evidence, under every method
_PLURAL = re.compile("(?<=[a-z]{3})s(?![a-z])")


class Selector:
    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        self.most, self.names = settings.n, TagNames(vocabulary, settings.rules, settings.want)
        wanted = self.names.merged[self.names.identities(settings.want)]
        self.wanted_bonus: Floats = np.isin(self.names.merged, wanted) * np.float32(_WANTED_BONUS)  # by term

    def best(self, ranked: Ranked, bonus: Floats) -> Ranked:
        """Enough candidates to choose from. Banned ones take no place, but stay for a `restore`."""
        if (self.names.tags >= 0).all():
            return ranked.best(self.most + SPARE, bonus)
        ranked = ranked.best(len(ranked.terms), bonus)
        earlier = offsets_of(self.names.tags[ranked.terms] >= 0)
        return ranked.select(earlier[:-1] - earlier[ranked.offsets[ranked.documents]] < self.most + SPARE)

    def choose(self, ranked: Ranked, may_overlap: Bools, most: int | None = None) -> Ranked:
        """The terms that give each document its tags; `names` says which tag each stands for."""
        ranked = ranked.select(self.names.tags[ranked.terms] >= 0)
        as_tags = ranked._replace(terms=self.names.tags[ranked.terms])
        return ranked.select(self.are_distinct(as_tags, may_overlap, most))

    def are_distinct(self, ranked: Ranked, may_overlap: Bools, most: int | None = None) -> Bools:
        """Marks each document's first `most` tags that say different things. `may_overlap` is by term."""
        all_may = bool(may_overlap.all())
        may_overlap = np.pad(
            may_overlap, (0, len(self.names.names) - len(may_overlap)), constant_values=all_may
        )
        letters = _letters_of([]) if all_may else self._letters
        chosen, tags = np.zeros(len(ranked.terms), np.bool_), ranked.terms.astype(np.int32, copy=False)
        mark_distinct(ranked.offsets, tags, most or self.most, *letters, may_overlap, chosen)
        return chosen

    @cached_property
    def _letters(self) -> tuple[Ints, Ints, Bools, Ints]:
        return _letters_of(self.names.names)


def _letters_of(names: Sequence[str]) -> tuple[Ints, Ints, Bools, Ints]:
    """Each tag's letters, the places among them where a word may begin or end, and its acronym's tag."""
    numbers = {name: number for number, name in enumerate(names) if name.isupper()}
    acronyms = np.array([numbers.get(_initials(name), -1) if " " in name else -1 for name in names], np.int32)
    text = "\0".join([name.replace("\0", " ") for name in names]) + "\0"
    letters = encode(_PLURAL.sub("", text.casefold()).replace("ー", ""))
    ends = np.flatnonzero(letters == 0)
    codes, offsets = np.append(letters[letters > 0], np.uint32(0)), np.append(0, ends - np.arange(len(ends)))
    is_letter = ((codes >= ord("a")) & (codes <= ord("z"))) | (codes == ord("+")) | (codes == ord("#"))
    breaks = ~(is_letter & before(is_letter))
    breaks[offsets] = True
    return offsets, codes, breaks, acronyms


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split()).upper()


@kernel
def _holds(offsets: Ints, codes: Ints, breaks: Bools, whole: int, part: int) -> bool:
    """Whether one spelling is part of another. Latin words must match whole: Java is not in JavaScript."""
    start, end, part_start = offsets[whole], offsets[whole + 1], offsets[part]
    length = offsets[part + 1] - part_start
    for place in range(start, end - length + 1):
        if breaks[place] and breaks[place + length] and (length > 1 or place + length == end):
            matched = 0
            while matched < length and codes[place + matched] == codes[part_start + matched]:
                matched += 1
            if matched == length:
                return True
    return False


@kernel
def mark_distinct(
    offsets: Ints,
    tags: Ints,
    most: int,
    spelling_offsets: Ints,
    codes: Ints,
    breaks: Bools,
    acronyms: Ints,
    may_overlap: Bools,
    chosen: Bools,
) -> None:
    """Choose each document's first `most` tags, passing over any that says the same as an earlier choice."""
    for document in range(len(offsets) - 1):
        count = 0
        for entry in range(offsets[document], offsets[document + 1]):
            if count == most:
                break
            tag, is_new = tags[entry], True
            for earlier in range(offsets[document], entry):
                other = tags[earlier]
                if (
                    chosen[earlier]
                    and is_new
                    and (tag == other or not (may_overlap[tag] and may_overlap[other]))
                ):
                    is_new = not (
                        tag == other
                        or acronyms[tag] == other
                        or acronyms[other] == tag
                        or _holds(spelling_offsets, codes, breaks, tag, other)
                        or _holds(spelling_offsets, codes, breaks, other, tag)
                    )
            chosen[entry] = is_new
            count += is_new
