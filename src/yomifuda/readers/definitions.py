"""The sentences of a text that hold a term, and how well each explains it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from yomifuda.text.sentences import LETTER_OR_DIGIT, SENTENCE_END

_REACH = 300  # characters on either side of the term; a longer sentence is cut there
_FIRST_USES, _MOST_USES = 4, 20  # in one text
# Past its first uses, a term is worth a look only where a definition may follow.
_CUE = re.compile(r"[\s*_`」』\"”]*(?:と?は|と呼|と[い言]|[()（）]|(?:is|are|refers?|means|stands)\b)")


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
            form = f"{first}(?<![{LETTER_OR_DIGIT}].){form.removeprefix(first)}"
        if stem[-1].isascii() and stem[-1].isalnum():
            form += f"(?-i:e?s)?(?![{LETTER_OR_DIGIT}])"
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
        stops = (stop.end() for stop in SENTENCE_END.finditer(text, start, last))
        opening = max((stop for stop in stops if stop <= first), default=start)
        closing = SENTENCE_END.search(text, last, end)
        is_cut = 0 < start == opening or (closing is None and end < len(text))
        end = closing.end() if closing else end
        before, after = _normal(text[opening:first]).lstrip(), _normal(text[last:end]).rstrip()
        yield Sentence(text[opening:end].strip(), before, _normal(use[0]), after, is_cut)


_NOUN = "一-鿿々ァ-ヺーA-Za-z0-9"
_OPENING, _CLOSING = r"[\s*_`「『\"“\[]*", r"[\s*_`」』\"”\]]*(?:\([^()]{1,60}\)\s*)?"
# The term is all of the subject, though the field may be named first: "In Kubernetes, a Pod is".
_SUBJECT = re.compile(
    rf"[-・>#\s]*(?:[{_NOUN} ]{{1,20}}(?:では|において|における|でいう)[、,]?|In [\w -]{{1,30}},\s)?"
    rf"(?:(?i:an?|the(?: term)?)\s)?{_OPENING}"
)
_ENDING = r"(?:です|である|だ)?[。.]?$"
_GLOSSING = (
    r"(?:のこと|[るたい]こと|の総称|の略称?|の一種|を指(?:す|します)|"
    r"を意味(?:する|します)|を[い言](?:う|います))"
)
# Heads that assess the subject and do not say what kind of thing it is.
_ASSESSMENTS = (
    "必要|可能|不要|重要|必須|有効|無効|有用|便利|困難|簡単|容易|同様|同一|十分|安全|危険|最適|適切|推奨|任意|一般|的|"
    "予定|状況|状態|傾向|見込|好調|堅調|順調|良好|不良|不明|正常|異常|陽性|陰性|明瞭|所見|程度|範囲内|以[上下内]|課題|中|"
    "原因|理由|結果|問題|例|稀|[0-9][^ぁ-ゖ]{0,4}|オプション|デフォルト|ベータ版?|アルファ版?|済|対象外?|"
    "(?i:true|false)"
)
_CLASS = rf"(?:[るたすうくむつぶぐ]|ない|的な|の)[、,]?\s*[{_NOUN} -]{{2,30}}"
_OF_SUBJECT = [
    (strength, re.compile(_CLOSING + pattern))
    for strength, pattern in (
        (
            5,
            r"(?:とは|というのは)(?![、,]?\s*(?:異な|違|別|[い言]え|限ら|対照|無関係|関係|独立|何|なに|なん|どの|どう))"
            rf".{{4,}}(?:{_GLOSSING}|(?:[{_NOUN})]|もの)(?=です|である|だ|[。.])){_ENDING}",
        ),
        (4, rf"は.{{4,}}(?<!る){_GLOSSING}(?<![るたい]こと){_ENDING}"),
        (4, r"(?:とは|というのは)[、,](?!\s*(?:異な|違|別)).{10,}(?<!ません)(?<!ない)(?<!か)[。.]$"),
        (
            3,
            rf"は(?!.*(?:以下の|次の|下記の|上記の|[でにと]は[、,]))[^は]{{4,}}{_CLASS}"
            rf"(?:の[1一ひ]と?つ)?(?:です|である|だ)[。.]$",
        ),
        (2, rf"は[^は]{{4,}}{_CLASS}(?:であり|で)[、,](?!.*ものを).*(?<!た)[。.]$"),
        (5, r"(?:refers? to|stands for|is short for|(?:is|are) defined as|means(?! that| you| we)) .{8,}"),
        (
            3,
            r"(?:is (?:an?|the)|are the) (?!(?:very|really|good|great|bad|big|huge|bit|lot|little|must|best|"
            r"better|same|only|first|last|next|most|key|perfect|important|excellent|amazing|awesome|"
            r"way to go|problem|reason|answer|future|default)\b)\S+ .{10,}[.]$",
        ),
        (2, r"are (?:[a-z-]+ ){0,3}[a-z]+s (?:that|which|used|for) .{8,}[.]$"),
    )
]
_ASSESSMENT = re.compile(rf"(?:{_ASSESSMENTS})(?:です|である|だ)[。.]$")
_ASSESSMENT_CLAUSE = re.compile(rf"(?:{_ASSESSMENTS})(?:であり|で)[、,]")
_OF_THE_WRITER = re.compile(r"\b(?:I|my|we|our)\b|当[社期院科]|弊社|私|前[年期回]")
_NAMED = re.compile(
    rf"{_CLOSING}と(?:呼(?:ぶ|びます|ばれ(?:る|ます|ています|ている))|[い言](?:う|います))[。.]$"
)
_NAMING = re.compile(rf".{{8,}}[をは][、,]?{_OPENING}$")
_CALLED = re.compile(rf".{{15,}} (?:is|are) (?:called|known as) (?:an? |the )?{_OPENING}$")
_ABBREVIATION = re.compile("[a-z]{0,2}[A-Z][A-Z0-9-]+s?")
_BRACKET = re.compile(r"(?P<long>[^()、,。]{3,80}?)\s*\((?P<says>以下[、,]?\s*)?「?$")
_AFTER_BRACKET = re.compile(r"」?(?:と(?:略す?|いう|いいます)。?)?\)")
_JOINS_BEFORE, _JOINS_AFTER = re.compile(f"[{_NOUN}_./=-]$"), re.compile(f"[{_NOUN}_/=-]|[.][A-Za-z]")
_CODE = re.compile(r"[{}<>=|$\\]|--|//")
_IDEAL_BYTES = 130  # in UTF-8, in which Japanese and English say about as much


def defining_strength(sentence: Sentence) -> int:
    """0 unless the sentence says what the term is."""
    before, after = sentence.before, sentence.after
    if sentence.is_cut or after.endswith(("?", "か。")):
        return 0
    if _SUBJECT.fullmatch(before) and not _OF_THE_WRITER.search(after):
        for strength, pattern in _OF_SUBJECT:
            if pattern.match(after) and not _is_assessment(after, strength):
                return strength
    if (_NAMED.match(after) and _NAMING.match(before)) or (
        after in (".", '."', "*.") and _CALLED.match(before)
    ):
        return 2
    return int(_spells_out(sentence))


def _is_assessment(predicate: str, strength: int) -> bool:
    return strength < 4 and bool((_ASSESSMENT if strength == 3 else _ASSESSMENT_CLAUSE).search(predicate))


def _spells_out(sentence: Sentence) -> bool:
    """An abbreviation in brackets after its full form."""
    if not (_ABBREVIATION.fullmatch(sentence.term) and _AFTER_BRACKET.match(sentence.after)):
        return False
    bracket = _BRACKET.search(sentence.before[-90:])
    if bracket is None:
        return False
    # After katakana, a bracket as often holds an instance: データベース(DB2).
    if bracket["says"] or re.search("[一-鿿ァ-ー]{3}[一-鿿]$", bracket["long"]):
        return True
    capitals = [letter for letter in sentence.term if letter.isupper()]
    words = re.findall("[A-Za-z]+", bracket["long"])[-len(capitals) - 1 :]
    letters = iter("".join(words).upper())
    return any(word[0].upper() == capitals[0] for word in words) and all(each in letters for each in capitals)


def example_worth(sentence: Sentence) -> float:
    """Highest for a whole sentence of prose, of middling length, that is about the term itself."""
    before, after = sentence.before, sentence.after
    size = len(sentence.text.encode(errors="replace"))
    worth = -min(size / _IDEAL_BYTES, 6) if size > _IDEAL_BYTES else -(_IDEAL_BYTES / (size + 20))
    worth += 2 * (after.endswith(("。", ".")) and not sentence.is_cut)
    worth += 1.5 * bool(_SUBJECT.fullmatch(before) and re.match(f"{_CLOSING}(?:は|is |are )", after))
    worth += before.endswith("(") and after.startswith(")")
    worth -= 3 * bool(_JOINS_BEFORE.search(before) or _JOINS_AFTER.match(after))
    return worth - 2 * bool(_CODE.search(before + after))
