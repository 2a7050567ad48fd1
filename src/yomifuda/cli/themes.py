"""`yomifuda themes`: what the documents praise and complain of, from a collection or straight from files."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from yomifuda.cli.console import language as terminal_language
from yomifuda.cli.console import print_json, say, working
from yomifuda.cli.help import Command
from yomifuda.cli.inputs import Inputs, input_options, open_store, open_table, say_reading
from yomifuda.cli.options import (
    FILE,
    TEXT,
    codebook_option,
    filter_from,
    filter_options,
    json_option,
    method_option,
    period_option,
    settings_from,
    settings_options,
    typed_options,
)
from yomifuda.cli.outputs import inputs_of_command
from yomifuda.core.errors import OptionError
from yomifuda.core.names import folded
from yomifuda.core.results import Filter, Period
from yomifuda.files.output import FindingsFile
from yomifuda.messages import LANGUAGES
from yomifuda.samples import sample_path

if TYPE_CHECKING:
    from yomifuda.collection import Collection

SAMPLE = sample_path("shop")


@click.command(cls=Command)
@click.option("--by", type=TEXT, metavar="COLUMN")
@period_option
@codebook_option
@click.option("--suggest", is_flag=True)
@click.option("-o", "--output", type=FILE, metavar="FILE")
@click.option("--language", type=click.Choice(LANGUAGES))
@json_option
@filter_options
@click.option("--sample", is_flag=True)
@method_option
@settings_options
@input_options
def themes(
    inputs: Inputs,
    by: str | None,
    period: Period | None,
    suggest: bool,
    output: Path | None,
    language: str | None,
    as_json: bool,
    sample: bool,
    **options: Any,
) -> None:
    only = filter_from(**{name: options.pop(name) for name in Filter.__annotations__ if name in options})
    if sample == bool(inputs.paths):
        raise OptionError("themes.store_or_input")
    if output:
        FindingsFile(output, inputs_of_command()[0])  # a bad path is refused before the work
    collection = _collection(inputs._replace(paths=inputs.paths or [SAMPLE]), options)
    if output:
        result = collection.export_themes(output, by, period=period, language=language, **only)
    else:
        result = collection.themes(by, period=period, **only)
    suggestions = collection.suggest_themes() if suggest or options["codebook"] else None

    if as_json:
        print_json([result.as_dict() | ({"suggestions": suggestions._asdict()} if suggestions else {})])
    elif not result.documents:
        say("cli.nothing_to_summarise")
    else:
        from yomifuda.render.terminal_themes import ThemeTerminal

        terminal, chosen = ThemeTerminal(terminal_language()), only.get("theme")
        named = (theme for theme in result.themes if folded(theme.name) == folded(chosen))
        terminal.themes(result, next(named, result.other) if chosen else None)
        if suggestions:
            terminal.suggestions(suggestions)
    if output:
        say("cli.wrote", path=output)
    if sample:
        say("themes.keep_sample", path=SAMPLE)


def _collection(inputs: Inputs, options: dict[str, Any]) -> "Collection":
    from yomifuda.collection import Collection

    if _is_store(inputs.paths[0]):
        if (
            inputs.paths[1:]
            or typed_options(options).keys() - {"codebook"}
            or any(inputs.choice)
            or any(inputs[2:])
        ):
            raise OptionError("themes.store_alone", store=inputs.paths[0])
        return open_store(inputs.paths[0]).with_codebook(options["codebook"])
    settings, table = settings_from(**options), open_table(inputs)
    with working() as progress:
        collection = click.get_current_context().with_resource(Collection.build(table, settings, progress))
    say_reading(table)
    return collection


def _is_store(path: Path) -> bool:
    from yomifuda.store.schema import has_our_mark

    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return has_our_mark(file.read(100)) or path.suffix == ".yomi"
    return path.suffix == ".yomi"
