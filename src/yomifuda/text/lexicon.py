"""The words met so far, and the words of each piece met so far.

It is only a cache: what a piece yields never depends on what came before.
"""

import threading
from collections.abc import Callable, Collection
from functools import cache, partial
from itertools import compress, count, islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yomifuda.core.arrays import (
    Growing,
    Ints,
    distinct,
    offsets_of,
    ranges,
    row_of_each,
    sort_order,
    take_rows,
)
from yomifuda.core.keys import KeyChain, KeyIndex, Keys, salted
from yomifuda.text import japanese, latin
from yomifuda.text.characters import Characters, Script, decode, encode, keys_of
from yomifuda.text.pieces import Pieces
from yomifuda.text.sudachi.processes import Segmenter
from yomifuda.text.words import Kind, Trait, Word

_MOST_PIECES = 4_000_000  # about 250 MB


class WordTable(NamedTuple):
    """The properties of every word, as arrays indexed by its number."""

    keys: Keys
    lemma_lengths: Ints
    kinds: Ints
    traits: Ints
    first_parts: Ints
    part_counts: Ints  # 0 for a word that is all one part


class PartTable(NamedTuple):
    starts: Ints
    ends: Ints
    words: Ints


class _Analysed(NamedTuple):
    """The words of some pieces, with offsets within the piece."""

    pieces: Ints
    words: Ints
    starts: Ints
    ends: Ints


