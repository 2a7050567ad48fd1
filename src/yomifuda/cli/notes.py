"""Show, write and take back the tags of a folder of notes."""

from collections.abc import Iterable
from pathlib import Path

import click

from yomifuda.cli.messages import printable, say
from yomifuda.files.notes.changes import Plan


def change_notes(
    folder: Path, encoding: str | None, results: Iterable[tuple[str, list[str]]], write: bool
) -> None:
    plan = Plan(folder, say)
    plan.tag(results, encoding)
    if write:
        plan.write()
    else:
        for note, added, removed in plan.changes:
            marked = [f"+{tag}" for tag in added] + [f"-{tag}" for tag in removed]
            click.echo(printable(f"{note}: {', '.join(marked)}"))
    if not plan.changes:
        say("No note changed." if write else "No note would change.")
    elif write:
        say(f"Changed the tags of {_notes(len(plan.changes))}. --undo takes them back.")
    else:
        say(f"{_notes(len(plan.changes))} would change. Add --write to change them.")
    if plan.not_markdown:
        say(
            f"Only Markdown holds tags; use -o FILE for those of {_notes(plan.not_markdown)} in text or HTML."
        )


def undo_notes(folder: Path) -> None:
    plan = Plan(folder, say)
    plan.undo()
    plan.write()
    if plan.changes:
        say(f"Took back the tags of {_notes(len(plan.changes))}.")
    elif not plan.left_alone:
        say("There are no written tags to take back.")
    if plan.left_alone:
        say(f"Tags remain in {_notes(plan.left_alone)}; put that right and use --undo again.")


def _notes(count: int) -> str:
    return f"{count:,} note{'' if count == 1 else 's'}"
