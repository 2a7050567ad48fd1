"""The sentences of a text that hold a term, found without analysing the text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

_REACH = 300  # characters on either side of the term; a longer sentence is cut there
_FIRST_USES, _MOST_USES = 4, 20  # in one text
# Past its first uses, a term is worth a look only where a definition may follow.
_CUE = re.compile(r"[\s*_`」』\"”]*(?:と?は|と呼|と[い言]|[()（）]|(?:is|are|refers?|means|stands)\b)")
_LETTER = "0-9A-Za-z０-９Ａ-Ｚａ-ｚ"
_SENTENCE_END = re.compile(
    r"[。｡！？](?![)）」])"
    r"|(?<![A-Za-z,\r])\r?\n|\n(?![a-z(])|\r(?!\n)"  # English may be wrapped within a sentence
    rf"|．(?![{_LETTER}])|(?<![{_LETTER}])．"
    r"|(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[A-Z])[.!?](?=\s)(?! [0-9])"
)


class Sentence(NamedTuple):
    text: str  # as written
    before: str  # the term; this and the rest are in NFKC, on one line
    term: str
    after: str
    is_cut: bool


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\r", "").replace("\n", " ")


@cache
def _other_widths() -> dict[str, str]:
    forms = [*map(chr, range(0xFF01, 0xFF9E))]
    forms += [chr(code) + mark for code in range(0xFF66, 0xFF9E) for mark in "ﾞﾟ"]
    return {_normal(form): form for form in forms}


def _any_width(character: str) -> str:
    if character.isspace():
        return "[ 　]?"
    other = _other_widths().get(character)
    return f"(?:{re.escape(character)}|{other})" if other else re.escape(character)


def spelling_pattern(spellings: Iterable[str]) -> re.Pattern[str]:
    """Matches them in either width and case, as plurals, and with or without a final ー."""
    forms = []
    for spelling in sorted({_normal(each).strip() for each in spellings} - {""}, key=lambda s: (-len(s), s)):
        stem = spelling.removesuffix("ー") or spelling
        form = "".join(map(_any_width, stem))
        if stem[0].isascii() and stem[0].isalnum():
            first = _any_width(stem[0])  # `re` skips quickly to a character, but not to a look-behind
            form = f"{first}(?<![{_LETTER}].){form.removeprefix(first)}"
        if stem[-1].isascii() and stem[-1].isalnum():
            form += f"(?-i:e?s)?(?![{_LETTER}])"
        elif "ァ" <= stem[-1] <= "ー":
            form += "[ーｰ]?"
        # An abbreviation in lower case is another word: IT, ALL.
        forms.append(f"(?-i:{form})" if spelling.isupper() else form)
    return re.compile("|".join(forms), re.IGNORECASE)


def sentences_with(pattern: re.Pattern[str], text: str) -> Iterator[Sentence]:
    uses = pattern.finditer(text)
    promising = chain(islice(uses, _FIRST_USES), (use for use in uses if _CUE.match(text, use.end())))
    for use in islice(promising, _MOST_USES):
        first, last = use.span()
        start, end = max(first - _REACH, 0), min(last + _REACH, len(text))
        stops = (stop.end() for stop in _SENTENCE_END.finditer(text, start, last))
        opening = max((stop for stop in stops if stop <= first), default=start)
        closing = _SENTENCE_END.search(text, last, end)
        is_cut = 0 < start == opening or (closing is None and end < len(text))
        end = closing.end() if closing else end
        before, after = _normal(text[opening:first]).lstrip(), _normal(text[last:end]).rstrip()
        yield Sentence(text[opening:end].strip(), before, _normal(use[0]), after, is_cut)
