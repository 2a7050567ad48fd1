"""`yomifuda summary`: documents per tag, and what sets groups of them apart."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from yomifuda.cli.messages import documents, printable, say
from yomifuda.cli.options import TEXT
from yomifuda.cli.stores import filter_from, filter_options, open_store, print_json, store_argument

if TYPE_CHECKING:
    from yomifuda.core.results import Group, Opinion, Summary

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
    _show(documents(result.documents), ("Tag", "Tagged", "Mentioned", "What is said"), rows, "No tags.")


def _show_groups(result: "Summary") -> None:
    headings = ("Tag", "Tagged", "Here", "Elsewhere", "Score", "What is said")
    alone = len(result.groups) == 1
    nothing = "There is no other group to compare it with." if alone else "No tag sets it apart."
    for group in result.groups:
        _show(f"{result.by}: {group.label} ({documents(group.size)})", headings, _rows(group), nothing)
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


def _show(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], if_empty: str) -> None:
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
