"""`yomifuda tag`, on files or on a folder of notes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from yomifuda.cli.console import printable, reporting, say, working
from yomifuda.cli.inputs import Inputs, input_options, open_new_table, open_store, open_table, say_reading
from yomifuda.cli.options import FILE, given_options, method_option, settings_from, settings_options
from yomifuda.cli.outputs import Outputs, output_options, say_summary, write_tagged
from yomifuda.core.documents import Document, DocumentTags
from yomifuda.files.notes.changes import Plan
from yomifuda.samples import sample_path

SAMPLE = sample_path("reviews")


@click.command(short_help="Learn from files of documents, or a folder of notes, and tag each one.")
@output_options
@click.option("--sample", is_flag=True, help="Tag the bundled, model-written reviews instead of INPUT.")
@click.option("--why", is_flag=True, help="Add each tag's score and reasons, as auto_why.")
@click.option("--write", is_flag=True, help="Add the tags to the front matter of a folder's notes.")
@click.option("--undo", is_flag=True, help="Take back the tags that --write added.")
@click.option(
    "--collection", type=FILE, metavar="STORE", help="Tag by this collection, which stays as it is."
)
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
    """Learn from the documents in INPUT and tag each one.

    INPUT is CSV, TSV, xlsx, JSON Lines, JSON, Parquet, text with one document a line, a folder of notes, or -
    for standard input. The output has every input row, plus auto_tags and auto_topic. Without -o, the topics
    are shown with examples; for a folder, the changes that --write would make.
    """
    if sample == bool(inputs.paths):
        raise click.UsageError("give either an INPUT file or --sample")
    if stores := [path for path in inputs.paths if path.suffix == ".yomi"]:
        raise click.UsageError(
            f"{stores[0]} is a collection: `export` gives its tags; --collection tags by it"
        )
    inputs = inputs._replace(paths=inputs.paths or [SAMPLE])
    folder = inputs.paths[0] if len(inputs.paths) == 1 and inputs.paths[0].is_dir() else None
    if write or undo:
        _check_note_options(folder, outputs, write, undo)
    if folder and undo:
        undo_notes(folder)
        return
    if collection and (given := given_options(options) - {"why", "workers"}):
        name = min(given).replace("_", "-")
        flag = f"-{name}" if len(name) == 1 else f"--{name}"
        raise click.UsageError(f"--collection tags by its own settings; leave out {flag}, or refit with it")
    settings = settings_from(**options)
    saved = open_store(collection) if collection else None
    table = open_table(inputs) if saved is None else open_new_table(saved, inputs)

    from yomifuda import pipeline

    pipeline.check(settings)
    note_ids: list[str] = []

    def notes() -> Iterator[Document]:
        """Their ids come from the same pass, so a note that is added meanwhile shifts no tags."""
        for _, row, document in table.records():
            note_ids.append(row.fields()["id"])
            yield document

    with working() as progress:
        documents = notes() if folder else table.documents()
        tagging: pipeline.Tagging | list[DocumentTags]
        if saved is None:
            tagging = pipeline.tag_documents(documents, settings, progress)
        else:
            results = saved.tag_documents(documents, settings.why, settings.workers)
            tagging = list(reporting(results, "Tagging", None, progress))
    say_reading(table)

    if outputs.are_wanted:
        rows = partial(table.rows_with, tagging)
        write_tagged(outputs, table.headings, rows, len(tagging), settings.why, table.origin)
        return
    if folder:
        change_notes(folder, inputs.encoding, zip(note_ids, (r.tags for r in tagging), strict=True), write)
    else:
        from yomifuda.cli.topic_table import show_topics

        show_topics(table, [] if isinstance(tagging, list) else tagging.topics, tagging)
    say_summary(Counter(result.why_untagged for result in tagging))
    if not folder:
        say("Add -o tagged.csv to save every row with its tags.")


def _check_note_options(folder: Path | None, outputs: Outputs, write: bool, undo: bool) -> None:
    if write and undo:
        raise click.UsageError("give either --write or --undo")
    flag = "--write" if write else "--undo"
    if folder is None:
        raise click.UsageError(f"{flag} needs one folder of notes as INPUT; for a file, use -o")
    if outputs.are_wanted:
        raise click.UsageError(f"{flag} changes the notes themselves; leave out -o and --json")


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
