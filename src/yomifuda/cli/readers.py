"""`yomifuda quiz`, `terms` and `readers`: what readers know."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from yomifuda.cli.console import print_json, read_key, say, shown, tell, terminal
from yomifuda.cli.help import Command, Group
from yomifuda.cli.inputs import open_store
from yomifuda.cli.options import FILE, TEXT, json_option, reader_option, store_argument
from yomifuda.cli.outputs import inputs_of_command
from yomifuda.core.errors import InputError, OptionError
from yomifuda.files.output import OutputFile
from yomifuda.files.wordlists import load_answers
from yomifuda.messages import Message

if TYPE_CHECKING:
    from yomifuda.collection import Collection


ROUND, TO_LEARN = 10, 10
ANSWER_COLUMNS = ("person", "term", "known")
_KEYS = {"y": "yes", "1": "yes", "n": "no", "0": "no", "u": "undo", "q": "stop"}


@click.command(cls=Command)
@store_argument
@reader_option
@click.option("--answers", type=FILE, metavar="FILE")
@click.option("--questions", type=click.IntRange(0))
@json_option
def quiz(store: Path, reader: str, answers: Path | None, questions: int | None, as_json: bool) -> None:
    if answers and questions is not None:
        raise OptionError("cli.answers_or_questions")
    collection = open_store(store)
    if answers:
        given = load_answers(answers)
        collection.answer(reader, given)
        say("cli.recorded", count=len(given), reader=reader)
    elif not _ask(collection, reader, questions):
        say("cli.no_answers_given")
        return
    _show_profile(collection, reader, as_json)


def _ask(collection: "Collection", reader: str, count: int | None) -> bool:
    """Returns whether the reader has any answers by now."""
    model, answers = collection.knowledge(reader, may_be_new=True)
    if not answers and model.next_question({}) is None:
        raise InputError("cli.no_terms_to_ask")
    goal = len(answers) + (ROUND - len(answers) % ROUND if count is None else count)
    if len(answers) < goal:
        say("cli.quiz_prompt")
    while len(answers) < goal and (term := model.next_question(answers)) is not None:
        tell(f"{len(answers) + 1}/{goal}  {term}")
        action = _read_action()
        if action == "stop":
            break
        if action != "undo":
            answers[term] = action == "yes"
            collection.answer(reader, {term: answers[term]})
        elif answers:
            collection.answer(reader, {answers.popitem()[0]: None})
        else:
            action = "nothing_to_undo"
        tell(" " * 6 + shown(Message(f"cli.{action}")))
    if model.next_question(answers) is None:
        say("cli.all_answered")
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
    terminal().profile(profile, to_learn)
    say("cli.quiz_again", count=len(answers))


@click.command(cls=Command)
@store_argument
@reader_option
@json_option
def terms(store: Path, reader: str, as_json: bool) -> None:
    model, answers = open_store(store).knowledge(reader)
    chances, places = model.chances(answers).tolist(), model.terms.places(list(answers)).tolist()
    answered, frequencies = set(places), model.terms.document_frequency.tolist()
    rows = [
        (term, round(chances[place], 3), frequencies[place], place in answered)
        for place, term in enumerate(model.terms.names)
    ]
    rows += [
        (term, float(answers[term]), 0, True) for term, at in zip(answers, places, strict=True) if at < 0
    ]
    rows.sort(key=lambda row: (-row[1], -row[2]))
    if as_json:
        print_json(dict(zip(("term", "chance", "documents", "answered"), row, strict=True)) for row in rows)
    else:
        terminal().terms(rows)


@click.group(cls=Group)
def readers() -> None:
    pass


@readers.command("list")
@store_argument
@json_option
def list_readers(store: Path, as_json: bool) -> None:
    rows = [
        (name, len(answers), sum(answers.values())) for name, answers in open_store(store).readers().items()
    ]
    if as_json:
        print_json(dict(zip(("reader", "answers", "known"), row, strict=True)) for row in rows)
    else:
        terminal().readers(rows)


@readers.command()
@store_argument
@reader_option
@click.option("--known", type=TEXT, metavar="TERM", multiple=True)
@click.option("--unknown", type=TEXT, metavar="TERM", multiple=True)
@click.option("--forget", type=TEXT, metavar="TERM", multiple=True)
def correct(
    store: Path, reader: str, known: tuple[str, ...], unknown: tuple[str, ...], forget: tuple[str, ...]
) -> None:
    if not (known or unknown or forget):
        raise OptionError("cli.no_correction")
    if len({*known}) + len({*unknown}) + len({*forget}) > len({*known, *unknown, *forget}):
        raise OptionError("cli.corrections_disagree")
    collection = open_store(store)
    collection.knowledge(reader)  # a mistyped name must not become a new reader
    collection.answer(
        reader, dict.fromkeys(known, True) | dict.fromkeys(unknown, False) | dict.fromkeys(forget)
    )
    say("cli.answers_changed", reader=reader)


@readers.command("export")
@store_argument
@click.option("-o", "--output", type=FILE, metavar="FILE")
def export_readers(store: Path, output: Path | None) -> None:
    everyone = open_store(store).readers()
    rows = [(name, term, int(known)) for name, answers in everyone.items() for term, known in answers.items()]
    if not rows:
        raise InputError("cli.nobody_answered")
    if output is None:
        print_json(dict(zip(ANSWER_COLUMNS, row, strict=True)) for row in rows)
        return
    OutputFile(output, *inputs_of_command()).write_cells(ANSWER_COLUMNS, rows)
    say("cli.wrote_answers", count=len(rows), path=output)


@readers.command()
@store_argument
@reader_option
def delete(store: Path, reader: str) -> None:
    open_store(store).delete_reader(reader)
    say("cli.reader_deleted", reader=reader)


@readers.command()
@store_argument
@click.argument("columns", metavar="[COLUMN]...", type=TEXT, nargs=-1)
@click.option("--none", is_flag=True)
def share(store: Path, columns: tuple[str, ...], none: bool) -> None:
    if columns and none:
        raise OptionError("cli.columns_or_none")
    collection = open_store(store)
    if columns or none:
        collection.share_columns(*columns)
    if shared := collection.shared_columns():
        say("cli.shared", columns=shared)
    else:
        say("cli.nothing_shared")
