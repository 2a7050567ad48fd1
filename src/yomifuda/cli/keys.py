"""Single keys from a terminal, or single characters from a pipe."""

import sys
import unicodedata

import click


def read_key() -> str | None:
    """In lower case and half width. None at the end of the input, and for Ctrl-C or Ctrl-D."""
    if sys.stdin is None:  # closed by the shell
        return None
    try:
        key = click.getchar() if sys.stdin.isatty() else _piped_character()
    except (KeyboardInterrupt, EOFError):
        return None
    return unicodedata.normalize("NFKC", key).casefold() or None


def _piped_character() -> str:
    while (character := sys.stdin.read(1)).isspace():
        pass
    return character
