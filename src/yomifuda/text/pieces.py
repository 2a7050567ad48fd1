"""Cut text into pieces that can be analysed apart from one another.

Pieces recur, so each distinct one is analysed once. Japanese is cut at punctuation, at Latin words, and
around particles where no dictionary word is likely to span the cut.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, among, before, cut_up
from yomifuda.text.characters import Characters, Script, encode

# A longer stretch is cut blindly. This keeps far below the most that Sudachi takes at once.
LONGEST_PIECE = 500

_PARTICLES = "のはがにでと"  # end a phrase after any word
_ENDINGS = "もてたるなら"  # end one after kana only: 見た目 and 持て余し are words
_DEMONSTRATIVES = "こそあど"  # その後
_AFTER_NOUNS = "をのはにでともがへや"
_VERB_FORMS = {"す": "る", "し": "てたまなよ", "さ": "れせ"}  # the first two kana of する
# After these kanji the same kana may be a verb's own ending: 立上がる, 見直した.
_STEMS = (
    "上下広拡繋転曲群塞稼急泳脱騒注研直指返渡出戻起越通回廻落残押消貸話探示表現試足隠離外壊流倒移写映果"
    "満殺増減冷乾汚治正記施促催尽潰崩刺差挿干伸延逃過暮鳴飛動活生逸済成為致申召許覚醒照晒透寄見合任"
)
_CONNECTORS = ".-_'/&"  # stay inside a Latin word: Node.js, Wi-Fi
_CLOSING_BRACKETS = ')]」』】”"'

# Stand-ins for a Japanese piece's neighbours, which tell 3|年 from 年, and 使い|、 from 使い.
_NOUN, _NUMBER, _COMMA, _FULL_STOP, _PARTICLE, _NI = map(ord, "X0、。をに")


class Pieces(NamedTuple):
    starts: Ints
    ends: Ints
    left: Ints  # the stand-in before a Japanese piece, or 0
    right: Ints


@cache
def _table(characters: str) -> Bools:
    table = np.zeros(max(map(ord, characters)) + 2, np.bool_)
    table[encode(characters)] = True
    return table


def _among(codes: Ints, characters: str) -> Bools:
    return _table(characters).take(codes, mode="clip")


def cut(characters: Characters) -> Pieces:
    """Japanese phrases, Latin words and single punctuation marks. Spaces belong to no piece."""
    codes, scripts = characters.codes, characters.scripts
    latin = _latin_characters(codes, scripts)
    japanese = scripts >= Script.HIRAGANA.value
    ends_noun = _noun_ends(codes, scripts)
    ends_piece = ends_noun | _phrase_ends(codes, scripts)
    continues = (latin & before(latin)) | (japanese & before(japanese & ~ends_piece))
    continues &= characters.is_markup == before(characters.is_markup)
    visible = scripts != Script.SPACE.value
    starts, ends = cut_up(
        np.flatnonzero(visible & ~continues), np.flatnonzero(visible & ~after(continues)) + 1, LONGEST_PIECE
    )

    # The closing NUL is a piece, and is what position -1 reads.
    previous = starts - 1
    previous -= ~visible[previous]
    following = np.minimum(ends, len(codes) - 1)
    following += ~visible[following]
    left = np.select(
        [
            scripts[previous] == Script.DIGIT.value,
            latin[previous] | ends_noun[previous] | _among(codes[previous], _CLOSING_BRACKETS),
        ],
        [_NUMBER, _NOUN],
    )
    marks = codes[following]
    right = np.select(
        [ends_noun[ends - 1], latin[following], _among(marks, "、,"), _among(marks, "。.")],
        [np.where(marks == _NI, _NI, _PARTICLE), _NOUN, _COMMA, _FULL_STOP],
    )
    return Pieces(starts, ends, left * japanese[starts], right * japanese[starts])


def _latin_characters(codes: Ints, scripts: Ints) -> Bools:
    letter = scripts == Script.LETTER.value
    alphanumeric = letter | (scripts == Script.DIGIT.value)
    plus = codes == ord("+")
    trailing = ((plus | (codes == ord("#"))) & before(letter)) | (
        plus & before(plus) & before(letter, steps=2)
    )
    inner = among(codes, map(ord, _CONNECTORS)) & before(alphanumeric) & after(alphanumeric)
    dot_net = codes == ord(".")
    dots = np.flatnonzero(dot_net)
    for step, capital in enumerate("NET", 1):
        dot_net[dots] &= codes.take(dots + step, mode="clip") == ord(capital)
    latin: Bools = alphanumeric | trailing | inner | dot_net
    return latin


def _noun_ends(codes: Ints, scripts: Ints) -> Bools:
    """Where two or more kanji or katakana meet a particle or する. Both sides then recur far more often."""
    wordy, ends = scripts >= Script.KATAKANA.value, np.zeros(len(codes), np.bool_)
    last = np.flatnonzero(wordy & before(wordy) & after(scripts == Script.HIRAGANA.value))
    kana, second = codes[last + 1], codes[last + 2]
    is_verb = np.zeros(len(last), np.bool_)
    for first_kana, second_kana in _VERB_FORMS.items():
        is_verb |= (kana == ord(first_kana)) & _among(second, second_kana)
    may_inflect = is_verb | (kana == ord("が"))
    one_kanji_follows = (
        _among(kana, "のが") & wordy[last + 2] & ~wordy.take(last + 3, mode="clip")
    )  # 春分の日
    is_cut = np.where(may_inflect, ~_among(codes[last], _STEMS), _among(kana, _AFTER_NOUNS))
    ends[last] = is_cut & ~one_kanji_follows
    return ends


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
