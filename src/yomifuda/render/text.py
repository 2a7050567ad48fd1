"""Text made ready to show. This needs neither rich nor Jinja, so every command can afford it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce

from yomifuda.core.findings import Themes, ThemeSummary
from yomifuda.core.results import Gloss, first_uses
from yomifuda.messages import Message, translated

# Control characters, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def printable(text: object, language: str) -> str:
    """One line that is safe on a terminal, and in this language if it is a message."""
    return _UNPRINTABLE.sub(" ", translated(text, language))


def clauses(parts: Iterable[str]) -> str:
    """A list of one or more items that may hold commas themselves."""
    return reduce(lambda first, second: Message("report.clauses", first=first, second=second), parts)


def explained(glosses: Sequence[Gloss]) -> list[Gloss]:
    """The first use of each term that has something to show, the most needed first."""
    return [gloss for gloss in first_uses(glosses) if gloss.definition]


def unexplained_note(glosses: Sequence[Gloss]) -> str:
    """Names the other terms, if there are any."""
    terms = [gloss.term for gloss in first_uses(glosses) if not gloss.definition]
    code = "glosses.unexplained" if explained(glosses) else "glosses.only_unexplained"
    return Message(code, terms=terms) if terms else ""


def headlines(themes: Themes) -> list[str]:
    """The overall tone, and what is complained of and praised most."""
    shares = {tone: count / max(themes.documents, 1) for tone, count in themes.tones.items()}
    lines: list[str] = [Message("themes.overall", count=themes.documents, **shares)]
    conditions = [*themes.filters.get("where", {}).items(), *themes.filters.items()]
    if named := [
        Message("report.labelled", label=name, text=each)
        for name, each in conditions
        if not isinstance(each, Mapping)
    ]:
        lines.insert(0, Message("themes.selected", filters=clauses(named)))
    for measure in ("complaints", "praise"):
        counts = sorted(
            ((getattr(theme, measure), theme.name) for theme in themes.themes), key=lambda pair: -pair[0]
        )
        if leaders := [
            Message("themes.counted", name=name, count=count) for count, name in counts[:3] if count
        ]:
            lines.append(Message(f"themes.most_{measure}", themes=leaders))
    return lines


def said(theme: ThemeSummary, tone: str) -> str:
    return ", ".join(f"{each.phrase} {each.documents:,}" for each in theme.said if each.tone == tone)


def split_at_glosses(text: str, glosses: Sequence[Gloss]) -> Iterator[tuple[str, int]]:
    """The text in pieces. Each of `explained(glosses)` comes with its rank, and the rest with 0."""
    reached = 0
    for gloss in sorted(explained(glosses), key=lambda gloss: gloss.start):
        yield text[reached : gloss.start], 0
        yield text[gloss.start : gloss.end], gloss.rank
        reached = gloss.end
    yield text[reached:], 0
