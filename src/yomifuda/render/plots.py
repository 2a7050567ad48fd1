"""Topics and themes as Matplotlib charts, in a font that has their words."""

import logging
from collections.abc import Sequence
from functools import cache

import numpy as np

from yomifuda.core.errors import needs_extra
from yomifuda.core.findings import Themes
from yomifuda.core.results import TopicSummary
from yomifuda.messages import Message, percent, translated
from yomifuda.render.pages import chosen_language, language_of

with needs_extra("notebook"):
    from matplotlib import font_manager, pyplot, rcParams
    from matplotlib.axes import Axes
    from matplotlib.text import Text
    from matplotlib.ticker import MaxNLocator

_BLUE, _ORANGE, _GREY = "#3b75af", "#d9730d", "#c9ccd1"
_WIDTH, _ROW_HEIGHT = 9, 0.3  # in inches
_TERMS, _LONGEST_LABEL, _MOST_NUMBERED_GROUPS = 5, 24, 16
_JAPANESE_FONTS = "Noto Sans CJK JP", "Noto Sans JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "IPAexGothic"


def topics_plot(topics: Sequence[TopicSummary], axes: Axes | None) -> Axes:
    """A bar for each topic, followed by its first terms."""
    labels, sizes = [topic.label for topic in topics], [topic.size for topic in topics]
    axes, language = _rows(axes, labels), language_of(["".join(labels)])  # as one, since many are all kanji
    bars = axes.barh(range(len(topics)), sizes, color=_BLUE)
    terms = [_cut(", ".join(topic.terms[:_TERMS]), 2 * _LONGEST_LABEL) for topic in topics]
    axes.bar_label(bars, terms, padding=4, fontsize="small", color="dimgrey")
    axes.set_xlim(0, 2 * max(sizes, default=1))
    _count_axis(axes, language)
    return _lettered(axes)


def themes_plot(themes: Themes, limit: int, axes: Axes | None) -> Axes:
    """Bars of documents, praise and complaints; with groups, a heat map of each one's share."""
    shown, language = themes.rows[:limit], chosen_language(None, themes)
    axes = _rows(axes, [translated(theme.name, language) for theme in shown])
    rows = np.arange(len(shown))
    if themes.by is None or not (shown and themes.groups):
        # One document can both praise and complain, so the bars are not stacked.
        for measure, shift, height, colour in (
            ("documents", 0, 0.8, _GREY),
            ("praise", -0.2, 0.4, _BLUE),
            ("complaints", 0.2, 0.4, _ORANGE),
        ):
            counts = [getattr(theme, measure) for theme in shown]
            name = translated(Message(f"themes.{measure}"), language)
            axes.barh(rows + shift, counts, height, color=colour, label=name)
        axes.legend(loc="lower right", frameon=False)
        _count_axis(axes, language)
        return _lettered(axes)

    measure = themes.main_measure
    shares = np.array([[getattr(cell, measure).share for cell in theme.cells] for theme in shown])
    image = axes.imshow(shares, cmap="Oranges" if measure == "complaints" else "Blues", vmin=0, aspect="auto")
    groups = [f"{_cut(translated(group.label, language))} ({group.documents:,})" for group in themes.groups]
    axes.set_xticks(range(len(groups)), groups, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_title(translated(Message(f"plots.share_of_{measure}", column=themes.by), language))
    if len(groups) > _MOST_NUMBERED_GROUPS:
        axes.figure.colorbar(image, ax=axes, format=lambda share, _: percent(share))
    else:
        for (row, column), share in np.ndenumerate(shares):
            colour = "white" if share > 0.6 * shares.max() else "black"
            axes.text(column, row, percent(share), ha="center", va="center", fontsize="small", color=colour)
    return _lettered(axes)


def _cut(text: str, longest: int = _LONGEST_LABEL) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _rows(axes: Axes | None, labels: Sequence[str]) -> Axes:
    if axes is None:
        axes = pyplot.subplots(figsize=(_WIDTH, 1.5 + _ROW_HEIGHT * len(labels)), layout="constrained")[1]
    axes.set_yticks(range(len(labels)), list(map(_cut, labels)))
    axes.set_ylim(max(len(labels), 1) - 0.5, -0.5)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _count_axis(axes: Axes, language: str) -> None:
    axes.set_xlabel(translated(Message("themes.documents"), language))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _lettered(axes: Axes) -> Axes:
    """The user's own font comes first, and Matplotlib takes from the next what it lacks."""
    texts, families = axes.findobj(Text), list(rcParams["font.family"])
    missing = {ord(letter) for text in texts for letter in text.get_text() if letter.isalpha()}
    missing -= _letters(font_manager.findfont(font_manager.FontProperties()))
    fonts = sorted(font_manager.fontManager.ttflist, key=lambda font: font.name not in _JAPANESE_FONTS)
    for font in fonts:
        if missing and "Last Resort" not in font.name and missing & _letters(font.fname):
            missing -= _letters(font.fname)
            families.append(font.name)
    if missing:
        logging.getLogger("yomifuda").warning(Message("plots.no_font", letter=chr(min(missing))))
    for text in texts:
        text.set(fontfamily=families, parse_math=False)  # a label may hold dollar signs
    return axes


@cache
def _letters(path: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(path).get_charmap())
    except (OSError, RuntimeError):  # Matplotlib's list of fonts outlives the files
        return frozenset()
