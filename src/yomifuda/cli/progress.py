"""A progress bar on standard error, if that is a terminal."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from yomifuda.core.executor import Progress, silent

Item = TypeVar("Item")

ITEMS_PER_REPORT = 1000


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return

    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}"),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    )
    shown: dict[str, progress.TaskID] = {}

    def report(stage: str, done: int, total: int | None) -> None:
        count = f"{done:,}" if total is None else f"{done:,}/{total:,}"
        if stage not in shown:
            while shown:
                bar.remove_task(shown.popitem()[1])
            shown[stage] = bar.add_task(stage, total=total, count=count)
        bar.update(shown[stage], completed=done, total=total, count=count)

    with bar:
        yield report


def reporting(items: Iterable[Item], stage: str, total: int | None, progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        if done % ITEMS_PER_REPORT == 0:
            progress(stage, done, total)
        yield item
