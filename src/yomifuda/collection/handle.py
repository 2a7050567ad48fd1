"""The object that users hold. It opens a transaction, and leaves the work to the other modules.

Those that bring in Numba are imported on use, so that a search starts quickly.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack, get_args

from yomifuda.collection import edits, reading, searching
from yomifuda.collection.browsing import browse
from yomifuda.collection.file import CollectionFile
from yomifuda.collection.filters import matching
from yomifuda.collection.overview import overview
from yomifuda.collection.reader_handle import WithReaders
from yomifuda.collection.records import Records, chosen_columns
from yomifuda.collection.summary import summarise
from yomifuda.core.documents import Document, DocumentTags
from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.executor import Progress, silent
from yomifuda.core.results import Added, Clash, Entry, Filter, Hit, Overview, Page, Summary, TopicSummary
from yomifuda.core.settings import Settings
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.output import OutputFile
from yomifuda.files.rows import TaggedRows
from yomifuda.files.tables import Table, Texts, object_table
from yomifuda.options import FitOptions, InputOptions, column_choice, require_known, settings_of
from yomifuda.store.documents import all_documents, delete_documents
from yomifuda.store.values import set_fact

if TYPE_CHECKING:
    from yomifuda.core.results import TagEvidence

Place = str | os.PathLike[str]


class Collection(WithReaders):
    """Documents with their topics, tags and search index, in one file. Made by `build` or `load`.

    Each change is written at once, whole or not at all. Threads and processes may share a collection.
    """

    def __init__(self, file: CollectionFile) -> None:
        self.file = file
        self.repeated_ids = 0  # rows of a fresh build whose id an earlier row had; they got #2, #3

    @classmethod
    def build(cls, table: Table, settings: Settings, progress: Progress = silent) -> Self:
        from yomifuda.collection.fitting import fit, storing

        file, records = CollectionFile(None), Records(table)
        with file.transaction() as connection:
            fit(connection, storing(connection, enumerate(records)), settings, progress)
            set_fact(connection, "headings", table.headings)
            set_fact(connection, "columns", chosen_columns(table))
        collection = cls(file)
        collection.repeated_ids = records.repeated_ids
        return collection

    @classmethod
    def load(cls, path: Place) -> Self:
        file = CollectionFile(Path(path))
        with file.reading():  # a wrong file is refused now, not at the first query
            return cls(file)

    def save(self, path: Place, *, overwrite: bool = False) -> None:
        """Copy the collection to `path`, where it lives from then on."""
        self.file.save(Path(path), overwrite)

    @property
    def path(self) -> Path | None:
        """None until it is saved."""
        return None if self.file.database.is_draft else self.file.database.path

    def close(self) -> None:
        """Let go of the file. A collection that was never saved is gone."""
        self.file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self.count()

    @property
    def settings(self) -> Settings:
        """Those of the last fit, with the bans and merges made since."""
        with self.file.reading() as view:
            return view.settings

    def get(self, id: str | int) -> Entry:
        with self.file.reading() as view:
            return reading.entry_of(view, searching.stored_document(view, id))

    def topics(self, **only: Unpack[Filter]) -> list[TopicSummary]:
        with self.file.reading() as view:
            return reading.topic_summaries(view, matching(view, only))

    def summary(self, by: str | None = None, *, limit: int = 20, **only: Unpack[Filter]) -> Summary:
        """Documents per tag; with `by`, the tags that set each value of that column apart from the rest."""
        with self.file.reading() as view:
            return summarise(view, matching(view, only), by, limit)

    def search(
        self, query: str = "", limit: int = 10, *, reader: str | None = None, **only: Unpack[Filter]
    ) -> list[Hit]:
        """The best matches. Any query is plain text; an empty one lists all that the filters leave.

        With a reader, pages at their level come first, and each hit lists the terms that they may not know.
        """
        with self.file.reading() as view:
            is_narrowed = reader is not None or any(only.values()) or not isinstance(limit, int)
            found = searching.run_query(view, query, None if is_narrowed else limit)
            return searching.hits(view, found, limit, reader, only)

    def similar(
        self, id: str | int, limit: int = 10, *, reader: str | None = None, **only: Unpack[Filter]
    ) -> list[Hit]:
        with self.file.reading() as view:
            return searching.hits(
                view, searching.likeness_query(view, searching.stored_document(view, id)), limit, reader, only
            )

    def browse(
        self,
        query: str = "",
        limit: int = 10,
        skip: int = 0,
        *,
        reader: str | None = None,
        **only: Unpack[Filter],
    ) -> Page:
        """Like `search`, with the number of matches by tag, topic and column."""
        with self.file.reading() as view:
            return browse(view, query, limit, skip, reader, only)

    def overview(self) -> Overview:
        with self.file.reading() as view:
            return overview(view)

    def why(self, id: str | int) -> "list[TagEvidence]":
        """The reasons for each of a document's tags, and where it mentions them."""
        from yomifuda.collection.inspecting import tag_evidence

        with self.file.reading() as view:
            return tag_evidence(view, searching.stored_document(view, id))

    def count(self, **only: Unpack[Filter]) -> int:
        with self.file.reading() as view:
            return int(matching(view, only).sum())

    @contextmanager
    def rows(
        self, query: str = "", **only: Unpack[Filter]
    ) -> Iterator[tuple[dict[str, str], Callable[[], TaggedRows], int]]:
        """The heading of each column, a way to read the tagged rows within the block, and their number."""
        with self.file.reading() as view:
            kept = matching(view, only) & (searching.run_query(view, query).scores > 0)
            yield view.fact("headings"), lambda: reading.tagged_rows(view, kept), int(kept.sum())

    def export(self, path: Place, query: str = "", **only: Unpack[Filter]) -> None:
        """Write the rows with their tags, in the format of the file's extension."""
        output = OutputFile(Path(path), [self.file.database.path])
        with self.rows(query, **only) as (headings, read_rows, _):
            output.write(headings, read_rows())

    def report(
        self,
        path: Place,
        *,
        by: str | Sequence[str] = (),
        columns: str | Sequence[str] = (),
        language: str | None = None,
    ) -> None:
        """Write one HTML file. It compares by each of `by`, and its examples show no column but `columns`."""
        from yomifuda.collection.report import gather
        from yomifuda.render.pages import report_page
        from yomifuda.render.saving import save_page

        by, columns = ([names] if isinstance(names, str) else names for names in (by, columns))
        with self.file.reading() as view:
            page = report_page((self.path or Path(path)).stem, gather(view, by, columns), language)
        save_page(Path(path), page, self.file.database.path)

    def _repr_html_(self) -> str:
        from yomifuda.render.pages import notebook_card

        return notebook_card(self.path.name if self.path else "Unsaved collection", self.overview())

    def table(self, make: Callable[[ColumnChoice], Table], choice: ColumnChoice) -> Table:
        """New rows, read by the columns that the collection was built from unless they have others."""
        with self.file.reading() as view:
            built_from = column_choice(view.fact("columns"))
        text = choice.text or built_from.text
        usual = ColumnChoice(text, choice.title or built_from.title, choice.id or built_from.id)
        for attempt in (usual, choice._replace(text=text)):
            with suppress(InputError):
                return make(attempt)
        return make(choice)

    def _table_of(self, texts: Texts | Table, options: InputOptions) -> Table:
        require_known(options, InputOptions)
        if isinstance(texts, Table):
            return texts
        items = list(texts) if isinstance(texts, Iterator) else texts  # it may be read twice
        encoding, sheet = options.get("encoding"), options.get("sheet")
        return self.table(lambda choice: object_table(items, choice, encoding, sheet), column_choice(options))

    def tag(self, texts: Texts, **options: Unpack[InputOptions]) -> list[list[str]]:
        """Tag new documents. The collection stays as it is."""
        return [result.tags for result in self.tag_documents(self._table_of(texts, options).documents())]

    def tag_details(self, texts: Texts, **options: Unpack[InputOptions]) -> list[DocumentTags]:
        return list(self.tag_documents(self._table_of(texts, options).documents(), why=True))

    def tag_documents(
        self, documents: Iterable[Document], why: bool = False, workers: int | None = None
    ) -> Iterator[DocumentTags]:
        from yomifuda.collection.changes import tag_new

        with self.file.reading() as view:
            return tag_new(view.tagger, view.topic_labels, documents, why, workers)

    def add(
        self,
        texts: Texts | Table,
        *,
        on_clash: Clash = "stop",
        workers: int | None = None,
        progress: Progress = silent,
        **options: Unpack[InputOptions],
    ) -> Added:
        """Add documents, leaving the tags and topics of the others as they are.

        One with a known id replaces the old one. `on_clash` says what happens if their texts are unrelated.
        """
        from yomifuda.collection.changes import add

        if on_clash not in get_args(Clash):
            raise OptionError(f"on_clash must be one of {', '.join(get_args(Clash))}, not {on_clash!r}")
        table = self._table_of(texts, options)
        with self.file.writing() as view:
            added = add(view, Records(table), on_clash, workers, progress)
            set_fact(view.connection, "headings", view.fact("headings") | table.headings)
        return added

    def remove(self, ids: str | int | Iterable[str | int]) -> int:
        """Returns how many were removed. If any id is unknown, none is."""
        with self.file.writing() as view:
            wanted = [ids] if isinstance(ids, str | int) else ids
            positions = sorted({searching.stored_document(view, id_).position for id_ in wanted})
            delete_documents(view.connection, positions)
            view.mark_dead(positions)
        return len(positions)

    def refit(
        self, *, method: str | None = None, progress: Progress = silent, **options: Unpack[FitOptions]
    ) -> None:
        """Learn again from all the documents. Bans and merges stay; topics and their labels are new."""
        from yomifuda.collection.fitting import fit

        require_known(options, FitOptions)
        with self.file.writing() as view:
            settings = settings_of(options, replace(view.settings, method=method or view.settings.method))
            settings = edits.with_earlier_rules(settings, view.settings)
            fit(view.connection, all_documents(view.connection), settings, progress)

    def rename_topic(self, topic: int | str, label: str | None) -> None:
        """`topic` is a number or a label. None restores the automatic label."""
        with self.file.writing() as view:
            edits.rename_topic(view, topic, label)

    def ban(self, *tags: str) -> None:
        """Never give these tags. Each document's next best takes the place."""
        self._change_rules(lambda settings: edits.with_ban(settings, tags))

    def merge(self, tag: str, *others: str) -> None:
        """Give `tag` in place of the others."""
        self._change_rules(lambda settings: edits.with_merge(settings, tag, others))

    def restore(self, *tags: str) -> None:
        """Take back a ban or a merge."""
        self._change_rules(lambda settings: edits.without_rules(settings, tags))

    def _change_rules(self, change: Callable[[Settings], Settings]) -> None:
        from yomifuda.collection.changes import apply_rules

        with self.file.writing() as view:
            apply_rules(view, change(view.settings))
