"""`yomifuda tag`"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from yomifuda.cli.messages import say, say_summary
from yomifuda.cli.options import (
    FILE,
    column_options,
    json_option,
    method_option,
    say_guessed_column,
    settings_from,
    settings_options,
)
from yomifuda.cli.progress import progress_bar, reporting
from yomifuda.core.documents import DocumentTags
from yomifuda.sources.columns import ColumnChoice
from yomifuda.sources.files import file_table
from yomifuda.sources.jsonl_format import JSON_LINES
from yomifuda.sources.output import OutputFile

SAMPLE = Path(__file__).parents[1] / "samples" / "reviews.csv"


@click.command(short_help="Learn from a file of documents and tag each one.")
@click.argument("source", metavar="INPUT", type=FILE, required=False)
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Write every row with its tags to FILE.")
@click.option("--sample", is_flag=True, help="Tag the bundled, model-written reviews instead of INPUT.")
@json_option
@click.option("--why", is_flag=True, help="Add each tag's score and reasons, as auto_why.")
@method_option
@settings_options
@column_options
def tag(
    source: Path | None,
    output: Path | None,
    sample: bool,
    as_json: bool,
    text_column: tuple[str, ...],
    title_column: str | None,
    id_column: str | None,
    **options: Any,
) -> None:
    """Learn from the documents in INPUT and tag each one.

    INPUT and the output are UTF-8 CSV (.csv) or JSON Lines (.jsonl), plain or gzipped (.gz). The output has
    every input row, plus auto_tags and auto_topic. Without -o, the topics are shown with examples.
    """
    if sample == (source is not None):
        raise click.UsageError("give either an INPUT file or --sample")
    source = source or SAMPLE
    settings = settings_from(**options)
    table = file_table(source, ColumnChoice(text_column, title_column, id_column))
    inputs = [source, *(value for value in options.values() if isinstance(value, Path))]
    output_file = output and OutputFile(output, inputs)

    from yomifuda import pipeline
    from yomifuda.cli.compiling import compile_notice

    pipeline.check(settings)
    say_guessed_column(table)

    outcomes: Counter[str] = Counter()

    def results() -> Iterator[DocumentTags]:
        outcomes.clear()
        for result in tagging:
            outcomes[result.why_untagged] += 1
            yield result

    with compile_notice(), progress_bar() as progress:
        tagging = pipeline.tag_documents(table.documents(), settings, progress)
        if output_file:
            rows = reporting(table.rows_with(results()), "Writing", len(tagging), progress)
            output_file.write(table.headings, rows, settings.why)

    if as_json:
        JSON_LINES.write(sys.stdout.buffer, table.headings, table.rows_with(results()), settings.why)
    elif not output_file:
        from yomifuda.cli.topic_table import show_topics

        show_topics(table, tagging.topics, results())
    sys.stdout.flush()  # a closed pipe or a full disk must surface here, not at exit
    say_summary(outcomes)
    if not (as_json or output_file):
        say("Add -o tagged.csv to save every row with its tags.")
