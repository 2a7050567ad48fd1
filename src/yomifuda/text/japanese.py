"""Japanese words, from Sudachi and its core dictionary."""

import re
import threading
from functools import cache, lru_cache
from typing import Any

import numpy as np

from yomifuda.core.arrays import Ints
from yomifuda.text import japanese_rules as rules
from yomifuda.text.sudachi.processes import Segmenter, dictionary
from yomifuda.text.words import NOUNS, Kind, Trait, Word, WordPart, word_table

_NO_NOUN = re.compile("[ぁ-ゟーァィゥェォッャュョヽヾ々]+")
_LONG_KATAKANA = re.compile("(?<=[ァ-ヺー]{3})ー+$")
_V_SOUNDS = {"ヴァ": "バ", "ヴィ": "ビ", "ヴェ": "ベ", "ヴォ": "ボ", "ヴ": "ブ"}
_V_SOUND = re.compile("|".join(_V_SOUNDS))
_INFLECTED = (Kind.VERB, Kind.ADJECTIVE)
_COMPOUND_PARTS = {*NOUNS, Kind.PREFIX, Kind.SUFFIX, Kind.NUMBER}

_NEW_KANJI = word_table("old kanji")
_OLD_KANJI = re.compile(f"[{''.join(_NEW_KANJI)}]")
_KATAKANA, _KANJI = "ァ-ヺー", "一-鿿"
_LOOK_ALIKES, _KANA_FOR_KANJI = "".join(rules.LOOK_ALIKES), "".join(rules.KANA_FOR_KANJI)
_MEANT = str.maketrans(rules.LOOK_ALIKES)
# Both begin with the rare character, which `re` skips to quickly. Beside a kanji or in 一つ, it is a kanji.
_AMONG_KATAKANA = re.compile(
    f"[{_LOOK_ALIKES}](?:(?<![{_KANJI}].)(?=[{_KATAKANA}])|(?<=[{_KATAKANA}].)(?![{_KANJI}つ]))"
    f"[{_KATAKANA}{_LOOK_ALIKES}]*"
)
_KANA_ENDING = re.compile(  # but not the grammar of 呼ぶこと, 合いまで and 付けば
    f"[{_KANA_FOR_KANJI}](?<=[{_KANJI}][ぁ-ゖ].)(?<![えけげせてねべめれ]ば)"
    "(?=[がはもをのにでと、。\\n])(?<!こ(?=[との])|ま(?=で))"
)
_ENDS_WORD = re.compile("(?<=[ぁ-ゖ])り")  # 写真より|サイズ
_KATAKANA_END, _LONGEST_WORD = re.compile(f"[{_KATAKANA}]+\\Z"), 16

_local = threading.local()


@lru_cache(1 << 14)
def is_word(text: str) -> bool:
    return len(dictionary().lookup(text)) > 0


def respelled(text: str) -> str:
    """Of the same length, in new kanji, and with the characters that were meant in place of stand-ins."""
    text = _OLD_KANJI.sub(lambda match: _NEW_KANJI[match[0]], text)

    def corrected(lead: str, written: str, meant: str) -> str:
        return meant if is_word(lead + meant) and not is_word(lead + written) else written

    def among_katakana(match: re.Match[str]) -> str:
        if _ENDS_WORD.match(text, match.start()) and (len(match[0]) < 3 or is_word(match[0][1:])):
            return match[0]
        lead = _KATAKANA_END.search(text, max(match.start() - _LONGEST_WORD, 0), match.start())
        return corrected(lead[0] if lead else "", match[0], match[0].translate(_MEANT))

    def ending(match: re.Match[str]) -> str:
        return corrected(text[match.start() - 2 : match.start()], match[0], rules.KANA_FOR_KANJI[match[0]])

    return _KANA_ENDING.sub(ending, _AMONG_KATAKANA.sub(among_katakana, text))


def segment(text: str, segmenter: Segmenter) -> tuple[Ints, Ints]:
    """The dictionary entry and length of each morpheme. Lines hold no space, and are read apart."""
    entries, spaced = segmenter(text)
    spaces = np.flatnonzero(np.frombuffer(spaced.encode("utf-32-le"), np.uint32) == ord(" "))
    return np.array(entries), np.diff(spaces, prepend=-1) - 1


