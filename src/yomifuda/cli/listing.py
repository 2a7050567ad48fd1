"""Tables and search results on a terminal."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from yomifuda.cli.console import printable

if TYPE_CHECKING:
    from yomifuda.core.results import Hit


def plain(text: str, style: str = "") -> Text:
    """Rich reads markup in a string, but none in a `Text`."""
    return Text(printable(text), style, overflow="fold")


def marked(text: str, spans: Iterable[tuple[int, int]], style: str) -> Text:
    shown, reached = Text(), 0
    for start, end in spans:
        shown += plain(text[reached:start]) + plain(text[start:end], style)
        reached = end
    return shown + plain(text[reached:])


def show_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for place, heading in enumerate(headings):
        is_number = bool(rows) and isinstance(rows[0][place], int | float)
        table.add_column(plain(heading), justify="right" if is_number else "left")
    for row in rows:
        table.add_row(*(plain(f"{cell:,}" if isinstance(cell, int) else str(cell)) for cell in row))
    Console().print(table)


def show_hits(hits: Sequence["Hit"]) -> None:
    console = Console()
    for rank, hit in enumerate(hits, 1):
        console.print(Text.assemble(f"{rank}. ", plain(f"[{hit.id}] ", "dim"), plain(hit.title, "bold")))
        lines = [
            marked(hit.snippet, hit.highlights, "bold yellow"),
            plain(f"→ {', '.join(hit.tags)}", "cyan"),
        ]
        if hit.unknown_terms:
            lines.append(plain(f"? {', '.join(hit.unknown_terms)}", "magenta"))
        for line in lines:
            console.print(Padding.indent(line, 3))
