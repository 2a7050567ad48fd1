"""`yomifuda build`, `add`, `remove`, `refit` and `export`: the life of a saved collection."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from yomifuda.cli.console import documents, say, working
from yomifuda.cli.inputs import Inputs, input_options, open_new_table, open_store, open_table, say_reading
from yomifuda.cli.options import (
    TEXT,
    filter_from,
    filter_options,
    given_options,
    method_option,
    settings_from,
    settings_options,
    store_argument,
    workers_option,
)
from yomifuda.cli.outputs import Outputs, output_options, write_tagged
from yomifuda.cli.tag import SAMPLE
from yomifuda.files.formats import format_of

if TYPE_CHECKING:
    from yomifuda.collection import Collection


@click.command(short_help="Learn from documents and save them as a collection.")
@click.option("--force", is_flag=True, help="Replace the collection at STORE, and all that was added to it.")
@click.option("--sample", is_flag=True, help="Use the bundled, model-written reviews instead of INPUT.")
@method_option
@settings_options
@input_options
@store_argument
def build(inputs: Inputs, store: Path, force: bool, sample: bool, **options: Any) -> None:
    """Learn from the documents in INPUT, and save them with their topics, tags and search index at STORE."""
    from yomifuda.store.database import require_room

    if format_of(store):  # the STORE was forgotten or put first, and --force would be bad advice
        raise click.UsageError(
            f"{store} is named like a file of documents; end with the STORE to make, such as reviews.yomi"
        )
    if sample == bool(inputs.paths):
        raise click.UsageError("give an INPUT file or --sample, and then the STORE to make")
    require_room(store, force)
    settings, table = settings_from(**options), open_table(inputs._replace(paths=inputs.paths or [SAMPLE]))

    from yomifuda.collection import Collection

    with working() as progress:
        collection = click.get_current_context().with_resource(Collection.build(table, settings, progress))
        collection.save(store, overwrite=force)
    say_reading(table)
    say(f"Saved {_size(collection)} at {store}.")
    _say_repeated(collection.repeated_ids)


@click.command(short_help="Add documents to a collection.")
@store_argument
@click.option(
    "--on-clash",
    type=click.Choice(["stop", "replace", "keep-both"]),
    default="stop",
    show_default=True,
    help="What to do when an id already belongs to an unrelated text.",
)
@workers_option
@input_options
def add(store: Path, inputs: Inputs, on_clash: Any, workers: int | None) -> None:
    """Add the documents in INPUT. One with a known id replaces the old one. Other tags and topics stay."""

    collection = open_store(store)
    table = open_new_table(collection, inputs)
    with working() as progress:
        result = collection.add(table, on_clash=on_clash, workers=workers, progress=progress)
    say_reading(table)
    say(f"Added {documents(result.added)}, replaced {result.replaced:,}, unchanged {result.unchanged:,}.")
    _say_repeated(result.repeated_ids)
    if result.refit_advice:
        say(f"`yomifuda refit` would help: {result.refit_advice}.")


@click.command(short_help="Remove documents from a collection.")
@store_argument
@click.argument("ids", metavar="ID...", type=TEXT, nargs=-1, required=True)
def remove(store: Path, ids: tuple[str, ...]) -> None:
    """Remove the documents with these ids. If any is unknown, none is removed."""
    say(f"Removed {documents(open_store(store).remove(ids))}.")


@click.command(short_help="Learn a collection's topics and tags again.")
@store_argument
@method_option
@settings_options
def refit(store: Path, only_listed_terms: bool, **options: Any) -> None:
    """Learn again from all the documents. Options that are not given stay as they were.

    Bans and merges are kept, and --ban and --merge add to them. The topics are new, and so are their labels.
    """
    from yomifuda.collection.edits import with_ban, with_merge

    collection, typed = open_store(store), settings_from(**options)
    changed = {name: getattr(typed, name) for name in given_options(options)}
    if only_listed_terms:  # kept out of `typed`, as the terms may be the stored ones
        changed["only_listed_terms"] = True
    if changed.keys() & {"ban", "merge"}:
        rules = with_ban(collection.settings, tuple(typed.ban))
        for tag, others in typed.merge.items():
            rules = with_merge(rules, tag, tuple(others))
        changed = {"want": rules.want} | changed | {"ban": rules.ban, "merge": rules.merge}
    with working() as progress:
        collection.refit(progress=progress, **changed)
    say(f"Refitted {_size(collection)}.")


@click.command(short_help="Write a collection's rows with their tags.")
@store_argument
@output_options
@filter_options
def export(store: Path, outputs: Outputs, **conditions: Any) -> None:
    """Write the stored rows, with auto_tags and auto_topic, to a file or as JSON Lines."""
    if not outputs.are_wanted:
        raise click.UsageError("give -o FILE or --json")
    with open_store(store).rows(**filter_from(**conditions)) as rows:
        write_tagged(outputs, *rows)


def _size(collection: "Collection") -> str:
    topics = len(collection.topics())
    return f"{documents(len(collection))} in {topics} topic{'' if topics == 1 else 's'}"


def _say_repeated(count: int) -> None:
    if count:
        say(f"{documents(count)} repeated an id of the input, and got #2, #3 and so on after it.")
