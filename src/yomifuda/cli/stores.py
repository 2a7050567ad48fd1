"""What the commands on a saved collection share."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from yomifuda.cli.inputs import Inputs, table_opener
from yomifuda.cli.options import FILE, TEXT, together
from yomifuda.files.rows import to_json
from yomifuda.files.tables import Table

if TYPE_CHECKING:
    from yomifuda.collection import Collection
    from yomifuda.core.results import Filter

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


def open_store(path: Path) -> "Collection":
    """It stays open until the command ends."""
    from yomifuda.collection import Collection

    return click.get_current_context().with_resource(Collection.load(path))


def open_new_table(collection: "Collection", inputs: Inputs) -> Table:
    """New documents, read by the collection's own columns where they have them."""
    return collection.table(table_opener(inputs), inputs.choice)


def print_json(rows: Iterable[Mapping[str, Any]]) -> None:
    sys.stdout.buffer.writelines(to_json(row) + b"\n" for row in rows)
    sys.stdout.flush()
