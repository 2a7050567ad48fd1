"""What a collection's methods take and return, as plain values."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypedDict

from yomifuda.messages import Message

Clash = Literal["stop", "replace", "keep-both"]
Repeat = Literal["stop", "skip", "add"]
Match = Literal["any", "all"]  # of a query's words
Period = Literal["day", "week", "month", "quarter", "year"]
Reading = Literal["auto", "text", "ymd", "mdy", "dmy"]  # of a column; the last three are orders of a date
Obstacle = Literal["ambiguous", "constant", "serial", "unique", "many", "surplus"]  # to grouping by a column
CHANCE_SCORE = 2  # below this z-score, a difference may well be chance


class Filter(TypedDict, total=False):
    """A document must meet every condition."""

    tags: str | Sequence[str]  # given by yomifuda or by the user
    about: str | None  # a tag that the document has or mentions, as `summary` counts them
    topic: int | str | None  # its number or label
    theme: str | None
    tone: str | None  # the document's own; with `theme`, positive is any praise of it, negative any complaint
    said: str | None  # a phrase, as `themes` counts them
    where: Mapping[str, Any]  # column -> a value, or a list of values of which any will do


class Added(NamedTuple):
    added: int
    replaced: int
    unchanged: int
    repeated_ids: int  # rows whose id an earlier row of the input had; they were given #2, #3
    refit_advice: str  # why a refit would help; empty if it would not
    missing_columns: list[str]  # of the collection, which the input lacks
    new_columns: list[str]


class IncomingRow(NamedTuple):
    id: str  # as given; it may be empty
    text: str  # its start
    stored_id: str  # of the document that it repeats or clashes with, if any
    stored_text: str


class RowSample(NamedTuple):
    rows: int
    examples: list[IncomingRow]


class AddPreview(NamedTuple):
    """Each row of the input is in one of the first five."""

    new: RowSample
    known: RowSample
    replacing: RowSample
    clashing: RowSample  # until `on_clash` is chosen
    doubtful: RowSample  # until `on_repeat` is chosen
    missing_columns: list[str]
    new_columns: list[str]
    obstacle: str  # why `add` would stop; empty if it would not


class DateOrders(NamedTuple):
    """A column whose dates can be read in more than one order."""

    column: str
    example: str  # a cell, as written
    readings: dict[str, str]  # by order: the date that it then is
    chosen: Reading  # "auto" until one is


class Refitted(NamedTuple):
    lost_labels: list[str]  # the user's, whose documents no longer make one topic


class Undone(NamedTuple):
    kind: Literal["theme", "document", "tag", "topic"]
    name: str


class Rules(NamedTuple):
    """The bans and merges in force."""

    banned: list[str]
    merged: dict[str, list[str]]  # tag -> those merged into it


class TopicSummary(NamedTuple):
    number: int  # from 1
    label: str
    size: int
    terms: list[str]
    examples: list[str]  # ids of its most typical documents


class Entry(NamedTuple):
    """A stored document."""

    id: str
    title: str
    text: str
    tags: list[str]
    own_tags: list[str]
    topic: str
    fields: dict[str, Any]  # the row as it came


class Snippet(NamedTuple):
    text: str
    highlights: list[tuple[int, int]]  # within `text`


@dataclass(frozen=True)
class Hit:
    id: str
    title: str
    score: float
    tags: list[str]
    topic: str
    _make_snippet: Callable[[], Snippet] = field(repr=False, compare=False)
    unknown_terms: list[str] = field(default_factory=list)

    @cached_property
    def _snippet(self) -> Snippet:
        """Made only when asked for, as it takes longer than the search."""
        return self._make_snippet()

    @property
    def snippet(self) -> str:
        return self._snippet.text

    @property
    def highlights(self) -> list[tuple[int, int]]:
        """The start and end of each match in the snippet."""
        return self._snippet.highlights

    def as_dict(self) -> dict[str, Any]:
        names = ("id", "title", "score", "snippet", "highlights", "tags", "topic", "unknown_terms")
        return {name: getattr(self, name) for name in names}


class Count(NamedTuple):
    label: str
    documents: int


class TopicCount(NamedTuple):
    number: int
    label: str
    documents: int


class ValueCount(NamedTuple):
    label: str
    documents: int
    values: list[str]  # to filter its column by


class ColumnCounts(NamedTuple):
    name: str
    kind: str  # number, date, ordered or text
    groups: list[ValueCount]


class UnusedColumn(NamedTuple):
    name: str
    obstacle: Obstacle


class Preview(NamedTuple):
    """What a list shows of a document, beside its hit."""

    own_tags: list[str]
    cells: dict[str, str]  # shortened
    in_title: list[tuple[int, int]]  # the clauses that the filters count


class Page(NamedTuple):
    total: int
    hits: list[Hit]
    previews: list[Preview]  # one for each hit
    tags: list[Count]
    topics: list[TopicCount]
    themes: list[Count]  # these two are empty unless the documents hold opinions, or the filters name them
    tones: list[Count]
    columns: list[ColumnCounts]
    related: list[Count]  # other words to search for; on the first page only


class MappedTopic(NamedTuple):
    number: int
    label: str
    size: int
    terms: list[str]
    examples: list[str]
    x: float  # both from 0 to 1; topics whose documents use the same terms lie close
    y: float


class Overview(NamedTuple):
    documents: int
    untagged: int
    topics: list[MappedTopic]
    tags: list[Count]
    columns: list[ColumnCounts]
    unused_columns: list[UnusedColumn]
    holds_opinions: bool  # reviews or answers, whose themes say more than their topics


class Opinion(NamedTuple):
    phrase: str
    documents: int


class TagCount(NamedTuple):
    tag: str
    tagged: int  # documents, by yomifuda or by the user
    mentioned: int
    tagged_share: float
    mentioned_share: float
    remarks: list[Opinion]


class Contrast(NamedTuple):
    """A tag, or a word that is mentioned, within one group."""

    tag: str
    tagged: int
    mentioned: int
    documents: int  # tagged with it or mentioning it; the shares and the score are of these
    share: float
    documents_elsewhere: int
    share_elsewhere: float
    score: float  # a z-score
    remarks: list[Opinion]

    @property
    def may_be_chance(self) -> bool:
        return self.score < CHANCE_SCORE


class Group(NamedTuple):
    label: str
    where: dict[str, list[str]]  # selects its documents, together with the summary's other filters
    size: int
    tags: list[Contrast]


class Summary(NamedTuple):
    documents: int
    by: str | None
    tags: list[TagCount]  # without `by`
    groups: list[Group]  # with it
    groups_left_out: int = 0  # the smallest; their documents still count as "elsewhere"
    documents_left_out: int = 0

    def as_dict(self) -> dict[str, Any]:
        return {name: plain(value) for name, value in self._asdict().items()}


def plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: plain(item) for name, item in value._asdict().items()}
    return list(map(plain, value)) if isinstance(value, list | tuple) else value


class TagEvidence(NamedTuple):
    tag: str
    score: float
    reasons: list[str]
    in_title: list[tuple[int, int]]  # the start and end of each mention
    in_text: list[tuple[int, int]]


GlossKind = Literal["glossary", "definition", "example", "none"]


@dataclass(frozen=True)
class Gloss:
    """One use of a term. `start` and `end` count characters of the text as it was given."""

    term: str
    start: int
    end: int
    definition: str
    kind: GlossKind
    source: str
    chance: float  # that the reader knows the term
    source_title: str
    rank: int  # of the term within the text, from 1 for the most needed; those with no definition are last

    @property
    def credit(self) -> str:
        """The kind and source in words."""
        return Message(f"glosses.credit_{self.kind}", source=page_name(self.source, self.source_title))

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def page_name(id_: str, title: str) -> str:
    return Message("glosses.titled", title=title) if title.strip() else Message("glosses.untitled", id=id_)


def first_uses(found: Iterable[Gloss]) -> list[Gloss]:
    """One for each term, the most needed first."""
    firsts: dict[int, Gloss] = {}
    for gloss in found:
        firsts.setdefault(gloss.rank, gloss)
    return [firsts[rank] for rank in sorted(firsts)]


class ReadingStep(NamedTuple):
    id: str
    title: str
    terms: list[str]  # that the page teaches


class Gap(NamedTuple):
    term: str
    share_lacking: float  # of the readers, as estimated
    said_unknown: int
    documents: int


class SourcedSentence(NamedTuple):
    text: str
    source: str  # a document's id
    source_title: str


class UndefinedTerm(NamedTuple):
    term: str
    share_lacking: float
    said_unknown: int
    documents: int
    sentences: list[SourcedSentence]

    def as_dict(self) -> dict[str, Any]:
        return dict(plain(self))


class Example(NamedTuple):
    title: str
    text: str
    tags: list[str]
    cells: list[tuple[str, str]]


class ReportTopic(NamedTuple):
    number: int
    label: str
    size: int
    terms: list[str]
    x: float
    y: float
    examples: list[Example]


class Comparison(NamedTuple):
    column: str
    groups: list[tuple[Group, Example | None]]
    groups_left_out: int

    @property
    def largest_share(self) -> float:
        """It fills a bar, so that all the groups share one scale."""
        return max(max(tag.share, tag.share_elsewhere) for group, _ in self.groups for tag in group.tags)


class Report(NamedTuple):
    documents: int
    untagged: int
    topics: list[ReportTopic]
    tags: list[TagCount]
    comparisons: list[Comparison]


NO_VALUE = Message("collection.no_value")
