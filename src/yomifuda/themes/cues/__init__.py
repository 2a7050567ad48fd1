"""The words and set phrases that carry tone or shape a clause, and where they stand in a text.

Each language has a file of lists, named after the members of `Cue`. An entry is analysed as any text is, so
it matches its other spellings and, in Japanese, its inflections. `_` is a space, `{a,b}` gives either, and
`~` gives an English verb's regular forms. After `=` come lemmas, for what is misread without its context.
The longest entry wins, which is how 間違いなく is kept from 間違い.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum, auto
from importlib.resources import files
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, among, before, locate, ranges
from yomifuda.core.documents import Document
from yomifuda.core.keys import Keys, key_of
from yomifuda.core.memo import once
from yomifuda.text.english_rules import verb_forms
from yomifuda.text.tokens import Tokens, analyse
from yomifuda.text.words import Kind, Trait, Word


class Cue(IntEnum):
    """Bits, of which a word may have several. Arithmetic on an `IntFlag` would be slow."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return 1 << count

    # What carries tone
    PRAISE = auto()
    MILD_PRAISE = auto()
    COMPLAINT = auto()
    MILD_COMPLAINT = auto()
    GOOD_SIGN = auto()  # these two lean one way, but decide nothing alone: おかげ, 〜てしまう
    BAD_SIGN = auto()
    EXPECTED = auto()  # a complaint only when negated: 届かない
    FEARED = auto()  # praise only when negated: 申し分ありません
    MORE = auto()  # these two take their sign from the next two: 値段が高い, 性能が高い
    LESS = auto()
    UNWANTED = auto()
    WANTED = auto()

    # What goes with a predicate
    TOO = auto()
    EASY = auto()
    HARD = auto()
    ABLE = auto()
    CANNOT = auto()
    FAVOUR = auto()  # done for the writer: 〜てくれる
    PASSIVE = auto()
    PAST = auto()
    SETTING = auto()  # what comes before it tells when or who, and is no verdict: 困ったとき
    NONE = auto()  # says that a thing is not there; what a negation reaches is for `text.negation` to say

    # What marks a whole clause
    WISH = auto()
    DOUBT = auto()  # it tells what was expected or heard, not what was found
    QUESTION = auto()
    CONDITION = auto()
    BACKGROUND = auto()  # it tells of earlier times, unless it compares
    THAN = auto()

    # What joins clauses
    CONTRAST = auto()
    TURN = auto()  # a contrast with what was said before: ただ, however
    REASON = auto()
    LINK = auto()
    PAUSE = auto()  # a comma or the like

    # Other grammar
    SUBJECT = auto()
    COPULA = auto()
    AUXILIARY = auto()
    ARTICLE = auto()
    LIGHT = auto()  # makes a verb of a noun
    DEGREE = auto()
    EMPTY = auto()  # says nothing on its own


PRAISES = Cue.PRAISE | Cue.MILD_PRAISE
COMPLAINS = Cue.COMPLAINT | Cue.MILD_COMPLAINT

_PAUSES = frozenset("、,;:()-–—…♪☆★")
_CHOICE = re.compile(r"\{(.*?)\}|([a-z]+)~")
_NEEDS_NO_ANALYSIS = re.compile("=.*|[a-z]*[a-rt-z]")  # a lone English word is its lemma, unless plural
_POTENTIAL = re.compile("[えけげせてねべめれ]る$")
_MEASURE = re.compile("..[性度力]$|.質$")  # 耐久性, 吸引力 and 画質 are wanted, unless listed otherwise
_LONGEST = 8  # tokens
_LOW_BITS = 46


class Units(NamedTuple):
    """The tokens, with each set phrase as one."""

    firsts: Ints
    ends: Ints
    cues: Ints
    kinds: Ints  # of the last token
    is_latin: Bools
    letters: Ints  # the last one as written, which shows a Japanese word's inflection

    def have(self, cues: int) -> Bools:
        found: Bools = self.cues & int(cues) != 0
        return found

    def are(self, *kinds: Kind) -> Bools:
        return among(self.kinds, kinds)

    def end_in(self, letters: str) -> Bools:
        return among(self.letters, map(ord, letters))

    @property
    def are_nouns(self) -> Bools:
        found: Bools = self.kinds >= Kind.SUFFIX.value
        return found


def cross(positions: Ints, crossable: Bools, step: int = 1) -> Ints:
    """Walk to the first unit that cannot be crossed, which at the latest is a `STOP`."""
    positions = positions.copy()
    moving = np.flatnonzero(crossable[positions])
    for _ in range(_LONGEST):
        positions[moving] += step
        moving = moving[crossable[positions[moving]]]
    return positions


class _Table(NamedTuple):
    cues: dict[int, int]  # by the key of an entry
    openings: set[int]  # the keys of the words that entries begin with
    keys: Keys  # of both, sorted
    cues_of_keys: Ints
    goes_on: Bools
    has_top_bits: Bools  # of some key; this rules out most others without a search


def _spellings(entry: str) -> Iterator[str]:
    if not (choice := _CHOICE.search(entry)):
        yield entry.replace("_", " ")
        return
    for option in verb_forms(choice[2]) if choice[2] else choice[1].split(","):
        yield from _spellings(entry[: choice.start()] + option + entry[choice.end() :])


