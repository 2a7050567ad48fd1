"""The wordings in which Japanese and English say what a term is. They are matched against text in NFKC.

Only grammar, layout and words that any field uses belong here.
"""

import re

from yomifuda.readers.definition_index import Form

NOUN = r"[^\W_ぁ-ゟ]"  # a character of a noun; a range of all kanji would be slow to compile
_JAPANESE = re.compile("[ぁ-ヺ一-鿿]")
_OPEN, _CLOSE = r"[*_`「『\"“\[]", r"[*_`」』\"”\]]"
_WORD = rf"{NOUN}++(?:[-./・']{NOUN}++)*+[+#]*+"
_VERBS = "is|are|refers?|means|stands|allows?|lets?|provides?|helps?|enables?|describes?"
_TERM = rf"{_WORD}(?: (?!(?:{_VERBS})\b){_WORD}){{0,4}}+"
_MARKED_TERM = rf"(?P<marks>{_OPEN}*+)(?P<term>{_TERM}){_CLOSE}*+(?: ?\((?P<aside>[^()]{{1,60}})\))?"


def is_japanese(text: str) -> bool:
    return not text.isascii() and bool(_JAPANESE.search(text))


# A term that opens a sentence, perhaps after a label or the name of its field: "In chess, a fork is".
SUBJECT = re.compile(
    rf"[-・•>#\s]*+(?:【[^】]{{1,8}}】 ?)?"
    rf"(?:{_TERM}(?:では|において|における|でいう|(?P<owner>の)(?!目的|役割))[、,]? ?|In [\w -]{{1,30}}, )?"
    rf"(?:(?P<article>(?i:an?|the)) (?:term )?)?{_MARKED_TERM}"
    r"(?= ?(?:と?は|というのは|の(?:目的|役割)は|を[使利]|:| [-–—] )" + rf"| (?:{_VERBS}) )"
)
# One of these lemmas comes soon after any such term.
SUBJECT_CUES = frozenset(
    "は 使用 利用 使う : - – — is are refer mean stand allow let provide help enable describe".split()
)
HEADING = re.compile(rf"[#\s]*+{_MARKED_TERM}(?:とは\??)?\s*")
TITLE = re.compile(
    rf"(?i:(?:what (?:is|are)|about|understanding|introducing|(?:an? )?(?:intro|introduction|guide) to) )?"
    rf"(?i:(?:an?|the) )?{_MARKED_TERM}(?:とは.{{0,5}}|について|の(?:概[要観説]|基[本礎]|紹介|仕組み))?\??"
)

_IS = r"(?:です|である|だ|[でにと](?:あり|なり)ます)"
_END = r"[。.]?$"
_MEANS = (
    rf"(?:(?:のこと|の総称|の略称?|の一種){_IS}?|を(?:指|さ|表)(?:す|します)|を意味(?:する|します)|"
    r"を[い言](?:う|います))"
)
# A clause, and then the kind of thing that it describes.
_HEAD = rf"(?P<head>(?:{NOUN}|[ -]){{1,30}}+|もの|仕組み|集まり|まとまり)"
_DESCRIBED = rf"(?:[るたすうくむつぶぐ]|ない|な|の)[、,]? ?{_HEAD}"
_NO_TOPIC = r"(?:(?![^ぁ-ゖ]は|[でにと]は).)"
_PRAISE = (
    r"(?:very|really|good|great|bad|big|huge|bit|lot|little|must|best|better|same|only|basis|heart|foundation|strong|first|second|last|"
    r"next|most|more|key|perfect|important|excellent|amazing|awesome|critical|crucial|essential|vital|"
    r"fundamental|core|major|main|powerful|valuable|useful|wonderful|fantastic|natural|right|wrong|hard|"
    r"difficult|easy|common|top|biggest|latest|one|ones|part|result|reason|problem|answer|future|example|"
    r"challenge|priority|success|start|step|opportunity|chance|former|member|few|couple|number)\b"
)
_KIND = rf"(?!(?:[\w-]+,? )?{_PRAISE})"
_PASSIVE = r"[a-z]+ed (?:by|to|in|for|with|on|as) "
_LINK = r"(?:that|which|who|where|in which|used|designed|for|of|to|with|[a-z]+ed (?:by|to|for|in|on))"

# A description with no subject, as it stands under a heading or after a colon.
JAPANESE_ENTRY = re.compile(rf"{_NO_TOPIC}{{6,}}?{_DESCRIBED}(?:{_IS}?[。.]$|で(?:あり)?[、,])")
ENGLISH_ENTRY = re.compile(
    rf"(?i:an?) {_KIND}(?:\S+ ){{1,4}}{_LINK} (?!.*\b(?:is|are|was|can|will)\b).{{10,}}"
)

