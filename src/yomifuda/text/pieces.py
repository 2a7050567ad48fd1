"""Cut text into pieces that can be analysed apart from one another.

Pieces recur, so each distinct one is analysed once. Japanese is cut at punctuation, at Latin words, and
around particles and auxiliaries where no dictionary word is likely to span the cut.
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
_MODIFYING = "るなうす"  # end a word that describes the next: 使う|必要
_INFLECTIONS = "るうすつぶむぐっんろよ"  # after a kanji, they make no noun, as き does in 続き
_DEMONSTRATIVES = "こそあど"  # その後
_AFTER_NOUNS = "をのはにでともがへや"
_LONG_PARTICLES = "まで より など だと だけ だっ なの"
_VERB_FORMS = "する して した しま しな しよ され させ"  # the first two kana of する
# After these kanji the same kana may be a verb's own ending: 立上がる, 見直した.
_STEMS = (
    "上下広拡繋転曲群塞稼急泳脱騒注研直指返渡出戻起越通回廻落残押消貸話探示表現試足隠離外壊流倒移写映果"
    "満殺増減冷乾汚治正記施促催尽潰崩刺差挿干伸延逃過暮鳴飛動活生逸済成為致申召許覚醒照晒透寄見合任"
)
_PREDICATE = "た"  # stands in for one that is complete; that one is then read as if it ended a sentence
# Cuts between kana: the one before, the two after, and what stands in for the words before.
_BEFORE_GRAMMAR = (
    ("て", "いる いま いた いな いく いき いて みる みま みた みて みよ しま くれ くだ くる", "て"),
    ("て", "おく おき おり ある あり きた きま きて ほし", "て"),
    ("に", "なる なり なっ なら つい よっ よる おけ", "に"),
    ("るたうくすい", "ので のか のは のが のに のを のだ けど", _PREDICATE),
    ("るたうくすいな", "こと よう", "\0"),
    ("るたうな", "もの とき", "\0"),
    ("るう", "ため", "\0"),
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


def _pairs_at(codes: Ints, places: Ints) -> Ints:
    return codes.take(places).astype(np.int64) << 32 | codes.take(places + 1)


def _among_pairs(pairs: Ints, listed: str) -> Bools:
    return among(pairs, (ord(first) << 32 | ord(second) for first, second in map(tuple, listed.split())))


def cut(characters: Characters) -> Pieces:
    """Japanese phrases, Latin words and single punctuation marks. Spaces belong to no piece."""
    codes, scripts = characters.codes, characters.scripts
    latin = _latin_characters(codes, scripts)
    japanese = scripts >= Script.HIRAGANA.value
    ends_noun = _noun_ends(codes, scripts)
    ends_predicate, predicates = _predicate_ends(codes, scripts)
    ends_piece = ends_noun | ends_predicate | _phrase_ends(codes, scripts, ends_noun | latin)
    continues = (latin & before(latin)) | (japanese & before(japanese & ~ends_piece))
    continues &= characters.is_markup == before(characters.is_markup)
    visible = scripts != Script.SPACE.value
    starts, ends = cut_up(
        np.flatnonzero(visible & ~continues), np.flatnonzero(visible & ~after(continues)) + 1, LONGEST_PIECE
    )

    left, right = np.zeros((2, len(starts)), np.int64)
    chosen = np.flatnonzero(japanese[starts])
    previous, lasts = starts[chosen] - 1, ends[chosen] - 1
    previous -= ~visible[previous]  # the closing NUL is a piece, and is what position -1 reads
    following = lasts + 1 + ~visible[lasts + 1]
    left[chosen] = np.select(
        [
            scripts[previous] == Script.DIGIT.value,
            latin[previous] | ends_noun[previous] | _among(codes[previous], _CLOSING_BRACKETS),
        ],
        [_NUMBER, _NOUN],
        predicates[previous],
    )
    # Where the ending alone is clear, no stand-in follows it, so that more pieces are alike.
    marks, endings, is_katakana = codes[following], codes[lasts], scripts == Script.KATAKANA.value
    right[chosen] = ~(is_katakana[lasts] & is_katakana[lasts - 1]) * np.select(
        [
            ends_noun[lasts],
            latin[following] & ~_among(endings, "をはがのにと"),
            _among(marks, "、,"),
            _among(marks, "。.") & (endings != ord("す")) | (predicates[lasts] == ord(_PREDICATE)),
        ],
        [np.where(marks == _NI, _NI, _PARTICLE), _NOUN, _COMMA, _FULL_STOP],
    )
    return Pieces(starts, ends, left, right)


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
    kana, pairs = codes[last + 1], _pairs_at(codes, last + 1)
    may_inflect = _among_pairs(pairs, _VERB_FORMS) | (kana == ord("が"))
    is_particle = _among(kana, _AFTER_NOUNS) | _among_pairs(pairs, _LONG_PARTICLES)
    # These may be one word: 春分の日, 自由が丘.
    one_kanji_follows = _among(kana, "のが") & wordy[last + 2] & ~wordy.take(last + 3, mode="clip")
    one_kanji_follows &= (kana == ord("の")) | ~_among(codes.take(last + 3, mode="clip"), _INFLECTIONS)
    ends[last] = np.where(may_inflect, ~_among(codes[last], _STEMS), is_particle) & ~one_kanji_follows
    return ends


def _phrase_ends(codes: Ints, scripts: Ints, ends_word: Bools) -> Bools:
    wordy = scripts >= Script.KATAKANA.value
    ends: Bools = codes == ord("を")
    places = np.flatnonzero((scripts == Script.HIRAGANA.value) & after(wordy))
    kana, is_free = codes[places], ~_among(codes[places - 1], _DEMONSTRATIVES)
    after_kana = (scripts[places - 1] == Script.HIRAGANA.value) & is_free
    # One kanji after a particle is often the end of a word: 海の幸, お気に入り.
    before_two = wordy[places + 2]
    particle = _among(kana, _PARTICLES)
    is_cut = (particle | _among(kana, _MODIFYING) & is_free) & before_two
    is_cut |= (particle | _among(kana, _ENDINGS)) & after_kana
    stands_alone = ends_word[places - 1] & _among(kana, "はがにでともや")
    ends[places] |= is_cut | stands_alone & (before_two | _among(codes[places + 2], _INFLECTIONS))
    return ends


def _predicate_ends(codes: Ints, scripts: Ints) -> tuple[Bools, Ints]:
    """Where grammar follows a predicate, as in 使って|いる|ので; and the stand-in for each such predicate."""
    is_kana = scripts == Script.HIRAGANA.value
    places = np.flatnonzero(is_kana & after(is_kana) & after(is_kana, steps=2))
    kana, pairs = codes.take(places), _pairs_at(codes, places + 1)
    ends, stand_ins = np.zeros(len(codes), np.bool_), np.zeros(len(codes), np.int64)
    for lasts, openings, stand_in in _BEFORE_GRAMMAR:
        chosen = np.flatnonzero(among(kana, map(ord, lasts)))
        if len(chosen):  # a query seldom has any
            found = places[chosen[_among_pairs(pairs[chosen], openings)]]
            ends[found], stand_ins[found] = True, ord(stand_in)
    return ends, stand_ins
