"""Find documents in one state of a store: by id and by filter."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from yomifuda.analytics.tag_counts import Mentioned, TagIndex, commonest, union
from yomifuda.core.arrays import Bools, Ints
from yomifuda.core.documents import DocumentTags, TagReason, why_untagged
from yomifuda.core.errors import InputError, OptionError, OutputError
from yomifuda.core.findings import OTHER, TONES, Passages
from yomifuda.core.keys import key_of
from yomifuda.core.lazy import lazily
from yomifuda.core.lists import Lists
from yomifuda.core.names import find_name, folded, shortened
from yomifuda.core.results import Count, DateOrders, Entry, Filter, Reading, TagEvidence
from yomifuda.core.settings import require_choice
from yomifuda.files.rows import JsonRow, Row, TaggedRows, cell_text
from yomifuda.messages import LANGUAGES, Message, translated
from yomifuda.store.documents import StoredDocument, document_with_id, documents_at
from yomifuda.store.snapshot import Snapshot, Value
from yomifuda.store.values import get_phrase
from yomifuda.text.compounds import term_uses

if TYPE_CHECKING:
    from yomifuda.analytics import column_types, columns, dates
    from yomifuda.collection import codebook
    from yomifuda.store import clauses as stored_clauses
else:  # a plain search does without them
    column_types, columns, dates = lazily("yomifuda.analytics", "column_types columns dates")
    codebook, stored_clauses = lazily("yomifuda", "collection.codebook store.clauses")

_NAMING_LENGTH = 20  # characters that tell a user which document is meant


def stored_document(snapshot: Snapshot, id_: object) -> StoredDocument:
    stored = document_with_id(snapshot.connection, str(id_))
    if stored is None:
        raise InputError("collection.no_document", id=id_)
    return stored


def entry_of(snapshot: Snapshot, stored: StoredDocument) -> Entry:
    slot, (text, title, _) = snapshot.slots[stored.position], stored.document
    values = JsonRow(stored.id, stored.row).as_values()
    fields = {name: value for name, value in values.items() if name in snapshot.headings}
    own_tags, topic = snapshot.named(snapshot.own_tags.at(slot)), snapshot.topic_labels[snapshot.topics[slot]]
    return Entry(stored.id, title, text, snapshot.tags_at(slot), own_tags, topic, fields)


_Typing = Callable[[str], object]  # gives a cell's number or date, or None


class _TypedRow(JsonRow):
    """A stored row, whose values are numbers and dates where their columns hold those."""

    def __init__(self, stored: StoredDocument, snapshot: Snapshot, types: Callable[[], dict[str, _Typing]]):
        super().__init__(f'id "{stored.id}"', stored.row, snapshot.headings)
        self.stored, self._types = stored, types

    def as_values(self) -> Mapping[str, object]:
        values = dict(super().as_values())
        for name, typed in self._types().items():
            if (value := typed(str(values.get(name)).strip())) is not None:
                values[name] = value
        return values


def tagged_rows(
    snapshot: Snapshot, kept: Bools, order: Ints | None = None
) -> Iterator[tuple[Row, DocumentTags]]:
    """As they came, or else in the `order` of their slots."""

    @cache  # only a workbook asks
    def types() -> dict[str, _Typing]:
        names = snapshot.column_names
        found = (
            column_types.column_type(name, snapshot.cells(name)[1], reading_of(snapshot, name))
            for name in names
        )
        return {
            name: cache(each.spreadsheet_value) for name, each in zip(names, found, strict=True) if any(each)
        }

    if order is None:
        order = snapshot.slots[np.sort(snapshot.positions[kept])]
    coding, labels = codebook.coding_of(snapshot), snapshot.topic_labels
    documents = documents_at(snapshot.connection, snapshot.positions[order])
    topics, blanks = snapshot.topics[order].tolist(), snapshot.array("slots/blank")[order].tolist()
    for stored, slot, topic, is_blank in zip(documents, map(int, order), topics, blanks, strict=True):
        tags = snapshot.tags_at(slot)
        result = DocumentTags(
            tags, labels[topic], why_untagged(len(tags), is_blank), (), coding.of_document(slot)
        )
        yield _TypedRow(stored, snapshot, types), result


@contextmanager
def naming_long_cells(rows: TaggedRows) -> Iterator[TaggedRows]:
    """Around the writing of stored rows. A row's number would not say which document Excel cannot hold."""
    latest = None

    def watched() -> TaggedRows:
        nonlocal latest
        for row, result in rows:
            latest = row
            yield row, result

    try:
        yield watched()
    except OutputError as error:
        if error.message.code != "files.long_cell" or not isinstance(latest, _TypedRow):
            raise
        (text, title, _), given = latest.stored.document, error.message.parameters
        start, length, most = shortened(title or text, _NAMING_LENGTH), given["length"], given["most"]
        raise OutputError(
            "collection.long_cell", id=latest.stored.id, start=start, length=length, most=most
        ) from None


