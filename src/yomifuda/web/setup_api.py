"""The API for the server's state, for uploads, and for building a collection from one."""

from typing import Annotated, Literal, NamedTuple

from fastapi import APIRouter, Body, Depends, Query, Request

from yomifuda.files.columns import ColumnChoice
from yomifuda.samples import sample_path
from yomifuda.web.access import Anyone, OwnersWorkspace
from yomifuda.web.guard import UPLOAD_PATH
from yomifuda.web.replies import route
from yomifuda.web.uploads import Choices, Preview, ReadOptions
from yomifuda.web.workspace import Job, Status

router = APIRouter(tags=["set-up"])

_RAW_BODY = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}
Key = Annotated[str, Query(max_length=64, description="Any key of yours, to keep this upload apart.")]


def _read_options(
    encoding: str | None = None, sheet: str | None = None, header_row: int | None = None
) -> ReadOptions:
    return ReadOptions(encoding, sheet, header_row)


ReadAs = Annotated[ReadOptions, Depends(_read_options)]


class Session(NamedTuple):
    name: str
    reader: str | None  # null for the owner
    status: Status


class Terms(NamedTuple):
    terms: int


@route(router, "GET", "/api/session")
def session(request: Request, visitor: Anyone) -> Session:
    """Who is asking, and whether the collection is ready."""
    workspace = request.app.state.workspace
    return Session(workspace.path.stem, visitor.reader, workspace.status)


@route(router, "GET", "/api/job")
def job(workspace: OwnersWorkspace) -> Job:
    """The progress or outcome of the latest build, addition, refit or return."""
    return workspace.job


@router.post(UPLOAD_PATH, status_code=204, openapi_extra=_RAW_BODY)
async def receive(
    request: Request,
    workspace: OwnersWorkspace,
    name: Annotated[str, Query(max_length=1000)],
    upload: Key = "",
    folder: Annotated[str | None, Query(max_length=255)] = None,
) -> None:
    """The body is the file itself, and its name gives the format.

    With `folder`, the name is a relative path in it, and the files of one key make one upload.
    """
    uploads = workspace.uploads
    place = (
        uploads.receiving(upload, name) if folder is None else uploads.receiving_note(upload, folder, name)
    )
    with place as file:
        async for chunk in request.stream():
            file.write(chunk)


@router.post("/api/upload/drop", status_code=204)
def drop(workspace: OwnersWorkspace, upload: Key = "") -> None:
    """Delete an upload that is no longer wanted."""
    workspace.uploads.drop(upload)


@router.post("/api/sample", status_code=204)
def use_sample(
    workspace: OwnersWorkspace,
    name: Annotated[Literal["shop", "reviews", "articles"], Body(embed=True)],
    upload: Key = "",
) -> None:
    """Take a bundled, model-written sample in place of an upload."""
    path = sample_path(name)
    with workspace.uploads.receiving(upload, path.name) as file:
        file.write(path.read_bytes())


@route(router, "GET", "/api/preview/choices")
def choices(workspace: OwnersWorkspace, upload: Key = "") -> Choices:
    """The upload's sheets, and whether it has an encoding and a header row to choose."""
    return workspace.uploads[upload].choices()


@route(router, "GET", "/api/preview")
def preview(workspace: OwnersWorkspace, options: ReadAs, upload: Key = "") -> Preview:
    """The first rows of the upload, and the columns that would be used."""
    return workspace.uploads[upload].preview(options)


@route(router, "GET", "/api/preview/glossary")
def preview_glossary(workspace: OwnersWorkspace, upload: Key = "") -> Terms:
    """How many terms the upload defines."""
    return Terms(len(workspace.uploads[upload].glossary()))


@router.post("/api/build", status_code=202)
def build(
    workspace: OwnersWorkspace,
    text_columns: Annotated[list[str], Body(min_length=1, max_length=50)],
    title_column: Annotated[str | None, Body(description="Empty for none; null to have it found.")] = None,
    encoding: Annotated[str | None, Body()] = None,
    sheet: Annotated[str | None, Body()] = None,
    header_row: Annotated[int | None, Body()] = None,
    glossary: Annotated[str | None, Body(description="The key of a second upload.")] = None,
    start_again: Annotated[bool, Body(description="Replace the collection, and keep a copy of it.")] = False,
    upload: Key = "",
) -> None:
    """Start building from the upload. `/api/job` reports the progress."""
    choice, options = (
        ColumnChoice(tuple(text_columns), title_column),
        ReadOptions(encoding, sheet, header_row),
    )
    workspace.start_build(upload, choice, options, glossary, start_again)