# What follows the subject. The first that matches decides.
JAPANESE_PREDICATES = [
    (form, re.compile(pattern))
    for form, pattern in (
        (Form.MEANING, rf" ?(?:と|というの)?は.{{4,}}(?<!こと){_MEANS}{_END}"),
        (
            Form.MEANING,
            rf" ?(?:と|というの)は.{{6,}}(?:{NOUN}|\)|もの|こと)(?:{_IS}{_END}|[。.]$|で(?:あり)?[、,])",
        ),
        (Form.MEANING, rf" ?(?:と|というの)は[、,].{{10,}}{_END}"),
        (
            Form.CLASS,
            rf" ?は{_NO_TOPIC}{{6,}}?{_DESCRIBED}(?:の[1一ひ]と?つ)?(?:{_IS}{_END}|で(?:あり)?[、,])",
        ),
        (Form.ENTRY, rf" ?: ?{JAPANESE_ENTRY.pattern}"),
        (Form.ROLE, rf" ?の(?:目的|役割)は.{{8,}}こと{_IS}{_END}"),
        (Form.ROLE, r" ?は.{8,}(?:ために[使利]用され(?:る|ます)|(?:手段|機能)を提供(?:する|します))[。.]$"),
    )
]
ENGLISH_PREDICATES = [
    (form, re.compile(pattern))
    for form, pattern in (
        (Form.MEANING, r" (?:refers? to|stands for|is short for|(?:is|are) defined as) .{8,}"),
        (Form.CLASS, rf" is (?:an?|the) {_KIND}(?:\S+ ){{1,6}}{_LINK} .{{10,}}[.]$"),
        (
            Form.CLASS,
            rf" are {_KIND}(?!{_PASSIVE})(?:[a-z-]+,? ){{0,3}}[a-z]+s {_LINK} .{{10,}}[.]$",
        ),
        (Form.ENTRY, rf"(?::| [-–—]) (?i:an?) {_KIND}(?:\S+ ){{1,6}}{_LINK} .{{10,}}"),
        (Form.ROLE, r" (?:is|are) used (?:to|for) .{20,}[.]$"),
    )
]
# Each Japanese one has one of these, and most sentences have none.
JAPANESE_HINT = re.compile(
    "で[すあ、,]|だ[。.]?$|なります|こと|の[総略一]|を[指さ表意い言提]|ために|とは|というのは|:"
)
# Any statement of what the subject does. It explains a term only where a page introduces that term.
STATEMENT = re.compile(
    r" ?(?:は|を(?:[使利]用する|使う)と)(?=.*を).{10,}(?:ます|[るす])[。.]$|"
    rf" (?:{_VERBS}) .{{20,}}[.]$"
)
# Heads of a predicate that assess its subject, and name no kind of thing.
ASSESSMENT = re.compile(
    r"(?:[的性中済例点時際]|[0-9].{0,3}|予定|状[況態]|傾向|見込|程度|以[上下内]|課題|原因|理由|結果|問題|場合|必須|"
    r"対象外?|部分|一部|方|同[一様]|一般|可能|不要|必要|推奨)$"
)
# A sentence that asks, denies, compares, rates, leans on its neighbours or tells of its writer.
_JAPANESE_UNFIT = re.compile(
    r"(?:か|ません|ない|[しっれい]た|たです|同様です|同様である)[。.]$|同様に|\?|べき|場合があ|可能性があ|のみ|"
    r"とは[、,]? ?(?:異な|違|別|[い言]え|限ら|対照|無?関係|独立)|以下の|次の|下記|上記|前述|後述|"
    r"この(?:例|場合|よう|ため|問題)|その(?:場合|よう|ため)|稀な|まれな|重要な|有用な|弊社|当社|私|我々|前回"
)
_ENGLISH_UNFIT = re.compile(r" (?:I|my|not|also|here|below|above|following|this|these)\b")


def stands_alone(sentence: str) -> bool:
    if is_japanese(sentence):
        return not _JAPANESE_UNFIT.search(sentence)
    return not (sentence.endswith("?") or "n't" in sentence or _ENGLISH_UNFIT.search(f" {sentence}"))


# Wordings that are found by a cue inside the sentence. A pattern that ends in $ is tried just before it.
NAMING_CUE = re.compile(r"と(?:呼(?:ぶ|びます|ばれ(?:る|ます|ています|ている))|[い言](?:う|います))(?=[。.])")
NAMED = re.compile(rf"(?<=[をは])[、,]? ?{_MARKED_TERM} ?$")
CALLED = [  # apart, as `re` skips quickly to a literal
    re.compile(rf"{cue} (?:an? |the )?{_MARKED_TERM}(?=[.,]| that | which )")
    for cue in ("called", "known as")
]
APPOSITION_CUES = [
    re.compile(rf"{cue} {_KIND}(?:[^\s,]+ ){{1,6}}{_LINK} [^,.]{{10}}")
    for cue in (", an?", ", which is an?", r"\((?<= \()an?", "— an?")
]
# A name, and not the end of a longer phrase: "Springfield, a town of", but not "In Springfield, a man with".
APPOSED = re.compile(
    r"(?<![\w.-])(?P<term>(?:[A-Z0-9][\w.-]*+ )*(?:[A-Z0-9]|[a-z]+[A-Z.])[\w.-]*+)"
    r"(?: \((?P<aside>[^()]{1,20})\))? ?$"
)
OPENS_WITH_PREPOSITION = re.compile(
    r"(?i)\W*(?:like|unlike|in|on|at|for|with|by|from|since|after|before|during|as|to|if|when|while|last|this)\b[^,]*$"
)
JAPANESE_APPOSITION = re.compile(rf"である ?{_MARKED_TERM} ?(?=[をがはに]|の|と)")
APPOSED_CLASS = re.compile(rf"[^、,。は]{{6,}}{_DESCRIBED}$")

BRACKET = re.compile(
    rf"\((?P<says>(?:[^()]{{0,60}}[:、,] ?)?以下[、,]? ?)?{_OPEN}?(?P<term>{_TERM}){_CLOSE}?"
    r"(?:と(?:略す?|いう|いいます)。?)?\)"
)
BEFORE_BRACKET = re.compile(rf"(?<!{NOUN})(?:{NOUN}*[0-9][年月日時歳])?(?P<term>{NOUN}(?:{NOUN}|[・-])*+) ?$")
ABBREVIATION = re.compile("[a-z]{0,2}[A-Z][a-z]{0,3}[A-Z-]*[A-Z]s?")

# What makes a poor example: the term is only part of a longer one, or the sentence is code.
JOINED = re.compile(rf"{NOUN}|[_/=-]")
CODE = re.compile(r"[{}<>=|$\\]|--|//")
