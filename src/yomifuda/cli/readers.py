"""`yomifuda terms` and `yomifuda readers`: what readers know, and looking after their answers."""

from pathlib import Path

import click

from yomifuda.cli.messages import say
from yomifuda.cli.options import FILE, TEXT, json_option
from yomifuda.cli.stores import open_store, print_json, store_argument
from yomifuda.core.errors import InputError
from yomifuda.files.output import OutputFile

ANSWER_COLUMNS = ("person", "term", "known")

reader_option = click.option("--reader", type=TEXT, metavar="NAME", required=True, help="The reader's name.")


@click.command(short_help="List the technical terms, with the chance that a reader knows each.")
@store_argument
@reader_option
@json_option
def terms(store: Path, reader: str, as_json: bool) -> None:
    """Each technical term with the chance that this reader knows it, likeliest first."""
    model, answers = open_store(store).knowledge(reader)
    chances, places = model.chances(answers).tolist(), model.terms.places(list(answers)).tolist()
    answered, spreads = set(places), model.terms.document_frequency.tolist()
    rows = [
        (term, round(chances[place], 3), spreads[place], place in answered)
        for place, term in enumerate(model.terms.names)
    ]
    rows += [
        (term, float(answers[term]), 0, True) for term, at in zip(answers, places, strict=True) if at < 0
    ]
    rows.sort(key=lambda row: (-row[1], -row[2]))
    if as_json:
        print_json(dict(zip(("term", "chance", "documents", "answered"), row, strict=True)) for row in rows)
        return
    from yomifuda.cli.listing import show_table

    said = [
        (term, ("yes" if chance else "no") if asked else f"{chance:.0%}", count)
        for term, chance, count, asked in rows
    ]
    show_table(("Term", "Known", "Documents"), said)


@click.group(short_help="List, correct, export and delete a collection's readers.")
def readers() -> None:
    """Look after the readers of a collection. `yomifuda quiz` adds one."""


@readers.command("list")
@store_argument
@json_option
def list_readers(store: Path, as_json: bool) -> None:
    """Each reader, with the number of their answers."""
    rows = [
        (name, len(answers), sum(answers.values())) for name, answers in open_store(store).readers().items()
    ]
    if as_json:
        print_json(dict(zip(("reader", "answers", "known"), row, strict=True)) for row in rows)
        return
    from yomifuda.cli.listing import show_table

    show_table(("Reader", "Answers", "Known"), rows)


@readers.command()
@store_argument
@reader_option
@click.option("--known", type=TEXT, metavar="TERM", multiple=True, help="A term that they know. Repeatable.")
@click.option("--unknown", type=TEXT, metavar="TERM", multiple=True, help="One that they do not. Repeatable.")
@click.option("--forget", type=TEXT, metavar="TERM", multiple=True, help="Take back an answer. Repeatable.")
def correct(
    store: Path, reader: str, known: tuple[str, ...], unknown: tuple[str, ...], forget: tuple[str, ...]
) -> None:
    """Change some of a reader's answers."""
    if not (known or unknown or forget):
        raise click.UsageError("give --known, --unknown or --forget")
    if len({*known}) + len({*unknown}) + len({*forget}) > len({*known, *unknown, *forget}):
        raise click.UsageError("give each term only one of --known, --unknown and --forget")
    collection = open_store(store)
    collection.knowledge(reader)  # a mistyped name must not become a new reader
    collection.answer(
        reader, dict.fromkeys(known, True) | dict.fromkeys(unknown, False) | dict.fromkeys(forget)
    )
    say(f"Changed the answers of {reader}.")


@readers.command("export")
@store_argument
@click.option(
    "-o", "--output", type=FILE, metavar="FILE", help="A .csv file. Without it, JSON Lines are printed."
)
def export_readers(store: Path, output: Path | None) -> None:
    """Every answer as person,term,known, which `evaluate readers` reads."""
    everyone = open_store(store).readers()
    rows = [(name, term, int(known)) for name, answers in everyone.items() for term, known in answers.items()]
    if not rows:
        raise InputError("no reader has answered yet")
    if output is None:
        print_json(dict(zip(ANSWER_COLUMNS, row, strict=True)) for row in rows)
        return
    OutputFile(output, [store]).write_cells(map(str, row) for row in (ANSWER_COLUMNS, *rows))
    say(f"Wrote {len(rows):,} answers to {output}.")


@readers.command()
@store_argument
@reader_option
def delete(store: Path, reader: str) -> None:
    """Delete a reader and all their answers."""
    open_store(store).delete_reader(reader)
    say(f"Deleted {reader}.")
