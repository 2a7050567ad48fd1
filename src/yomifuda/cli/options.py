"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from yomifuda.core.settings import METHODS, Settings
from yomifuda.sources.wordlists import load_stopwords, load_terms

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(path_type=Path, readable=False)  # the file layer reports what is wrong with a path


def _column_name(argument: str) -> str:
    """In an ASCII locale, Python hands over the UTF-8 bytes of a name such as 本文 undecoded."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def add_all(command: Command) -> Command:
        for option in reversed(options):
            option(command)
        return command

    return add_all


def _column_option(flag: str, description: str, multiple: bool = False) -> Callable[[Any], Any]:
    return click.option(flag, type=_column_name, metavar="NAME", multiple=multiple, help=description)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines instead of a table.")

column_options = _together(
    _column_option("--text-column", "Column with the text. Repeat it to join several.", multiple=True),
    _column_option("--title-column", "Column with the title."),
    _column_option("--id-column", "Column with the id."),
)

settings_options = _together(
    click.option("-n", default=Settings.n, show_default=True, help="Most tags for each document."),
    click.option(
        "--method",
        type=click.Choice(METHODS),
        default=Settings.method,
        help="How tags are chosen. The last three are the published methods.",
    ),
    click.option("--topics", type=int, help="Number of topics.  [default: set by the method]"),
    click.option("--alpha", type=float, help="Prior on a document's topics.  [default: set by the method]"),
    click.option("--beta", type=float, help="Prior on a topic's terms.  [default: set by the method]"),
    click.option("--iterations", type=int, help="Sampling sweeps.  [default: set by the method]"),
    click.option("--seed", default=Settings.seed, show_default=True, help="Same seed, same result."),
    click.option("--workers", type=int, help="Threads to use.  [default: one for each core]"),
    click.option("--stopwords", type=FILE, metavar="FILE", help="Words never to use as tags, one a line."),
    click.option(
        "--terms",
        type=FILE,
        metavar="FILE",
        help="Terms to keep whole: one a line, or a CSV of term,aliases with | between aliases.",
    ),
)


def settings_from(stopwords: Path | None, terms: Path | None, **options: Any) -> Settings:
    """The values of `settings_options`, with their files read."""
    return Settings(stopwords=load_stopwords(stopwords), terms=load_terms(terms), **options)
