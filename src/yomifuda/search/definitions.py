"""How well a sentence explains a term: as its definition, or failing that as an example of its use."""

import re

from yomifuda.search.term_sentences import Sentence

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
# Heads that make a remark on the subject and not a class for it.
_REMARKS = (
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
_REMARK = re.compile(rf"(?:{_REMARKS})(?:です|である|だ)[。.]$")
_REMARK_CLAUSE = re.compile(rf"(?:{_REMARKS})(?:であり|で)[、,]")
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
            if pattern.match(after) and not _is_remark(after, strength):
                return strength
    if (_NAMED.match(after) and _NAMING.match(before)) or (
        after in (".", '."', "*.") and _CALLED.match(before)
    ):
        return 2
    return int(_spells_out(sentence))


def _is_remark(predicate: str, strength: int) -> bool:
    return strength < 4 and bool((_REMARK if strength == 3 else _REMARK_CLAUSE).search(predicate))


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
