"""`yomifuda explain`"""

import sys
from pathlib import Path

import click

from yomifuda.cli.messages import say
from yomifuda.cli.options import FILE, json_option, name_option
from yomifuda.cli.readers import reader_option
from yomifuda.cli.stores import open_store, print_json, store_argument
from yomifuda.core.errors import InputError, OutputError
from yomifuda.files.output import replacing
from yomifuda.files.source import decode_text


@click.command(short_help="Explain the terms in a text that a reader may not know.")
@store_argument
@click.argument("file", type=FILE)
@reader_option
@json_option
@click.option("-o", "--output", type=FILE, metavar="FILE.html", help="Write one self-contained page.")
@name_option("--encoding", "The encoding of FILE.  [default: detected]")
def explain(
    store: Path, file: Path, reader: str, as_json: bool, output: Path | None, encoding: str | None
) -> None:
    """Mark the terms in FILE that this reader probably does not know. FILE is plain text, or - for standard
    input.

    Each is explained from the glossary, else by a defining sentence in the collection, else by an example.
    """
    if output is not None:
        _check_output(output, store, file)
    name = "standard input" if str(file) == "-" else str(file)
    text = _read(file, name, encoding)
    glosses = open_store(store).explain(text, reader=reader)
    if output is not None:
        from yomifuda.cli.explain_page import page_of

        _write(output, page_of(Path(name).name, text, glosses))
        say(f"Wrote {output}.")
    if as_json:
        print_json(gloss.as_dict() for gloss in glosses)
    elif output is None:
        from yomifuda.cli.explain_terminal import show_glosses

        show_glosses(text, glosses)
    if not glosses:
        say(f"No term here is likely to be new to {reader}.")


def _check_output(output: Path, *inputs: Path) -> None:
    if output.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f'-o takes a name that ends in .html, not "{output}"; --json prints JSON')
    if output.exists() and any(each.exists() and output.samefile(each) for each in inputs):
        raise OutputError(f"{output} is an input; give -o another name")


def _read(file: Path, name: str, encoding: str | None) -> str:
    """As bytes, so that CRLF stays two characters."""
    from yomifuda.collection.glosses import LONGEST_TEXT

    most = 4 * (LONGEST_TEXT + 1)
    try:
        if str(file) == "-":
            data = sys.stdin.buffer.read(most + 1)
        else:
            with file.open("rb") as opened:
                data = opened.read(most + 1)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    if len(data) > most:
        raise InputError(f"{name}: a text to explain holds at most {LONGEST_TEXT:,} characters")
    text = decode_text(data, name, encoding)
    if "\0" in text:
        raise InputError(f"{name}: not plain text; if it is UTF-16, give --encoding utf-16-le")
    return text


def _write(output: Path, page: str) -> None:
    try:
        with replacing(output) as written:
            written.write(page.encode(errors="replace"))
    except OSError as error:
        raise OutputError(f"{output}: {error.strerror}") from None
