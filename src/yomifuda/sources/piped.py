"""Standard input, kept in a temporary file because the rows are read more than once."""

import re
import shutil
from pathlib import Path
from typing import IO

from yomifuda.sources.lines import open_text
from yomifuda.sources.source import Source

NAME = "standard input"
_SIGNATURES = {b"PK\x03\x04": ".xlsx", b"PAR1": ".parquet"}
_GZIP = b"\x1f\x8b"
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')


def save_piped(stream: IO[bytes], folder: Path, encoding: str | None) -> Path:
    """A copy in `folder`, with the extension that its content calls for."""
    start = stream.read(4)
    packing = ".gz" if start.startswith(_GZIP) else ""
    path = folder / f"input{packing}"
    with path.open("wb") as file:
        file.write(start)
        shutil.copyfileobj(stream, file)
    if (extension := _SIGNATURES.get(start)) is None:
        with open_text(Source(path, NAME, encoding)) as text:
            extension = ".json" if _JSON.match(text.read(1000)) else ".txt"
    return path.rename(folder / f"input{extension}{packing}")
