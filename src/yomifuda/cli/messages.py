"""One-line messages on standard error, and users' text made fit for a terminal."""

import re
import sys
from collections import Counter

from yomifuda.files.tables import Table

# Control characters, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def documents(count: int) -> str:
    return f"{count:,} document{'' if count == 1 else 's'}"


def say_reading(table: Table) -> None:
    """How each input was read. Complete once its documents have been."""
    for remark in table.remarks:
        say(remark)
    for part in table.parts:
        found = part.roles if part.has_own_tags else part.roles._replace(tags=[])
        roles = zip(("text", "title", "id", "your tags"), found, strict=True)
        used = "; ".join(f"{role} from {_quoted(columns)}" for role, columns in roles if columns)
        hint = "" if part.guessed_text_column is None else " --text-column chooses another."
        say(f"Columns of {part.name}: {used}.{hint}")


def _quoted(columns: list[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def say_summary(outcomes: Counter[str]) -> None:
    """`outcomes` counts documents by why they have no tags; the empty reason counts the tagged ones."""
    sys.stdout.flush()  # a closed pipe or a full disk must surface before success is claimed
    say(f"Tagged {outcomes['']:,} of {documents(outcomes.total())}.")
    for reason, count in outcomes.most_common():
        if reason:
            say(f"No tags for {documents(count)}: {reason}")
