"""The API for files to take away: rows, the findings workbook and the report."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from yomifuda.core.results import Match, Period
from yomifuda.core.temp_files import discard, new_folder
from yomifuda.web.access import Editable, MaybeReader
from yomifuda.web.documents_api import Only, SearchText
from yomifuda.web.replies import accepted_language

router = APIRouter(prefix="/api", tags=["downloads"], default_response_class=FileResponse)


def _download(name: str, write: Callable[[Path], object]) -> FileResponse:
    folder = new_folder()
    try:
        write(folder / name)
    except BaseException:
        discard(folder)
        raise
    return FileResponse(folder / name, filename=name, background=BackgroundTask(discard, folder))


@router.get("/export")
def export(
    collection: Editable,
    only: Only,
    reader: MaybeReader,
    q: SearchText = "",
    match: Match = "any",
    format: Literal["xlsx", "csv"] = "xlsx",
) -> FileResponse:
    """The matching rows in the order of `search`, with every column and their tags."""
    return _download(
        f"selection.{format}",
        lambda path: collection.export(path, q, match=match, ranked=True, reader=reader, **only),
    )


@router.get("/export/findings")
def findings(
    request: Request, collection: Editable, only: Only, by: str | None = None, period: Period | None = None
) -> FileResponse:
    """The workbook of themes, charts, quotes and coded rows, in the accepted language."""
    language = accepted_language(request.headers)
    return _download(
        "findings.xlsx",
        lambda path: collection.export_themes(path, by, period=period, language=language, **only),
    )


@router.get("/export/report")
def report(
    request: Request,
    collection: Editable,
    by: Annotated[list[str], Query(max_length=12, default_factory=list)],
    period: Period | None = None,
) -> FileResponse:
    """One HTML file, in the accepted language."""
    language = accepted_language(request.headers)
    return _download(
        "collection-report.html",
        lambda path: collection.report(path, by=by, period=period, language=language),
    )
