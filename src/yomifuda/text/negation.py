"""What a negation reaches: a predicate (早くない, "not fast"), or trouble (汚れも傷もなく, "no leaks")."""

import re

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import NOUNS, Kind, Trait, Word, roles_by_lemma

_NEGATES, _NEGATES_NEXT, _BRIDGES, _OBSERVES, _TROUBLE, _BECOMES = (1 << bit for bit in range(6))
_COMMA, _OR, _CAUSE, _FAILS, _COPULA, _ASKS, _HEDGES, _FREE, _OF, _LACKS = (1 << bit for bit in range(6, 16))
_LINKS, _HARDLY, _ENDS = (1 << bit for bit in range(16, 19))

# By lemma. A Japanese negation follows what it negates, and an English one comes before it.
_ROLES = {
    _NEGATES: "ない 無い ず ぬ なし 無し ゼロ 皆無 無縁 知らず",
    _NEGATES_NEXT: """
        no not never without zero nor neither none nothing hardly barely cannot n't isn't wasn't aren't
        weren't don't doesn't didn't won't wouldn't can't couldn't hasn't haven't hadn't shouldn't isnt wasnt
        arent werent dont doesnt didnt wont wouldnt cant couldnt hasnt havent
        """,
    # What may stand between a predicate and its negation, besides adverbs.
    _LINKS: """
        は も が の を と に で だ です ます た て 居る てる 有る 御座る 為る 致す れる られる 出来る 呉れる
        貰う 頂く 思う 言う 感ずる 感じる 見える 訳 わけ こと 事 そう さ 程 成る 全く 一切 余り 何 がる
        a an the any anything at all as so too very that this it them much quite even ever such of to be been
        is was are were have had has get got feel felt seem look think single do did time say call find found
        i we you they my our
        """,
    _ENDS: "なくなる 無くなる",
    _HARDLY: "難い にくい",
    _BRIDGES: """
        は も が の を に と や で か て た たり だ ・ 等 など なんて 為る れる られる ます 居る てる 有る
        こと 事 よう 様 ところ 所 今 一 つ 一つ 一度 全く 一切 特に 殆ど 全然 余り 未だ 別に ほぼ 何 起こる
        起こす 起きる 発生 生ずる 生じる 出る 付く 残る 気 成る 感ずる 感じる 見る 見える 見当たる 見受ける
        目立つ 出来る 明らか 知る 所見 兆候 様子 気配 示唆 疑う 思う せる
        a an any single major real more further sign of or had have has get got been experience experienced
        notice noticed find found see seen cause caused even ever once with hear heard
        """,
    _OBSERVES: "認める 指摘 伴う 来す 呈する 検出",
    _BECOMES: "成る",
    _COMMA: "、 ,",
    _OR: ", or nor",
    _CAUSE: "で",
    _FAILS: "出来る 見える 見る 為る",
    _COPULA: "だ で",
    _ASKS: "か",
    _HEDGES: "訳 わけ 言う 言える 限る",
    _FREE: "free",
    _OF: "of from",
    _TROUBLE: """
        故障 不具合 問題 トラブル 異常 欠陥 破損 損傷 汚れ 傷 染み 埃 黴 錆 錆び 焦げ 焦げ付き 斑 むら 匂い
        におい 臭い 臭み 悪臭 異臭 騒音 雑音 異音 ノイズ 振動 遅延 遅れ 渋滞 混雑 行列 待ち時間 エラ エラー
        バグ ミス 失敗 事故 不満 不安 不便 不自由 心配 文句 苦情 クレーム ストレス 違和感 圧迫感 支障 負担
        手間 苦労 劣化 変色 変形 発熱 結露 痛み 痒み 腫れ 傷み 疲れ 途切れ 切断 詰まり 絡まり 凹み がたつき
        副作用 再発 転移 浸潤 出血 腫大 腫瘤 貯留 胸水 腹水 病変 狭窄 閉塞 合併症 損失 赤字 フリーズ
        クラッシュ 欠品 紛失 凍結
        leak leakage problem issue trouble defect damage scratch crack dent stain rust mold smell odor odour
        noise delay lag error bug crash glitch failure fault complaint pain rash fever hassle overheating
        breakage break rattle dropout downtime outage regret
        """,
}
_TROUBLE_ENDING = re.compile(".(?:漏れ|不良|障害|不全|切れ|割れ|崩れ|飛び)$|^(?:漏れ|不良|障害)$|.[痛炎臭]$")
_ROLES_BY_LEMMA = roles_by_lemma(_ROLES)


def _roles_of(word: Word) -> int:
    lemma = word.lemma
    if lemma.endswith("free") and _ROLES_BY_LEMMA.get(lemma[:-4].rstrip("-"), 0) & _TROUBLE:
        return _LACKS  # leak-free
    roles = _ROLES_BY_LEMMA.get(lemma, 0)
    if word.kind in NOUNS:
        return roles | (_TROUBLE if not lemma.isascii() and _TROUBLE_ENDING.search(lemma[-3:]) else 0)
    return roles | (_LINKS if word.kind == Kind.ADVERB and not roles & _NEGATES_NEXT else 0)