def describe(surface: str, entry: int) -> Word:
    for morpheme in dictionary().lookup(surface):
        if morpheme.word_id() == entry:
            return _word_of(morpheme, surface)
    is_noun = not _is_one_kana(surface) and not _NO_NOUN.fullmatch(surface)
    return Word(_fold(surface), Kind.NOUN if is_noun else Kind.FUNCTION, Trait.UNKNOWN)


def _word_of(morpheme: Any, surface: str) -> Word:
    normal, classes = morpheme.normalized_form(), morpheme.part_of_speech()
    kind, traits = _classify(classes, surface, normal), rules.traits_of(normal)
    if kind in NOUNS:
        if len(normal) == 1 and kind == Kind.TIME:
            traits = _with(traits, Trait.LONER)
        parts = _parts_of(morpheme)
        if len(parts) == 2 and parts[1].lemma == "達":  # 子供たち is a spelling of 子供
            return Word(parts[0].lemma, kind, traits)
        return Word("".join([part.lemma for part in parts]) or _fold(normal), kind, traits, parts)
    if classes[0] == "形状詞" and kind == Kind.ADJECTIVE:
        traits = _with(traits, Trait.MODIFIER)
    if classes[1::4] == ("一般", "連用形-一般") and kind == Kind.VERB and len(surface) > 1:
        traits = _with(traits, Trait.STEM)
    return Word(_fold(normal), kind, traits, (), morpheme.dictionary_form() if kind in _INFLECTED else "")


@lru_cache(1 << 16)
def synonym_group(word: str) -> int:
    """The dictionary's number for a word and its equivalents, English ones among them; or 0."""
    entries = dictionary().lookup(word.lower())
    return min((group for entry in entries for group in entry.synonym_group_ids()), default=0)


@cache
def _with(traits: Trait, more: Trait) -> Trait:
    """Cached, because arithmetic on flags is slow."""
    return traits | more


def _is_one_kana(surface: str) -> bool:
    return len(surface) == 1 and surface < "㐀"


@cache
def _kind_of(classes: tuple[str, ...]) -> Kind:
    known = (classes[:depth] for depth in (3, 2, 1) if classes[:depth] in rules.KINDS)
    return rules.KINDS.get(next(known, ()), Kind.FUNCTION)


def _classify(classes: tuple[str, ...], surface: str, normal: str) -> Kind:
    kind = _kind_of(classes)
    if kind < Kind.PREFIX:
        return kind
    if normal in rules.GRAMMAR_WORDS or surface in rules.GRAMMAR_WORDS or _is_one_kana(surface):
        return Kind.FUNCTION
    return Kind.NUMBER if rules.QUANTITY.fullmatch(normal) else kind


def _parts_of(morpheme: Any) -> tuple[WordPart, ...]:
    units = morpheme.split("A", add_single=False)
    if len(units) < 2:
        return ()
    parts, start = [], 0
    for unit in units:
        surface, normal = unit.surface(), unit.normalized_form()
        kind, end = _classify(unit.part_of_speech(), surface, normal), start + len(surface)
        parts.append(WordPart(start, end, _fold(normal), kind if kind in _COMPOUND_PARTS else Kind.FUNCTION))
        start = end
    return tuple(parts) if any(part.kind in NOUNS for part in parts) else ()


def _fold(normal: str) -> str:
    """Merge the katakana spellings that the dictionary leaves apart, or does not know."""
    if normal.endswith("ー"):
        normal = _LONG_KATAKANA.sub("", normal)
    if "ヴ" in normal:
        normal = _V_SOUND.sub(lambda match: _V_SOUNDS[match[0]], normal)
    return normal.casefold()


def word_alone(text: str) -> tuple[Word, str] | None:
    """The dictionary's word that this text is when it stands alone, if any, and its reading."""
    if not is_word(text):
        return None
    if not hasattr(_local, "reader"):
        _local.reader = dictionary().tokenizer("C")
    morphemes = _local.reader.tokenize(text)
    if len(morphemes) != 1 or morphemes[0].is_oov():
        return None
    return _word_of(morphemes[0], text), morphemes[0].reading_form()
