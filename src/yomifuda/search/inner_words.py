"""Words within a noun that the dictionary does not split: 駅 in 駅前, ツール in ツールバー.

Letters alone prove nothing: 意味 has no 味 in it, and パンフレット no パン.
"""

import re
from functools import lru_cache

from yomifuda.core.keys import key_of
from yomifuda.text.commonness import commonness
from yomifuda.text.japanese import word_alone
from yomifuda.text.words import Kind, Trait, Word

_KATAKANA = re.compile("[ァ-ヺー]+")
_FIRST_KANJI = "㐀"
_NUMBERED = re.compile(r"([a-z]{3,})[0-9]+")
_LONGEST_WORD = 20
_RAREST_HALF, _COMMON_HALF = 33, 40
# English affixes that are spelled like nouns. What is left without them is no word: イン|ポート, ペア|リング.
_PREFIXES = frozenset("イン エン コン プロ アド ディス エキス".split())
_SUFFIXES = frozenset("リング キング ション レット ネス リー セント".split())
_VOICED = str.maketrans(
    "ガギグゲゴザジズゼゾダヂヅデドバビブベボパピプペポ", "カキクケコサシスセソタチツテトハヒフヘホハヒフヘホ"
)


def head_key(word: Word) -> int:
    """Of the word that opens this one, or 0."""
    return key_of(_inner_words(word)[0])


def tail_key(word: Word) -> int:
    return key_of(_inner_words(word)[1])


@lru_cache(1 << 16)
def _inner_words(word: Word) -> tuple[str, str]:
    """The lemmas of its head and tail. Either may be empty."""
    if word.kind < Kind.NOUN or word.parts or not 1 < len(word.lemma) <= _LONGEST_WORD:
        return "", ""
    if word.has(Trait.LATIN):
        return (numbered[1] if (numbered := _NUMBERED.fullmatch(word.lemma)) else ""), ""
    if _KATAKANA.fullmatch(word.lemma):
        return _of_loanword(word.lemma)
    head, tail = _by_reading(word.lemma) if word.kind != Kind.NAME else ("", "")
    return "" if head == word.lemma else head, tail  # 日付 is a spelling of 日付け


@lru_cache(1 << 14)
def _noun(text: str) -> tuple[Word, str] | None:
    found = word_alone(text)
    return found if found and (found[0].kind >= Kind.NOUN or found[0].has(Trait.MODIFIER)) else None


def _of_loanword(lemma: str) -> tuple[str, str]:
    """Both halves must be common nouns, and the rarer the whole, the rarer they may be."""
    least = min(max(commonness(lemma), _RAREST_HALF), _COMMON_HALF)
    is_cut_short = _noun(f"{lemma}ー") or not _noun(lemma)  # a lemma drops a last ー
    for written in (lemma, f"{lemma}ー") if is_cut_short else (lemma,):
        splits = [(written[:cut], written[cut:]) for cut in range(2, len(written) - 1) if len(written) > 4]
        for head, tail in sorted(splits, key=lambda halves: -min(map(len, halves))):
            if head in _PREFIXES or tail in _SUFFIXES or min(commonness(head), commonness(tail)) < least:
                continue
            first, second = _noun(head), _noun(tail)
            if first and second and Kind.NAME not in (first[0].kind, second[0].kind):
                return first[0].lemma, second[0].lemma
    return "", ""


def _by_reading(lemma: str) -> tuple[str, str]:
    """An inner noun must be read as it is alone, but for voicing, and be no rarer than the whole."""
    heads, tails = (
        [noun for text in texts if commonness(text) >= commonness(lemma) and (noun := _kanji_noun(text))]
        for texts in (
            [lemma[:cut] for cut in range(len(lemma) - 1, 0, -1)],
            [lemma[cut:] for cut in range(1, len(lemma))],
        )
    )
    whole = word_alone(lemma) if heads or tails else None
    reading = whole[1].translate(_VOICED) if whole else ""
    return (
        next((inner for inner, sound in heads if reading.startswith(sound)), ""),
        next((inner for inner, sound in tails if reading.endswith(sound)), ""),
    )


def _kanji_noun(text: str) -> tuple[str, str] | None:
    """Its lemma and unvoiced reading. A long loanword counts too, as ガラス in 窓ガラス."""
    is_telling = text >= _FIRST_KANJI or (len(text) > 1 and _KATAKANA.fullmatch(text))
    noun = _noun(text) if is_telling else None
    return noun and (noun[0].lemma, noun[1].translate(_VOICED))
