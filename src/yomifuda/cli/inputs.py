"""INPUT arguments and the options for reading them, for every command that takes documents."""

import sys
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import click

from yomifuda.cli.console import say, tell
from yomifuda.cli.options import FILE, name_option, together
from yomifuda.core.errors import OptionError
from yomifuda.core.temp_files import new_folder, temporary
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.tables import PIPED_NAME, Table, files_table, save_piped
from yomifuda.messages import Message
from yomifuda.render.text import clauses

if TYPE_CHECKING:
    from yomifuda.collection import Collection

STANDARD_INPUT = Path("-")


class Inputs(NamedTuple):
    paths: Sequence[Path]
    choice: ColumnChoice
    encoding: str | None
    sheet: str | None
    header_row: int | None


_parameters = together(
    click.argument("paths", metavar="INPUT...", type=FILE, nargs=-1),
    name_option("--text-column", multiple=True),
    name_option("--title-column"),
    name_option("--id-column"),
    name_option("--encoding"),
    name_option("--sheet"),
    click.option("--header-row", type=int, metavar="N"),
)


def input_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds INPUT... and its options. The command gets them as one argument, `inputs`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        choice = ColumnChoice(given.pop("text_column"), given.pop("title_column"), given.pop("id_column"))
        inputs = Inputs(given.pop("paths"), choice, *map(given.pop, ("encoding", "sheet", "header_row")))
        command(inputs=inputs, **given)

    return _parameters(gathered)


def open_table(inputs: Inputs) -> Table:
    """It can be read until the command ends."""
    return table_opener(inputs)(inputs.choice)


def table_opener(inputs: Inputs) -> Callable[[ColumnChoice], Table]:
    """Opens the same inputs under any choice of columns, though standard input can be read only once."""
    paths, shown_as = list(inputs.paths), {}
    if not paths:
        raise OptionError("cli.no_input")
    if paths.count(STANDARD_INPUT) > 1:
        raise OptionError("cli.piped_twice")
    if STANDARD_INPUT in paths:
        folder = click.get_current_context().with_resource(temporary(new_folder()))
        copy = save_piped(standard_input(), folder, inputs.encoding)
        paths[paths.index(STANDARD_INPUT)] = copy
        shown_as[copy] = PIPED_NAME
    return lambda choice: files_table(
        paths, choice, inputs.encoding, inputs.sheet, shown_as, inputs.header_row
    )


def standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise OptionError("cli.input_closed")
    return sys.stdin.buffer


def say_reading(table: Table) -> None:
    """How each input was read. Complete once its documents have been."""
    for notice in table.notices:
        tell(notice)
    for part in table.parts:
        found = part.roles if part.has_own_tags else part.roles._replace(tags=[])
        codes = "cli.text_from", "cli.title_from", "cli.id_from", "cli.tags_from"
        roles = clauses(Message(code, columns=used) for code, used in zip(codes, found, strict=True) if used)
        code = "cli.columns" if part.guessed_text_column is None else "cli.guessed_columns"
        say(code, name=part.name, roles=roles)


def open_store(path: Path) -> "Collection":
    """It stays open until the command ends."""
    from yomifuda.collection import Collection

    return click.get_current_context().with_resource(Collection.load(path))


def open_new_table(collection: "Collection", inputs: Inputs) -> Table:
    """New documents, read by the collection's own columns where they have them."""
    return collection.table(table_opener(inputs), inputs.choice)
