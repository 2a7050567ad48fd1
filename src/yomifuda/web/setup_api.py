"""The API for the server's state, and for building a collection where there is none yet."""

from typing import Annotated, Literal, NamedTuple

from fastapi import APIRouter, Body, Query, Request

from yomifuda.files.columns import ColumnChoice
from yomifuda.samples import sample_path
from yomifuda.web.access import Anyone, OwnersWorkspace
from yomifuda.web.guard import UPLOAD_PATH
from yomifuda.web.replies import route
from yomifuda.web.workspace import Preview, Status

router = APIRouter(tags=["set-up"])

_RAW_BODY = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


class Session(NamedTuple):
    name: str
    reader: str | None  # null for the owner
    status: Status


@route(router, "GET", "/api/session")
def session(request: Request, visitor: Anyone) -> Session:
    """Who is asking, and whether the collection is ready."""
    workspace = request.app.state.workspace
    return Session(workspace.path.stem, visitor.reader, workspace.status)


@router.post(UPLOAD_PATH, status_code=204, openapi_extra=_RAW_BODY)
async def upload(
    request: Request, workspace: OwnersWorkspace, name: Annotated[str, Query(max_length=255)]
) -> None:
    """The body is the file itself. Its name gives the format."""
    with workspace.receiving(name) as file:
        async for chunk in request.stream():
            file.write(chunk)


@router.post("/api/sample", status_code=204)
def use_sample(
    workspace: OwnersWorkspace, name: Annotated[Literal["reviews", "articles"], Body(embed=True)]
) -> None:
    """Take a bundled, model-written sample in place of an upload."""
    path = sample_path(name)
    with workspace.receiving(path.name) as file:
        file.write(path.read_bytes())


@route(router, "GET", "/api/preview")
def preview(workspace: OwnersWorkspace, encoding: str | None = None, sheet: str | None = None) -> Preview:
    """The first rows of the upload, and the columns that would be used."""
    return workspace.preview(encoding, sheet)


@router.post("/api/build", status_code=202)
def build(
    workspace: OwnersWorkspace,
    text_columns: Annotated[list[str], Body(min_length=1, max_length=50)],
    title_column: Annotated[str | None, Body()] = None,
    encoding: Annotated[str | None, Body()] = None,
    sheet: Annotated[str | None, Body()] = None,
) -> None:
    """Start building from the upload. `/api/session` reports the progress."""
    workspace.start_build(ColumnChoice(tuple(text_columns), title_column), encoding, sheet)
