"""`yomifuda evaluate readers`"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from yomifuda.cli.messages import say
from yomifuda.cli.options import FILE, json_option, name_option
from yomifuda.cli.progress import progress_bar
from yomifuda.cli.stores import open_store, print_json, store_argument
from yomifuda.files.wordlists import load_answers_by_person

if TYPE_CHECKING:
    from yomifuda.evaluation.readers import ReaderScore
    from yomifuda.readers.model import KnowledgeModel


@click.command(short_help="Compare the ways to estimate which terms people know.")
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
def readers(
    store: Path, answers: Path, questions: int, seed: int, encoding: str | None, as_json: bool
) -> None:
    """Score every method on ANSWERS, a table of person,term,known.

    Each person is asked about some of two thirds of their terms, and scored on the other third.
    The readers saved in STORE play no part.
    """
    from yomifuda.cli.compiling import compile_notice
    from yomifuda.collection.knowledge import knowledge_model
    from yomifuda.evaluation.readers import score_readers

    people = list(load_answers_by_person(answers, encoding).values())
    collection = open_store(store)

    def make_model(method: str, others: Sequence[Mapping[str, bool]]) -> "KnowledgeModel":
        with collection.file.reading() as view:
            return knowledge_model(view, method, others, seed)

    with compile_notice(), progress_bar() as progress:
        scores = score_readers(make_model, people, questions, seed, progress)
    if as_json:
        print_json(score._asdict() for score in scores)
    else:
        _show(scores)
    say(f"Scored {scores[0].people:,} of {len(people):,} people.")
    names = list({name for person in people for name in person})
    if lacking := int((make_model("default", []).terms.places(names) < 0).sum()):
        say(f"Left out {lacking:,} of {len(names):,} terms that the collection lacks; build it with --terms.")


def _show(scores: Sequence["ReaderScore"]) -> None:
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