class Lexicon:
    def __init__(self) -> None:
        self.words: list[Word] = []
        self._lemmas: list[str] = []
        self._lock = threading.RLock()
        self._numbers: dict[Word, int] = {}
        self._word_columns = [
            Growing(dtype) for dtype in (np.uint64, np.int32, np.uint8, np.uint16, np.int32, np.uint8)
        ]
        self._part_columns = [Growing(dtype) for dtype in (np.int16, np.int16, np.int32)]
        self._derived: dict[Callable[[Word], Any], tuple[threading.Lock, Growing]] = {}
        self._morphemes, self._morpheme_words = KeyIndex(), Growing(np.int32)
        self._pieces, self._piece_firsts, self._piece_counts = (
            KeyIndex(),
            Growing(np.int32),
            Growing(np.int16),
        )
        self._piece_columns = [Growing(dtype) for dtype in (np.int32, np.int16, np.int16)]

    @property
    def is_full(self) -> bool:
        return len(self._pieces) > _MOST_PIECES

    def tables(self) -> tuple[WordTable, PartTable]:
        with self._lock:
            return (
                WordTable(*(column.values for column in self._word_columns)),
                PartTable(*(column.values for column in self._part_columns)),
            )

    def derived(
        self, value_of: Callable[[Word], Any], dtype: Any, lemmas: Collection[str] | None = None
    ) -> NDArray[Any]:
        """A further column of the word table, worked out once for each word.

        If the value follows from a word's kind for all but some `lemmas`, naming them saves most of the work.
        """
        lock, column = self._derived.setdefault(value_of, (threading.Lock(), Growing(dtype)))
        with lock:  # its own, so that other threads can go on analysing
            first = len(column)
            if lemmas is None:
                column.extend(list(map(value_of, self.words[first:])))
            elif first < len((table := self.tables()[0]).kinds):
                values = np.array([value_of(Word("", kind)) for kind in Kind], dtype)[table.kinds[first:]]
                is_named = map(lemmas.__contains__, self._lemmas[first : len(table.kinds)])
                for place in compress(count(), is_named):
                    values[place] = value_of(self.words[first + place])
                column.extend(values)
            return column.values

    def look_up(
        self, characters: Characters, pieces: Pieces, segmenter: Segmenter
    ) -> tuple[Ints, Ints, Ints]:
        """The number, start and end of every word in these pieces."""
        keys = salted(characters.chain.between(pieces.starts, pieces.ends), pieces.left << 16 | pieces.right)
        keys, examples, which = distinct(keys)
        with self._lock:
            numbers = self._pieces.find(keys)
        missing = np.flatnonzero(numbers < 0)
        if len(missing):
            analysed = self._analyse(characters, take_rows(pieces, examples[missing]), segmenter)
            numbers[missing] = self._remember(keys[missing], analysed)
        with self._lock:
            firsts, counts = self._piece_firsts.values[numbers], self._piece_counts.values[numbers]
            words, starts, ends = (column.values for column in self._piece_columns)
        counts = counts.take(which)
        places, origins = ranges(firsts.take(which), counts), np.repeat(pieces.starts, counts)
        return words[places], origins + starts[places], origins + ends[places]

    def _remember(self, keys: Keys, analysed: _Analysed) -> Ints:
        counts = np.bincount(analysed.pieces, minlength=len(keys))
        with self._lock:
            numbers, new = self._pieces.number(keys)  # another thread may have added some meanwhile
            places = ranges(offsets_of(counts)[new], counts[new])
            self._piece_firsts.extend(offsets_of(counts[new])[:-1] + len(self._piece_columns[0]))
            self._piece_counts.extend(counts[new])
            for column, values in zip(self._piece_columns, analysed[1:], strict=True):
                column.extend(values[places])
        return numbers

    def _analyse(self, characters: Characters, pieces: Pieces, segmenter: Segmenter) -> _Analysed:
        # Pieces that begin alike touch the same parts of the dictionary, so they are faster side by side.
        first, second = (characters.codes.take(pieces.starts + step, mode="clip") for step in (0, 1))
        alike = sort_order(first << 16 | second)
        is_japanese = characters.scripts[pieces.starts[alike]] >= Script.HIRAGANA.value
        found = []
        for chosen, analyse in (
            (alike[is_japanese], partial(self._analyse_japanese, segmenter)),
            (alike[~is_japanese], self._analyse_others),
        ):
            if len(chosen):
                analysed = analyse(characters, take_rows(pieces, chosen))
                found.append(analysed._replace(pieces=chosen[analysed.pieces]))
        merged = _Analysed(*map(np.concatenate, zip(*found, strict=True)))
        return take_rows(merged, sort_order(merged.pieces))

    def _analyse_others(self, characters: Characters, pieces: Pieces) -> _Analysed:
        spans: list[int] = []
        text, words = characters.text, []
        for number, (start, end) in enumerate(zip(pieces.starts.tolist(), pieces.ends.tolist(), strict=True)):
            piece = text[start:end]
            # Not by its script, which for a combining mark depends on what stands before the piece.
            if len(piece) == 1 and not (piece.isalpha() or piece.isdecimal()):
                spans += number, 0, 1
                words.append(
                    Word(piece, Kind.STOP if characters.scripts[start] == Script.STOP else Kind.SYMBOL)
                )
                continue
            for first, last in latin.split(piece):
                spans += number, first, last
                words.append(latin.describe(piece[first:last]))
        numbers, starts, ends = np.array(spans, np.int64).reshape(-1, 3).T
        return _Analysed(numbers, self.number(words), starts, ends)

    def _analyse_japanese(self, segmenter: Segmenter, characters: Characters, pieces: Pieces) -> _Analysed:
        # One line for each piece, between the stand-ins for its neighbours.
        lengths, has_left = pieces.ends - pieces.starts, pieces.left > 0
        lines = offsets_of(lengths + has_left + (pieces.right > 0) + 1)
        piece_starts = lines[:-1] + has_left
        codes = np.empty(lines[-1], np.uint32)
        codes[lines[:-1]], codes[lines[1:] - 2], codes[lines[1:] - 1] = pieces.left, pieces.right, ord("\n")
        codes[ranges(piece_starts, lengths)] = characters.codes[ranges(pieces.starts, lengths)]
        text = japanese.respelled(decode(codes))

        entries, morpheme_lengths = japanese.segment(text, segmenter)
        bounds = offsets_of(morpheme_lengths)
        owners = row_of_each(lines)[bounds[:-1]].astype(np.intp)
        starts = np.maximum(bounds[:-1], piece_starts[owners])
        ends = np.minimum(bounds[1:], (piece_starts + lengths)[owners])
        inside = np.flatnonzero(starts < ends)
        entries, owners, starts, ends = entries[inside], owners[inside], starts[inside], ends[inside]

        keys, examples, which = distinct(
            salted(KeyChain.of_characters(encode(text)).between(starts, ends), entries)
        )
        with self._lock:
            numbers = self._morphemes.find(keys)
        missing = np.flatnonzero(numbers < 0)
        found = zip(*(values[examples[missing]].tolist() for values in (starts, ends, entries)), strict=True)
        described = self.number([japanese.describe(text[start:end], entry) for start, end, entry in found])
        with self._lock:
            numbers[missing], new = self._morphemes.number(keys[missing])
            self._morpheme_words.extend(described[new])
            words = self._morpheme_words.values[numbers].take(which)
        return _Analysed(owners, words, starts - piece_starts[owners], ends - piece_starts[owners])

    def number(self, words: list[Word]) -> Ints:
        with self._lock:
            numbers = self._enter(words)
            if len(self.words) > len(self._word_columns[0]):
                self._extend_tables()
        return np.array(numbers, np.int32)

    def _enter(self, words: list[Word]) -> list[int]:
        known = self._numbers
        numbers = [known.setdefault(word, len(known)) for word in words]
        self.words += list(islice(reversed(known), len(known) - len(self.words)))[::-1]
        return numbers

    def _extend_tables(self) -> None:
        first = len(self._word_columns[0])
        parts = [(part, word.traits) for word in self.words[first:] for part in word.parts]
        part_words = self._enter([Word(part.lemma, part.kind, _inherited(traits)) for part, traits in parts])
        new = self.words[first:]
        lemmas, kinds, traits, own_parts = (list(map(itemgetter(field), new)) for field in range(4))
        self._lemmas += lemmas
        part_counts = np.array(list(map(len, own_parts)))
        rows = WordTable(
            keys_of(lemmas),
            np.array(list(map(len, lemmas))),
            np.fromiter(kinds, np.uint8),
            np.fromiter(traits, np.uint16),
            offsets_of(part_counts)[:-1] + len(self._part_columns[0]),
            part_counts,
        )
        part_rows = [part.start for part, _ in parts], [part.end for part, _ in parts], part_words
        for column, values in zip(self._word_columns + self._part_columns, (*rows, *part_rows), strict=True):
            column.extend(values)


@cache
def _inherited(traits: Trait) -> Trait:
    """The traits that a word hands down to its parts."""
    return traits & Trait.LATIN


_shared = Lexicon()


def shared_lexicon() -> Lexicon:
    """This process's lexicon. A full one is left to those still using it, and a new one begun."""
    global _shared
    if _shared.is_full:
        _shared = Lexicon()
    return _shared
