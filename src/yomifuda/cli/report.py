"""`yomifuda report`"""

from pathlib import Path

import click

from yomifuda.cli.messages import say
from yomifuda.cli.options import FILE, TEXT
from yomifuda.cli.stores import open_store, store_argument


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
