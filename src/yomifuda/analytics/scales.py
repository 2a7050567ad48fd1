"""The order of labels: on a known scale, by strength of opinion, or by the numbers in them."""

import re
from collections.abc import Callable, Sequence

from yomifuda.analytics.dates import MONTHS, WEEKDAYS, with_western_year
from yomifuda.analytics.numbers import with_digits

MOST_LABELS = 60
# Each step is a pattern.
_SCALES = [
    steps.split()
    for steps in (
        " ".join(
            rf"{kanji}(曜日?)?|{day[:3]}({day[3:]}|s|rs?|\.)?"
            for kanji, day in zip("月火水木金土日", WEEKDAYS, strict=True)
        ),
        " ".join(rf"{month[:3]}({month[3:]}|t?\.?)" for month in MONTHS),
        "春|spring 夏|summer 秋|autumn|fall 冬|winter",
        "朝|午前|morning 昼|午後|afternoon 夕方?|evening 夜|night 深夜",
        "最低|lowest 低い?|low 中|普通|medium|normal 高い?|high 最高|highest 緊急|urgent|critical",
        "xs|ss 小|s|small 中|m|medium 大|l|large 特大|xl|ll xxl|3l",
        "初級者?|初心者|beginner 中級者?|intermediate 上級者?|advanced expert",
        "never rarely|seldom occasionally sometimes often|frequently usually always",
        "(全く|まったく).*ない ほとんど.*ない あまり.*ない たまに.* (時々|ときどき).* よく.* (いつも|常に).*",
        r"毎日 ほぼ毎日 週に?\d.* 週に?数.* 月に?\d.* 月に?数.* 半年に.* 年に?\d.* 年に?数.*",
        "× △ [○〇] ◎",
    )
]
_NEUTRAL = re.compile(r"どちら[とで]も|普通|ふつう|neutral|neither|undecided|^(average|fair|ok|okay)$")
_OPINION = re.compile(
    r"満足|不満|思[うわ]|良[いく]|よ[いく]|悪い|[当あ]てはま|賛成|反対|好き|嫌い|重要|役に?立|したい|したくない|やすい|にくい"
    r"|agree|satisf|likely|important|useful|helpful|happy|easy|difficult|good|excellent|poor|bad|terrible"
    r"|positive|negative"
)
_AGAINST = re.compile(r"不|ない|悪|反対|嫌|にくい|\b(dis|un|not\b)|difficult|poor|bad|terrible|negative")
_STRENGTHS = {  # the first that fits; a plain opinion has 2
    r"やや|少し|まあ|どちらかと|あまり|somewhat|slightly|fairly|moderately|not (very|so)": 1,
    r"非常に|極めて|全く|まったく|全然|extremely|completely|at all|excellent|terrible": 4,
    r"とても|大変|たいへん|かなり|強く|大いに|very|strongly": 3,
}
_UPPER_LIMIT = re.compile(r"未満|以下|以前|まで|^[~〜<]|under|less than|below|up to")
_DIGITS = re.compile(r"\d+")
_AMOUNT = re.compile(r"(\d[\d,]*)")


def natural_key(label: str) -> str:
    """Sorts 2 before 10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), label)


def number_in(label: str) -> float | None:
    """The first. "Under 20" comes just before 20."""
    label = with_western_year(with_digits(label))
    if not (found := _AMOUNT.search(label)):
        return None
    size = 10**4 if "万" in label and "," not in found[1] and len(found[1]) <= 4 else 1  # 300〜500万円
    return float(found[1].replace(",", "")) * size - 1e-3 * bool(_UPPER_LIMIT.search(label))


def _opinion(label: str) -> float | None:
    if _NEUTRAL.search(label):
        return 0
    if not _OPINION.search(label):
        return None
    strength = next((value for words, value in _STRENGTHS.items() if re.search(words, label)), 2)
    return -strength if _AGAINST.search(label) else strength


def _on(steps: Sequence[str]) -> Callable[[str], float | None]:
    return lambda label: next((at for at, step in enumerate(steps) if re.fullmatch(step, label)), None)


def ranks_of(labels: Sequence[str]) -> tuple[list[float | None], bool] | None:
    """For folded labels that have an order, and whether it is that of their own numbers.

    One label in four may lie outside the order, as "other" does.
    """
    if not 1 < len(labels) <= MOST_LABELS:
        return None
    for rank in (*map(_on, _SCALES), number_in, _opinion):
        ranks = list(map(rank, labels))
        if len(set(ranks) - {None}) >= 0.75 * len(labels):
            return ranks, rank is number_in
    return None