def tag_evidence(snapshot: Snapshot, stored: StoredDocument) -> list[TagEvidence]:
    from yomifuda.pipeline import Analyser  # brings in Numba, which searching does without

    tagger, slot, names = snapshot.tagger, snapshot.slots[stored.position], snapshot.tag_names
    analyser = snapshot.remember("analyser", lambda: Analyser(snapshot.settings))
    mentions, topic = (
        tagger.mentions_in(analyser.analyse([stored.document]).terms),
        int(snapshot.topics[slot]),
    )
    evidence = []
    given = names.tags[snapshot.lists("tags", "terms").at(slot)].tolist()
    scores = dict(zip(given, snapshot.lists("tags", "scores").at(slot).tolist(), strict=True))
    for tag in dict.fromkeys(snapshot.tags.at(slot).tolist()):
        entries = np.flatnonzero(names.tags[mentions.terms] == tag)  # several, if others were merged into it
        entry = int(entries[mentions.counts[entries].argmax()]) if len(entries) else -1
        reason = TagReason(names.names[tag], 1.0, [Message("themes.added_tag")])
        if tag in scores:
            reason = tagger.explain(
                reason.tag, scores[tag], mentions, entry, topic, snapshot.topic_labels[topic]
            )
        keys = np.sort(snapshot.vocabulary.keys[mentions.terms[entries]])
        in_title, in_text = (
            [(start, end) for _, start, end in term_uses(field, keys, analyser.listed)]
            for field in (stored.document.title, stored.document.text)
        )
        evidence.append(TagEvidence(*reason, in_title, in_text))
    return evidence


def matching(snapshot: Snapshot, conditions: Filter) -> Bools:
    """By slot."""
    if unknown := conditions.keys() - Filter.__annotations__.keys():
        raise OptionError("collection.no_filter", name=min(unknown), filters=list(Filter.__annotations__))
    kept = snapshot.alive.copy()
    tags = conditions.get("tags") or ()
    for tag in [tags] if isinstance(tags, str) else tags:
        kept &= _with_tag(snapshot, tag)
    if about := conditions.get("about"):
        found = _with_tag(snapshot, about)
        found[_mentioned(snapshot).slots_with(snapshot.tag_names.find([about])[0])] = True
        kept &= found
    if (topic := conditions.get("topic")) is not None:
        kept &= snapshot.topics == topic_index(snapshot, topic)
    if any(about_themes := [conditions.get("theme"), conditions.get("tone"), conditions.get("said")]):
        kept &= _with_theme(snapshot, *about_themes)
    where = conditions.get("where") or {}
    if not isinstance(where, Mapping):
        raise OptionError("collection.bad_where")
    for name, wanted in where.items():
        kept &= columns.with_value(column_of(snapshot, name), wanted)
    return kept


def _with_theme(snapshot: Snapshot, name: str | None, tone: str | None, said: str | None) -> Bools:
    if tone:
        require_choice("tone", tone, TONES)
    theme, coding = theme_index(snapshot, name), codebook.coding_of(snapshot)
    found = coding.having(theme, tone) if name or tone else snapshot.alive
    if said:
        clauses = np.arange(len(coding.documents)) if theme is None else coding.clauses_of(theme, found)
        saying = clauses[snapshot.array("clauses/phrases")[clauses] == key_of(str(said))]
        found = found & (np.bincount(coding.documents[saying], minlength=len(found)) > 0)
    return found


def theme_index(snapshot: Snapshot, name: str | None) -> int | None:
    if not name:
        return None
    names = list(snapshot.codebook)
    return len(names) if is_other(name) else names.index(theme_name(snapshot, name))


def counted_clauses(snapshot: Snapshot, slot: int, conditions: Filter) -> Passages:
    """The clauses for which the filters `theme`, `tone` and `said` keep this document."""
    name, tone, said = conditions.get("theme"), conditions.get("tone"), conditions.get("said")
    if not (name or tone or said):
        return Passages([], [])
    if tone:
        require_choice("tone", tone, TONES)
    clauses = codebook.coding_of(snapshot).evidence(theme_index(snapshot, name), tone, slot)
    if said:
        clauses = clauses[snapshot.array("clauses/phrases")[clauses] == key_of(str(said))]
    in_title, starts, ends = (
        snapshot.array(f"clauses/{part}")[clauses] for part in ("in_title", "starts", "ends")
    )
    return Passages(
        *(list(zip(starts[at].tolist(), ends[at].tolist(), strict=True)) for at in (in_title, ~in_title))
    )


