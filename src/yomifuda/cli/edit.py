"""`yomifuda topics` and `yomifuda edit`: see a collection's topics, and make corrections."""

from pathlib import Path
from typing import Any

import click

from yomifuda.cli.console import print_json, say, terminal
from yomifuda.cli.help import Command, Group
from yomifuda.cli.inputs import open_store
from yomifuda.cli.options import TEXT, filter_from, filter_options, json_option, store_argument, tone_option
from yomifuda.core.errors import OptionError
from yomifuda.core.names import find_name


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
@click.argument("name", type=TEXT)
@click.option("--add", type=TEXT, metavar="WORD", multiple=True)
@click.option("--drop", type=TEXT, metavar="WORD", multiple=True)
@click.option("--rename", type=TEXT, metavar="NEW")
@click.option("--delete", is_flag=True)
def theme(
    store: Path, name: str, add: tuple[str, ...], drop: tuple[str, ...], rename: str | None, delete: bool
) -> None:
    collection = open_store(store)
    if delete and (add or drop or rename is not None):
        raise OptionError("themes.delete_alone")
    if delete:
        say("themes.deleted", name=name, count=collection.delete_theme(name))
        return
    before = collection.codebook()
    changed = collection.edit_theme(name, add=add, drop=drop, rename=rename)
    after = collection.codebook()
    name = find_name(rename or name, after) or name
    code = (
        "themes.made"
        if len(after) > len(before)
        else "themes.merged"
        if len(after) < len(before)
        else "themes.edited"
    )
    say(code, name=name, words=after[name], count=collection.count(theme=name), changed=changed)


@edit.command()
@store_argument
@click.argument("id_", metavar="ID", type=TEXT)
@click.option("--add", type=TEXT, metavar="TAG", multiple=True)
@click.option("--drop", type=TEXT, metavar="TAG", multiple=True)
@click.option("--add-theme", "add_themes", type=TEXT, metavar="NAME", multiple=True)
@click.option("--drop-theme", "drop_themes", type=TEXT, metavar="NAME", multiple=True)
@tone_option
@click.option("--reset", is_flag=True)
def document(store: Path, id_: str, **changes: Any) -> None:
    collection = open_store(store)
    say("themes.corrected" if collection.edit_document(id_, **changes) else "themes.not_corrected", id=id_)
    lists = {"tags": collection.get(id_).tags, **collection.themes_of(id_)._asdict()}
    say("themes.document_now", **{name: values or "-" for name, values in lists.items()})


@edit.command()
@store_argument
def undo(store: Path) -> None:
    kind, name = open_store(store).undo()
    say(f"themes.undone_{kind}", name=name)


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
