"""`yomifuda topics` and `yomifuda edit`: see a collection's topics, and correct them and its tags."""

from pathlib import Path
from typing import Any

import click

from yomifuda.cli.console import documents, print_json, say
from yomifuda.cli.inputs import open_store
from yomifuda.cli.options import TEXT, filter_from, filter_options, json_option, store_argument


@click.command(short_help="List a collection's topics.")
@store_argument
@json_option
@filter_options
def topics(store: Path, as_json: bool, **conditions: Any) -> None:
    """Each topic's number, label, size and top terms, largest first."""
    found = open_store(store).topics(**filter_from(**conditions))
    if as_json:
        print_json(topic._asdict() for topic in found)
        return
    from yomifuda.cli.listing import show_table

    rows = [(topic.number, topic.label, topic.size, ", ".join(topic.terms)) for topic in found]
    show_table(("No.", "Topic", "Documents", "Terms"), rows)


@click.group(short_help="Rename a collection's topics; ban and merge its tags.")
def edit() -> None:
    """Correct a collection. Every edit survives `add`; bans and merges survive `refit` too."""


@edit.command()
@store_argument
@click.argument("topic", type=TEXT)
@click.argument("label", type=TEXT, required=False)
def rename(store: Path, topic: str, label: str | None) -> None:
    """Give TOPIC, a number or a label, a new LABEL. Without one, the automatic label returns."""
    open_store(store).rename_topic(topic, label)
    say("The topic has its automatic label." if label is None else f'Renamed the topic to "{label.strip()}".')


@edit.command()
@store_argument
@click.argument("tags", metavar="TAG...", type=TEXT, nargs=-1, required=True)
def ban(store: Path, tags: tuple[str, ...]) -> None:
    """Never give these tags. Each document's next best takes the place."""
    collection = open_store(store)
    counts = [collection.count(tags=tag) for tag in tags]
    collection.ban(*tags)
    for tag, count in zip(tags, counts, strict=True):
        kept = collection.count(tags=tag)
        own = f" It stays as your own tag on {documents(kept)}." if kept else ""
        say(f"Banned {tag}, and took it off {documents(count - kept)}.{own}")


@edit.command()
@store_argument
@click.argument("tag", type=TEXT)
@click.argument("others", metavar="OTHER...", type=TEXT, nargs=-1, required=True)
def merge(store: Path, tag: str, others: tuple[str, ...]) -> None:
    """Give TAG in place of each OTHER."""
    collection = open_store(store)
    collection.merge(tag, *others)
    say(f"Merged into {tag}, which is now on {documents(collection.count(tags=tag))}.")


@edit.command()
@store_argument
@click.argument("tags", metavar="TAG...", type=TEXT, nargs=-1, required=True)
def restore(store: Path, tags: tuple[str, ...]) -> None:
    """Take back the bans and merges that name these tags."""
    open_store(store).restore(*tags)
    say(f"Restored {', '.join(tags)}.")
