"""English grammar as tables. There is no tagger: a word in none of them may be a noun."""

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

IRREGULAR_VERBS = dict(
    pair.split(":")
    for pair in """
    ate:eat became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring
    built:build came:come caught:catch chose:choose chosen:choose drew:draw drawn:draw drove:drive
    driven:drive fell:fall felt:feel forgot:forget found:find gave:give given:give goes:go gone:go got:get
    gotten:get grew:grow grown:grow heard:hear held:hold kept:keep knew:know known:know led:lead left:leave
    lost:lose made:make meant:mean met:meet paid:pay ran:run said:say sat:sit saw:see seen:see sent:send
    shown:show sold:sell spent:spend spoke:speak stood:stand taken:take taught:teach thought:think told:tell
    took:take understood:understand died:die used:use went:go wore:wear written:write wrote:write
    """.split()
)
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

# Nouns that only look like adverbs, past tenses or plurals.
NOUNS_IN_LY = frozenset(
    "anomaly assembly butterfly family italy jelly july monopoly rally reply supply".split()
)
NOUNS_IN_ED = frozenset("bleed breed embed greed seabed speed".split())
SINGULARS = frozenset(
    """
    alias atlas bias canvas chaos christmas devops https ipados jenkins kubernetes lens macos news pandas
    postgres rails series species texas windows
    """.split()
)
IRREGULAR_PLURALS = dict(
    pair.split(":")
    for pair in """
    aliases:alias analyses:analysis apis:api biases:bias buses:bus caches:cache children:child
    cookies:cookie crises:crisis criteria:criterion diagnoses:diagnosis feet:foot headaches:headache
    indices:index knives:knife lenses:lens lives:life matrices:matrix men:man menus:menu mice:mouse
    movies:movie niches:niche statuses:status teeth:tooth viruses:virus women:woman cpus:cpu gpus:gpu
    uris:uri emojis:emoji heroes:hero potatoes:potato quizzes:quiz shelves:shelf smoothies:smoothie
    tomatoes:tomato
    """.split()
)

# Written straight after a number, these make it a quantity. Other letters make it a name: 3D, 2FA.
UNITS = frozenset(
    """
    a am b bit bits byte bytes cc cm db dl ft g gb gbps ghz gib h hz in k kb kcal kg khz km kw kwh l lb lbs
    m mah mb mbps mg mhz mib min ml mm ms nd ns oz p pm pt px rd s sec st tb th v w wh x
    """.split()
)
