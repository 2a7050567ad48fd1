"""Which format a file name stands for. A new format is one module and one entry here."""

from pathlib import Path

from yomifuda.sources.csv_format import CSV
from yomifuda.sources.jsonl_format import JSON_LINES
from yomifuda.sources.lines import is_gzipped
from yomifuda.sources.rows import Format

FORMATS = {".csv": CSV, ".jsonl": JSON_LINES, ".ndjson": JSON_LINES}
UNKNOWN_FORMAT = f"the name must end in one of {', '.join(FORMATS)}, with or without .gz"


def format_of(path: Path) -> Format | None:
    uncompressed = Path(path.stem) if is_gzipped(path) else path
    return FORMATS.get(uncompressed.suffix.lower())
