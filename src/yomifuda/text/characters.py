"""Texts as one array of normalised code points, each of which remembers where it came from."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from yomifuda.core.arrays import Bools, Ints, offsets_of, ranges
from yomifuda.core.keys import KeyChain, Keys
from yomifuda.text.japanese import is_word
from yomifuda.text.markup import markup_spans, rendered_spans
from yomifuda.text.sentences import STOPS

_CODE_POINTS = 0x110000
_INVISIBLE = "\u200b"


class Script(IntEnum):
    """The order matters: ranges of these are compared."""

    UNSEEN = 0
    SPACE = 1
    STOP = 2
    SYMBOL = 3
    DIGIT = 4
    LETTER = 5  # of any script that puts spaces between words
    HIRAGANA = 6
    KATAKANA = 7
    KANJI = 8
    COMBINING = 9
    RESIZED = 10  # becomes no character, or several


_SCRIPT_RANGES = (
    (0x3005, 0x3007, Script.KANJI),
    (0x3041, 0x3096, Script.HIRAGANA),
    (0x309D, 0x309F, Script.HIRAGANA),
    (0x30A1, 0x30FA, Script.KATAKANA),
    (0x30FC, 0x30FF, Script.KATAKANA),
    (0x31F0, 0x31FF, Script.KATAKANA),
    (0x3400, 0x4DBF, Script.KANJI),
    (0x4E00, 0x9FFF, Script.KANJI),
    (0xF900, 0xFAFF, Script.KANJI),
    (0x20000, 0x3FFFF, Script.KANJI),
)
_VOICING_MARKS = (0x3099, 0x309A)  # of kana; after a letter, they are part of a face
_REPLACEMENTS = {"’": "'", "‐": "-", "‑": "-", "゛": "\u3099", "゜": "\u309a", "\r": "", "\u200b": ""}
# Symbols that spell words: radicals, which PDFs give for kanji, and squared words such as ㍿.
_WORD_SYMBOLS = (range(0x2E80, 0x2FE0), range(0x3300, 0x3358), range(0x337B, 0x3380))
_BREAK_IN_NOUN = re.compile(
    r"\n(?:(?<=[ァ-ー一-鿿]\n)|(?<=[ァ-ー一-鿿]\r\n))(?=([ァ-ー]{1,12}|[一-鿿]{1,3}))"
)
# Only a line of prose wraps. The lines of a list have no hiragana.
_PROSE_TO_NOUN = re.compile(r"[ぁ-ゖ][^\n\0ぁ-ゖ]*?([ァ-ー]+|[一-鿿]{1,3})\r?\Z")
_LOOK_BACK = 20

# Filled in as characters are met.
_scripts = np.zeros(_CODE_POINTS, np.uint8)
_normal_codes = np.zeros(_CODE_POINTS, np.uint32)


def _normal_form(character: str) -> str:
    category = unicodedata.category(character)
    if character in _REPLACEMENTS:
        return _REPLACEMENTS[character]
    if category == "Cf" or unicodedata.name(character, "").startswith("VARIATION SELECTOR"):
        return ""
    # ① and ™ must not turn into digits and letters that stick to their neighbours.
    if category in ("So", "No", "Po") and not any(ord(character) in block for block in _WORD_SYMBOLS):
        normal = unicodedata.normalize("NFKC", character)
        return normal if category == "Po" and len(normal) == 1 else character
    return unicodedata.normalize("NFKC", character)


def _script_of(normal: str) -> Script:
    if len(normal) != 1:
        return Script.RESIZED
    if normal in STOPS:
        return Script.STOP
    if normal.isspace():
        return Script.SPACE
    for first, last, script in _SCRIPT_RANGES:
        if first <= ord(normal) <= last:
            return script
    if unicodedata.category(normal).startswith("M"):
        return Script.COMBINING
    return Script.DIGIT if normal.isdecimal() else Script.LETTER if normal.isalpha() else Script.SYMBOL


def _scripts_of(codes: Ints) -> Ints:
    scripts = _scripts.take(codes)
    if scripts.all():
        return scripts
    for code in set(codes[scripts == Script.UNSEEN.value].tolist()):
        normal = _normal_form(chr(code))
        _normal_codes[code] = ord(normal) if len(normal) == 1 else code
        _scripts[code] = _script_of(normal)  # last, as other threads take it to mean that all is ready
    return _scripts.take(codes)


def encode(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def decode(codes: Ints) -> str:
    return codes.astype(np.uint32, copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def keys_of(texts: Sequence[str]) -> Keys:
    """`key_of` each."""
    bounds = offsets_of(list(map(len, texts)))
    return KeyChain.of_characters(encode("".join(texts))).between(bounds[:-1], bounds[1:])


@dataclass(frozen=True)
class Characters:
    """Several texts end to end, each closed by a NUL."""

    codes: Ints
    scripts: Ints
    is_markup: Bools
    origins: Ints  # position of each character in the original texts, laid end to end likewise
    origin_ends: Ints
    original_offsets: Ints  # where each text begins there

    @cached_property
    def text(self) -> str:
        return decode(self.codes)

    @cached_property
    def chain(self) -> KeyChain:
        return KeyChain.of_characters(self.codes)

    @cached_property
    def offsets(self) -> Ints:
        """Where each text begins among the normalised characters."""
        return np.searchsorted(self.origins, self.original_offsets)


def normalise(texts: Sequence[str]) -> Characters:
    """Apply NFKC, read markup and wrapped lines as they would be shown, and drop invisible characters."""
    joined = "\0".join([*texts, ""])
    codes = encode(joined).copy()
    is_markup = np.zeros(len(codes), np.bool_)
    for start, end in markup_spans(joined):
        is_markup[start:end] = True
    for start, end, shown in (*rendered_spans(joined), *_breaks_in_words(joined)):
        codes[start:end] = ord(_INVISIBLE)
        codes[start] = ord(shown or _INVISIBLE)

    origins: Ints = np.arange(len(codes), dtype=np.int32)
    scripts = _scripts_of(codes)
    if (scripts == Script.RESIZED.value).any():
        codes, origins = _resize(codes, scripts)
        scripts, is_markup = _scripts_of(codes), is_markup.take(origins)
    codes = _normal_codes.take(codes)
    origin_ends = origins + 1
    if (scripts == Script.COMBINING.value).any():
        kept = _compose(codes, scripts, origin_ends)
        codes, scripts, is_markup = codes[kept], scripts[kept], is_markup[kept]
        origins, origin_ends = origins[kept], origin_ends[kept]
    _unwrap_lines(codes, scripts)
    offsets = offsets_of([len(text) + 1 for text in texts])
    return Characters(codes, scripts, is_markup, origins, origin_ends, offsets)


def _breaks_in_words(text: str) -> Iterator[tuple[int, int, str]]:
    """Line breaks that fall within a Japanese word. Any other may well end a sentence."""
    for match in _BREAK_IN_NOUN.finditer(text):
        line = _PROSE_TO_NOUN.search(text, max(match.start() - _LOOK_BACK, 0), match.start())
        if line and is_word(line[1] + match[1]):
            yield *match.span(), ""


def _resize(codes: Ints, scripts: Ints) -> tuple[Ints, Ints]:
    places = np.flatnonzero(scripts == Script.RESIZED.value)
    resized, which = np.unique(codes[places], return_inverse=True)
    forms = [_normal_form(chr(code)) for code in resized.tolist()]
    form_offsets = offsets_of([len(form) for form in forms])
    lengths = np.ones(len(codes), np.int32)
    lengths[places] = np.diff(form_offsets)[which]
    origins = np.repeat(np.arange(len(codes), dtype=np.int32), lengths)
    result = codes.take(origins)
    replacements = encode("".join(forms))[ranges(form_offsets[which], lengths[places])]
    result[ranges(places + offsets_of(lengths[places] - 1)[:-1], lengths[places])] = replacements
    return result, origins


def _compose(codes: Ints, scripts: Ints, origin_ends: Ints) -> Bools:
    """Fold each combining mark into the character before it, in place. Says which characters remain."""
    kept = np.ones(len(codes), np.bool_)
    marks = np.flatnonzero(scripts == Script.COMBINING.value)
    follows_base = (marks > 0) & (scripts[marks - 1] != Script.COMBINING.value)
    bases = np.maximum.accumulate((marks - 1) * follows_base)
    # A mark that composes with nothing stays part of a word, as vowel signs do in many scripts.
    in_word = (scripts[bases] == Script.LETTER.value) & ~np.isin(codes[marks], _VOICING_MARKS)
    scripts[marks] = np.where(in_word, Script.LETTER.value, Script.SYMBOL.value)
    for distance in (1, 2):
        places = marks[marks - bases == distance]
        pairs, which = np.unique(
            codes[places - distance].astype(np.int64) * _CODE_POINTS + codes[places], return_inverse=True
        )
        forms = [
            unicodedata.normalize("NFC", "".join(map(chr, divmod(pair, _CODE_POINTS))))
            for pair in pairs.tolist()
        ]
        composed = np.array([ord(form) if len(form) == 1 else 0 for form in forms], np.uint32)[which]
        places = places[composed > 0]
        codes[places - distance] = composed[composed > 0]
        origin_ends[places - distance] = origin_ends[places]
        kept[places] = False
    return kept


def _unwrap_lines(codes: Ints, scripts: Ints) -> None:
    """Make a space of each line break that falls in the middle of an English sentence, in place."""
    breaks = np.flatnonzero(codes == ord("\n"))
    following = codes[breaks + 1]  # the last character is a NUL
    wrapped = (scripts[breaks - 1] == Script.LETTER.value) & (following >= ord("a")) & (following <= ord("z"))
    codes[breaks[wrapped]] = ord(" ")
    scripts[breaks[wrapped]] = Script.SPACE
