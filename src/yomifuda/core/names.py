"""Names that people give and type: of columns, topics, tags and readers."""

import re
import unicodedata
from collections.abc import Collection

from yomifuda.core.errors import OptionError
from yomifuda.messages import Message

LONGEST_NAME = 200
UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # SQLite's text holds no NUL or lone surrogate


def folded(name: object) -> str:
    """Equal for names that differ only in case, width or padding."""
    return unicodedata.normalize("NFKC", str(name)).strip().casefold()


def find_name(name: str, names: Collection[str]) -> str | None:
    """The exact name, or else the first that folds to the same."""
    return name if name in names else next((other for other in names if folded(other) == folded(name)), None)


def checked_name(name: object, what: Message) -> str:
    if not isinstance(name, str) or not name.strip() or len(name) > LONGEST_NAME or UNSTORABLE.search(name):
        raise OptionError("core.bad_name", what=what, longest=LONGEST_NAME, given=f"{name!r:.40}")
    return name.strip()


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest].rstrip()}…"
