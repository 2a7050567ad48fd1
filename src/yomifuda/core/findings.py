"""A collection's themes as plain values: their counts, quotes and findings, and people's corrections."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from yomifuda.core.errors import needs_extra
from yomifuda.core.results import ValueCount, plain
from yomifuda.messages import Message

MOST_THEMES = 500
TONES = ("neutral", "positive", "negative", "mixed")
MEASURES = {"documents": None, "praise": "positive", "complaints": "negative"}  # with each one's tone filter
OTHER = Message("themes.other")  # stands for a theme: the documents that complain, but of none


class Correction(NamedTuple):
    """Of one document. True adds a tag or theme, and False drops it."""

    tags: Mapping[str, bool]
    themes: Mapping[str, bool | str]  # a string adds it with that tone
    tone: str | None


class Clause(NamedTuple):
    text: str
    in_title: bool
    start: int  # in the title or text
    end: int
    themes: list[str]
    tone: str


class Passages(NamedTuple):
    """The start and end of some of a document's clauses."""

    in_title: list[tuple[int, int]]
    in_text: list[tuple[int, int]]


class Saying(NamedTuple):
    phrase: str
    tone: str  # its usual one
    documents: int


class Quote(NamedTuple):
    id: str
    text: str
    tone: str


class Share(NamedTuple):
    documents: int
    share: float
    low: float  # of the 95% interval
    high: float


class Cell(NamedTuple):
    """A theme within one group. The shares are of all the group's documents."""

    documents: Share
    praise: Share
    complaints: Share


class ThemeSummary(NamedTuple):
    name: str
    words: list[str]
    documents: int
    praise: int
    complaints: int
    said: list[Saying]
    quotes: list[Quote]
    cells: list[Cell]  # by group


class Finding(NamedTuple):
    """The filters `theme`, `tone` and `where` give its `documents`."""

    text: str
    kind: Literal["rose", "fell", "peaked", "higher"]
    theme: str
    tone: str | None
    where: dict[str, list[str]]  # the groups in which the share is high
    documents: int
    share: float
    share_elsewhere: float
    chance: float  # the p-value, times the number of comparisons


class Themes(NamedTuple):
    documents: int
    tones: dict[str, int]  # documents by their overall tone
    themes: list[ThemeSummary]  # largest first
    other: ThemeSummary  # the complaints that fit none of them
    filters: Mapping[str, Any] = {}  # those that chose the documents
    by: str | None = None
    is_over_time: bool = False
    groups: Sequence[ValueCount] = ()
    groups_left_out: int = 0
    findings: Sequence[Finding] = ()  # clearest first

    @property
    def rows(self) -> list[ThemeSummary]:
        """The themes, and the other complaints if there are any."""
        return self.themes + [self.other] * bool(self.other.documents)

    @property
    def main_measure(self) -> str:
        """Complaints, unless the documents seldom judge, as news and manuals do."""
        return (
            "complaints"
            if 20 * sum(theme.complaints for theme in self.rows) >= self.documents
            else "documents"
        )

    def as_dict(self) -> dict[str, Any]:
        return {name: plain(value) for name, value in self._asdict().items()}

    def table(self) -> tuple[list[str], list[list[Any]]]:
        """A header, and a row for each theme; with `by`, for each theme in each group."""
        if self.by is None:
            rows = [[t.name, "|".join(t.words), t.documents, t.praise, t.complaints] for t in self.rows]
            return ["theme", "words", *MEASURES], rows
        figures = [measure + end for measure in MEASURES for end in ("", "_share", "_low", "_high")]
        return ["theme", "group", "size", *figures], [
            [theme.name, group.label, group.documents, *(figure for share in cell for figure in share)]
            for theme in self.rows
            for group, cell in zip(self.groups, theme.cells, strict=True)
        ]

    def to_frame(self) -> Any:
        """`table()`, as a pandas frame."""
        with needs_extra("notebook"):
            from pandas import DataFrame

        header, rows = self.table()
        return DataFrame(rows, columns=header)


class ThemeSuggestions(NamedTuple):
    words: dict[str, list[str]]  # further words, by theme
    missed: dict[str, list[str]]  # the largest subjects that no theme has, with their words
