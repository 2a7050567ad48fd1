"""`yomifuda topics` and `yomifuda edit`: see a collection's topics, and correct them and its tags."""

from pathlib import Path
from typing import Any

import click

from yomifuda.cli.console import print_json, say, terminal
from yomifuda.cli.help import Command, Group
from yomifuda.cli.inputs import open_store
from yomifuda.cli.options import TEXT, filter_from, filter_options, json_option, store_argument


@click.command(cls=Command)
@store_argument
@json_option
@filter_options
def topics(store: Path, as_json: bool, **conditions: Any) -> None:
    found = open_store(store).topics(**filter_from(**conditions))
    if as_json:
        print_json(topic._asdict() for topic in found)
    else:
        terminal().topics(found)


@click.group(cls=Group)
def edit() -> None:
    pass


@edit.command()
@store_argument
@click.argument("topic", type=TEXT)
@click.argument("label", type=TEXT, required=False)
def rename(store: Path, topic: str, label: str | None) -> None:
    open_store(store).rename_topic(topic, label)
    if label is None:
        say("cli.automatic_label")
    else:
        say("cli.renamed", label=label.strip())


@edit.command()
@store_argument
@click.argument("tags", metavar="TAG...", type=TEXT, nargs=-1, required=True)
def ban(store: Path, tags: tuple[str, ...]) -> None:
    collection = open_store(store)
    counts = [collection.count(tags=tag) for tag in tags]
    collection.ban(*tags)
    for tag, count in zip(tags, counts, strict=True):
        say("cli.banned", tag=tag, count=count)


@edit.command()
@store_argument
@click.argument("tag", type=TEXT)
@click.argument("others", metavar="OTHER...", type=TEXT, nargs=-1, required=True)
def merge(store: Path, tag: str, others: tuple[str, ...]) -> None:
    collection = open_store(store)
    collection.merge(tag, *others)
    say("cli.merged", tag=tag, count=collection.count(tags=tag))


@edit.command()
@store_argument
@click.argument("tags", metavar="TAG...", type=TEXT, nargs=-1, required=True)
def restore(store: Path, tags: tuple[str, ...]) -> None:
    open_store(store).restore(*tags)
    say("cli.restored", tags=tags)


@edit.command()
@store_argument
@click.argument("name", metavar="COLUMN", type=TEXT)
@click.option("--read-as", type=click.Choice(["dmy", "mdy", "ymd", "text", "auto"]), required=True)
def column(store: Path, name: str, read_as: Any) -> None:
    open_store(store).read_column_as(name, read_as)
    say("columns.read_as", column=name, reading=read_as)
