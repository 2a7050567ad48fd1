"""What a collection's documents say, theme by theme: counts, quotes, a cross-table, and one's clauses."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice

import numpy as np

from yomifuda.analytics.cross_table import CrossTable
from yomifuda.collection.codebook import coding_of
from yomifuda.collection.query import column_of, matching
from yomifuda.collection.summaries import grouping_of
from yomifuda.core.arrays import Bools, Ints
from yomifuda.core.errors import OptionError
from yomifuda.core.findings import OTHER, TONES, Clause, Quote, Saying, Themes, ThemeSummary
from yomifuda.core.memo import Memo
from yomifuda.core.names import folded, shortened
from yomifuda.core.results import Filter, Period, Report
from yomifuda.files.output import FindingsFile, OutputFile, PageFile
from yomifuda.files.rows import TaggedRows
from yomifuda.store.documents import StoredDocument
from yomifuda.store.snapshot import Snapshot
from yomifuda.store.values import get_phrase
from yomifuda.themes.coding import COMPLAINT, PRAISE, SPOKEN
from yomifuda.themes.quotes import Voices

_SAYINGS, _QUOTES, _OTHER_QUOTES = 4, 3, 6  # of each tone
_LONGEST_QUOTE, _MOST_TRIED = 160, 40
_MOST_KEPT, _MOST_KEPT_THEMES = 64, 2000  # summaries, each of one selection of documents
_LOOSE_ENDS = " 、，,;；"


def summarise_themes(snapshot: Snapshot, only: Filter, by: str | None, period: Period | None) -> Themes:
    if period and by is None:
        raise OptionError("columns.period_without_by")
    kept, coding = matching(snapshot, only), coding_of(snapshot)
    column = None if by is None else column_of(snapshot, by).name
    selection = coding, np.packbits(kept).tobytes()

    def summarise() -> Themes:
        # Sayings and quotes take longest, and are the same whatever the column.
        found = snapshot.remember_among("themes", _MOST_KEPT, selection, lambda: _summarised(snapshot, kept))
        return found if column is None else _crossed(snapshot, found, kept, column, period)

    result = snapshot.remember_among("crossed themes", _MOST_KEPT, (selection, column, period), summarise)
    return result._replace(
        themes=list(result.themes), filters={name: each for name, each in only.items() if each}
    )


def _summarised(snapshot: Snapshot, kept: Bools) -> Themes:
    """An edit changes few themes, so each one's summary is kept by a digest of all that it follows from."""
    coding = coding_of(snapshot)
    known = snapshot.remember_latest("theme summaries", coding.uncorrected, lambda: Memo(_MOST_KEPT_THEMES))
    selection = hash(kept.tobytes())
    *themes, other = (
        known.get(
            (name, snapshot.codebook.get(name), coding.digest(theme), selection),
            partial(_summary, snapshot, theme, kept),
        )
        for theme, name in enumerate([*coding.names, OTHER])
    )
    tones = dict(zip(TONES, np.bincount(coding.tones[kept], minlength=len(TONES)).tolist(), strict=True))
    themes.sort(key=lambda theme: -theme.documents)
    return Themes(int(kept.sum()), tones, themes, other, {})


def _summary(snapshot: Snapshot, theme: int, kept: Bools) -> ThemeSummary:
    coding = coding_of(snapshot)
    name, states, clauses = (
        [*coding.names, OTHER][theme],
        coding.states[theme],
        coding.clauses_of(theme, kept),
    )
    documents, praise, complaints = (
        int(np.count_nonzero(states * kept & bit)) for bit in (SPOKEN, PRAISE, COMPLAINT)
    )
    said = [
        Saying(get_phrase(snapshot.connection, phrase), TONES[tone], count)
        for phrase, tone, count in _voices(snapshot).commonest(clauses, coding.clause_tones, _SAYINGS)
    ]
    quotes, tones = list[Quote](), coding.clause_tones.take(clauses)
    for tone in (COMPLAINT, PRAISE) if praise or complaints else (0,):
        toned = clauses.compress(tones == tone)
        agrees = states.take(coding.documents.take(toned)) & tone == tone  # unless corrected
        quotes += islice(_quotes(snapshot, toned[agrees], tone), _OTHER_QUOTES if name is OTHER else _QUOTES)
    return ThemeSummary(
        name, list(snapshot.codebook.get(name, ())), documents, praise, complaints, said, quotes, []
    )


