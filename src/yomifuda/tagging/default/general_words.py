"""Words that say nothing of a document's subject in any field. The ranker weighs all the others."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from yomifuda.core.arrays import Bools
from yomifuda.core.keys import Keys
from yomifuda.text.listed import term_keys

_WORDS = """
    私 僕 自分 自身 我々 皆様 皆さん 人 方 方々 者 人々 他 他方 別 気 気持ち 気分 感じ 感 印象 思い
    感想 様子 購入 使用 利用 活用 商品 製品 品 物 事 点 面 部分 箇所 所 場所 辺り 側 形 式 系 用
    版 類 種 種類 場合 時 際 頃 今 間 前 後 次 先 上 下 中 内 外 横 左 右 奥 隣 周り 近く 途中 最中
    直後 直前 以前 当初 最終 初め 始め 終わり 日 月 年 週 分 秒 度 回 件 個 枚 名 数 一つ 二つ
    一人 一緒 半分 両方 片方 全体 複数 多数 必要 可能 不可能 不要 重要 十分 普通 特別 本当 確か 当然 無理
    駄目 大丈夫 最高 最低 満足 大満足 残念 楽しみ 好き お勧め おすすめ オススメ
    参考 話 話題 内容 方法 仕方 やり方 理由 原因 結果 目的 意味 例 状態 状況 程 通り 限り 代わり おかげ せい
    違い 関係 関連 対象 実施 存在 考え 上記 下記 以下 前者 後者 同様 同時 一般 基本 本稿
    傾向 影響 一環 中心 様々 色々 沢山 少し 概要 大部分
    thing stuff way day week month year people person guy kind sort example fact point reason result place
    side end bit piece item product purchase idea detail others everyone addition use need today minute hour
    couple moment matter sense chance introduction overview summary conclusion
    """
# The writer's own company, and words that only describe.
_SHAPES = re.compile("^[当弊同]社|..的$")


@cache
def general_keys() -> Keys:
    return term_keys(_WORDS.split())


def has_general_shape(spellings: Sequence[str]) -> Bools:
    return np.array([_SHAPES.search(spelling) is not None for spelling in spellings], np.bool_)
