"""The API for keeping a collection up: more rows, a glossary, its dates, a refit, and earlier collections."""

from typing import Annotated, NamedTuple

from fastapi import APIRouter, Body, Depends

from yomifuda.core.results import AddPreview, Clash, DateOrders, Reading, Repeat
from yomifuda.files.columns import ColumnChoice
from yomifuda.web.access import Editable, OwnersWorkspace
from yomifuda.web.replies import route
from yomifuda.web.setup_api import Key, ReadAs, Terms
from yomifuda.web.workspace import Addition, Kept

router = APIRouter(prefix="/api", tags=["upkeep"])


def _addition(
    options: ReadAs,
    upload: Key = "",
    text_column: str | None = None,
    on_clash: Clash = "stop",
    on_repeat: Repeat = "stop",
) -> Addition:
    return Addition(upload, options, ColumnChoice((text_column,) if text_column else ()), on_clash, on_repeat)


ToAdd = Annotated[Addition, Depends(_addition)]


class Upkeep(NamedTuple):
    documents: int
    topics: int | None  # as last asked for; null if the number is chosen automatically
    dates: list[DateOrders]
    kept: list[Kept]


@route(router, "GET", "/upkeep")
def upkeep(workspace: OwnersWorkspace, collection: Editable) -> Upkeep:
    """The columns whose dates read in several orders, and the collections that this one replaced."""
    return Upkeep(len(collection), collection.settings.topics, collection.date_orders(), workspace.kept())


@route(router, "GET", "/preview/add")
def preview_add(workspace: OwnersWorkspace, collection: Editable, addition: ToAdd) -> AddPreview:
    """Which of the upload's rows are new, known or clashing."""
    return workspace.preview_add(collection, addition)


@router.post("/add", status_code=202)
def add(workspace: OwnersWorkspace, collection: Editable, addition: ToAdd) -> None:
    """Start adding the upload. `/api/job` reports the progress."""
    workspace.start_add(collection, addition)


@route(router, "POST", "/add/glossary")
def add_glossary(workspace: OwnersWorkspace, collection: Editable, upload: Key = "") -> Terms:
    """Set the definitions in the upload."""
    count = collection.define(workspace.uploads[upload].glossary())
    workspace.uploads.drop(upload)
    return Terms(count)


@router.post("/columns/read", status_code=204)
def read_column_as(
    collection: Editable, column: Annotated[str, Body()], reading: Annotated[Reading, Body()]
) -> None:
    """Settle the order of a column's dates, or make it text."""
    collection.read_column_as(column, reading)


@router.post("/refit", status_code=202)
def refit(
    workspace: OwnersWorkspace,
    collection: Editable,
    topics: Annotated[int | None, Body(description="Null to have their number chosen.")] = None,
    new_themes: Annotated[bool, Body()] = False,
) -> None:
    """Start learning again from all the documents."""
    workspace.start_refit(collection, topics, new_themes)


@router.post("/return", status_code=202)
def go_back(workspace: OwnersWorkspace, collection: Editable, file: Annotated[str, Body(embed=True)]) -> None:
    """Start going back to a kept collection. The present one is kept in its turn."""
    workspace.start_return(collection, file)
