"""The words that an opinion is made of, by the role that each plays in it."""

import numpy as np

from yomifuda.core.arrays import Bools, Ints
from yomifuda.text.english_rules import ADJECTIVES
from yomifuda.text.negation import ENGLISH_NEGATIONS, JAPANESE_NEGATIONS, NEGATED_AUXILIARIES, NEGATED_COPULAS
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import Kind, Word, roles_by_lemma

SUBJECT, DEGREE, TAIL, NEGATES, TOO, EASY, HARD, PASSIVE, SUPPOSES, EMPTY = (1 << bit for bit in range(10))
COPULA, DOES, CAN, EXISTS, DESCRIBES, AUXILIARY, ARTICLE, GA, NI, MIND = (1 << bit for bit in range(10, 20))
BECOMES, ONLY_AFTER, WORKING, EVENT, INTENSE, FACT = (1 << bit for bit in range(20, 26))

# By lemma.
_ROLES = {
    SUBJECT: "が は も",
    GA: "が",
    NI: "に",
    MIND: "気",
    INTENSE: "凄い 物凄い 酷い 恐ろしい",
    FACT: "こと 事",
    BECOMES: "成る",
    DEGREE: """
        、 御 大変 結構 一番 少々 若干 多少 全然 全く 余り 殆ど 正直 本当 非常 意外 案外 比較的 可成 随分 最も
        そんな 少し 直ぐ 大分 一寸 毎回 全部 全て 超
        very so quite rather much just also still always somewhat a bit little pretty super even that all been
        """,
    TAIL: """
        て で た だ です ます は も と 居る てる 有る 御座る 成る 仕舞う ちゃう 呉れる そう 思う 思える 言う
        言える 訳 わけ 感ずる 感じる
        """,
    NEGATES: f"{JAPANESE_NEGATIONS} {ENGLISH_NEGATIONS} hardly barely",
    TOO: "過ぎる 過ぎ too",
    EASY: "易い やすい",
    HARD: "難い にくい 辛い づらい",
    PASSIVE: "れる られる",
    SUPPOSES: "ば か たい 欲しい べし せる させる if",
    COPULA: f"だ です is are was were be been feel seem look get become {NEGATED_COPULAS}",
    AUXILIARY: f"do does did will would can could has have had {NEGATED_AUXILIARIES}",
    ARTICLE: "a an the",
    DOES: "為る 致す",
    CAN: "出来る",
    EXISTS: "有る 御座る",
    DESCRIBES: "大きな 小さな",
    WORKING: "working",
    EVENT: "break die failed leaked cracked crashed stopped rusted overheated froze snapped",
    EMPTY: """
        為る 致す 有る 居る 御座る 成る 思う 思える 言う 言える 感ずる 感じる 遣る 行く 来る 頂く 下さる 貰う
        呉れる 見る 考える 行う 因る 就く 於く 同じ 様々 色々 色んな 其の 主 そんな こんな どんな 可能 的
        欲しい 易い 難い 迚も 非常 大変 結構 一番 若干 多少 同様 別
        use make take go come say think know want be have get able actual additional available certain
        current entire existing final general initial last late later latest likely main multiple new next
        original particular past previous recent similar single specific sure various whole right
        """,
    # Opinions only after their subject: "delivery was late" and "does not last", but not "last week".
    ONLY_AFTER: "last late new available",
}
_BY_LEMMA = roles_by_lemma(_ROLES)


def _roles_of(word: Word) -> int:
    roles = _BY_LEMMA.get(word.lemma, 0)
    if word.lemma.isascii() and word.base_form:
        roles |= _BY_LEMMA.get(word.base_form, 0)
    if word.kind == Kind.ADJECTIVE or word.lemma in ADJECTIVES:
        roles |= DESCRIBES
        if word.lemma == "辛い":  # spicy; as an ending it is a function word
            roles &= ~HARD
    return roles | (DEGREE if word.kind == Kind.ADVERB else 0)


class TokenRoles:
    """The roles of each token. A walk always ends, at the latest on the `STOP` that ends a field."""

    def __init__(self, tokens: Tokens) -> None:
        self.of_tokens: Ints = tokens.lexicon.derived(_roles_of, np.int32).take(tokens.words)
        self._kinds = tokens.kinds

    def at(self, positions: Ints) -> Ints:
        return self.of_tokens.take(positions, mode="clip")

    def has(self, positions: Ints, roles: int) -> Bools:
        found: Bools = self.at(positions) & roles != 0
        return found

    def kinds(self, positions: Ints) -> Ints:
        return self._kinds.take(positions, mode="clip")

    def cross(self, positions: Ints, crossable: Bools, step: int = 1) -> tuple[Ints, Ints]:
        """Walk to the first token that cannot be crossed. Also gives the roles met; two negations cancel."""
        positions, met = np.minimum(positions, len(crossable) - 1), np.zeros(len(positions), np.int32)
        moving = np.flatnonzero(crossable[positions])
        for _ in range(10):  # no real predicate is longer
            roles = self.of_tokens[positions[moving]]
            met[moving] = (met[moving] | (roles & ~NEGATES)) ^ (roles & NEGATES)
            positions[moving] += step
            moving = moving[crossable[positions[moving]]]
        return positions, met
