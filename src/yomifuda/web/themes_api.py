"""The API for themes: their findings, the codebook, one document's corrections, and undoing an edit."""

from typing import Annotated, NamedTuple

from fastapi import APIRouter, Body

from yomifuda.core.findings import Themes, ThemeSuggestions
from yomifuda.core.results import Period, Undone
from yomifuda.web.access import Editable, Readable
from yomifuda.web.documents_api import LONGEST_QUERY, Name, Only
from yomifuda.web.replies import route

router = APIRouter(prefix="/api", tags=["themes"])

Names = Annotated[list[str], Body(max_length=200, default_factory=list)]
MaybeName = Annotated[str | None, Body(max_length=LONGEST_QUERY)]


class Findings(NamedTuple):
    themes: Themes
    main_measure: str  # complaints, or documents if they seldom judge


class CodebookEntry(NamedTuple):
    name: str
    words: list[str]


class Changed(NamedTuple):
    documents: int


@route(router, "GET", "/themes")
def themes(collection: Readable, only: Only, by: str | None = None, period: Period | None = None) -> Findings:
    """Each theme's documents, praise, complaints and quotes; with `by`, a cross-table and findings."""
    found = collection.themes(by, period=period, **only)
    return Findings(found, found.main_measure)


@route(router, "GET", "/codebook")
def codebook(collection: Editable) -> list[CodebookEntry]:
    return [CodebookEntry(*theme) for theme in collection.codebook().items()]


@route(router, "GET", "/themes/suggestions")
def suggestions(collection: Editable) -> ThemeSuggestions:
    """Further words for each theme, and the largest subjects that none has."""
    return collection.suggest_themes()


@route(router, "POST", "/themes/edit")
def edit_theme(
    collection: Editable, name: Name, add: Names, drop: Names, rename: MaybeName = None
) -> Changed:
    """Make or change a theme. Taking another's name merges the two."""
    return Changed(collection.edit_theme(name, add=add, drop=drop, rename=rename))


@router.post("/themes/reject", status_code=204)
def reject_words(collection: Editable, name: Name, words: Names) -> None:
    """Stop suggesting these words for the theme."""
    collection.reject_words(name, words)


@route(router, "POST", "/themes/delete")
def delete_theme(collection: Editable, name: Name) -> Changed:
    return Changed(collection.delete_theme(name))


@route(router, "POST", "/document/edit")
def edit_document(
    collection: Editable,
    id: Annotated[str, Body()],
    add: Names,
    drop: Names,
    add_themes: Names,
    drop_themes: Names,
    tone: MaybeName = None,
    reset: Annotated[bool, Body()] = False,
) -> Changed:
    """Correct one document. `tone` is about `add_themes`, or without any the whole document's."""
    return Changed(
        collection.edit_document(
            id, add=add, drop=drop, add_themes=add_themes, drop_themes=drop_themes, tone=tone, reset=reset
        )
    )


@route(router, "GET", "/edits")
def edits(collection: Editable) -> list[Undone]:
    """Those that can be undone, the latest first."""
    return collection.edits()


@route(router, "POST", "/undo")
def undo(collection: Editable) -> Undone:
    """Take back the latest edit."""
    return collection.undo()
