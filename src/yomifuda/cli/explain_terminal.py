"""A text and its glosses on a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from yomifuda.cli.listing import plain
from yomifuda.core.results import Gloss, first_uses

_TERM = "bold magenta"


def show_glosses(text: str, glosses: Sequence[Gloss]) -> None:
    """Each use is numbered as well as coloured, since a pipe drops colour."""
    firsts = first_uses(glosses)
    numbers = {gloss.term: number for number, gloss in enumerate(firsts, 1)}
    shown, reached = Text(), 0
    for gloss in glosses:
        shown.append(_lines(text[reached : gloss.start]))
        shown.append(plain(text[gloss.start : gloss.end], _TERM))
        shown.append(f"[{numbers[gloss.term]}]", "dim")
        reached = gloss.end
    shown.append(_lines(text[reached:].rstrip()))
    console = Console()
    for line in shown.split():
        console.print(line, soft_wrap=True)
    for number, gloss in enumerate(firsts, 1):
        console.print(
            Text.assemble(f"\n[{number}] ", plain(gloss.term, _TERM), plain(f" ({gloss.credit})", "dim"))
        )
        if gloss.definition:
            console.print(Padding.indent(_lines(gloss.definition), 4))


def _lines(text: str) -> Text:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", "    ").split("\n")
    return Text("\n", overflow="fold").join(map(plain, lines))