def _crossed(snapshot: Snapshot, found: Themes, kept: Bools, by: str, period: Period | None) -> Themes:
    grouping, is_time = grouping_of(snapshot, kept, by, period), column_of(snapshot, by).kind == "date"
    coding = coding_of(snapshot)
    table = CrossTable([*coding.names, OTHER], coding.states, grouping, is_time)
    return found._replace(
        themes=[theme._replace(cells=table.cells(coding.names.index(theme.name))) for theme in found.themes],
        other=found.other._replace(cells=table.cells(len(coding.names))),
        by=grouping.column,
        is_over_time=is_time,
        groups=table.groups,
        groups_left_out=grouping.left_out,
        findings=table.findings(),
    )


def _voices(snapshot: Snapshot) -> Voices:
    def gather() -> Voices:
        columns = (snapshot.array(f"clauses/{name}") for name in ("phrases", "opens_sentence", "word_counts"))
        return Voices(coding_of(snapshot).documents, *columns)

    return snapshot.remember_latest("voices", None, gather)


def _quotes(snapshot: Snapshot, clauses: Ints, tone: int) -> Iterator[Quote]:
    """No two are from one document, or read the same."""
    seen: set[str] = set()
    coding = coding_of(snapshot)
    is_sure = coding.tones[coding.documents[clauses]] == tone  # nothing in the document says otherwise
    for first, last in islice(_voices(snapshot).typical(clauses, coding.clause_tones, is_sure), _MOST_TRIED):
        stored = snapshot.document(int(coding.documents[first]))
        text = " ".join(_text(snapshot, stored, first, last).split()).strip(_LOOSE_ENDS)
        if text and seen.isdisjoint(marks := (stored.id, folded(text))):
            seen.update(marks)
            yield Quote(stored.id, shortened(text, _LONGEST_QUOTE), TONES[tone])


def _text(snapshot: Snapshot, stored: StoredDocument, first: int, last: int) -> str:
    field = stored.document.title if snapshot.array("clauses/in_title")[first] else stored.document.text
    return field[
        snapshot.array("clauses/starts")[first] : snapshot.array("clauses/ends")[first : last + 1].max()
    ]


def document_clauses(snapshot: Snapshot, stored: StoredDocument) -> list[Clause]:
    coding, slot = coding_of(snapshot), int(snapshot.slots[stored.position])
    themes: dict[int, list[str]] = {clause: [] for clause in range(*coding.offsets[slot : slot + 2])}
    for theme, name in enumerate(coding.names):
        for clause in coding.clauses_in(theme, slot).tolist():
            themes[clause].append(name)
    columns = [snapshot.array(f"clauses/{name}") for name in ("in_title", "starts", "ends")]
    return [
        Clause._make(
            (text, *(column[at].item() for column in columns), names, TONES[coding.clause_tones[at]])
        )
        for at, names in themes.items()
        if (text := _text(snapshot, stored, at, at)).strip()
    ]


def write_themes(
    output: FindingsFile,
    name: str,
    themes: Themes,
    headings: Mapping[str, str],
    rows: TaggedRows,
    language: str | None,
) -> None:
    from yomifuda.render import pages  # slow to load

    if output.ending == ".csv":
        OutputFile(output.path).write_cells(*themes.table())
    elif output.ending == ".xlsx":
        from yomifuda.render.workbook import write_findings

        with output.open() as file:
            write_findings(file, name, themes, headings, rows, pages.chosen_language(language, themes))
    else:
        report = Report(themes.documents, 0, [], [], [])
        PageFile(output.path).write(pages.report_page(name, report, [themes], language))
