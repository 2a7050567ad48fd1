"""Ask whether each tag fits its document. All of it goes to standard error, so results can be piped."""

from collections.abc import Sequence

import click

from yomifuda.cli.keys import read_key
from yomifuda.cli.messages import documents, printable, say
from yomifuda.evaluation.tags import Question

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
