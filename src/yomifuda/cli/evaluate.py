"""`yomifuda evaluate tags` and `readers`: compare the methods on the user's data."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from yomifuda.cli.console import print_json, read_key, say, shown, tell, terminal, working
from yomifuda.cli.help import Group
from yomifuda.cli.inputs import STANDARD_INPUT, Inputs, input_options, open_store, open_table, say_reading
from yomifuda.cli.options import (
    FILE,
    json_option,
    name_option,
    settings_from,
    settings_options,
    store_argument,
)
from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.settings import Settings
from yomifuda.evaluation.tags import Question, draw_questions, score_answers, score_methods
from yomifuda.files.tables import Table
from yomifuda.files.wordlists import load_answers_by_person

SHOWN_CHARACTERS = 1200


@click.group(cls=Group)
def evaluate() -> None:
    pass


@evaluate.command()
@click.option("--judge", type=click.IntRange(min=1), metavar="N")
@json_option
@settings_options
@input_options
def tags(inputs: Inputs, judge: int | None, as_json: bool, **options: Any) -> None:
    settings = settings_from(**options)
    if judge and STANDARD_INPUT in inputs.paths:
        raise OptionError("cli.judge_needs_file")
    table = open_table(inputs)
    if judge:
        _by_judge(table, settings, judge, as_json)
    else:
        _by_reference(table, settings, as_json)


def _by_reference(table: Table, settings: Settings, as_json: bool) -> None:
    with working() as progress:
        scores = score_methods(table, settings, progress)
    say_reading(table)
    if as_json:
        print_json(score._asdict() for score in scores)
    else:
        terminal().method_scores(scores, settings.n)
        say("cli.precision_at_note", n=settings.n)
        say("cli.alone_note")
    say("cli.compared", tagged=scores[0].tagged_documents, count=scores[0].documents)


def _by_judge(table: Table, settings: Settings, size: int, as_json: bool) -> None:
    with working() as progress:
        questions = draw_questions(table, settings, size, progress)
    say_reading(table)
    answers = _ask(questions)
    if not answers:
        raise InputError("cli.nothing_judged")
    tell("")
    scores = score_answers(questions, answers)
    if as_json:
        print_json(score._asdict() for score in scores)
    else:
        terminal().judged_scores(scores)
    say("cli.judged", judged=len(answers), count=len(questions))


def _ask(questions: Sequence[Question]) -> list[bool]:
    """The answers, in order, up to where the user stopped."""
    count = questions[-1].number
    say("cli.judge_prompt", tags=len(questions), count=count)
    answers: list[bool] = []
    on_screen = None
    while len(answers) < len(questions):
        question = questions[len(answers)]
        if question.number != on_screen:
            _show(question, count, SHOWN_CHARACTERS)
            on_screen = question.number
        tag = click.style(shown(question.tag), bold=True)
        click.echo(f"  {len(answers) + 1}/{len(questions)}  {tag}  ", nl=False, err=True)
        match key := read_key():
            case "y" | "n":
                answers.append(key == "y")
                say("cli.yes" if answers[-1] else "cli.no")
            case "u":
                say("cli.undo" if answers else "cli.nothing_to_undo")
                del answers[-1:]
            case "m":
                tell("")
                _show(question, count, None)
            case "q" | None:
                say("cli.stop")
                break
            case _:
                say("cli.judge_keys")
    return answers


def _show(question: Question, count: int, most_characters: int | None) -> None:
    document = question.document
    text = document.text[:most_characters]
    tell("")
    say("cli.judge_document", number=question.number, count=count)
    for line in filter(str.strip, [document.title, *text.splitlines()]):
        tell(line)
    if hidden := len(document.text) - len(text):
        say("cli.more_characters", count=hidden)
    say("cli.judge_keys")


@evaluate.command("readers")
@store_argument
@click.argument("answers", type=FILE)
@click.option("--questions", type=click.IntRange(min=1), default=10)
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=1)
@name_option("--encoding")
@json_option
def evaluate_readers(
    store: Path, answers: Path, questions: int, seed: int, encoding: str | None, as_json: bool
) -> None:
    from yomifuda.evaluation.readers import score_readers

    people = list(load_answers_by_person(answers, encoding).values())
    make_model = partial(open_store(store).knowledge_model, seed=seed)
    with working() as progress:
        scores = score_readers(make_model, people, questions, seed, progress)
    if as_json:
        print_json(score._asdict() for score in scores)
    else:
        terminal().reader_scores(scores)
    say("cli.scored", scored=scores[0].people, count=len(people))
    names = list({name for person in people for name in person})
    if lacking := int((make_model("default", []).terms.places(names) < 0).sum()):
        say("cli.terms_lacking", lacking=lacking, count=len(names))
