"""Japanese grammar as tables. Words are in Sudachi's normalised spelling unless noted."""

import re

from yomifuda.text.words import NO_TRAITS, Kind, Trait

# By part of speech; the longest match decides, and whatever is left is a function word.
KINDS: dict[tuple[str, ...], Kind] = {
    ("名詞",): Kind.NOUN,
    ("名詞", "固有名詞"): Kind.NAME,
    ("名詞", "数詞"): Kind.NUMBER,
    ("名詞", "助動詞語幹"): Kind.FUNCTION,
    ("名詞", "普通名詞", "サ変可能"): Kind.VERBAL,
    ("名詞", "普通名詞", "サ変形状詞可能"): Kind.QUALITY,
    ("名詞", "普通名詞", "形状詞可能"): Kind.QUALITY,
    ("名詞", "普通名詞", "副詞可能"): Kind.TIME,
    ("名詞", "普通名詞", "助数詞可能"): Kind.COUNTER,
    ("接頭辞",): Kind.PREFIX,
    ("接尾辞", "名詞的"): Kind.SUFFIX,
    ("接尾辞", "名詞的", "副詞可能"): Kind.FUNCTION,
    ("動詞",): Kind.VERB,
    ("形容詞",): Kind.ADJECTIVE,
    ("形状詞",): Kind.ADJECTIVE,
    ("形状詞", "助動詞語幹"): Kind.FUNCTION,
    ("副詞",): Kind.ADVERB,
}

# Nouns and affixes by the dictionary, but grammar by their use. Matched as written, too.
GRAMMAR_WORDS = frozenset(
    """
    こと もの ため 為 とき ところ 所為 はず 筈 わけ ほう まま 侭 儘 つもり うち あたり ほか とおり よう
    なし 無し あり 有り たくさん 沢山 みんな 皆 御 さん 様 ちゃん 君 氏 達 等 ら 毎 各 第 約 当 同 本件 該 諸
    以上 以下 以外 以降 以前 以内 以来 未満 程度 自体 自身 同士 向け あと ごと ずつ ぶり たび ならでは
    """.split()
)

# What OCR and typing put for katakana, and the kana that end a noun in place of a kanji: 切れめ, 乗りば.
# Each is taken so only where the dictionary then has the word.
LOOK_ALIKES = dict(zip("へべぺり力口工二卜夕八一", "ヘベペリカロエニトタハー", strict=True))
KANA_FOR_KANJI = dict(zip("めばまこ", "目場間子", strict=True))

QUANTITY = re.compile(
    "[一二三四五六七八九十百千万数半幾0-9]+(?:人|日|つ|度|回|年|月|箇月|週間|時間|分|個|番|枚|泊|歳|円)(?:間|目)?"
)

_TRAITS = {
    Trait.MAKES_VERB: "為る 出来る 致す 下さる 頂く 為さる",
    Trait.GENITIVE: "の",
    Trait.BOUND: "不良 不全 不振 不順 不能 不調 不明 不正 過剰 過多 過敏 異常 困難 安全 衛生",
    Trait.LONER: """
        昨日 今日 明日 一昨日 先日 本日 翌日 当日 後日 毎日 毎朝 毎晩 毎回 毎年 今回 前回 次回 今度 今朝
        昨夜 今年 去年 昨年 来年 先週 今週 来週 先月 今月 来月 最近 近年 現在 今後 当時 普段 場合 全て 全部
        多く 一部 一番 一方 実際 最初 最後 結構 大変 是非 早速 結局 正直 大体 殆ど 其々 通常 従来 方 事
        内 外 用 側 上 中 後 前 時 辺り 周辺 付近 全体 形式
        株式会社 有限会社 合同会社 昭和 平成 令和 昭
        """,
}
_TRAITS_BY_WORD: dict[str, Trait] = {}
for _trait, _words in _TRAITS.items():
    for _word in _words.split():
        _TRAITS_BY_WORD[_word] = _TRAITS_BY_WORD.get(_word, NO_TRAITS) | _trait


def traits_of(normal: str) -> Trait:
    return _TRAITS_BY_WORD.get(normal, NO_TRAITS)
