"""Write a report whole or not at all."""

import os
from pathlib import Path

from yomifuda.core.errors import OutputError
from yomifuda.files.output import replacing


def save_page(path: Path, page: str, store: Path) -> None:
    target = Path(os.path.realpath(path))  # a symbolic link stays, and its target is replaced
    try:
        if (cause := _obstacle(path, target, store)) is None:
            with replacing(target) as file:
                file.write(page.encode(errors="replace"))
            return
    except OSError as error:
        cause = error.strerror or str(error)
    raise OutputError(f"cannot write {path}: {cause}")


def _obstacle(path: Path, target: Path, store: Path) -> str | None:
    if path.suffix.lower() not in (".html", ".htm"):
        return "its name must end in .html"
    if not target.parent.is_dir():
        return f"there is no folder {path.parent}"
    if not target.exists():
        return None
    if target.samefile(store):
        return "it is the collection itself; choose another name"
    if not target.is_file():
        return "it is a folder or a device, not a file"
    return None if os.access(target, os.W_OK) else "it is read-only"
