"""One-line messages on standard error, and users' text made fit for a terminal."""

import re
import sys
from collections import Counter

# Control characters, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def documents(count: int) -> str:
    return f"{count:,} document{'' if count == 1 else 's'}"


def say_summary(outcomes: Counter[str]) -> None:
    """`outcomes` counts documents by why they have no tags; the empty reason counts the tagged ones."""
    say(f"Tagged {outcomes['']:,} of {documents(outcomes.total())}.")
    for reason, count in outcomes.most_common():
        if reason:
            say(f"No tags for {documents(count)}: {reason}")
