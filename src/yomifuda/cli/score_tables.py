"""The methods' scores, for reading on a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table as Grid

from yomifuda.evaluation.tags import JudgedScore, MethodScore


def show_scores(scores: Sequence[MethodScore], n: int) -> None:
    grid = _grid("Precision", f"P@{n}", "Recall", "Distinct tags", "Alone", "Coverage")
    for score in scores:
        matching = (f"{share:.3f}" for share in (score.precision, score.precision_at_n, score.recall))
        spread = f"{score.distinct_tags:,}", f"{score.alone:.0%}", f"{score.coverage:.0%}"
        grid.add_row(score.method, *matching, *spread)
    Console().print(grid)


def show_judged(scores: Sequence[JudgedScore]) -> None:
    grid = _grid("Precision", "95% interval", "Tags that fit", "Documents")
    for score in scores:
        estimate = ("-", "-")
        if score.judged_tags:
            estimate = f"{score.precision:.2f}", f"{score.low:.2f} to {score.high:.2f}"
        grid.add_row(
            score.method, *estimate, f"{score.fitting_tags} of {score.judged_tags}", str(score.documents)
        )
    Console().print(grid)


def _grid(*headings: str) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    grid.add_column("Method", overflow="fold")
    for heading in headings:
        grid.add_column(heading, justify="right", overflow="fold")
    return grid
