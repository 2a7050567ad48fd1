"""`yomifuda search`, `similar`, `summary` and `report`: look into a collection."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from yomifuda.cli.console import documents, print_json, printable, say
from yomifuda.cli.inputs import open_store
from yomifuda.cli.options import (
    FILE,
    TEXT,
    filter_from,
    filter_options,
    json_option,
    store_argument,
    together,
)

if TYPE_CHECKING:
    from yomifuda.core.results import Group, Hit, Opinion, Summary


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


TAGS_IN_ALL = 20
TAGS_PER_GROUP = 8
REMARKS_SHOWN = 3


@click.command()
@store_argument
@click.option(
    "--by", type=TEXT, metavar="COLUMN", help="Compare the values of this column, such as rating or date."
)
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"The most tags to show.  [default: {TAGS_IN_ALL}, or {TAGS_PER_GROUP} for each group]",
)
@filter_options
@click.option("--json", "as_json", is_flag=True, help="Print the summary as one JSON object.")
def summary(store: Path, by: str | None, limit: int | None, as_json: bool, **options: Any) -> None:
    """Count documents per tag, or show which tags set groups apart."""
    most = limit or (TAGS_IN_ALL if by is None else TAGS_PER_GROUP)
    result = open_store(store).summary(by, limit=most, **filter_from(**options))
    if as_json:
        print_json([result.as_dict()])
    elif not result.documents:
        say("No documents to summarise.")
    elif by is None:
        _show_tags(result)
    else:
        _show_groups(result)


def _show_tags(result: "Summary") -> None:
    rows = [
        (
            tag.tag,
            _count(tag.tagged, tag.tagged_share),
            _count(tag.mentioned, tag.mentioned_share),
            _said(tag.remarks),
        )
        for tag in result.tags
    ]
    _show_titled(
        documents(result.documents), ("Tag", "Tagged", "Mentioned", "What is said"), rows, "No tags."
    )


def _show_groups(result: "Summary") -> None:
    headings = ("Tag", "Tagged", "Here", "Elsewhere", "Score", "What is said")
    alone = len(result.groups) == 1
    nothing = "There is no other group to compare it with." if alone else "No tag sets it apart."
    for group in result.groups:
        _show_titled(f"{result.by}: {group.label} ({documents(group.size)})", headings, _rows(group), nothing)
        print()
    print("Here, Elsewhere: documents that mention the tag or are tagged with it.")
    print("Score: a z-score of the difference. Below 2, it may well be chance.")
    if result.groups_left_out:
        print(
            f"Smaller groups not shown: {result.groups_left_out:,} ({documents(result.documents_left_out)})."
        )


def _rows(group: "Group") -> list[Sequence[str]]:
    return [
        (
            tag.tag,
            f"{tag.tagged:,}",
            _count(tag.documents, tag.share),
            _count(tag.documents_elsewhere, tag.share_elsewhere),
            f"{tag.score:.1f}",
            _said(tag.remarks),
        )
        for tag in group.tags
    ]


def _count(count: int, share: float) -> str:
    return f"{count:,} {'<1%' if 0 < share < 0.01 else f'{share:.0%}':>4}"


def _said(remarks: Sequence["Opinion"]) -> str:
    return ", ".join(f"{remark.phrase} {remark.documents:,}" for remark in remarks[:REMARKS_SHOWN])


def _show_titled(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], if_empty: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text  # Rich reads markup in a plain string, but none in a `Text`

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        is_number = heading not in (headings[0], headings[-1])
        table.add_column(
            heading, justify="right" if is_number else "left", no_wrap=is_number, overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console()
    console.print(Text(printable(title), "bold"))
    console.print(table if table.row_count else Text(if_empty))


@click.command(short_help="Write one HTML file about a collection, to send or print.")
@store_argument
@click.option("-o", "--output", type=FILE, metavar="FILE", required=True, help="An .html file.")
@click.option("--by", type=TEXT, metavar="COLUMN", multiple=True, help="Compare its values. Repeatable.")
@click.option(
    "--column", type=TEXT, metavar="NAME", multiple=True, help="Show it under each example. Repeatable."
)
@click.option("--language", type=click.Choice(["ja", "en"]), help="Of the headings.  [default: the texts']")
def report(
    store: Path, output: Path, by: tuple[str, ...], column: tuple[str, ...], language: str | None
) -> None:
    """Topics, tags, comparisons and example documents, in one file that works offline.

    It quotes titles and texts, and holds no id or other column unless --by or --column names it.
    """
    open_store(store).report(output, by=by, columns=column, language=language)
    say(f"Wrote {output}.{'' if by else ' --by COLUMN adds a comparison.'}")
