"""`yomifuda explain`, `prepare` and `glossary`: help with the terms that readers lack."""

from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from yomifuda.cli.console import language, print_json, say, terminal
from yomifuda.cli.help import Command
from yomifuda.cli.inputs import STANDARD_INPUT, open_store, standard_input
from yomifuda.cli.options import FILE, TEXT, json_option, name_option, reader_option, store_argument
from yomifuda.cli.outputs import inputs_of_command
from yomifuda.core.errors import InputError, OptionError, OutputError
from yomifuda.files.output import OutputFile, PageFile
from yomifuda.files.source import decode_text, unreadable
from yomifuda.files.tables import PIPED_NAME
from yomifuda.files.wordlists import load_glossary

if TYPE_CHECKING:
    from yomifuda.collection import Collection

DRAFT_COLUMNS = ("term", "definition", "share_lacking", "documents", "sentences", "sources")


@click.command(cls=Command)
@store_argument
@click.argument("file", type=FILE, required=False)
@reader_option
@click.option("--page", type=TEXT, metavar="ID")
@json_option
@click.option("-o", "--output", type=FILE, metavar="FILE.html")
@name_option("--encoding")
def explain(
    store: Path,
    file: Path | None,
    reader: str,
    page: str | None,
    as_json: bool,
    output: Path | None,
    encoding: str | None,
) -> None:
    html = PageFile(output, *inputs_of_command()) if output else None
    if file:
        name, text = PIPED_NAME if file == STANDARD_INPUT else file.name, _read_text(file, encoding)
    elif page is not None:
        entry = open_store(store).get(page)
        name, text = entry.title or entry.id, entry.text
    else:
        raise OptionError("glosses.file_or_page")
    glosses = open_store(store).explain(text, reader=reader, page=page)
    if html:
        from yomifuda.render.pages import explain_page

        html.write(explain_page(name, text, glosses, language()))
        say("cli.wrote", path=output)
    if as_json:
        print_json(gloss.as_dict() for gloss in glosses)
    elif not html:
        terminal().glosses(text, glosses)
    if not glosses:
        say("cli.nothing_new", reader=reader)


def _read_text(file: Path, encoding: str | None) -> str:
    """As bytes, so that CRLF stays two characters."""
    from yomifuda.collection.glosses import LONGEST_TEXT

    name, most = PIPED_NAME if file == STANDARD_INPUT else str(file), 4 * (LONGEST_TEXT + 1)
    try:
        with nullcontext(standard_input()) if file == STANDARD_INPUT else file.open("rb") as opened:
            data = opened.read(most + 1)
    except OSError as error:
        raise unreadable(name, error) from None
    if len(data) > most:
        raise InputError("cli.text_too_long", name=name, most=LONGEST_TEXT)
    text = decode_text(data, name, encoding)
    if "\0" in text:
        raise InputError("cli.not_plain_text", name=name)
    return text


@click.command(cls=Command)
@store_argument
@click.argument("id_", metavar="ID", type=TEXT)
@reader_option
@click.option("--limit", default=3)
@json_option
def prepare(store: Path, id_: str, reader: str, limit: int, as_json: bool) -> None:
    steps = open_store(store).reading_order(id_, reader, limit)
    if not steps:
        say("glosses.nothing_first", reader=reader)
    elif as_json:
        print_json(step._asdict() for step in steps)
    else:
        terminal().reading_order(steps)


@click.command(cls=Command)
@store_argument
@click.option("--limit", default=30)
@click.option("-o", "--output", type=FILE, metavar="FILE")
@click.option("--set", "filled", type=FILE, metavar="FILE")
@click.option("--forget", type=TEXT, metavar="TERM", multiple=True)
@click.option("--written", is_flag=True)
@json_option
def glossary(
    store: Path,
    limit: int,
    output: Path | None,
    filled: Path | None,
    forget: tuple[str, ...],
    written: bool,
    as_json: bool,
) -> None:
    if (filled or forget) and (output or as_json or written):
        raise OptionError("glosses.draft_or_set")
    collection = open_store(store)
    if filled or forget:
        say("glosses.set", count=collection.define({**load_glossary(filled), **dict.fromkeys(forget)}))
    else:
        table = _draft_file(collection, output) if output else None
        if written:
            _list_written(collection, table, as_json)
        else:
            _list_undefined(collection, limit, table, as_json)


def _draft_file(collection: "Collection", path: Path) -> OutputFile:
    """A draft that was filled in, and not yet handed back, is not written over."""
    table = OutputFile(path, *inputs_of_command())
    with suppress(InputError):  # it is missing, blank, or no glossary
        if not {*load_glossary(path).values()} <= {*collection.definitions().values()}:
            raise OutputError("glosses.unset_draft", path=path)
    return table


def _list_undefined(collection: "Collection", limit: int, table: OutputFile | None, as_json: bool) -> None:
    terms = collection.undefined_terms(limit)
    if not terms:
        say("glosses.all_defined")
    elif as_json:
        print_json(term.as_dict() for term in terms)
    elif not table:
        terminal().undefined_terms(terms)
        say("glosses.how_to_define")
    if terms and table:
        rows = []
        for term, share, _, documents, quotes in terms:
            sentences = "\n".join(quote.text for quote in quotes)
            sources = "\n".join(quote.source_title or quote.source for quote in quotes)
            rows.append((term, "", share, documents, sentences, sources))
        table.write_cells(DRAFT_COLUMNS, rows)
        say("glosses.wrote_draft", count=len(terms), path=table.path)


def _list_written(collection: "Collection", table: OutputFile | None, as_json: bool) -> None:
    rows = list(collection.definitions().items())
    if not rows:
        say("glosses.none_written")
    elif as_json:
        print_json(dict(zip(DRAFT_COLUMNS, row, strict=False)) for row in rows)
    elif not table:
        terminal().definitions(rows)
    if rows and table:
        table.write_cells(DRAFT_COLUMNS[:2], rows)
        say("cli.wrote", path=table.path)
