"""The terminal: messages and progress on standard error, keys, and JSON on standard output."""

import re
import sys
import threading
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from yomifuda.core.executor import Progress, silent
from yomifuda.files.rows import to_json

# Control characters, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def documents(count: int) -> str:
    return f"{count:,} document{'' if count == 1 else 's'}"


def print_json(rows: Iterable[Mapping[str, Any]]) -> None:
    sys.stdout.buffer.writelines(to_json(row) + b"\n" for row in rows)
    sys.stdout.flush()


def read_key() -> str | None:
    """In lower case and half width. None at the end of the input, and for Ctrl-C or Ctrl-D."""
    if sys.stdin is None:  # closed by the shell
        return None
    try:
        key = click.getchar() if sys.stdin.isatty() else _piped_character()
    except (KeyboardInterrupt, EOFError):
        return None
    return unicodedata.normalize("NFKC", key).casefold() or None


def _piped_character() -> str:
    while (character := sys.stdin.read(1)).isspace():
        pass
    return character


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


NOTICE = "Compiling the fast routines for this computer. Later runs reuse them and start sooner."


@contextmanager
def working() -> Iterator[Progress]:
    """A progress bar, and a word on why the first run is slow."""
    from numba.core import event

    said = threading.Lock()

    class FirstCompile(event.Listener):  # type: ignore[misc]
        def on_start(self, started: event.Event) -> None:
            ours = started.data["dispatcher"].py_func.__module__.startswith("yomifuda.")
            if ours and said.acquire(blocking=False):
                say(NOTICE)

        def on_end(self, ended: event.Event) -> None:
            pass

    # Numba sends this event for real compiles only, not for code loaded from its cache.
    with event.install_listener("numba:compile", FirstCompile()), progress_bar() as progress:
        yield progress
