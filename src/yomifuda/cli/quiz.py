"""`yomifuda quiz`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from yomifuda.cli.keys import read_key
from yomifuda.cli.messages import printable, say
from yomifuda.cli.options import FILE, json_option
from yomifuda.cli.readers import reader_option
from yomifuda.cli.stores import open_store, print_json, store_argument
from yomifuda.core.errors import InputError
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
