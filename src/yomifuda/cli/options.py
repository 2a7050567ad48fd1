"""Options that several commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from yomifuda.core.settings import METHODS, Settings
from yomifuda.files.wordlists import check_rules, load_glossary, load_merges, load_terms, load_words

if TYPE_CHECKING:
    from yomifuda.core.results import Filter

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(path_type=Path, readable=False)  # the file layer reports what is wrong with a path


def _utf8(argument: str) -> str:
    """In an ASCII locale, Python hands over the UTF-8 bytes of a name such as 本文 undecoded."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


TEXT = _utf8


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def add_all(command: Command) -> Command:
        for option in reversed(options):
            option(command)
        return command

    return add_all


def name_option(flag: str, description: str, multiple: bool = False) -> Callable[[Any], Any]:
    return click.option(flag, type=_utf8, metavar="NAME", multiple=multiple, help=description)


def _rule_options(name: str, metavar: str, description: str) -> Callable[[Any], Any]:
    return together(
        click.option(
            f"--{name}", type=_utf8, metavar=metavar, multiple=True, help=f"{description} Repeatable."
        ),
        click.option(f"--{name}-file", type=FILE, metavar="FILE", help=f"Values for --{name}, one a line."),
    )


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines instead of a table.")

workers_option = click.option("--workers", type=int, help="Threads to use.  [default: one for each core]")

method_option = click.option(
    "--method",
    type=click.Choice(METHODS),
    default=Settings.method,
    help="How tags are chosen. The last three are the published methods.",
)

settings_options = together(
    click.option("-n", default=Settings.n, show_default=True, help="Most tags for each document."),
    click.option("--topics", type=int, help="Number of topics.  [default: set by the method]"),
    click.option("--alpha", type=float, help="Prior on a document's topics.  [default: set by the method]"),
    click.option("--beta", type=float, help="Prior on a topic's terms.  [default: set by the method]"),
    click.option("--iterations", type=int, help="Sampling sweeps.  [default: set by the method]"),
    click.option("--seed", default=Settings.seed, show_default=True, help="Same seed, same result."),
    workers_option,
    click.option("--cluster", metavar="ADDRESS", help="Run on the Dask cluster whose scheduler is there."),
    click.option("--stopwords", type=FILE, metavar="FILE", help="Words never to use as tags, one a line."),
    click.option(
        "--terms",
        type=FILE,
        metavar="FILE",
        help="Terms to keep whole: one a line, or a CSV of term,aliases with | between aliases.",
    ),
    click.option("--glossary", type=FILE, metavar="FILE", help="A table of term,definition, for readers."),
    click.option(
        "--only-listed-terms", is_flag=True, help="Quiz only on the terms of --terms and --glossary."
    ),
    _rule_options("ban", "TAG", "Never give this tag."),
    _rule_options("want", "TAG", "Prefer this tag wherever a document mentions it."),
    _rule_options("merge", "'TAG=OTHER|OTHER'", "Give TAG in place of the others."),
)


def settings_from(
    stopwords: Path | None,
    terms: Path | None,
    glossary: Path | None,
    ban: tuple[str, ...],
    ban_file: Path | None,
    want: tuple[str, ...],
    want_file: Path | None,
    merge: tuple[str, ...],
    merge_file: Path | None,
    **options: Any,
) -> Settings:
    """The values of `settings_options`, with their files read."""
    settings = Settings(
        stopwords=load_words(stopwords, "stopwords"),
        terms=load_terms(terms),
        glossary=load_glossary(glossary),
        ban=load_words(ban, "ban") + load_words(ban_file, "ban"),
        want=load_words(want, "want") + load_words(want_file, "want"),
        merge=load_merges(merge, merge_file),
        **options,
    )
    check_rules(settings)
    return settings


def given_options(names: Iterable[str]) -> set[str]:
    """Those that the user typed, with a -file form counted as its plain one."""
    source_of = click.get_current_context().get_parameter_source
    return {name.removesuffix("_file") for name in names if source_of(name) != ParameterSource.DEFAULT}


reader_option = click.option("--reader", type=TEXT, metavar="NAME", required=True, help="The reader's name.")


store_argument = click.argument("store", type=FILE)

filter_options = together(
    click.option(
        "--tag", "tags", type=TEXT, metavar="TAG", multiple=True, help="Only documents with it. Repeatable."
    ),
    click.option(
        "--topic", type=TEXT, metavar="TOPIC", help="Only documents of this topic, by number or label."
    ),
    click.option(
        "--where",
        type=TEXT,
        metavar="COLUMN=VALUE",
        multiple=True,
        help="Only documents with this value. Repeat a column to allow several.",
    ),
)


def filter_from(tags: tuple[str, ...], topic: str | None, where: tuple[str, ...]) -> "Filter":
    values: dict[str, list[str]] = {}
    for condition in where:
        column, equals, value = condition.replace("＝", "=", "=" not in condition).partition("=")
        if not equals:
            raise click.UsageError(f'--where takes COLUMN=VALUE, not "{condition}"')
        values.setdefault(column, []).append(value)
    return {"tags": tags, "topic": topic, "where": values}
