"""Cut text into pieces that can be analysed apart from one another.

Pieces recur, so each distinct one is analysed once. Japanese is cut at punctuation, at Latin words, and after
particles where no dictionary word is likely to span the cut.
"""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before, ranges
from yomifuda.text.characters import Characters, Script, encode

# A longer stretch is cut blindly. This keeps far below the most that Sudachi takes at once.
LONGEST_PIECE = 500

_PARTICLES = "のはがにでと"  # end a phrase after any word
_ENDINGS = "もてたるなら"  # end one after kana only: 見た目 and 持て余し are words
_DEMONSTRATIVES = "こそあど"  # その後
_CONNECTORS = ".-_'/&"  # stay inside a Latin word: Node.js, Wi-Fi
_CLOSING_BRACKETS = ')]」』】”"'

# Stand-ins for a Japanese piece's neighbours, which tell the analyser 3|年 from 年 and 使い、 from 使い.
_NOUN, _NUMBER, _COMMA, _FULL_STOP = map(ord, "X0、。")


class Pieces(NamedTuple):
    starts: Ints
    ends: Ints
    left: Ints  # the stand-in before a Japanese piece, or 0
    right: Ints


def _table(characters: str) -> Bools:
    table = np.zeros(0x3100, np.bool_)
    table[encode(characters)] = True
    return table


_TABLES = {
    characters: _table(characters)
    for characters in (_PARTICLES, _ENDINGS, _DEMONSTRATIVES, _CONNECTORS, _CLOSING_BRACKETS, "、,", "。.")
}


def _among(codes: Ints, characters: str) -> Bools:
    return _TABLES[characters].take(codes, mode="clip")


def cut(characters: Characters) -> Pieces:
    """Japanese phrases, Latin words and single punctuation marks. Spaces belong to no piece."""
    codes, scripts = characters.codes, characters.scripts
    latin = _latin_characters(codes, scripts)
    japanese = scripts >= Script.HIRAGANA.value
    continues = (latin & before(latin)) | (japanese & before(japanese & ~_phrase_ends(codes, scripts)))
    continues &= characters.is_markup == before(characters.is_markup)
    visible = scripts != Script.SPACE.value
    starts, ends = _shorten(
        np.flatnonzero(visible & ~continues), np.flatnonzero(visible & ~after(continues)) + 1
    )

    # The closing NUL is a piece, and is what position -1 reads.
    previous = starts - 1
    previous -= ~visible[previous]
    following = np.minimum(ends, len(codes) - 1)
    following += ~visible[following]
    left = np.select(
        [
            scripts[previous] == Script.DIGIT.value,
            latin[previous] | _among(codes[previous], _CLOSING_BRACKETS),
        ],
        [_NUMBER, _NOUN],
    )
    right = np.select(
        [latin[following], _among(codes[following], "、,"), _among(codes[following], "。.")],
        [_NOUN, _COMMA, _FULL_STOP],
    )
    return Pieces(starts, ends, left * japanese[starts], right * japanese[starts])


def _latin_characters(codes: Ints, scripts: Ints) -> Bools:
    letter = scripts == Script.LETTER.value
    alphanumeric = letter | (scripts == Script.DIGIT.value)
    plus = codes == ord("+")
    trailing = ((plus | (codes == ord("#"))) & before(letter)) | (
        plus & before(plus) & before(letter, steps=2)
    )
    inner = _among(codes, _CONNECTORS) & before(alphanumeric) & after(alphanumeric)
    dot_net = codes == ord(".")
    dots = np.flatnonzero(dot_net)
    for step, capital in enumerate("NET", 1):
        dot_net[dots] &= codes.take(dots + step, mode="clip") == ord(capital)
    latin: Bools = alphanumeric | trailing | inner | dot_net
    return latin


def _phrase_ends(codes: Ints, scripts: Ints) -> Bools:
    wordy = scripts >= Script.KATAKANA.value
    ends: Bools = codes == ord("を")
    kana = np.flatnonzero((scripts == Script.HIRAGANA.value) & after(wordy))
    after_kana = (scripts[kana - 1] == Script.HIRAGANA.value) & ~_among(codes[kana - 1], _DEMONSTRATIVES)
    # One kanji after a particle is often the end of a word: 海の幸, お気に入り.
    before_two = wordy[kana + 2]
    particle, ending = _among(codes[kana], _PARTICLES), _among(codes[kana], _ENDINGS)
    ends[kana] |= (particle & before_two) | ((particle | ending) & after_kana)
    return ends


def _shorten(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    if (ends - starts).max(initial=0) <= LONGEST_PIECE:
        return starts, ends
    counts = -((starts - ends) // LONGEST_PIECE)
    starts = np.repeat(starts, counts) + ranges(np.zeros_like(counts), counts) * LONGEST_PIECE
    return starts, np.minimum(starts + LONGEST_PIECE, np.repeat(ends, counts))
