"""What a collection's methods take and return, as plain values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypedDict

from yomifuda.search.snippets import Snippet

Clash = Literal["stop", "replace", "keep-both"]


class Filter(TypedDict, total=False):
    """A document must meet every condition."""

    tags: str | Sequence[str]  # given by yomifuda or by the user
    about: str | None  # a tag that the document has or mentions, as `summary` counts them
    topic: int | str | None  # its number or label
    where: Mapping[str, Any]  # column -> a value, or a list of values of which any will do


class Added(NamedTuple):
    added: int
    replaced: int
    unchanged: int
    repeated_ids: int  # rows whose id an earlier row of the input had; they were given #2, #3
    refit_advice: str  # why a refit would help; empty if it would not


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
