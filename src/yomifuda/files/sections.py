"""A table cut into sections, which a cluster's workers read and write for themselves on shared storage."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from yomifuda.core.documents import Document, DocumentTags
from yomifuda.core.errors import InputError
from yomifuda.core.executor import Executor, Progress
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.formats import format_of
from yomifuda.files.output import OutputFile
from yomifuda.files.rows import counting, one_row_per_tag
from yomifuda.files.source import MOST_COLUMNS, Found, Source, Span, is_gzipped
from yomifuda.files.tables import PIPED_NAME, Table, TablePart, read_unchanged
from yomifuda.messages import Message

LEAST_BYTES, MOST_BYTES = 64 << 10, 32 << 20  # each section costs the scheduler some 30 tasks
SECTIONS_PER_THREAD = 4


class Section(NamedTuple):
    """A span of one input, with what a reader of the whole input would know on reaching it."""

    source: Source
    choice: ColumnChoice
    headings: Mapping[str, str]
    number: int

    def table(self) -> Table:
        source, read_rows = self.source, partial(read_unchanged, self.source)
        return Table([TablePart(source.name, read_rows, self.choice, source, headings=self.headings)])

    def documents(self) -> Iterator[Document]:
        return self.table().documents()


class CannotShare(Exception):
    """The caller must read and write. The one argument is a message that says why."""


class SharedTable:
    """Once it is made, the table knows its columns as if it had been read, and any bad row was reported."""

    def __init__(self, table: Table, output: OutputFile, executor: Executor, progress: Progress):
        if not output.can_be_joined:
            raise CannotShare(Message("files.cannot_cut", name=output.path))
        self._table, self._output, self._executor = table, output, executor
        self._sources = list(map(_plain_file, table.parts))
        size = sum(source.current_version().size for source in self._sources)
        size = min(max(size // (SECTIONS_PER_THREAD * executor.thread_count()), LEAST_BYTES), MOST_BYTES)
        spans = [_spans(source, size) for source in self._sources]
        self._require_shared()
        self.sections: list[Section] = []
        self._count = 0
        self._survey(spans, progress)

    def _require_shared(self) -> None:
        sources = [_within(source, Span(0, 0)) for source in self._sources]
        with self._output.folder_for_parts() as folder:
            obstacles = self._executor.on_each(partial(_obstacle, sources, self._output.path), folder)
        if obstacle := next(filter(None, obstacles), None):
            raise CannotShare(obstacle)

    def _survey(self, spans: Sequence[Sequence[Span]], progress: Progress) -> None:
        """A section's line numbers, and the columns before it, follow from reading the earlier ones."""

        def section(part: TablePart, span: Span) -> Section:
            source = _within(_plain_file(part), span)
            return Section(source, part.choice, dict(part.headings), len(self.sections))

        inputs, stage = list(zip(self._table.parts, spans, strict=True)), Message("files.checking_rows")
        drafts = [section(part, span) for part, own in inputs for span in own]
        surveys = self._executor.map(_surveyed, False, drafts)
        for part, own in inputs:
            preceding = 0
            for span, survey in zip(own, islice(surveys, len(own)), strict=True):
                placed = section(part, span._replace(preceding=preceding))
                if survey is None or len(part.headings | survey.headings) > MOST_COLUMNS:
                    [survey] = self._executor.map(_surveyed, True, [placed])
                assert survey
                part.add_columns(survey.headings)
                part.has_own_tags |= survey.has_own_tags
                preceding += survey.length
                if survey.documents:
                    self.sections.append(placed)
                    self._count += survey.documents
                    progress(stage, self._count, None)

    def write(
        self,
        map_sections: Callable[..., Iterator[Counter[str]]],
        why: bool,
        row_per_tag: bool,
        progress: Progress,
    ) -> Counter[str]:
        """Returns the documents' `counting`. `map_sections` is that of the sections' tagging."""
        output, table, stage = self._output, self._table, Message("cli.writing")
        outcomes: Counter[str] = Counter()
        with output.folder_for_parts() as folder:
            parts = _Parts(output, folder, table.headings, why, row_per_tag, table.origin is not None)
            for counted in map_sections(_Parts.write, parts, self.sections):
                outcomes.update(counted)
                progress(stage, outcomes.total(), self._count)
            with output.replacement() as replacement:
                paths = list(map(parts.path, self.sections))
                [_] = self._executor.map(_join, (output, replacement), [paths])
                for source in self._sources:
                    source.require_unchanged()
        return outcomes


def _plain_file(part: TablePart) -> Source:
    if part.source is None or part.folder or part.name == PIPED_NAME or is_gzipped(part.source.path):
        raise CannotShare(Message("files.cannot_cut", name=part.name))
    return part.source


def _spans(source: Source, size: int) -> list[Span]:
    kind = format_of(source.path)
    if not (kind and kind.cut and (spans := kind.cut(source, size))):
        raise CannotShare(Message("files.cannot_cut", name=source.name))
    return spans


def _within(source: Source, span: Span) -> Source:
    version = source.version and source.version._replace(inode=0)
    found = Found(source.found.encoding)
    return replace(source, path=source.path.absolute(), found=found, version=version, span=span)


# The rest runs on the workers.


def _obstacle(sources: Sequence[Source], output: Path, folder: Path) -> Message | None:
    for source in sources:
        try:
            source.require_unchanged()
            with source.open():
                pass
        except InputError:
            return Message("files.input_not_shared", name=source.name)
    try:
        (folder / "probe").touch()
    except OSError:
        return Message("files.output_not_shared", path=output)
    return None


class _Survey(NamedTuple):
    documents: int
    length: int  # in lines or rows
    headings: dict[str, str]
    has_own_tags: bool


def _surveyed(is_placed: bool, section: Section) -> _Survey | None:
    """None for a fault whose line cannot be named yet."""
    [part] = section.table().parts
    try:
        count = sum(1 for _ in part.documents())
    except InputError:
        if is_placed:
            raise
        return None
    return _Survey(count, section.source.found.length, part.headings, part.has_own_tags)


class _Parts(NamedTuple):
    output: OutputFile
    folder: Path
    headings: Mapping[str, str]
    why: bool
    row_per_tag: bool
    has_one_input: bool

    def path(self, section: Section) -> Path:
        return self.folder / str(section.number)

    def write(self, section: Section, results: Iterable[DocumentTags]) -> Counter[str]:
        outcomes: Counter[str] = Counter()
        rows = counting(section.table().rows_with(results), outcomes)
        rows = one_row_per_tag(rows) if self.row_per_tag else rows
        origin = section.source if self.has_one_input and not self.row_per_tag else None
        self.output.write(self.headings, rows, self.why, origin, part=self.path(section))
        return outcomes


def _join(destination: tuple[OutputFile, Path], parts: Sequence[Path]) -> None:
    output, replacement = destination
    output.join(parts, replacement)
