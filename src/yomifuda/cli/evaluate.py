"""`yomifuda evaluate`"""

import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

import click

from yomifuda.cli.evaluate_readers import readers
from yomifuda.cli.inputs import STANDARD_INPUT, Inputs, input_options, open_table
from yomifuda.cli.judge import ask
from yomifuda.cli.messages import documents, say, say_reading
from yomifuda.cli.options import json_option, settings_from, settings_options
from yomifuda.cli.progress import progress_bar
from yomifuda.core.errors import InputError
from yomifuda.core.settings import Settings
from yomifuda.evaluation.tags import draw_questions, score_answers, score_methods
from yomifuda.files.rows import to_json
from yomifuda.files.tables import Table


@click.group()
def evaluate() -> None:
    """Compare the methods on your own data."""


evaluate.add_command(readers)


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
    from yomifuda.cli.compiling import compile_notice
    from yomifuda.cli.score_tables import show_scores

    with compile_notice(), progress_bar() as progress:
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
    from yomifuda.cli.compiling import compile_notice
    from yomifuda.cli.score_tables import show_judged

    with compile_notice(), progress_bar() as progress:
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
