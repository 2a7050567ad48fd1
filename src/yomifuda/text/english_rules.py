"""English grammar as tables. There is no tagger: a word in none of them may be a noun."""

import re

from yomifuda.text.words import word_table

FUNCTION_WORDS = frozenset(
    """
    a about above according across after again against ago ah all almost alone along already also although
    always am among an and another any anybody anymore anyone anything anyway anywhere are around as at away
    be because been before behind being below beside besides between beyond both but by can cannot could de
    despite did do does doing done down due during each eg either else enough er etc even ever every
    everybody everyone everything everywhere except far few fewer for from further had has have having he
    hello hence her here hers herself hey hi him himself his how however i ie if in including indeed inside
    instead into is it its itself just least less let lot lots many may maybe me meanwhile might mine more
    most much must my myself neither never no nobody none nor not nothing now nowhere of off often oh ok
    okay on once one ones only onto or other others otherwise ought our ours ourselves out outside over own
    per perhaps please plus quite rather regarding same several shall she should since so some somebody
    someone something sometimes somewhat somewhere soon still such than thank thanks that the their theirs
    them themselves then there therefore these they this those though through throughout thus till to today
    together tomorrow too toward towards under unless unlike until up upon us versus very via vs was we well
    were what whatever when whenever where whereas wherever whether which while who whoever whom whose why
    will with within without would yes yesterday yet you your yours yourself
    """.split()
)

# In capitals, these are names. Any other function word in capitals is only shouted.
ACRONYMS = frozenset("DE ER IE IT US VS WHO".split())

NUMBER_WORDS = frozenset(
    """
    two three four five six seven eight nine ten eleven twelve twenty thirty fifty hundred hundreds thousand
    thousands million millions billion billions dozen dozens half first second third fourth fifth twice
    """.split()
)

# Verbs that are seldom the noun that a text is about. Their regular inflections are derived.
VERBS = frozenset(
    """
    accept achieve add adopt affect agree allow announce appear apply arrive ask assume avoid become begin
    believe bring buy choose come compare consider contain continue contribute create decide define deliver
    depend describe determine develop discover discuss earn eat enable encourage engage enjoy ensure enter
    establish exist expand expect explain explore feel fill find follow forget get give go grow happen hear
    help hold hope identify imagine implement improve include increase indicate inform introduce invite
    involve join keep know learn leave like listen live look lose love maintain make manage mean meet
    mention move need occur offer perform prefer prepare prevent produce provide publish put reach read
    realize receive recognize recommend reduce refer remain remember remove replace represent require
    respond run say see seek seem select sell send serve show sit solve speak specify spend stand start stay
    submit suggest take talk teach tell tend think try turn understand use wait want wish wonder write
    """.split()
)

IRREGULAR_VERBS = word_table("past forms")
NOUNS_LIKE_VERBS = frozenset(
    "learning listening meeting publishing reading seed sites spending teaching writing".split()
)

ADJECTIVES = frozenset(
    """
    able actual additional amazing appropriate available awesome awful bad basic beautiful best better big
    bigger biggest broad certain cheap clean clear comfortable common complete complex cool correct critical
    current different difficult dirty early easier easy effective efficient entire essential excellent
    existing expensive fantastic fast faster final fine free friendly full general good great greater happy
    hard heavy helpful high higher horrible huge important impossible initial interesting large larger last
    late later latest likely little long longer loud low lower main major multiple necessary new next nice
    noisy normal old older open original particular past perfect poor popular possible potential powerful
    pretty previous quick quiet ready real recent relevant right rude short significant similar simple
    single slow small smaller smooth special specific strong successful sure terrible tiny true typical
    unable unique useful useless valuable various weak whole wide wonderful worse worst worth wrong
    """.split()
)

USUALLY_ADJECTIVES = frozenset(word_table("usually adjectives"))
SELDOM_NOUNS = USUALLY_ADJECTIVES.union(word_table("usually verbs or adverbs"))

# Nouns that only look like adverbs, past tenses or plurals. Those named here are newer than the dictionary.
NOUNS_IN_ED_OR_LY = frozenset([*word_table("nouns in ed or ly"), "embed"])
SINGULARS = frozenset(
    [
        *word_table("singulars"),
        *"devops https ipados jenkins kubernetes macos pandas postgres rails windows".split(),
    ]
)
IRREGULAR_PLURALS = word_table("plurals") | {
    "analyses": "analysis",
    "criteria": "criterion",
    "women": "woman",
}
IRREGULAR_PLURALS |= {f"{noun}s": noun for noun in "api cpu emoji gpu uri".split()}

# What follows one of these is a common noun, and no name.
DETERMINERS = frozenset(
    """
    a all an any both each few her his its many my no other our several some the their these this those your
    """.split()
)

# Written straight after a number, these make it a quantity. Other letters make it a name: 3D, 2FA.
UNITS = frozenset(
    """
    a am b bit bits byte bytes cc cm db dl ft g gb gbps ghz gib h hz in k kb kcal kg khz km kw kwh l lb lbs
    m mah mb mbps mg mhz mib min ml mm ms nd ns oz p pm pt px rd s sec st tb th v w wh x
    """.split()
)


def verb_forms(verb: str) -> set[str]:
    """A verb's regular forms. Some are misspelt, which is harmless, as no text has them."""
    stems = (verb, verb.removesuffix("e"), verb + verb[-1], re.sub("y$", "i", verb))
    return {verb, verb + "s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing"))}


def regular_singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word[-2] in "suij":
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]
