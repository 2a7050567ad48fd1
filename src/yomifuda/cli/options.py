"""Options that several commands share."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click
from click.core import ParameterSource

from yomifuda.core.errors import OptionError
from yomifuda.core.findings import TONES
from yomifuda.core.settings import METHODS, Settings
from yomifuda.options import settings_of

if TYPE_CHECKING:
    from yomifuda.core.results import Filter

Function = TypeVar("Function", bound=Callable[..., Any])

FILE = click.Path(path_type=Path, readable=False)  # the file layer reports what is wrong with a path


def _utf8(argument: str) -> str:
    """In an ASCII locale, Python hands over the UTF-8 bytes of a name such as 本文 undecoded."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


TEXT = _utf8


def together(*options: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def add_all(command: Function) -> Function:
        for option in reversed(options):
            option(command)
        return command

    return add_all


def name_option(flag: str, multiple: bool = False) -> Callable[[Any], Any]:
    return click.option(flag, type=TEXT, metavar="NAME", multiple=multiple)


def _rule_options(name: str, metavar: str) -> Callable[[Any], Any]:
    return together(
        click.option(f"--{name}", type=TEXT, metavar=metavar, multiple=True),
        click.option(f"--{name}-file", type=FILE, metavar="FILE"),
    )


json_option = click.option("--json", "as_json", is_flag=True)

period_option = click.option("--period", type=click.Choice(["day", "week", "month", "quarter", "year"]))

codebook_option = click.option("--codebook", type=FILE, metavar="FILE")

match_option = click.option("--match", type=click.Choice(["any", "all"]), default="any")

workers_option = click.option("--workers", type=int)

method_option = click.option("--method", type=click.Choice(METHODS), default=Settings.method)

settings_options = together(
    click.option("-n", default=Settings.n),
    click.option("--topics", type=int),
    click.option("--alpha", type=float),
    click.option("--beta", type=float),
    click.option("--iterations", type=int),
    click.option("--seed", default=Settings.seed),
    workers_option,
    click.option("--cluster", metavar="ADDRESS"),
    click.option("--stopwords", type=FILE, metavar="FILE"),
    click.option("--terms", type=FILE, metavar="FILE"),
    click.option("--glossary", type=FILE, metavar="FILE"),
    click.option("--only-listed-terms", is_flag=True),
    _rule_options("ban", "TAG"),
    _rule_options("want", "TAG"),
    _rule_options("merge", "'TAG=OTHER|OTHER'"),
)


def typed_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that the user gave, as Python takes them. A list's -file form joins its values."""
    source_of, typed = click.get_current_context().get_parameter_source, dict[str, Any]()
    for name, value in options.items():
        if source_of(name) == ParameterSource.DEFAULT:
            continue
        if name.endswith("_file") or isinstance(value, tuple):
            typed.setdefault(name.removesuffix("_file"), []).extend(
                value if isinstance(value, tuple) else [value]
            )
        else:
            typed[name] = value
    return typed


def settings_from(method: str = Settings.method, why: bool = False, **options: Any) -> Settings:
    return settings_of(typed_options(options), Settings(method=method, why=why))


reader_option = click.option("--reader", type=TEXT, metavar="NAME", required=True)


store_argument = click.argument("store", type=FILE)

tone_option = click.option("--tone", type=click.Choice(TONES))

filter_options = together(
    click.option("--tag", "tags", type=TEXT, metavar="TAG", multiple=True),
    click.option("--topic", type=TEXT, metavar="TOPIC"),
    click.option("--theme", type=TEXT, metavar="NAME"),
    tone_option,
    click.option("--said", type=TEXT, metavar="PHRASE"),
    click.option("--where", type=TEXT, metavar="COLUMN=VALUE", multiple=True),
)


def filter_from(where: tuple[str, ...], **others: Any) -> "Filter":
    values: dict[str, list[str]] = {}
    for condition in where:
        column, equals, value = condition.replace("＝", "=", "=" not in condition).partition("=")
        if not equals:
            raise OptionError("cli.bad_where", given=condition)
        values.setdefault(column, []).append(value)
    return cast("Filter", {**others, "where": values})
