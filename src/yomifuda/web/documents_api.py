"""The API for looking at a collection and correcting it."""

from typing import Annotated, NamedTuple

from fastapi import APIRouter, Body, Depends, Query
from pydantic import TypeAdapter, ValidationError

from yomifuda.core.errors import OptionError
from yomifuda.core.results import Filter, Hit, Match, Overview, Page, Period, Rules, Summary, TagEvidence
from yomifuda.files.rows import cell_text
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
    own_tags: list[str]
    cells: dict[str, str]  # of the columns that documents are grouped by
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
def document(collection: Readable, id: str) -> Details:
    """One document, the reasons for its tags, and documents like it."""
    entry, groupable = collection.get(id), [column.name for column in collection.overview().columns]
    cells = {name: cell_text(entry.fields[name]) for name in groupable if name in entry.fields}
    evidence, similar = collection.why(id), collection.similar(id, 5)
    return Details(entry.id, entry.title, entry.text, entry.topic, entry.own_tags, cells, evidence, similar)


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


@router.post("/tags/ban", status_code=204)
def ban_tag(collection: Editable, tag: Name) -> None:
    collection.ban(tag)


@router.post("/tags/merge", status_code=204)
def merge_tag(collection: Editable, tag: Name, into: Name) -> None:
    collection.merge(into, tag)


@router.post("/tags/restore", status_code=204)
def restore_tag(collection: Editable, tag: Name) -> None:
    """Take back the latest ban or merge that names this tag."""
    collection.restore(tag)
