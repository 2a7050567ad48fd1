"""The user's terminal: its language, messages and progress on standard error, keys, and JSON."""

import os
import re
import sys
import threading
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import click

from yomifuda.core.executor import Progress, silent
from yomifuda.files.rows import to_json
from yomifuda.messages import LANGUAGES, Message
from yomifuda.render.text import printable

if TYPE_CHECKING:
    from yomifuda.render.terminal import Terminal

Item = TypeVar("Item")

ITEMS_PER_REPORT = 1000


def language() -> str:
    """YOMIFUDA_LANGUAGE, else as gettext chooses: LANGUAGE lists preferences, unless the locale is C."""
    locale = next(filter(None, map(os.getenv, ("LC_ALL", "LC_MESSAGES", "LANG"))), None) or _system_locale()
    preferred = "en" if locale in ("C", "POSIX") else os.getenv("LANGUAGE") or locale
    names = [os.getenv("YOMIFUDA_LANGUAGE", ""), *preferred.split(":")]
    codes = (re.split("[-_.@]", name.lower())[0] for name in names)
    return next((code for code in codes if code in LANGUAGES), "en")


def _system_locale() -> str:
    if sys.platform == "win32":
        from ctypes import windll
        from locale import windows_locale

        return windows_locale.get(windll.kernel32.GetUserDefaultUILanguage(), "en")
    return "C"


def shown(text: str) -> str:
    return printable(text, language())


def tell(text: str) -> None:
    """One line on standard error."""
    print(shown(text), file=sys.stderr, flush=True)


def say(code: str, /, **parameters: Any) -> None:
    tell(Message(code, **parameters))


def terminal() -> "Terminal":
    from yomifuda.render.terminal import Terminal

    return Terminal(language())


def print_json(rows: Iterable[Mapping[str, Any]]) -> None:
    sys.stdout.buffer.writelines(to_json(row) + b"\n" for row in rows)
    sys.stdout.flush()  # a closed pipe or a full disk must surface here, not at exit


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


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return

    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}"),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    )
    tasks: dict[str, progress.TaskID] = {}

    def report(stage: str, done: int, total: int | None) -> None:
        count = f"{done:,}" if total is None else f"{done:,}/{total:,}"
        if stage not in tasks:
            while tasks:
                bar.remove_task(tasks.popitem()[1])
            tasks[stage] = bar.add_task(shown(stage), total=total, count=count)
        bar.update(tasks[stage], completed=done, total=total, count=count)

    with bar:
        yield report


def reporting(items: Iterable[Item], stage: str, total: int | None, progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        if done % ITEMS_PER_REPORT == 0:
            progress(stage, done, total)
        yield item


@contextmanager
def working() -> Iterator[Progress]:
    """A progress bar, and a word on why the first run is slow."""
    from numba.core import event

    said = threading.Lock()

    class FirstCompile(event.Listener):  # type: ignore[misc]
        def on_start(self, started: event.Event) -> None:
            ours = started.data["dispatcher"].py_func.__module__.startswith("yomifuda.")
            if ours and said.acquire(blocking=False):
                say("cli.compiling")

        def on_end(self, ended: event.Event) -> None:
            pass

    # Numba sends this event for real compiles only, not for code loaded from its cache.
    with event.install_listener("numba:compile", FirstCompile()), progress_bar() as progress:
        yield progress
