"""`yomifuda build`, `add`, `remove`, `refit`, `upgrade` and `export`: the life of a saved collection."""

from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from yomifuda.cli.console import say, working
from yomifuda.cli.help import Command
from yomifuda.cli.inputs import Inputs, input_options, open_new_table, open_store, open_table, say_reading
from yomifuda.cli.options import (
    TEXT,
    codebook_option,
    filter_from,
    filter_options,
    match_option,
    method_option,
    settings_from,
    settings_options,
    store_argument,
    typed_options,
    workers_option,
)
from yomifuda.cli.outputs import Outputs, output_options, write_tagged
from yomifuda.cli.tag import SAMPLE
from yomifuda.core.errors import OptionError
from yomifuda.files.formats import format_of

if TYPE_CHECKING:
    from yomifuda.core.results import Added, AddPreview


@click.command(cls=Command)
@click.option("--force", is_flag=True)
@click.option("--sample", is_flag=True)
@codebook_option
@method_option
@settings_options
@input_options
@store_argument
def build(inputs: Inputs, store: Path, force: bool, sample: bool, **options: Any) -> None:
    from yomifuda.store.database import require_room

    if format_of(store):  # the STORE was forgotten or put first, and --force would be bad advice
        raise OptionError("cli.store_like_input", store=store)
    if sample == bool(inputs.paths):
        raise OptionError("cli.input_then_store")
    require_room(store, force)
    settings, table = settings_from(**options), open_table(inputs._replace(paths=inputs.paths or [SAMPLE]))

    from yomifuda.collection import Collection

    with working() as progress:
        collection = click.get_current_context().with_resource(Collection.build(table, settings, progress))
        collection.save(store, overwrite=force)
    say_reading(table)
    say("cli.saved", count=len(collection), topics=len(collection.topics()), store=store)
    _say_repeated(collection.repeated_ids)
    if kept := len(collection.readers()):
        say("cli.readers_kept", count=kept)


@click.command(cls=Command)
@store_argument
@click.option(
    "--on-clash", type=click.Choice(["stop", "replace", "keep-both"]), default="stop", show_default=True
)
@click.option("--on-repeat", type=click.Choice(["stop", "skip", "add"]), default="stop")
@click.option("--dry-run", is_flag=True)
@workers_option
@input_options
def add(store: Path, inputs: Inputs, dry_run: bool, workers: int | None, **choices: Any) -> None:
    collection = open_store(store)
    table = open_new_table(collection, inputs)
    if dry_run:
        preview = collection.preview_add(table, **choices)
        say_reading(table)
        _say_preview(preview)
        return
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(working()))  # it loads Numba, which known rows do without
        result = collection.add(table, workers=workers, progress=lambda *step: bar()(*step), **choices)
    say_reading(table)
    _say_columns(result)
    say("cli.added", added=result.added, replaced=result.replaced, unchanged=result.unchanged)
    _say_repeated(result.repeated_ids)
    if result.refit_advice:
        say("cli.refit_would_help", advice=result.refit_advice)


@click.command(cls=Command)
@store_argument
@click.argument("ids", metavar="ID...", type=TEXT, nargs=-1, required=True)
def remove(store: Path, ids: tuple[str, ...]) -> None:
    say("cli.removed", count=open_store(store).remove(ids))


@click.command(cls=Command)
@store_argument
@codebook_option
@click.option("--new-themes", is_flag=True)
@method_option
@settings_options
def refit(store: Path, **options: Any) -> None:
    collection = open_store(store)
    with working() as progress:
        lost = collection.refit(progress=progress, **typed_options(options)).lost_labels
    say("cli.refitted", count=len(collection), topics=len(collection.topics()))
    if lost:
        say("cli.labels_lost", labels=lost)


@click.command(cls=Command)
@store_argument
def upgrade(store: Path) -> None:
    with working():
        has_changed = open_store(store).upgrade()
    say("cli.upgraded" if has_changed else "cli.up_to_date", store=store)


@click.command(cls=Command)
@store_argument
@output_options
@click.option("--query", type=TEXT, metavar="QUERY")
@match_option
@filter_options
def export(store: Path, outputs: Outputs, query: str | None, match: Any, **conditions: Any) -> None:
    if not outputs.are_wanted:
        raise OptionError("cli.no_output")
    with open_store(store).rows(query or "", match=match, **filter_from(**conditions)) as rows:
        write_tagged(outputs, *rows, themes=True)


def _say_repeated(count: int) -> None:
    if count:
        say("cli.repeated_ids", count=count)


def _say_columns(result: "Added | AddPreview") -> None:
    if result.missing_columns:
        say("columns.missing", columns=result.missing_columns)
    if result.new_columns:
        say("columns.new", columns=result.new_columns)


def _say_preview(preview: "AddPreview") -> None:
    _say_columns(preview)
    for kind in ("new", "known", "replacing", "clashing", "doubtful"):
        count, examples = getattr(preview, kind)
        if count or kind in ("new", "known"):
            say(f"columns.{kind}_count", count=count)
        for row in examples:
            say("columns.example_with_id" if row.id else "columns.example", id=row.id, text=row.text)
    say("columns.would_stop" if preview.obstacle else "columns.dry_run", obstacle=preview.obstacle)
