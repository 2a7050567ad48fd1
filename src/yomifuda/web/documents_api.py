"""The API for looking at a collection and correcting it."""

from typing import Annotated, NamedTuple

from fastapi import APIRouter, Body, Depends, Query
from pydantic import TypeAdapter, ValidationError

from yomifuda.collection import Collection
from yomifuda.core.documents import DocumentThemes
from yomifuda.core.errors import OptionError
from yomifuda.core.findings import Passages
from yomifuda.core.results import (
    Filter,
    Hit,
    Match,
    Overview,
    Page,
    Period,
    Rules,
    Summary,
    TagEvidence,
)
from yomifuda.web.access import Editable, MaybeReader, Readable
from yomifuda.web.replies import route

router = APIRouter(prefix="/api", tags=["documents"])

MOST_HITS, MOST_SKIPPED, LONGEST_QUERY = 100, 10_000, 1000
SearchText = Annotated[
    str,
    Query(
        max_length=LONGEST_QUERY,
        description='Words, "a phrase" and -unwanted words. Empty matches everything.',
    ),
]
Limit = Annotated[int, Query(ge=1, le=MOST_HITS)]
Name = Annotated[str, Body(embed=True, max_length=LONGEST_QUERY)]
_PAIR = TypeAdapter(tuple[str, str])


def _filter(
    tag: Annotated[list[str], Query(max_length=20, default_factory=list)],
    where: Annotated[
        list[str], Query(max_length=2000, default_factory=list, description="A JSON pair: [column, value].")
    ],
    about: Annotated[str | None, Query(max_length=LONGEST_QUERY)] = None,
    topic: Annotated[str | None, Query(max_length=LONGEST_QUERY)] = None,
    theme: Annotated[str | None, Query(max_length=LONGEST_QUERY)] = None,
    tone: Annotated[str | None, Query(max_length=LONGEST_QUERY)] = None,
    said: Annotated[str | None, Query(max_length=LONGEST_QUERY)] = None,
) -> Filter:
    values: dict[str, list[str]] = {}
    for pair in where:
        try:
            column, value = _PAIR.validate_json(pair)
        except ValidationError:
            raise OptionError("web.bad_where") from None
        values.setdefault(column, []).append(value)
    return {
        "tags": tag,
        "about": about,
        "topic": topic,
        "theme": theme,
        "tone": tone,
        "said": said,
        "where": values,
    }


Only = Annotated[Filter, Depends(_filter)]


class Details(NamedTuple):
    id: str
    title: str
    text: str
    topic: str
    topic_number: int | None
    own_tags: list[str]
    cells: dict[str, str]  # of the columns that documents are grouped by
    other_cells: dict[str, str]
    themes: DocumentThemes
    holds_opinions: bool  # of the collection
    passages: Passages  # the clauses that the filters count
    tags: list[TagEvidence]
    similar: list[Hit]


@route(router, "GET", "/overview")
def overview(collection: Readable) -> Overview:
    """Topics with their places on the map, the commonest tags, and the columns to compare by."""
    return collection.overview()


@route(router, "GET", "/summary")
def summary(
    collection: Readable, only: Only, by: str | None = None, period: Period | None = None, limit: Limit = 10
) -> Summary:
    """Documents per tag; with `by`, the tags that set each value of that column apart."""
    return collection.summary(by, period=period, limit=limit, **only)


@route(router, "GET", "/search")
def search(
    collection: Readable,
    only: Only,
    reader: MaybeReader,
    q: SearchText = "",
    match: Match = "any",
    limit: Limit = 20,
    skip: Annotated[int, Query(ge=0, le=MOST_SKIPPED)] = 0,
) -> Page:
    """Matching documents, with their number by tag, topic and column."""
    return collection.browse(q, limit, skip, match=match, reader=reader, **only)


@route(router, "GET", "/document")
def document(collection: Readable, id: str, only: Only) -> Details:
    """One document, its themes, the reasons for its tags, and documents like it."""
    entry, whole, cells = collection.get(id), collection.overview(), collection.cells(id)
    groupable = {column.name for column in whole.columns}
    return Details(
        entry.id,
        entry.title,
        entry.text,
        entry.topic,
        next((topic.number for topic in whole.topics if topic.label == entry.topic), None),
        entry.own_tags,
        {name: cell for name, cell in cells.items() if name in groupable},
        {name: cell for name, cell in cells.items() if name not in groupable},
        collection.themes_of(id),
        whole.holds_opinions,
        collection.passages(id, **only),
        collection.why(id),
        collection.similar(id, 5),
    )


@route(router, "GET", "/rules")
def rules(collection: Editable) -> Rules:
    """The bans and merges in force."""
    return collection.rules()


@router.post("/topics/rename", status_code=204)
def rename_topic(
    collection: Editable,
    topic: Annotated[int, Body()],
    label: Annotated[str | None, Body(max_length=LONGEST_QUERY)] = None,
) -> None:
    """A null label restores the automatic one."""
    collection.rename_topic(topic, label)


def _existing(collection: Collection, tag: str) -> str:
    """A command may set a rule for documents yet to come. On a page, that is a slip of the finger."""
    if not collection.count(about=tag):
        raise OptionError("web.no_such_tag", tag=tag)
    return tag


@router.post("/tags/ban", status_code=204)
def ban_tag(collection: Editable, tag: Name) -> None:
    collection.ban(_existing(collection, tag))


@router.post("/tags/merge", status_code=204)
def merge_tag(collection: Editable, tag: Name, into: Name) -> None:
    collection.merge(into, _existing(collection, tag))


@router.post("/tags/restore", status_code=204)
def restore_tag(collection: Editable, tag: Name) -> None:
    """Take back the latest ban or merge that names this tag."""
    collection.restore(tag)
