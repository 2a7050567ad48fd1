"""`yomifuda evaluate tags` and `readers`: compare the methods on the user's data."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from yomifuda.cli.console import documents, print_json, printable, read_key, say, working
from yomifuda.cli.inputs import STANDARD_INPUT, Inputs, input_options, open_store, open_table, say_reading
from yomifuda.cli.options import (
    FILE,
    json_option,
    name_option,
    settings_from,
    settings_options,
    store_argument,
)
from yomifuda.core.errors import InputError
from yomifuda.core.settings import Settings
from yomifuda.evaluation.tags import Question, draw_questions, score_answers, score_methods
from yomifuda.files.rows import to_json
from yomifuda.files.tables import Table
from yomifuda.files.wordlists import load_answers_by_person

if TYPE_CHECKING:
    from yomifuda.evaluation.readers import ReaderScore
    from yomifuda.readers.model import KnowledgeModel


@click.group()
def evaluate() -> None:
    """Compare the methods on your own data."""


@evaluate.command(short_help="Compare the tagging methods on a file of documents.")
@click.option(
    "--judge",
    type=click.IntRange(min=1),
    metavar="N",
    help="Judge the tags yourself, blind, on N sampled documents. The published test used 25.",
)
@json_option
@settings_options
@input_options
def tags(inputs: Inputs, judge: int | None, as_json: bool, **options: Any) -> None:
    """Score every method against the tags that documents in INPUT have, with those tags hidden from it.

    If no document has tags, use --judge 25.
    """
    settings = settings_from(**options)
    if judge and STANDARD_INPUT in inputs.paths:
        raise click.UsageError("--judge reads your answers from standard input, so INPUT must be a file")
    table = open_table(inputs)
    if judge:
        _by_judge(table, settings, judge, as_json)
    else:
        _by_reference(table, settings, as_json)


def _by_reference(table: Table, settings: Settings, as_json: bool) -> None:
    from yomifuda.cli.score_tables import show_scores

    with working() as progress:
        scores = score_methods(table, settings, progress)
    say_reading(table)
    if as_json:
        _print_json(scores)
    else:
        show_scores(scores, settings.n)
        say(f"P@{settings.n} is precision with every unfilled place counted as a miss.")
        say("Alone is the share of given tags that are on one document only.")
    say(f"Compared with your tags on {scores[0].tagged_documents:,} of {documents(scores[0].documents)}.")


def _by_judge(table: Table, settings: Settings, size: int, as_json: bool) -> None:
    from yomifuda.cli.score_tables import show_judged

    with working() as progress:
        questions = draw_questions(table, settings, size, progress)
    say_reading(table)
    answers = ask(questions)
    if not answers:
        raise InputError("no tag was judged; answer each with y or n")
    say("")
    scores = score_answers(questions, answers)
    if as_json:
        _print_json(scores)
    else:
        show_judged(scores)
    say(f"You judged {len(answers):,} of {len(questions):,} tags.")


def _print_json(scores: Iterable[NamedTuple]) -> None:
    for score in scores:
        sys.stdout.buffer.write(to_json(score._asdict()) + b"\n")
    sys.stdout.flush()  # a closed pipe or a full disk must surface here, not at exit


KEYS = "y fits, n does not, u undo, m whole text, q stop and see the result"
SHOWN_CHARACTERS = 1200


def ask(questions: Sequence[Question]) -> list[bool]:
    """The answers, in order, up to where the user stopped."""
    count = questions[-1].number
    say(f"Does each tag fit what its document says? {len(questions):,} tags on {documents(count)}.")
    answers: list[bool] = []
    shown = None
    while len(answers) < len(questions):
        question = questions[len(answers)]
        if question.number != shown:
            _show(question, count, SHOWN_CHARACTERS)
            shown = question.number
        tag = click.style(printable(question.tag), bold=True)
        click.echo(f"  {len(answers) + 1}/{len(questions)}  {tag}  ", nl=False, err=True)
        match key := read_key():
            case "y" | "n":
                answers.append(key == "y")
                say("yes" if answers[-1] else "no")
            case "u":
                say("undo" if answers else "nothing to undo")
                del answers[-1:]
            case "m":
                say("")
                _show(question, count, None)
            case "q" | None:
                say("stop")
                break
            case _:
                say(f"({KEYS})")
    return answers


def _show(question: Question, count: int, most_characters: int | None) -> None:
    document = question.document
    text = document.text[:most_characters]
    say("")
    say(f"--- Document {question.number} of {count} ---")
    for line in filter(str.strip, [document.title, *text.splitlines()]):
        say(line)
    if hidden := len(document.text) - len(text):
        say(f"... and {hidden:,} more characters")
    say(f"--- {KEYS} ---")


@evaluate.command("readers", short_help="Compare the ways to estimate which terms people know.")
@store_argument
@click.argument("answers", type=FILE)
@click.option(
    "--questions", type=click.IntRange(min=1), default=10, show_default=True, help="Asked of each person."
)
@click.option(
    "--seed", type=click.IntRange(0, 2**31 - 1), default=1, show_default=True, help="Same seed, same result."
)
@name_option("--encoding", "The encoding of ANSWERS.  [default: detected]")
@json_option
def evaluate_readers(
    store: Path, answers: Path, questions: int, seed: int, encoding: str | None, as_json: bool
) -> None:
    """Score every method on ANSWERS, a table of person,term,known.

    Each person is asked about some of two thirds of their terms, and scored on the other third.
    The readers saved in STORE play no part.
    """
    from yomifuda.evaluation.readers import score_readers

    people = list(load_answers_by_person(answers, encoding).values())
    collection = open_store(store)

    def make_model(method: str, others: Sequence[Mapping[str, bool]]) -> "KnowledgeModel":
        return collection.knowledge_model(method, others, seed)

    with working() as progress:
        scores = score_readers(make_model, people, questions, seed, progress)
    if as_json:
        print_json(score._asdict() for score in scores)
    else:
        _show_reader_scores(scores)
    say(f"Scored {scores[0].people:,} of {len(people):,} people.")
    names = list({name for person in people for name in person})
    if lacking := int((make_model("default", []).terms.places(names) < 0).sum()):
        say(f"Left out {lacking:,} of {len(names):,} terms that the collection lacks; build it with --terms.")


def _show_reader_scores(scores: Sequence["ReaderScore"]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid

    grid = Grid("People", "Method", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in ("Accuracy", "AUC"):
        grid.add_column(heading, justify="right")
    for score in scores:
        is_first = score.method == scores[0].method
        if is_first:
            grid.add_section()
        people = f"{score.group} ({score.people:,}, {score.known:.0%} known)" if is_first else ""
        grid.add_row(
            people, score.method, f"{score.accuracy:.1%}", "-" if score.auc is None else f"{score.auc:.3f}"
        )
    Console().print(grid)
