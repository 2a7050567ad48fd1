"""Where tagged rows go, for every command that writes them."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from yomifuda.cli.console import progress_bar, reporting, say
from yomifuda.cli.inputs import open_store
from yomifuda.cli.options import FILE, json_option, together
from yomifuda.core.errors import OptionError
from yomifuda.files import json_format
from yomifuda.files.output import OutputFile
from yomifuda.files.rows import Layout, TaggedRows, counting, one_row_per_tag
from yomifuda.files.source import Source
from yomifuda.messages import Message


class Outputs(NamedTuple):
    file: OutputFile | None
    as_json: bool
    row_per_tag: bool

    @property
    def are_wanted(self) -> bool:
        return bool(self.file or self.as_json)


_parameters = together(
    click.option("-o", "--output", type=FILE, metavar="FILE"),
    json_option,
    click.option("--row-per-tag", is_flag=True),
)


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds -o, --json and --row-per-tag as one argument, `outputs`."""

    @wraps(command)
    def gathered(output: Path | None, as_json: bool, row_per_tag: bool, **given: Any) -> None:
        outputs = Outputs(OutputFile(output, *inputs_of_command()) if output else None, as_json, row_per_tag)
        if row_per_tag and not outputs.are_wanted:
            raise OptionError("cli.row_per_tag_alone")
        command(outputs=outputs, **given)

    return _parameters(gathered)


def write_tagged(
    outputs: Outputs,
    headings: Mapping[str, str],
    read_rows: Callable[[], TaggedRows],
    count: int,
    why: bool = False,
    origin: Source | None = None,
    themes: bool = False,
) -> None:
    """Write the `count` rows, then the summary. `read_rows` is called once for each destination."""
    outcomes: Counter[str] = Counter()

    def counted() -> TaggedRows:
        outcomes.clear()
        return counting(read_rows(), outcomes)

    def shaped(rows: TaggedRows) -> TaggedRows:
        return one_row_per_tag(rows) if outputs.row_per_tag else rows

    if outputs.file:
        with progress_bar() as progress:
            rows = shaped(reporting(counted(), Message("cli.writing"), count, progress))
            losses = outputs.file.write(headings, rows, why, None if outputs.row_per_tag else origin, themes)
        for loss in losses:
            say("cli.not_kept", path=outputs.file.path, loss=loss)
    if outputs.as_json:
        json_format.write_lines(sys.stdout.buffer, Layout(headings, why, themes=themes), shaped(counted()))
    say_summary(outcomes, outputs.file, "cli.exported" if themes else "cli.tagged")


def inputs_of_command() -> tuple[list[Path], Callable[[Path], bool]]:
    """What -o may not replace: the command's other paths, and all that its collection was read from."""
    given = click.get_current_context().params
    store = given.get("store") or given.get("collection")
    paths = _paths(value for name, value in given.items() if name != "output")
    return list(paths), lambda path: store is not None and open_store(store).was_read_from(path)


def _paths(values: Iterable[object]) -> Iterator[Path]:
    for value in values:
        if isinstance(value, tuple):
            yield from _paths(value)
        elif isinstance(value, Path) and value.exists():
            yield value


def say_summary(outcomes: Counter[str], file: OutputFile | None = None, code: str = "cli.tagged") -> None:
    """`outcomes` counts documents by why they have no tags; the empty reason counts the tagged ones."""
    sys.stdout.flush()  # a closed pipe or a full disk must surface before success is claimed
    say(code, tagged=outcomes[""], count=outcomes.total())
    for reason, count in outcomes.most_common():
        if reason:
            say("cli.untagged", count=count, reason=reason)
    if file:
        say("cli.wrote", path=file.path)
