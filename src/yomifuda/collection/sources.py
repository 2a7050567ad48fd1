"""The files that a collection was read from, known by digests, so that the store names none of them."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from yomifuda.files.tables import Table
from yomifuda.store.documents import document_with_id
from yomifuda.store.snapshot import Snapshot
from yomifuda.store.values import get_fact, set_fact

NO_SOURCES: dict[str, list[str]] = {"paths": [], "contents": []}


def paths_of(table: Table) -> list[Path]:
    return [part.source.path for part in table.parts if part.source]


def record_sources(connection: Connection, paths: Iterable[Path]) -> None:
    """The path finds a file that has been edited since, and the content one that has been moved."""
    known = {kind: set(digests) for kind, digests in get_fact(connection, "sources").items()}
    for path in paths:
        known["paths"].add(_path_digest(path))
        with suppress(OSError):  # a folder has no content
            known["contents"].add(_content_digest(path))
    set_fact(connection, "sources", {kind: sorted(digests) for kind, digests in known.items()})


def is_source(snapshot: Snapshot, path: Path) -> bool:
    """Of an existing file, by its real path."""
    known = snapshot.fact("sources")
    if _path_digest(path) in known["paths"]:
        return True
    for folder in path.parents:
        note = path.relative_to(folder).as_posix()
        if _path_digest(folder) in known["paths"] and document_with_id(snapshot.connection, note):
            return True
    return has_known_content(snapshot, path)


def has_known_content(snapshot: Snapshot, path: Path) -> bool:
    known, size = snapshot.fact("sources")["contents"], f"{path.stat().st_size} "
    return path.is_file() and any(each.startswith(size) for each in known) and _content_digest(path) in known


def is_known_folder(snapshot: Snapshot, path: Path) -> bool:
    """A collection from format 1 recorded no sources, and takes any folder for its own."""
    paths = snapshot.fact("sources")["paths"]
    return path.is_dir() and (not paths or _path_digest(path) in paths)


def _path_digest(path: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()


def _content_digest(path: Path) -> str:
    with path.open("rb") as file:
        return f"{path.stat().st_size} {hashlib.file_digest(file, 'sha256').hexdigest()}"
