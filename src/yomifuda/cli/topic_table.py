"""Topics with example documents and their tags, for reading on a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from yomifuda.cli.console import documents
from yomifuda.cli.listing import plain
from yomifuda.core.documents import Document, DocumentTags, Topic
from yomifuda.files.rows import reason_text
from yomifuda.files.tables import Table

EXAMPLES_PER_TOPIC = 3
TERMS_PER_TOPIC = 6
EXCERPT_CHARACTERS = 200
FIRST_DOCUMENTS = 20


def show_topics(table: Table, topics: Sequence[Topic], results: Iterable[DocumentTags]) -> None:
    sections = [(_describe(topic), topic.examples[:EXAMPLES_PER_TOPIC]) for topic in topics if topic.size]
    sections = sections or [(Text("First documents"), list(range(FIRST_DOCUMENTS)))]
    wanted = {position for _, positions in sections for position in positions}
    shown = {position: result for position, result in enumerate(results) if position in wanted}
    examples = table.documents_at(wanted)

    grid = Grid(box=box.HORIZONTALS, expand=True, show_edge=False, show_lines=True)
    grid.add_column("Topic", ratio=1, overflow="fold")
    grid.add_column("Example documents and their tags", ratio=2)
    for description, positions in sections:
        listing = Grid.grid()
        for position in filter(examples.__contains__, positions):
            listing.add_row(_excerpt(*examples[position]))
            listing.add_row(plain(f"  → {', '.join(shown[position].tags) or '(no tags)'}", "cyan"))
            for detail in shown[position].details:
                listing.add_row(Padding.indent(plain(reason_text(detail), "dim"), 4))
        grid.add_row(description, listing)
    Console().print(grid)


def _describe(topic: Topic) -> Text:
    terms = ", ".join(topic.terms[:TERMS_PER_TOPIC])
    return Text("\n").join([plain(topic.label, "bold"), plain(documents(topic.size)), plain(terms, "dim")])


def _excerpt(identifier: str, document: Document) -> Text:
    parts = (identifier and f"[{identifier}]", document.title, document.text[:EXCERPT_CHARACTERS])
    excerpt = plain(" ".join(" ".join(parts).split())[:EXCERPT_CHARACTERS])
    excerpt.no_wrap, excerpt.overflow = True, "ellipsis"
    return excerpt