def other_cells(snapshot: Snapshot, entry: Entry) -> dict[str, str]:
    """Those that are not empty, and not its text or title."""
    built_from = snapshot.fact("columns")
    shown = {*built_from.get("text_column", ()), built_from.get("title_column")}
    cells = {name: cell_text(value) for name, value in entry.fields.items() if name not in shown}
    return {name: cell for name, cell in cells.items() if cell.strip() and cell != entry.text}


def is_other(name: str) -> bool:
    return find_name(name, [translated(OTHER, language) for language in LANGUAGES]) is not None


def theme_name(snapshot: Snapshot, name: str) -> str:
    if (found := find_name(name, snapshot.codebook)) is None:
        raise OptionError("themes.no_theme", name=name, themes=list(snapshot.codebook) or "-")
    return found


def topic_index(snapshot: Snapshot, topic: int | str) -> int:
    """A topic's number comes before any label that is spelled like it."""
    labels = [folded(label) for label in snapshot.topic_labels[:-1]]
    for names in ([str(number + 1) for number in range(len(labels))], labels):
        if folded(topic) in names:
            return names.index(folded(topic))
    raise OptionError("collection.no_topic", topic=topic, count=len(labels))


def column_name(snapshot: Snapshot, name: str, among: Collection[str]) -> str:
    if (found := find_name(name, among)) is not None:
        return found
    if snapshot.is_for_readers:
        raise OptionError("collection.not_shared")
    if not among:
        raise OptionError("collection.no_columns", name=name)
    raise OptionError("collection.no_column", name=name, columns=list(among))


def column_of(snapshot: Snapshot, name: str) -> "columns.Column":
    name = column_name(snapshot, name, snapshot.column_names)
    reading = reading_of(snapshot, name)
    return snapshot.remember_beyond_edits(
        f"column {name}",
        reading,
        lambda: columns.typed_column(name, *snapshot.cells(name), len(snapshot.alive), reading),
    )


def reading_of(snapshot: Snapshot, column: str) -> Reading:
    reading: Reading = snapshot.fact("columns").get("read_as", {}).get(column, "auto")
    return reading


def date_orders(snapshot: Snapshot) -> list[DateOrders]:
    doubtful = []
    for name in snapshot.column_names:
        if (chosen := reading_of(snapshot, name)) == "auto" and not column_of(snapshot, name).doubt:
            continue
        if (found := column_types.column_type(name, snapshot.cells(name)[1], "auto")).orders[1:]:
            example = found.ambiguous_cell()
            days = {dates.ORDERS[order]: found.dates[example].readings[order] for order in found.orders}
            doubtful.append(
                DateOrders(name, example, {order: day.label for order, day in days.items() if day}, chosen)
            )
    return doubtful


def _beyond_other_edits(snapshot: Snapshot, name: str, make: Callable[[], Value]) -> Value:
    """For what only the rules and corrections of tags change."""
    corrected = tuple((slot, *each.tags.items()) for slot, each in snapshot.corrections.items() if each.tags)
    return snapshot.remember_latest(name, (snapshot.model_state, corrected), make)


def _tagged(snapshot: Snapshot) -> Lists:
    """By yomifuda or by the user. Counts and filters both come from this, so they agree."""
    return _beyond_other_edits(snapshot, "tagged", lambda: union(snapshot.tags, snapshot.own_tags))


def _with_tag(snapshot: Snapshot, name: str) -> Bools:
    found = np.zeros(len(snapshot.alive), np.bool_)
    found[_tagged(snapshot).slots_with(snapshot.tag_names.find([name])[0])] = True
    return found


def commonest_tags(snapshot: Snapshot, kept: Bools, limit: int) -> list[Count]:
    return commonest(snapshot.tag_names.names, _tagged(snapshot), kept, limit)


def _mentioned(snapshot: Snapshot) -> Mentioned:
    def arrange() -> Mentioned:
        database, mentions = snapshot.database, snapshot.lists("mentions", "terms")
        grow = partial(stored_clauses.opinions, snapshot.connection, snapshot.vocabulary)
        subjects, phrases = snapshot.remember_growing("opinions", stored_clauses.BATCH_MARKS, grow)
        tags = snapshot.tag_names.tags
        return Mentioned(mentions, subjects, tags, phrases, lambda key: get_phrase(database.connection, key))

    return snapshot.remember_latest("mentioned", snapshot.model_state, arrange)


def tag_index(snapshot: Snapshot) -> TagIndex:
    return _beyond_other_edits(
        snapshot,
        "tag index",
        lambda: TagIndex(snapshot.tag_names.names, _tagged(snapshot), _mentioned(snapshot)),
    )


def require_limit(limit: object) -> None:
    if not isinstance(limit, int) or limit < 1:
        raise OptionError("collection.bad_limit", given=repr(limit))