def entries_with(cues: int = -1) -> dict[str, int]:
    """The entries with any of these cues, as they are written. Unlike `find_units`, it analyses nothing."""
    entries: dict[str, int] = {}
    for name, words in _lists():
        if (cue := Cue[name.upper()]) & cues:
            for text in (text for entry in words.split() for text in _spellings(entry)):
                entries[text] = entries.get(text, 0) | cue
    return entries


@once
def _lists() -> list[tuple[str, str]]:
    texts = ((files(__name__) / f"{language}.toml").read_text("utf-8") for language in ("ja", "en"))
    return [pair for text in texts for pair in tomllib.loads(text).items()]


@once
def _table() -> _Table:
    entries = entries_with()
    analysed = [text for text in entries if not _NEEDS_NO_ANALYSIS.fullmatch(text)]
    tokens = analyse([Document(text) for text in analysed])
    firsts, ends = tokens.field_offsets[1::2], tokens.field_offsets[2::2] - 1
    counts = ends - firsts - 1
    openings = set(tokens.chain.between(np.repeat(firsts, counts), ranges(firsts + 1, counts)).tolist())
    cues: defaultdict[int, int] = defaultdict(int)
    for key, text in zip(tokens.chain.between(firsts, ends).tolist(), analysed, strict=True):
        cues[key] |= entries[text]
    for text, found in entries.items():
        *first_keys, key = map(key_of, accumulate(text.removeprefix("=").split()))
        cues[key] |= found
        openings.update(first_keys)
    keys = np.array(sorted({*cues, *openings}), np.uint64)
    # Keys know no spaces, but "in different" is not "indifferent".
    lone_words = {key_of(text) for text in entries if text.isascii() and text.isalpha()}
    cues_of_keys = np.array([cues.get(key, 0) * (key not in lone_words) for key in keys.tolist()])
    has_top_bits = np.zeros(1 << 64 - _LOW_BITS, np.bool_)
    has_top_bits[keys >> _LOW_BITS] = True
    goes_on = np.isin(keys, np.array(list(openings), np.uint64))
    return _Table(cues, openings, keys, cues_of_keys, goes_on, has_top_bits)


def _listed(lemma: str) -> int:
    return _table().cues.get(key_of(lemma), 0)


def _cues_of(word: Word) -> int:
    """A word that no list has may still be made of one that is listed."""
    lemma, judges = word.lemma, PRAISES | COMPLAINS
    cues = _listed(lemma) | (Cue.PAUSE if lemma in _PAUSES else 0)
    if _POTENTIAL.search(word.base_form) and word.kind == Kind.VERB and not _POTENTIAL.search(lemma):
        return cues | Cue.ABLE  # 使える, whose lemma is 使う
    if cues:
        return cues
    if lemma.endswith("ly") and word.has(Trait.LATIN):
        stems = (lemma[:-2], lemma[:-1] + "e", lemma[:-3] + "y")  # nicely, comfortably, easily
        return next((found for stem in stems if (found := _listed(stem) & judges)), Cue.DEGREE)
    if word.parts:
        first, last = _listed(word.parts[0].lemma), _listed(word.parts[-1].lemma)
        if word.parts[0].lemma in ("不", "無", "非", "non"):
            return Cue.COMPLAINT if last & (PRAISES | Cue.EXPECTED) else 0
        if word.parts[-1].lemma in ("感", "さ", "的"):
            return first & judges
        if cues := last & (Cue.PRAISE | Cue.COMPLAINT | Cue.WANTED | Cue.UNWANTED):
            return cues  # 接続不良, 宿泊料金
    if _MEASURE.search(lemma):
        return Cue.WANTED
    return Cue.DEGREE if word.kind == Kind.ADVERB else 0


def _opens_phrase(word: Word) -> bool:
    return key_of(word.lemma) in _table().openings


def find_units(tokens: Tokens) -> Units:
    table = _table()
    cues = tokens.lexicon.derived(_cues_of, np.int64).take(tokens.words)
    ends = np.arange(1, len(tokens) + 1, dtype=np.int32)
    growing = np.flatnonzero(tokens.lexicon.derived(_opens_phrase, np.bool_).take(tokens.words))
    for length in range(2, _LONGEST + 1):
        growing = growing[tokens.kinds[growing + length - 1] != Kind.STOP.value]
        keys = tokens.chain.between(growing, growing + length)
        possible = np.flatnonzero(table.has_top_bits.take((keys >> _LOW_BITS).view(np.int64)))
        growing, places = growing[possible], locate(table.keys, keys[possible])
        growing, places = growing[places >= 0], places[places >= 0]
        is_whole = table.cues_of_keys[places] != 0
        cues[growing[is_whole]] = table.cues_of_keys[places[is_whole]]
        ends[growing[is_whole]] = growing[is_whole] + length
        growing = growing[table.goes_on[places]]
    cues[tokens.is_markup] = 0

    firsts = np.flatnonzero(before(np.maximum.accumulate(ends)) <= np.arange(len(tokens)))
    ends = np.append(firsts[1:], len(tokens))[: len(firsts)]
    letters = tokens.characters.codes[tokens.ends[ends - 1] - 1]
    return Units(firsts, ends, cues[firsts], tokens.kinds[ends - 1], tokens.has(Trait.LATIN)[firsts], letters)
