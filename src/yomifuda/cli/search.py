"""`yomifuda search`, `similar`, `summary`, `report` and `serve`: ways to look at a collection."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from yomifuda.cli.console import print_json, say, terminal
from yomifuda.cli.help import Command
from yomifuda.cli.inputs import open_store
from yomifuda.cli.options import (
    FILE,
    TEXT,
    filter_from,
    filter_options,
    json_option,
    match_option,
    period_option,
    store_argument,
    together,
)
from yomifuda.messages import LANGUAGES

if TYPE_CHECKING:
    from yomifuda.core.results import Hit, Match, Period

TAGS_IN_ALL, TAGS_PER_GROUP = 20, 8
_UNWANTED = re.compile(r"-(?!-|[!-~]?$)")


_hit_options = together(
    click.option("--limit", default=10),
    click.option("--reader", type=TEXT, metavar="NAME"),
    json_option,
    filter_options,
)


class _Search(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A space before -word keeps it from being read as options. No option here is spelled so."""
        options = [option for option in self.params if isinstance(option, click.Option)]
        valued = {flag for option in options if not option.is_flag for flag in option.opts}
        spaced = [
            f" {arg}" if _UNWANTED.match(arg) and previous not in valued else arg
            for previous, arg in pairwise(["", *args])
        ]
        return super().parse_args(ctx, args[:1] + spaced[1:])


@click.command(cls=_Search)
@store_argument
@click.argument("words", metavar="[QUERY]...", type=TEXT, nargs=-1)
@match_option
@click.option("--related", is_flag=True)
@_hit_options
def search(
    store: Path,
    words: tuple[str, ...],
    match: "Match",
    related: bool,
    limit: int,
    reader: str | None,
    as_json: bool,
    **conditions: Any,
) -> None:
    collection, query, only = open_store(store), " ".join(words), filter_from(**conditions)
    if not related:
        _show(collection.search(query, limit, match=match, reader=reader, **only), as_json)
    elif not (counts := collection.related(query, limit, **only)):
        say("cli.no_related")
    elif as_json:
        print_json({"word": word, "documents": documents} for word, documents in counts)
    else:
        terminal().related(counts)


@click.command(cls=Command)
@store_argument
@click.argument("id_", metavar="ID", type=TEXT)
@_hit_options
def similar(store: Path, id_: str, limit: int, reader: str | None, as_json: bool, **conditions: Any) -> None:
    _show(open_store(store).similar(id_, limit, reader=reader, **filter_from(**conditions)), as_json)


def _show(hits: Sequence["Hit"], as_json: bool) -> None:
    if not hits:
        say("cli.no_match")
    elif as_json:
        print_json(hit.as_dict() for hit in hits)
    else:
        terminal().hits(hits)


@click.command(cls=Command)
@store_argument
@click.option("--by", type=TEXT, metavar="COLUMN")
@period_option
@click.option("--limit", type=click.IntRange(min=1), metavar="N")
@filter_options
@json_option
def summary(
    store: Path, by: str | None, period: "Period | None", limit: int | None, as_json: bool, **options: Any
) -> None:
    most = limit or (TAGS_IN_ALL if by is None else TAGS_PER_GROUP)
    result = open_store(store).summary(by, period=period, limit=most, **filter_from(**options))
    if as_json:
        print_json([result.as_dict()])
    elif not result.documents:
        say("cli.nothing_to_summarise")
    elif by is None:
        terminal().tag_counts(result)
    else:
        terminal().groups(result)


@click.command(cls=Command)
@store_argument
@click.option("-o", "--output", type=FILE, metavar="FILE", required=True)
@click.option("--by", type=TEXT, metavar="COLUMN", multiple=True)
@period_option
@click.option("--column", type=TEXT, metavar="NAME", multiple=True)
@click.option("--language", type=click.Choice(LANGUAGES))
def report(
    store: Path,
    output: Path,
    by: tuple[str, ...],
    period: "Period | None",
    column: tuple[str, ...],
    language: str | None,
) -> None:
    open_store(store).report(output, by=by, period=period, columns=column, language=language)
    say("cli.wrote" if by else "cli.wrote_plain_report", path=output)


@click.command(cls=Command)
@store_argument
@click.option("--port", type=click.IntRange(0, 65535), default=8765)
@click.option("--host", default="127.0.0.1")
@click.option("--token", envvar="YOMIFUDA_TOKEN")
@click.option("--allow-host", metavar="NAME", multiple=True)
def serve(store: Path, port: int, host: str, token: str | None, allow_host: tuple[str, ...]) -> None:
    # Requests have threads of their own, and OpenBLAS's would only spin against them. numpy reads this once.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from yomifuda.web import app

    def announce(address: str) -> None:
        say("cli.serving", address=address + ("#token=YOUR_TOKEN" if token else ""))

    app.serve(store, host, port, token, allow_host, announce)