def is_negated(tokens: Tokens, firsts: Ints, ends: Ints, is_idiom: Bools) -> Bools:
    """For each stretch of tokens, whether it is denied or has ceased. An idiom's own words negate nothing."""
    roles = tokens.lexicon.derived(_roles_of, np.uint32).take(tokens.words) * ~is_idiom
    negates, negates_next = _negates(roles), _negates_next(roles)
    ceases = (roles & _NEGATES != 0) & (after(roles) & _BECOMES != 0)
    denies = (roles & _NEGATES != 0) | (roles & _LINKS != 0) & (after(roles) & _NEGATES != 0)
    ceases &= ~after(denies, steps=2)  # なくなりません
    ceases |= (roles & _ENDS != 0) & ~after(denies)
    doubts = (roles & _HARDLY != 0) & (before(roles) & _HEDGES != 0)  # 良いとは言い難い
    is_listed = (after(roles) & (_OR | _COMMA) == _OR) & ~negates_next  # "not clean or quiet"
    links = (roles & _LINKS != 0) | is_listed | (roles & (_OR | _COMMA | _NEGATES_NEXT) == _OR)
    last_block, next_block = _nearest(~links, firsts, ends)
    negated: Bools = (negates | ceases | doubts)[next_block] | negates_next[last_block]
    return negated | _is_denied_trouble(tokens, roles, firsts, ends)


def may_negate(word: Word) -> bool:
    """A text with no such word denies nothing."""
    return bool(_ROLES_BY_LEMMA.get(word.lemma, 0) & (_NEGATES | _NEGATES_NEXT)) or word.lemma.endswith(
        "free"
    )


def did_not_happen(tokens: Tokens, firsts: Ints, ends: Ints) -> Bools:
    """For each stretch of tokens, whether it names trouble that the text denies.

    Any other negated noun is the subject of a complaint: 充電できない, "no sound".
    """
    roles = tokens.lexicon.derived(_roles_of, np.uint32).take(tokens.words)
    return _is_denied_trouble(tokens, roles, firsts, ends)


def _nearest(blocks: Bools, firsts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The last block before each stretch, and the first after it. Every `STOP` is one."""
    positions, counts = np.flatnonzero(blocks), np.cumsum(blocks, dtype=np.int32)
    return positions.take(counts[firsts - 1] - 1), positions.take(counts[ends - 1])


def _is_denied_trouble(tokens: Tokens, roles: Ints, firsts: Ints, ends: Ints) -> Bools:
    last_block, next_block = _nearest(_blocks(tokens, roles), firsts, ends)
    observations = np.flatnonzero(roles & _OBSERVES != 0)
    was_looked_for = np.searchsorted(observations, next_block, "right") > np.searchsorted(observations, ends)
    is_trouble = roles[ends - 1] & _TROUBLE != 0
    denied: Bools = _negates(roles)[next_block] & (is_trouble | was_looked_for)
    denied |= (is_trouble & _negates_next(roles)[last_block]) | (roles[ends - 1] & _LACKS != 0)
    return denied


def _blocks(tokens: Tokens, roles: Ints) -> Bools:
    """Where a negation stops. It reaches across other trouble and words that add nothing: 汚れや傷もなく."""
    following, latin = after(roles), tokens.has(Trait.LATIN)
    before_trouble = following & _TROUBLE != 0
    in_list = (roles & _COMMA != 0) & (before(roles) & _TROUBLE != 0) & before_trouble
    in_list &= ~after(latin) | (after(following) & _OR != 0)  # not "no leaks, noise is the flaw"
    says_which = tokens.are(Kind.LOWER_CASE) & before_trouble & (roles == 0)  # "no battery problems"
    is_cause = (roles & _CAUSE != 0) & (following & _FAILS != 0)  # ノイズで見えない
    blocks: Bools = (roles & (_BRIDGES | _OBSERVES | _TROUBLE) == 0) & ~in_list & ~says_which
    blocks |= is_cause
    return blocks


def _negates_next(roles: Ints) -> Bools:
    negates: Bools = (roles & _NEGATES_NEXT != 0) | ((roles & _FREE != 0) & (after(roles) & _OF != 0))
    negates &= before(roles) & _NEGATES_NEXT == 0  # "not without problems"
    return negates


def _negates(roles: Ints) -> Bools:
    """Japanese negations that mean what they say."""
    following, previous = after(roles), before(roles)
    negates: Bools = (roles & _NEGATES != 0) & (following & _BECOMES == 0)  # なくならない says that it stayed
    suspects = (following & _ASKS != 0) & ((previous | before(previous)) & _COPULA != 0)  # 故障ではないか
    # ないわけではない, ないとは言えない: a hedge, and then a second negation, take it back.
    candidates = np.flatnonzero(negates)
    ahead = roles[np.minimum(candidates[:, None] + np.arange(1, 7), len(roles) - 1)]
    is_hedged = np.logical_or.accumulate(ahead & _HEDGES != 0, axis=1)
    is_stopped = np.logical_or.accumulate(ahead & (_BRIDGES | _HEDGES | _NEGATES) == 0, axis=1)
    negates[candidates] = ~(is_hedged & ~is_stopped & (ahead & _NEGATES != 0)).any(axis=1)
    negates &= ~suspects
    return negates
