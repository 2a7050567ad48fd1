"""`yomifuda quiz`, `explain`, `terms` and `readers`: what readers know."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from yomifuda.cli.console import print_json, printable, read_key, say
from yomifuda.cli.inputs import open_store
from yomifuda.cli.options import FILE, TEXT, json_option, name_option, reader_option, store_argument
from yomifuda.core.errors import InputError, OutputError
from yomifuda.files.output import OutputFile, replacing
from yomifuda.files.source import decode_text
from yomifuda.files.wordlists import load_answers

if TYPE_CHECKING:
    from yomifuda.collection import Collection


ROUND, TO_LEARN = 10, 10
_BAR = 10
_KEYS = {"y": "yes", "1": "yes", "n": "no", "0": "no", "u": "undo", "q": "stop"}


@click.command(short_help="Find out which technical terms a reader knows.")
@store_argument
@reader_option
@click.option("--answers", type=FILE, metavar="FILE", help="Take the answers from a table of term,known.")
@click.option("--questions", type=click.IntRange(0), help="How many to ask.  [default: to the next ten]")
@json_option
def quiz(store: Path, reader: str, answers: Path | None, questions: int | None, as_json: bool) -> None:
    """Ask about ten terms, one key an answer, then show the reader's profile and the terms to learn next.

    Each answer is saved at once. Run it again to go on, or for ten more questions.
    """
    if answers and questions is not None:
        raise click.UsageError("--answers asks no questions; leave out --questions")
    collection = open_store(store)
    if answers:
        given = load_answers(answers)
        collection.answer(reader, given)
        say(f"Recorded {len(given):,} answers of {reader}.")
    elif not _ask(collection, reader, questions):
        say("No answers were given.")
        return
    _show_profile(collection, reader, as_json)


def _ask(collection: "Collection", reader: str, count: int | None) -> bool:
    """Returns whether the reader has any answers by now."""
    model, answers = collection.knowledge(reader, may_be_new=True)
    if not answers and model.next_question({}) is None:
        raise InputError(
            "this collection has no technical terms to ask about; list some with `refit --terms FILE`"
        )
    goal = len(answers) + (ROUND - len(answers) % ROUND if count is None else count)
    if len(answers) < goal:
        say("Could you give at least a rough meaning of each term?  y: yes  n: no  u: undo  q: stop for now")
    while len(answers) < goal and (term := model.next_question(answers)) is not None:
        say(f"{len(answers) + 1}/{goal}  {term}")
        action = _read_action()
        if action == "stop":
            break
        if action != "undo":
            answers[term] = action == "yes"
            collection.answer(reader, {term: answers[term]})
        elif answers:
            collection.answer(reader, {answers.popitem()[0]: None})
        else:
            action = "nothing to undo"
        say(f"      {action}")
    if model.next_question(answers) is None:
        say("Every term has been answered.")
    return bool(answers)


def _read_action() -> str:
    while (key := read_key()) is not None and key not in _KEYS:
        pass
    return _KEYS[key or "q"]


def _show_profile(collection: "Collection", reader: str, as_json: bool) -> None:
    model, answers = collection.knowledge(reader)
    profile, to_learn = model.profile(answers), model.to_learn(answers, TO_LEARN)
    if as_json:
        topics = [topic._asdict() for topic in profile]
        print_json([{"reader": reader, "answers": len(answers), "topics": topics, "to_learn": to_learn}])
        return
    from yomifuda.cli.listing import show_table

    rows = [
        (
            label,
            "█" * round(_BAR * share) + "░" * (_BAR - round(_BAR * share)),
            f"{share:.0%}",
            f"{low:.0%} to {high:.0%}",
        )
        for label, share, low, high, *_ in profile
    ]
    if rows:
        show_table(("Topic", "Terms known", "", "Likely range"), rows)
    if to_learn:
        click.echo(printable(f"Learn next: {', '.join(to_learn)}"))
    say(f"From {len(answers):,} answers. Run the quiz again for more questions, or try `search --reader`.")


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


ANSWER_COLUMNS = ("person", "term", "known")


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
