"""The one analysis of a batch of documents: every word, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from yomifuda.core.arrays import Bools, Ints, among, before, distinct, row_of_each
from yomifuda.core.documents import Document
from yomifuda.core.keys import KeyChain, Keys
from yomifuda.core.memo import Memo
from yomifuda.text.characters import Characters, Script, decode, normalise
from yomifuda.text.english_rules import DETERMINERS
from yomifuda.text.latin import describe_name
from yomifuda.text.lexicon import Lexicon, WordTable, shared_lexicon
from yomifuda.text.pieces import cut
from yomifuda.text.sudachi.processes import Segmenter
from yomifuda.text.words import Kind, Trait, Word

_ON_THIS_THREAD = Segmenter(1)


@dataclass(frozen=True)
class Tokens:
    """Each document gives two fields, its title and then its text. Every field ends in a `STOP` token."""

    characters: Characters
    lexicon: Lexicon
    words: Ints  # numbers in the lexicon
    starts: Ints  # among the normalised characters
    ends: Ints

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def memo(self) -> Memo:
        """For what several steps derive from the same tokens."""
        return Memo(1)

    @property
    def document_count(self) -> int:
        return len(self.field_offsets) // 2

    @cached_property
    def table(self) -> WordTable:
        return self.lexicon.tables()[0]

    @cached_property
    def kinds(self) -> Ints:
        return self.table.kinds.take(self.words)

    @cached_property
    def keys(self) -> Keys:
        return self.table.keys.take(self.words)

    @cached_property
    def chain(self) -> KeyChain:
        return KeyChain(self.keys, self.table.lemma_lengths.take(self.words))

    @cached_property
    def traits(self) -> Ints:
        return self.table.traits.take(self.words)

    def has(self, trait: Trait) -> Bools:
        found: Bools = self.traits & trait.value != 0
        return found

    def are(self, *kinds: Kind) -> Bools:
        return among(self.kinds, kinds)

    @cached_property
    def is_markup(self) -> Bools:
        return self.characters.is_markup.take(self.starts)

    @cached_property
    def field_offsets(self) -> Ints:
        return np.searchsorted(self.starts, self.characters.offsets)

    @cached_property
    def fields(self) -> Ints:
        return row_of_each(self.field_offsets)

    @cached_property
    def documents(self) -> Ints:
        return self.fields >> 1

    @cached_property
    def is_blank(self) -> Bools:
        """By document."""
        is_written = self.characters.codes.take(self.starts) > ord(" ")
        blank: Bools = ~np.logical_or.reduceat(is_written, self.field_offsets[:-1:2])
        return blank

    @cached_property
    def in_title(self) -> Bools:
        in_title: Bools = self.fields & 1 == 0
        return in_title

    @cached_property
    def opens_sentence(self) -> Bools:
        return before(self.are(Kind.STOP), True)

    @cached_property
    def sentence_offsets(self) -> Ints:
        return np.append(np.flatnonzero(self.opens_sentence), len(self))

    @cached_property
    def sentences(self) -> Ints:
        return row_of_each(self.sentence_offsets)

    @cached_property
    def touches_previous(self) -> Bools:
        touches: Bools = self.starts == before(self.ends, -1)
        return touches

    @cached_property
    def follows_space(self) -> Bools:
        """Exactly one space stands between this token and the one before."""
        is_space = self.characters.scripts.take(self.starts - 1) == Script.SPACE.value
        follows: Bools = is_space & (self.starts == before(self.ends, -2) + 1)
        return follows

    def original_offsets(self, firsts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Where stretches of tokens stand in the title or text as it was given."""
        characters = self.characters
        field_starts = characters.original_offsets[self.fields[firsts]]
        return (
            characters.origins[self.starts[firsts]] - field_starts,
            characters.origin_ends[self.ends[ends - 1] - 1] - field_starts,
        )


def analyse(documents: Sequence[Document], segmenter: Segmenter = _ON_THIS_THREAD) -> Tokens:
    characters = normalise([field for document in documents for field in (document.title, document.text)])
    lexicon = shared_lexicon()
    words = lexicon.look_up(characters, cut(characters), segmenter)
    return _with_names_in_s(Tokens(characters, lexicon, *words))


def _may_precede_name(word: Word) -> bool:
    is_plain = word.kind in (Kind.FUNCTION, Kind.VERB) and word.lemma not in DETERMINERS
    return is_plain and word.lemma.isascii()


def _with_names_in_s(tokens: Tokens) -> Tokens:
    """Teams is no plural in a document that says "we use Teams", and never "Team"."""
    is_capitalised, codes = tokens.are(Kind.CAPITALISED), tokens.characters.codes
    places = np.flatnonzero(is_capitalised)
    words, lexicon = tokens.words[places], tokens.lexicon
    lengths = tokens.ends[places] - tokens.starts[places]
    is_plural = (codes[tokens.ends[places] - 1] == ord("s")) & (tokens.table.lemma_lengths[words] < lengths)
    is_plural &= tokens.table.part_counts[words] == 0
    is_name = is_plural & ~is_capitalised[places + 1]
    previous, _, which = distinct(tokens.words[places[is_name] - 1])
    may_precede = [_may_precede_name(lexicon.words[word]) for word in previous.tolist()]
    is_name[is_name] = np.array(may_precede, np.bool_)[which]
    if not is_name.any():
        return tokens
    _, _, cells = distinct(tokens.documents[places].astype(np.int64) << 32 | words)
    is_named = np.zeros(len(cells), np.bool_)
    is_named[cells[is_name]], is_named[cells[~is_plural]] = True, False
    names = places[is_named[cells]]
    spans = zip(tokens.starts[names].tolist(), tokens.ends[names].tolist(), strict=True)
    renamed = tokens.words.copy()
    renamed[names] = lexicon.number([describe_name(decode(codes[start:end])) for start, end in spans])
    return replace(tokens, words=renamed)
