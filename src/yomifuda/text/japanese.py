"""Japanese words, from Sudachi and its core dictionary."""

import re
import threading
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from sudachipy import Config, Dictionary, Morpheme

from yomifuda.core.arrays import Ints
from yomifuda.text import japanese_rules as rules
from yomifuda.text.words import NOUNS, Kind, Part, Trait, Word

_CHUNK = 1000  # characters: few enough that Sudachi's lattice stays in the CPU's cache
_JOIN_KATAKANA = {
    "class": "com.worksap.nlp.sudachi.JoinKatakanaOovPlugin",
    "oovPOS": ["名詞", "普通名詞", "一般", "*", "*", "*"],
    "minLength": 3,
}
_HIRAGANA = re.compile("[ぁ-ゟー]+")
_LONG_KATAKANA = re.compile("(?<=[ァ-ヺー]{3})ー+$")
_V_SOUNDS = {"ヴァ": "バ", "ヴィ": "ビ", "ヴェ": "ベ", "ヴォ": "ボ", "ヴ": "ブ"}
_V_SOUND = re.compile("|".join(_V_SOUNDS))
_COMPOUND_PARTS = {*NOUNS, Kind.PREFIX, Kind.SUFFIX, Kind.NUMBER}

_local = threading.local()


@cache
def _dictionary() -> Any:
    # The text is normalised already, with offsets of our own.
    return Dictionary(config=Config(inputTextPlugin=[], pathRewritePlugin=[_JOIN_KATAKANA]))


def segment(text: str) -> tuple[Ints, Ints]:
    """The dictionary entry and length of each morpheme. Lines do not affect one another."""
    if not hasattr(_local, "tokenizer"):
        _local.tokenizer = _dictionary().tokenizer("C", fields=set())
    cuts = [0]
    while cuts[-1] < len(text):
        cuts.append(text.rindex("\n", cuts[-1], cuts[-1] + _CHUNK) + 1)
    entries, lengths = [], []
    for start, end in pairwise(cuts):
        # The first line, too, must follow a line break, or it would be read in another context.
        morphemes = list(_local.tokenizer.tokenize("\n" + text[start:end]))[1:]
        entries.append(np.fromiter(map(Morpheme.word_id, morphemes), np.int64, len(morphemes)))
        lengths.append(np.diff(np.fromiter(map(Morpheme.end, morphemes), np.int64, len(morphemes)), prepend=1))
    return np.concatenate(entries), np.concatenate(lengths)


def describe(surface: str, entry: int) -> Word:
    morpheme = next((found for found in _dictionary().lookup(surface) if found.word_id() == entry), None)
    if morpheme is None:
        kind = Kind.FUNCTION if len(surface) == 1 and surface < "㐀" else Kind.NOUN
        return Word(_fold(surface), Kind.FUNCTION if _HIRAGANA.fullmatch(surface) else kind, Trait.UNKNOWN)

    normal = morpheme.normalized_form()
    kind, traits = _classify(morpheme), rules.traits_of(normal)
    if morpheme.part_of_speech()[0] == "形状詞" and kind == Kind.ADJECTIVE:
        traits |= Trait.MODIFIER
    if morpheme.part_of_speech()[1::4] == ("一般", "連用形-一般") and kind == Kind.VERB and len(surface) > 1:
        traits |= Trait.STEM
    if kind == Kind.TIME and len(normal) == 1:
        traits |= Trait.LONER
    if kind not in NOUNS:
        base_form = morpheme.dictionary_form() if kind in (Kind.VERB, Kind.ADJECTIVE) else ""
        return Word(_fold(normal), kind, traits, base_form=base_form)
    parts = _parts_of(morpheme)
    return Word("".join(part.lemma for part in parts) or _fold(normal), kind, traits, parts)


def _classify(morpheme: Any) -> Kind:
    classes, normal = morpheme.part_of_speech(), morpheme.normalized_form()
    kind = next((rules.KINDS[classes[:depth]] for depth in (3, 2, 1) if classes[:depth] in rules.KINDS), Kind.FUNCTION)
    if kind < Kind.PREFIX:
        return kind
    surface = morpheme.surface()
    if normal in rules.GRAMMAR_WORDS or surface in rules.GRAMMAR_WORDS or (len(surface) == 1 and surface < "㐀"):
        return Kind.FUNCTION
    return Kind.NUMBER if rules.QUANTITY.fullmatch(normal) else kind


def _parts_of(morpheme: Any) -> tuple[Part, ...]:
    parts, start = [], 0
    for unit in morpheme.split("A", add_single=False):
        end = start + len(unit.surface())
        kind = _classify(unit)
        parts.append(Part(start, end, _fold(unit.normalized_form()), kind if kind in _COMPOUND_PARTS else Kind.FUNCTION))
        start = end
    return tuple(parts) if len(parts) > 1 and any(part.kind in NOUNS for part in parts) else ()


def _fold(normal: str) -> str:
    """Merge the katakana spellings that the dictionary leaves apart, or does not know."""
    return _V_SOUND.sub(lambda match: _V_SOUNDS[match[0]], _LONG_KATAKANA.sub("", normal)).casefold()
