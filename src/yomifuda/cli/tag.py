"""`yomifuda tag`, on files or on a folder of notes."""

import signal
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

import click

from yomifuda.cli.console import progress_bar, say, shown, tell, terminal, working
from yomifuda.cli.help import Command
from yomifuda.cli.inputs import Inputs, input_options, open_new_table, open_store, open_table, say_reading
from yomifuda.cli.options import FILE, method_option, settings_from, settings_options, typed_options
from yomifuda.cli.outputs import Outputs, output_options, say_summary, write_tagged
from yomifuda.core.documents import Document
from yomifuda.core.errors import OptionError
from yomifuda.core.settings import Settings
from yomifuda.files.tables import Table
from yomifuda.messages import Message
from yomifuda.samples import sample_path

if TYPE_CHECKING:
    from yomifuda.files.notes.changes import Change, Plan
    from yomifuda.files.notes.folder import Folder

SAMPLE = sample_path("reviews")


@click.command(cls=Command)
@output_options
@click.option("--sample", is_flag=True)
@click.option("--why", is_flag=True)
@click.option("--write", is_flag=True)
@click.option("--undo", is_flag=True)
@click.option("--collection", type=FILE, metavar="STORE")
@method_option
@settings_options
@input_options
def tag(
    inputs: Inputs,
    outputs: Outputs,
    sample: bool,
    write: bool,
    undo: bool,
    collection: Path | None,
    **options: Any,
) -> None:
    if sample == bool(inputs.paths):
        raise OptionError("cli.input_or_sample")
    if stores := [path for path in inputs.paths if path.suffix == ".yomi"]:
        raise OptionError("cli.input_is_collection", path=stores[0])
    inputs = inputs._replace(paths=inputs.paths or [SAMPLE])
    folder = inputs.paths[0] if len(inputs.paths) == 1 and inputs.paths[0].is_dir() else None
    if write or undo:
        _check_note_options(folder, outputs, write, undo)
    if folder and undo:
        undo_notes(folder)
        return
    if collection and (given := typed_options(options).keys() - {"why", "workers"}):
        name = min(given).replace("_", "-")
        flag = f"-{name}" if len(name) == 1 else f"--{name}"
        raise OptionError("cli.collection_has_settings", flag=flag)
    settings = settings_from(**options)
    saved = open_store(collection) if collection else None
    table = open_table(inputs) if saved is None else open_new_table(saved, inputs)
    if settings.cluster is not None and _tag_on_shared_storage(table, outputs, settings):
        return

    from yomifuda import pipeline

    note_ids: list[str] = []

    def notes() -> Iterator[Document]:
        for _, row, document in table.records():
            note_ids.append(row.fields()["id"])
            yield document

    with working() as progress:
        documents = notes() if folder else table.documents()
        if saved is None:
            tagging = pipeline.tag_documents(documents, settings, progress)
        else:
            tagging = saved.tag_documents(documents, settings.why, settings.workers, progress)
    say_reading(table)

    if outputs.are_wanted:
        rows = partial(table.rows_with, tagging)
        write_tagged(outputs, table.headings, rows, len(tagging), settings.why, table.origin)
        return
    if folder and (read := table.parts[0].folder):
        change_notes(read, zip(note_ids, (r.tags for r in tagging), strict=True), write)
    else:
        terminal().examples(tagging.topics, tagging, table.documents_at)
    say_summary(Counter(result.why_untagged for result in tagging))
    if not folder:
        say("cli.how_to_save")


def _tag_on_shared_storage(table: Table, outputs: Outputs, settings: Settings) -> bool:
    """The workers read and write. If they cannot, it says why and returns false."""
    from yomifuda import pipeline
    from yomifuda.files.sections import CannotShare, SharedTable

    with pipeline.executor_for(settings) as executor:
        try:
            if outputs.file is None or outputs.as_json:
                raise CannotShare(Message("cli.results_shown_here"))
            with working() as progress:
                shared = SharedTable(table, outputs.file, executor, progress)
                tagging = pipeline.tag_sections(shared.sections, settings, progress, executor)
        except CannotShare as obstacle:
            say("cli.caller_reads", cause=obstacle.args[0])
            return False
        say_reading(table)
        with progress_bar() as progress:
            outcomes = shared.write(tagging.map_sections, settings.why, outputs.row_per_tag, progress)
    say_summary(outcomes, outputs.file)
    return True


def _check_note_options(folder: Path | None, outputs: Outputs, write: bool, undo: bool) -> None:
    if write and undo:
        raise OptionError("cli.write_or_undo")
    flag = "--write" if write else "--undo"
    if folder is None:
        raise OptionError("cli.needs_folder", flag=flag)
    if outputs.are_wanted:
        raise OptionError("cli.changes_notes", flag=flag)


def change_notes(folder: "Folder", results: Iterable[tuple[str, list[str]]], write: bool) -> None:
    from yomifuda.files.notes.changes import Plan

    plan = Plan(folder, tell)
    plan.tag(results)
    if write:
        _write_notes(plan)
    else:
        for change in plan.changes:
            click.echo(shown(_listed(change)))
    if not plan.changes:
        say("cli.no_note_changed" if write else "cli.no_note_would_change")
    else:
        say("cli.notes_changed" if write else "cli.notes_would_change", count=len(plan.changes))
    if plan.not_markdown:
        say("cli.not_markdown", count=plan.not_markdown)


def _listed(change: "Change") -> str:
    marked = [f"+{tag}" for tag in change.added] + [f"-{tag}" for tag in change.removed]
    return f"{change.note}: {', '.join(marked)}"


def _write_notes(plan: "Plan") -> None:
    """If it fails or is stopped midway, it says which notes it has changed."""

    def report() -> None:
        for change in plan.written:
            tell(_listed(change))
        say("cli.notes_cut_short", done=len(plan.written), count=len(plan.changes))

    def stop(number: int, frame: FrameType | None) -> None:
        try:
            report()
        finally:
            signal.signal(number, handlers[number])
            signal.raise_signal(number)

    handlers = {int(number): signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        plan.write()
    except Exception:
        report()
        raise
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def undo_notes(folder: Path) -> None:
    from yomifuda.files.notes.changes import Plan
    from yomifuda.files.notes.folder import Folder

    plan = Plan(Folder(folder, None, lambda _: None), tell)
    plan.undo()
    _write_notes(plan)
    if plan.changes:
        say("cli.notes_undone", count=len(plan.changes))
    elif not plan.left_alone:
        say("cli.nothing_written")
    if plan.left_alone:
        say("cli.tags_remain", count=plan.left_alone)
