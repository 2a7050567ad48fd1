"""A table's rows as a collection takes them: their ids and columns, and what `add` does with each."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import count, groupby
from pathlib import Path
from typing import NamedTuple, get_args

from yomifuda.analytics.drift import Familiarity, refit_advice
from yomifuda.analytics.likeness import describes_the_export
from yomifuda.collection.repeats import Content, Twins, text_mark
from yomifuda.collection.sources import has_known_content, is_known_folder, paths_of, record_sources
from yomifuda.core.arrays import batched
from yomifuda.core.documents import Document
from yomifuda.core.errors import InputError
from yomifuda.core.names import find_name
from yomifuda.core.results import Added, AddPreview, Clash, IncomingRow, Repeat, RowSample
from yomifuda.core.settings import require_choice
from yomifuda.core.spool import Spool, Spooled
from yomifuda.files.columns import ColumnChoice, assign_roles
from yomifuda.files.rows import JsonRow, cell_text
from yomifuda.files.tables import Table, TablePart
from yomifuda.messages import Message
from yomifuda.options import column_choice
from yomifuda.store.documents import document_at, document_with_id, storable
from yomifuda.store.snapshot import Snapshot
from yomifuda.store.values import set_fact

_EXAMPLES, _EXAMPLE_LENGTH = 3, 60
_ROWS_AT_ONCE = 200


class NewRow(NamedTuple):
    id: str
    given_id: str
    document: Document
    row: bytes
    cells: dict[str, str]  # of the columns that documents can be filtered and grouped by
    title_and_tags: dict[str, str]
    origin: Path | None


class _Outline(NamedTuple):
    """What stays in memory of a `NewRow` while it is placed."""

    id: str
    given_id: str
    cells: dict[str, str]
    origin: Path | None


class NewRows:
    """A row with no id gets one from its content. A repeated id gets #2, #3, so that no row is lost.

    A column takes the name of an earlier one whose heading differs only in case, width or padding, or that
    also held the text, title or id.
    """

    def __init__(self, table: Table, snapshot: Snapshot | None = None) -> None:
        self._table = table
        self.repeated_ids = 0
        self.headings = dict(snapshot.headings) if snapshot else {}
        self.columns: list[set[str]] = []  # of each input, by their names in the collection
        self._roles = (
            assign_roles(column_choice(snapshot.fact("columns")), self.headings) if snapshot else None
        )

    def __iter__(self) -> Iterator[NewRow]:
        uses: Counter[str] = Counter()
        for part in self._table.parts:
            names: dict[str, str] = {}
            renamed, compared, others = dict[str, str](), set[str](), set[str]()
            for given_id, row, document in map(part.record, part.read_rows()):
                if len(names) < len(part.headings):
                    self._name_columns(part, names)
                    renamed = {column: name for column, name in names.items() if column != name}
                    compared = {*part.roles.title, *part.roles.tags}
                    others = names.keys() - compared - {*part.roles.text, *part.roles.id}
                fields = JsonRow(row.place, row.as_json()).renamed(renamed) if renamed else row.as_json()
                given_id = storable(given_id.strip())
                id_ = first_choice = given_id or _content_id(fields)
                self.repeated_ids += bool(given_id and uses[id_])
                while uses[id_]:
                    uses[first_choice] += 1
                    id_ = f"{first_choice}#{uses[first_choice]}"
                uses[id_] += 1
                values = row.fields().items()
                cells = {names[name]: cell_text(value).strip() for name, value in values if name in others}
                more = {names[name]: cell_text(value) for name, value in values if name in compared}
                yield NewRow(
                    id_, given_id, document, fields, cells, more, part.source.path if part.source else None
                )
            self.columns.append(set(names.values()))

    def _name_columns(self, part: TablePart, names: dict[str, str]) -> None:
        pairs = zip(part.roles[:3], self._roles or (), strict=False)
        by_role = {new[0]: old[0] for new, old in pairs if len(new) == len(old) == 1}
        free = dict.fromkeys(
            name for name in self.headings if name not in part.headings and name not in names.values()
        )
        for column, heading in part.headings.items():
            if column not in names:
                name = column if column in self.headings else find_name(column, free) or by_role.get(column)
                names[column] = name if name in free else column
                free.pop(names[column], None)
                self.headings.setdefault(names[column], heading)


def _content_id(row: bytes) -> str:
    return hashlib.blake2b(row, digest_size=8).hexdigest()


class Placement:
    """What adding a table would do. Rows are named by their place in it, and stored rows by position."""

    def __init__(self, snapshot: Snapshot, table: Table, on_clash: Clash, on_repeat: Repeat) -> None:
        require_choice("on_clash", on_clash, get_args(Clash))
        require_choice("on_repeat", on_repeat, get_args(Repeat))
        self._snapshot, self._on_clash, self._on_repeat = snapshot, on_clash, on_repeat
        self._table, self.incoming = table, NewRows(table, snapshot)
        self._rows, contents = list[_Outline](), list[Content]()
        self._batches, spool = list[Spooled](), Spool()
        for batch in batched(self.incoming, _ROWS_AT_ONCE):
            self._batches.append(spool.keep(batch))
            for row in batch:
                cells = row.cells | row.title_and_tags if row.title_and_tags else row.cells
                self._rows.append(_Outline(row.id, row.given_id, row.cells, row.origin))
                contents.append(Content(row.given_id, text_mark(storable(row.document.text)), cells))
        rows = self._rows
        paths = {row.origin for row in rows if row.origin}
        # An export may number its rows from 1 again, but a path in a folder names one note for good.
        own_folders = {path for path in paths if is_known_folder(snapshot, path) and on_clash == "stop"}
        twins = Twins(snapshot, contents, self._compared(contents))

        twins.pair_by_id()
        clashing = [place for place in self._holders(twins.pairs) if rows[place].origin not in own_folders]
        if on_clash != "replace" and len(clashing) > len(twins.pairs) / 10:  # ids then agree only by chance
            twins.keep_only(filter(twins.is_distinctive, twins.pairs))
        are_row_numbers = len(rows) > 1 and describes_the_export("#", [row.given_id for row in rows])
        doubtful = twins.pair_by_content(
            trusts_ids=on_clash == "replace" or not (clashing or are_row_numbers)
        )
        seen = {path for path in paths if doubtful and has_known_content(snapshot, path)}
        self._doubtful = sorted(place for place in doubtful if rows[place].origin not in seen)
        if on_repeat == "add" and self._doubtful:
            twins.keep_only(twins.pairs.keys() - self._doubtful)

        self._known = twins.pairs
        self._clashing = self._holders(self._known)
        held = set(self._clashing.values())
        for place, position in twins.edited().items():
            if place not in self._clashing and position not in held:
                self._clashing[place] = position
                held.add(position)
        self._replacing = {
            place: position
            for place, position in self._clashing.items()
            if on_clash == "replace" or rows[place].origin in own_folders
        }
        if on_clash == "replace":  # a row that brings a further column replaces its twin
            self._replacing |= {
                place: position for place, position in self._known.items() if self._has_more(place, position)
            }
        self.replaced = list(self._replacing.values())
        self.unchanged = len(self._known.keys() - self._replacing.keys())
        self.stored = len(rows) - self.unchanged
        self.added = self.stored - len(self.replaced)

    def _whole(self, places: Iterable[int]) -> Iterator[NewRow]:
        for number, some in groupby(places, lambda place: place // _ROWS_AT_ONCE):
            batch = self._batches[number].load()
            yield from (batch[place % _ROWS_AT_ONCE] for place in some)

    def _start_of(self, place: int) -> str:
        return _start(next(self._whole([place])).document.text)

    def _compared(self, rows: Sequence[Content]) -> list[str]:
        shared = set(self._snapshot.headings).intersection(
            *self.incoming.columns, set().union(*(row.cells for row in rows))
        )
        return [
            name
            for name in sorted(shared)
            if not describes_the_export(name, [row.cells.get(name, "") for row in rows])
        ]

    def _holders(self, known: dict[int, int]) -> dict[int, int]:
        """The stored rows that have the ids of rows with other content."""
        holders, twin_of = {}, {position: place for place, position in known.items()}
        for place, row in enumerate(self._rows):
            if (
                row.given_id
                and place not in known
                and (old := document_with_id(self._snapshot.connection, row.id))
            ):
                twin = twin_of.get(old.position)
                if (
                    twin is None or self._rows[twin].given_id != row.given_id
                ):  # or else the input repeats the id
                    holders[place] = old.position
        return holders

    def _has_more(self, place: int, position: int) -> bool:
        stored = JsonRow("", document_at(self._snapshot.connection, position).row).fields()
        return any(cell and name not in stored for name, cell in self._rows[place].cells.items())

    @property
    def missing_columns(self) -> list[str]:
        return [
            name
            for name in self._snapshot.headings
            if name and not all(name in each for each in self.incoming.columns)
        ]

    @property
    def new_columns(self) -> list[str]:
        return [name for name in self.incoming.headings if name and name not in self._snapshot.headings]

    def obstacle(self) -> Message | None:
        """Why nothing may be added until the user chooses."""
        unsettled = sorted(self._clashing.keys() - self._replacing.keys())
        if unsettled and self._on_clash == "stop":
            row = self._rows[unsettled[0]]
            if document_with_id(self._snapshot.connection, row.given_id):
                return Message("collection.clash", id=row.given_id)
            return Message("columns.edited_rows", count=len(unsettled), example=self._start_of(unsettled[0]))
        if self._doubtful and self._on_repeat == "stop":
            example = self._start_of(self._doubtful[0])
            return Message("columns.doubtful_rows", count=len(self._doubtful), example=example)
        return None

    def preview(self) -> AddPreview:
        def sample(places: Collection[int]) -> RowSample:
            first = sorted(places)[:_EXAMPLES]
            return RowSample(len(places), [self._example(place) for place in first])

        doubtful = set(self._doubtful if self._on_repeat == "stop" else ())
        clashing = self._clashing.keys() - self._replacing.keys() if self._on_clash == "stop" else set()
        known = self._known.keys() - doubtful - self._replacing.keys()
        new = set(range(len(self._rows))).difference(known, doubtful, clashing, self._replacing)
        samples = map(sample, (new, known, self._replacing, clashing, doubtful))
        return AddPreview._make([*samples, self.missing_columns, self.new_columns, self.obstacle() or ""])

    def _example(self, place: int) -> IncomingRow:
        row, position = self._rows[place], self._known.get(place, self._clashing.get(place))
        old = None if position is None else document_at(self._snapshot.connection, position)
        return IncomingRow(
            row.given_id,
            self._start_of(place),
            old.id if old else "",
            _start(old.document.text) if old else "",
        )

    def rows(self) -> Iterator[tuple[int, NewRow]]:
        """Those to store, each with its position and an id that is free. Both are settled by this call."""
        connection, positions = self._snapshot.connection, count(len(self._snapshot.slots))
        placed, taken, repeats = list[tuple[int, str]](), set[str](), Counter[str]()
        places = [at for at in range(len(self._rows)) if at in self._replacing or at not in self._known]
        for place, row in zip(places, self._whole(places), strict=True):
            if (position := self._replacing.get(place)) is not None:
                placed.append((position, document_at(connection, position).id))
                continue
            id_, stem = row.id, row.given_id or _content_id(row.row)
            if row.given_id and place in self._clashing:
                id_ = stem = f"{row.id}~{_content_id(row.row)[:8]}"
            while id_ in taken or document_with_id(connection, id_):
                repeats[stem] += 1
                id_ = f"{stem}#{repeats[stem] + 1}"
            taken.add(id_)
            placed.append((next(positions), id_))
        rows = zip(placed, self._whole(places), strict=True)
        return ((position, row._replace(id=id_)) for (position, id_), row in rows)

    def record(self) -> Added:
        """Note the input's columns and files, once its rows are stored."""
        connection, drift = self._snapshot.connection, self._snapshot.fact("drift")
        set_fact(connection, "headings", self.incoming.headings)
        record_sources(connection, paths_of(self._table))
        advice = refit_advice(Familiarity(**drift["fitted"]), Familiarity(**drift["added"]))
        counts = self.added, len(self.replaced), self.unchanged, self.incoming.repeated_ids
        return Added(*counts, advice, self.missing_columns, self.new_columns)


def _start(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _EXAMPLE_LENGTH else f"{line[:_EXAMPLE_LENGTH]}…"


def table_like(
    built_from: ColumnChoice,
    columns: Collection[str],
    make: Callable[[ColumnChoice], Table],
    choice: ColumnChoice,
) -> Table:
    """Read by the columns that the collection was built from, less any that the input lacks."""
    usual, first_error = built_from, None
    while True:
        try:
            title = usual.title if choice.title is None else choice.title
            table = make(ColumnChoice(choice.text or usual.text, title, choice.id or usual.id))
        except InputError as error:
            problem = error.message.parameters.get("problem")
            missing = problem.parameters.get("column") if isinstance(problem, Message) else None
            if missing not in usual.names() or missing in choice.names():
                raise (first_error if first_error and problem and not missing else error) from None
            first_error = first_error or (error if missing in usual.text else None)
            title, id_ = (None if name == missing else name for name in (usual.title, usual.id))
            usual = ColumnChoice(tuple(name for name in usual.text if name != missing), title, id_)
            continue
        guesses = (part.guessed_text_column for part in table.parts)
        if first_error and any(guess and find_name(guess, columns) for guess in guesses):
            raise first_error  # a product's name is no stand-in for the text
        return table
