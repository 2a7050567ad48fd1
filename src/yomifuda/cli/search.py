"""`yomifuda search` and `yomifuda similar`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from yomifuda.cli.messages import say
from yomifuda.cli.options import TEXT, json_option, together
from yomifuda.cli.stores import filter_from, filter_options, open_store, print_json, store_argument

if TYPE_CHECKING:
    from yomifuda.core.results import Hit

_hit_options = together(
    click.option("--limit", default=10, show_default=True, help="Most documents to show."),
    click.option("--reader", type=TEXT, metavar="NAME", help="Put pages at this reader's level first."),
    json_option,
    filter_options,
)


@click.command(short_help="Search a collection.")
@store_argument
@click.argument("words", metavar="[QUERY]...", type=TEXT, nargs=-1)
@_hit_options
def search(
    store: Path, words: tuple[str, ...], limit: int, reader: str | None, as_json: bool, **conditions: Any
) -> None:
    """The documents that best match QUERY, which is plain text. Without one, those that the filters leave."""
    _show(
        open_store(store).search(" ".join(words), limit, reader=reader, **filter_from(**conditions)), as_json
    )


@click.command(short_help="Find documents like one of a collection's.")
@store_argument
@click.argument("id_", metavar="ID", type=TEXT)
@_hit_options
def similar(store: Path, id_: str, limit: int, reader: str | None, as_json: bool, **conditions: Any) -> None:
    """The documents most like the one with this ID."""
    _show(open_store(store).similar(id_, limit, reader=reader, **filter_from(**conditions)), as_json)


def _show(hits: Sequence["Hit"], as_json: bool) -> None:
    if not hits:
        say("No document matches.")
    elif as_json:
        print_json(hit.as_dict() for hit in hits)
    else:
        from yomifuda.cli.listing import show_hits

        show_hits(hits)
