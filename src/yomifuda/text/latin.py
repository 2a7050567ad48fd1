"""Words in Latin letters, and in other scripts that put spaces between words."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from yomifuda.text import english_rules as rules
from yomifuda.text.words import Kind, Trait, Word, WordPart

_LONGEST_WORD, _LONGEST_ACRONYM = 40, 4
# Looked up once, as enums are slow.
_LOWER_CASE, _CAPITALISED, _NAME = Kind.LOWER_CASE, Kind.CAPITALISED, Kind.NAME
_LATIN = Trait.LATIN
_MODIFIER = Trait.LATIN | Trait.MODIFIER
_EVERYDAY = Trait.LATIN | Trait.EVERYDAY
_SELDOM_NOUN = Trait.LATIN | Trait.SELDOM_NOUN
_PART = re.compile(r"(?:^\.)?[^-._'/&+#]+(?:(?:\+\+|[+#](?![^\W\d]))\d*)?")
_CONTRACTION = re.compile(r"(?i)'(?:s|d|m|ll|re|ve)$")
_ACRONYM_PAIR = re.compile(r"[A-Z]{1,3}/[A-Z]{1,3}")  # CI/CD, I/O
_INITIALS = re.compile(r"[A-Z](?:\.[A-Z])+")  # the last full stop of U.S. reads as the end of a sentence
_DIVIDER = re.compile("[/+#']")
_WORD = re.compile(r"(?:[^/+#]|\+\+|[+#](?![^\W\d]))+")
_NUMBER = re.compile(r"(?i)(?:v|ver\.?|no\.?)?\d+(?:[-._x]\d+)*(?:\.x)?(?:-?([a-z]+)(?:-[a-z]+)*)?")
_DIGIT = re.compile(r"\d")
_CODE = re.compile(r"(?i).*\d{5}.*|(?=.*\d.*[a-f].*\d)[0-9a-f-]{7,}|.*\d{3}[-_]\d{3}.*|v?\d+\.\d+.*")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")

_VERB_FORMS = {
    form: verb for verb in sorted(rules.VERBS) for form in rules.verb_forms(verb) - rules.NOUNS_LIKE_VERBS
} | rules.IRREGULAR_VERBS
_TABLED = frozenset([*rules.FUNCTION_WORDS, *rules.NUMBER_WORDS, *rules.ADJECTIVES, *_VERB_FORMS])


def split(piece: str) -> Iterator[tuple[int, int]]:
    """Where the words of a piece are. Most pieces are one word."""
    if piece.isalnum() or not _DIVIDER.search(piece) or _ACRONYM_PAIR.fullmatch(piece):
        yield 0, len(piece)
        return
    for match in _WORD.finditer(piece):
        if contraction := _CONTRACTION.search(match[0], 1):
            yield match.start(), match.start() + contraction.start()
            yield match.start() + contraction.start(), match.end()
        else:
            yield match.span()


def describe(surface: str) -> Word:
    if "." in surface and _INITIALS.fullmatch(surface):
        return Word(surface.replace(".", "").casefold(), Kind.NAME, _LATIN | Trait.LONER)
    folded = _fold(surface)
    if len(surface) > _LONGEST_WORD:  # first, as the patterns are slow on long strings
        return Word(folded, Kind.CODE, _LATIN)
    if surface.isalpha():
        return _describe_simple(surface, folded)
    if surface[0] == "'" or folded.endswith("n't") or folded in ("e.g", "i.e", "a.m", "p.m"):
        return Word(folded, Kind.FUNCTION, _LATIN)
    number = _NUMBER.fullmatch(surface)
    if number and not _is_name_after_number(surface, number[1]):
        return Word(folded, Kind.NUMBER, _LATIN)
    if _DIGIT.search(surface) and _CODE.fullmatch(surface):
        return Word(folded, Kind.CODE, _LATIN)
    spans = [match.span() for match in _PART.finditer(surface)]
    if not spans:
        return Word(folded, Kind.CODE, _LATIN)
    if len(spans) == 1:
        return _describe_simple(surface, folded)

    # A part keeps its inflection, so that the whole has the same lemma with and without its hyphens.
    parts = [_part(surface[start:end], start, end == spans[-1][1]) for start, end in spans]
    return Word("".join([part.lemma for part in parts]), _kind_by_case(surface), _LATIN, tuple(parts))


@lru_cache(1 << 14)
def _part(surface: str, start: int, is_last: bool) -> WordPart:
    folded = _fold(surface)
    kind = _describe_simple(surface, folded).kind
    return WordPart(start, start + len(surface), _singular(folded) if is_last else folded, kind)


def describe_name(surface: str) -> Word:
    return Word(_fold(surface), Kind.CAPITALISED, _LATIN)


def _fold(surface: str) -> str:
    """Without case, or the accents of Latin letters, which people often leave out."""
    folded = surface.casefold()
    if folded.isascii():
        return folded
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", folded)))


def _is_name_after_number(surface: str, letters: str | None) -> bool:
    if not letters or not surface.isalnum() or len(surface) - len(letters) > 2:
        return False
    return letters in ("K", "G") or letters.casefold() not in rules.UNITS


def _describe_simple(surface: str, folded: str) -> Word:
    if folded.startswith("www") and not folded.strip("w") and surface != "WWW":  # Japanese laughter
        return Word(folded, Kind.FUNCTION, _LATIN)
    if len(folded) > 2 and folded not in _TABLED and not folded.endswith(("ed", "ly")) and surface.isalpha():
        return _noun(surface, folded)
    if surface.isdigit() or folded in rules.NUMBER_WORDS:
        return Word(folded, Kind.NUMBER, _LATIN)
    # A Greek or Cyrillic capital on its own is mostly part of a face: (ﾟДﾟ).
    is_stray_letter = len(surface) == 1 and (
        surface.islower() or (surface.isupper() and not surface.isascii())
    )
    if is_stray_letter or (folded in rules.FUNCTION_WORDS and surface not in rules.ACRONYMS):
        return Word(folded, Kind.FUNCTION, _LATIN)

    base, kind = _everyday_use(folded)
    if kind is None:
        return _noun(surface, folded)
    # Go and Open may be names; Announcing is a verb in a headline.
    if not surface.islower() and kind != Kind.ADVERB and base == folded:
        return Word(_singular(folded), _kind_by_case(surface), _EVERYDAY, base_form=base)
    modifies = kind == Kind.ADJECTIVE or (folded.endswith("ed") and base == folded)
    return Word(_singular(folded), kind, _MODIFIER if modifies else _LATIN, base_form=base)


def _noun(surface: str, folded: str) -> Word:
    # The S of AIDS or CORS is a letter of the name, but a longer word in capitals is only shouted.
    is_acronym = surface.isupper() and len(surface) <= _LONGEST_ACRONYM
    traits = _SELDOM_NOUN if folded in rules.SELDOM_NOUNS else _LATIN
    return Word(folded if is_acronym else _singular(folded), _kind_by_case(surface), traits)


def _everyday_use(folded: str) -> tuple[str, Kind | None]:
    """The base form and kind of a word that is not a noun."""
    if folded in rules.ADJECTIVES:
        return folded, Kind.ADJECTIVE
    if folded in _VERB_FORMS:
        return _VERB_FORMS[folded], Kind.VERB
    if len(folded) > 4 and folded.endswith("ed") and folded not in rules.NOUNS_IN_ED_OR_LY:
        return folded, Kind.VERB
    if len(folded) > 4 and folded.endswith("ly") and folded not in rules.NOUNS_IN_ED_OR_LY:
        return folded, Kind.ADVERB
    return folded, None


def _kind_by_case(surface: str) -> Kind:
    if surface.islower() or not any(map(str.isupper, surface)):
        return _LOWER_CASE
    return _CAPITALISED if surface[1:].islower() else _NAME


def _singular(folded: str) -> str:
    if folded in rules.IRREGULAR_PLURALS:
        return rules.IRREGULAR_PLURALS[folded]
    return folded if folded in rules.SINGULARS else rules.regular_singular(folded)
