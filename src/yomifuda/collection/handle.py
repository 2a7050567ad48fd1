"""The object that users hold. Each method opens a transaction, and leaves the work to the other modules."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack, get_args

from yomifuda.collection import query as queries
from yomifuda.collection import search
from yomifuda.collection.query import matching, stored_document
from yomifuda.core import findings, results
from yomifuda.core.arrays import Bools
from yomifuda.core.documents import Document, DocumentTags, DocumentThemes
from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.executor import Progress, silent
from yomifuda.core.lazy import lazily
from yomifuda.core.results import Clash, Filter, Match, Period, Repeat
from yomifuda.core.settings import Settings, require_choice
from yomifuda.files.columns import ColumnChoice, assign_roles
from yomifuda.files.output import FindingsFile, OutputFile, PageFile
from yomifuda.files.rows import TaggedRows
from yomifuda.files.tables import Table, Texts, object_table
from yomifuda.files.wordlists import Terms, load_codebook, load_glossary
from yomifuda.messages import Message
from yomifuda.options import FitOptions, InputOptions, column_choice, require_known, settings_of
from yomifuda.store import answers as stored
from yomifuda.store.file import Store
from yomifuda.store.snapshot import Snapshot

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from yomifuda.collection import codebook as codebooks
    from yomifuda.collection import (
        corrections,
        edit,
        frames,
        glossary,
        glosses,
        ingest,
        page_fit,
        placement,
        readers,
        related,
        sources,
        summaries,
        themes,
    )
    from yomifuda.pipeline import Tagging
    from yomifuda.readers.model import Answers, KnowledgeModel
    from yomifuda.render import pages, plots
else:  # so that a search starts quickly
    codebooks, corrections, edit, themes = lazily(__package__, "codebook corrections edit themes")
    frames, related, summaries = lazily(__package__, "frames related summaries")
    glossary, glosses, page_fit, readers = lazily(__package__, "glossary glosses page_fit readers")
    ingest, placement, sources = lazily(__package__, "ingest placement sources")
    pages, plots = lazily("yomifuda.render", "pages plots")

Place = str | os.PathLike[str]
Names = str | Iterable[str]


class Collection:
    """Documents with their topics, tags and search index, in one file. Made by `build` or `load`.

    Each change is written at once, whole or not at all. Threads and processes may share a collection.
    """

    def __init__(self, path: Path | None) -> None:
        self._store, self._is_for_readers = Store(path, _index_again), False
        self._codebook: codebooks.Codebook | None = None
        self.repeated_ids = 0  # rows of a fresh build whose id an earlier row had; they got #2, #3

    @contextmanager
    def _reading(self) -> Iterator[Snapshot]:
        with self._store.reading() as snapshot:
            seen = snapshot.for_readers if self._is_for_readers else snapshot
            yield seen if self._codebook is None else seen.with_codebook(self._codebook)

    # The file

    @classmethod
    def build(cls, table: Table, settings: Settings, progress: Progress = silent) -> Self:
        collection = cls(None)
        with collection._store.creating() as connection:
            collection.repeated_ids = ingest.build(connection, table, settings, progress)
        return collection

    @classmethod
    def load(cls, path: Place) -> Self:
        return cls(Path(path))

    def save(self, path: Place, *, overwrite: bool = False) -> None:
        """Copy the collection to `path`, where it lives from then on. The readers there are kept."""
        self._store.save(Path(path), overwrite)

    def upgrade(self) -> bool:
        """Bring the file up to this release now, as its first change would. True if its format changed."""
        return self._store.upgrade()

    @property
    def path(self) -> Path | None:
        """None until it is saved."""
        return None if self._store.database.is_draft else self._store.database.path

    def was_read_from(self, path: Path) -> bool:
        """Whether this existing file is the collection's own, or gave it documents or lists."""
        with self._reading() as snapshot:
            return path.samefile(self._store.database.path) or sources.is_source(snapshot, path)

    def close(self) -> None:
        """Let go of the file. A collection that was never saved is gone."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Documents in

    def table(self, make: Callable[[ColumnChoice], Table], choice: ColumnChoice) -> Table:
        """New rows, read by the columns that the collection was built from unless they have others."""
        with self._reading() as snapshot:
            built_from, columns = column_choice(snapshot.fact("columns")), snapshot.headings
        return placement.table_like(built_from, columns, make, choice)

    def _table_of(self, texts: Texts | Table, options: InputOptions) -> Table:
        require_known(options, InputOptions)
        if isinstance(texts, Table):
            return texts
        items = list(texts) if isinstance(texts, Iterator) else texts  # it may be read twice
        reading = options.get("encoding"), options.get("sheet"), options.get("header_row")
        return self.table(lambda choice: object_table(items, choice, *reading), column_choice(options))

    def tag(self, texts: Texts, **options: Unpack[InputOptions]) -> list[list[str]]:
        """Tag new documents. The collection stays as it is."""
        return [result.tags for result in self.tag_documents(self._table_of(texts, options).documents())]

    def tag_details(self, texts: Texts, **options: Unpack[InputOptions]) -> list[DocumentTags]:
        return list(self.tag_documents(self._table_of(texts, options).documents(), why=True))

    def tag_documents(
        self,
        documents: Iterable[Document],
        why: bool = False,
        workers: int | None = None,
        progress: Progress = silent,
    ) -> "Tagging":
        from yomifuda import pipeline

        with self._reading() as snapshot:
            tagger, labels = snapshot.tagger, snapshot.topic_labels
        tagger = replace(tagger, settings=replace(tagger.settings, why=why))
        return pipeline.apply(tagger, labels, documents, workers, progress)

    def add(
        self,
        texts: Texts | Table,
        *,
        on_clash: Clash = "stop",
        on_repeat: Repeat = "stop",
        workers: int | None = None,
        progress: Progress = silent,
        **options: Unpack[InputOptions],
    ) -> results.Added:
        """Add documents, leaving the tags and topics of the others as they are.

        `on_clash` says what happens when a stored id comes with other content, and `on_repeat` when a row
        may be a stored one or a new answer just like it.
        """
        table = self._table_of(texts, options)
        with self._store.writing() as snapshot:
            placed = placement.Placement(snapshot, table, on_clash, on_repeat)
            if obstacle := placed.obstacle():
                raise InputError(obstacle)
            if placed.stored:
                progress(Message("collection.adding"), 0, placed.stored)
                ingest.add(snapshot, placed, workers, progress)
            if placed.replaced:
                self._hide_lost_words()
            return placed.record()

    def preview_add(
        self,
        texts: Texts | Table,
        *,
        on_clash: Clash = "stop",
        on_repeat: Repeat = "stop",
        **options: Unpack[InputOptions],
    ) -> results.AddPreview:
        """What `add` would do. The collection stays as it is."""
        table = self._table_of(texts, options)
        with self._store.reading() as snapshot:
            return placement.Placement(snapshot, table, on_clash, on_repeat).preview()

    def remove(self, ids: str | int | Iterable[str | int]) -> int:
        """Returns how many were removed. If any id is unknown, none is."""
        with self._store.writing() as snapshot:
            count = edit.remove(snapshot, [ids] if isinstance(ids, str | int) else ids)
            self._hide_lost_words()
        return count

    def _hide_lost_words(self) -> None:
        with self._reading() as changed:
            edit.hide_lost_words(changed)
            corrections.drop_lost_words(changed)

    def refit(
        self,
        *,
        method: str | None = None,
        codebook: Terms | None = None,
        new_themes: bool = False,
        progress: Progress = silent,
        **options: Unpack[FitOptions],
    ) -> results.Refitted:
        """Learn again from all the documents. Rules and answers stay, and labels follow their documents.

        The themes stay too, unless `codebook` gives others or `new_themes` has them found afresh.
        """
        require_known(options, FitOptions)

        def learn(snapshot: Snapshot) -> results.Refitted:
            earlier = replace(snapshot.settings, method=method or snapshot.settings.method)
            settings = settings_of({**options, "codebook": codebook}, earlier, snapshot.vocabulary)
            return ingest.refit(snapshot, settings, new_themes, progress)

        return self._store.refit(learn)

    # Corrections

    @property
    def settings(self) -> Settings:
        """Those of the last fit, with the rules made since."""
        with self._reading() as snapshot:
            return snapshot.settings

    def rules(self) -> results.Rules:
        with self._reading() as snapshot:
            return snapshot.tag_names.in_force()

    def rename_topic(self, topic: int | str, label: str | None) -> None:
        """`topic` is a number or a label. None restores the automatic label."""
        with self._editing("topic", topic) as snapshot:
            edit.rename_topic(snapshot, topic, label)

    def date_orders(self) -> list[results.DateOrders]:
        """The columns that need `read_column_as`, or needed it."""
        with self._reading() as snapshot:
            return queries.date_orders(snapshot)

    def read_column_as(self, column: str, reading: results.Reading) -> None:
        """Settle the order of a column's dates, or make it text."""
        require_choice("reading", reading, get_args(results.Reading))
        with self._store.writing() as snapshot:
            edit.read_column_as(snapshot, column, reading)

    def ban(self, *tags: str) -> None:
        """Never give these tags. Each document's next best takes the place."""
        with self._editing("tag", *tags) as snapshot:
            edit.ban(snapshot, tags)

    def merge(self, tag: str, *others: str) -> None:
        """Give `tag` in place of the others."""
        with self._editing("tag", tag) as snapshot:
            edit.merge(snapshot, tag, others)

    def restore(self, *tags: str) -> None:
        """Take back the latest ban or merge that names each tag."""
        with self._editing("tag", *tags) as snapshot:
            edit.restore(snapshot, tags)

    def edit_theme(self, name: str, *, add: Names = (), drop: Names = (), rename: str | None = None) -> int:
        """Make or change a theme, and return how many documents it gained, lost or changed the tone of.

        A new theme with no words gets those that its name suggests. Taking another's name merges the two.
        """
        with self._editing("theme", name) as snapshot:
            return corrections.edit_theme(snapshot, name, add, drop, rename)

    def reject_words(self, theme: str, words: Names) -> None:
        """Stop suggesting these for the theme, as happens to words that are dropped from it."""
        with self._editing("theme", theme) as snapshot:
            corrections.reject_words(snapshot, theme, words)

    def delete_theme(self, name: str) -> int:
        """Returns how many documents had it."""
        with self._editing("theme", name) as snapshot:
            return corrections.delete_theme(snapshot, name)

    def edit_document(
        self,
        id: str | int,
        *,
        add: Names = (),
        drop: Names = (),
        add_themes: Names = (),
        drop_themes: Names = (),
        tone: str | None = None,
        reset: bool = False,
    ) -> int:
        """Correct its tags and themes. Returns 1 if that changed it, else 0.

        `tone` is about `add_themes`, or without any the whole document's. `reset` drops earlier corrections.
        """
        with self._editing("document", id) as snapshot:
            return corrections.edit_document(
                snapshot, id, (add, drop), (add_themes, drop_themes), tone, reset
            )

    def undo(self) -> results.Undone:
        """Take back the latest edit of a theme, document, tag or label, and say which that was."""
        with self._store.writing() as snapshot:
            return edit.undo(snapshot)

    def edits(self) -> list[results.Undone]:
        """Those that `undo` can take back, the latest first."""
        with self._reading() as snapshot:
            return [results.Undone(kind, name) for kind, name, _ in reversed(snapshot.fact("history"))]

    @contextmanager
    def _editing(self, kind: str, *names: object) -> Iterator[Snapshot]:
        with self._store.writing() as snapshot, edit.undoable(snapshot, kind, ", ".join(map(str, names))):
            yield snapshot

    # Queries

    def __len__(self) -> int:
        return self.count()

    def count(self, query: str = "", *, match: Match = "any", **only: Unpack[Filter]) -> int:
        with self._reading() as snapshot:
            return int(search.selected(snapshot, query, match, only).sum())

    def get(self, id: str | int) -> results.Entry:
        with self._reading() as snapshot:
            return queries.entry_of(snapshot, stored_document(snapshot, id))

    def cells(self, id: str | int) -> dict[str, str]:
        """A document's other columns as text, without the empty ones."""
        with self._reading() as snapshot:
            return queries.other_cells(snapshot, queries.entry_of(snapshot, stored_document(snapshot, id)))

    def why(self, id: str | int) -> list[results.TagEvidence]:
        """The reasons for each of a document's tags, and where it mentions them."""
        with self._reading() as snapshot:
            return queries.tag_evidence(snapshot, stored_document(snapshot, id))

    def search(
        self,
        query: str = "",
        limit: int = 10,
        *,
        match: Match = "any",
        reader: str | None = None,
        **only: Unpack[Filter],
    ) -> list[results.Hit]:
        """The best matches for any or all words of the query. It may hold "a phrase" and -unwanted words.

        An empty query lists all that the filters leave.
        With a reader, pages at their level come first, and each hit lists the terms that they may not know.
        """
        with self._reading() as snapshot:
            is_narrowed = reader is not None or any(only.values()) or not isinstance(limit, int)
            found = search.run_query(snapshot, query, match, None if is_narrowed else limit)
            return search.hits(snapshot, found, limit, reader, only)

    def related(self, query: str, limit: int = 10, **only: Unpack[Filter]) -> list[results.Count]:
        """The collection's words that are close to the query's and find other documents, with counts."""
        with self._reading() as snapshot:
            return related.related_words(snapshot, query, limit, only)

    def similar(
        self, id: str | int, limit: int = 10, *, reader: str | None = None, **only: Unpack[Filter]
    ) -> list[results.Hit]:
        with self._reading() as snapshot:
            found = search.likeness_query(snapshot, stored_document(snapshot, id))
            return search.hits(snapshot, found, limit, reader, only)

    def browse(
        self,
        query: str = "",
        limit: int = 10,
        skip: int = 0,
        *,
        match: Match = "any",
        reader: str | None = None,
        **only: Unpack[Filter],
    ) -> results.Page:
        """Like `search`, with the number of matches by tag, topic and column."""
        with self._reading() as snapshot:
            return summaries.browse(snapshot, query, match, limit, skip, reader, only)

    def topics(self, **only: Unpack[Filter]) -> list[results.TopicSummary]:
        with self._reading() as snapshot:
            return summaries.topic_summaries(snapshot, matching(snapshot, only))

    def summary(
        self, by: str | None = None, *, period: Period | None = None, limit: int = 20, **only: Unpack[Filter]
    ) -> results.Summary:
        """Documents per tag; with `by`, the tags that set each value of that column apart from the rest."""
        with self._reading() as snapshot:
            return summaries.summarise(snapshot, matching(snapshot, only), by, limit, period)

    def overview(self) -> results.Overview:
        with self._reading() as snapshot:
            return summaries.overview(snapshot)

    # Themes

    def themes(
        self,
        by: str | None = None,
        *,
        period: Period | None = None,
        codebook: Terms | None = None,
        **only: Unpack[Filter],
    ) -> findings.Themes:
        """Each theme's documents, praise, complaints and quotes; with `by`, a cross-table and findings."""
        with self.with_codebook(codebook)._reading() as snapshot:
            return themes.summarise_themes(snapshot, only, by, period)

    def with_codebook(self, codebook: Terms | None) -> Self:
        """This collection as it would read with these themes. The stored ones stay."""
        other = copy(self)
        if codebook is not None:
            with self._reading() as snapshot:
                other._codebook = codebooks.completed(snapshot, load_codebook(codebook))
        return other

    def codebook(self) -> dict[str, list[str]]:
        """Each theme's words."""
        with self._reading() as snapshot:
            return {name: list(words) for name, words in snapshot.codebook.items()}

    def suggest_themes(self) -> findings.ThemeSuggestions:
        """Further words for each theme, and the largest subjects that none has."""
        with self._reading() as snapshot:
            return codebooks.suggest(snapshot)

    def themes_of(self, id: str | int) -> DocumentThemes:
        with self._reading() as snapshot:
            return codebooks.coding_of(snapshot).of_document(
                snapshot.slots[stored_document(snapshot, id).position]
            )

    def clauses(self, id: str | int) -> list[findings.Clause]:
        """A document's clauses, each with its place, themes and tone."""
        with self._reading() as snapshot:
            return themes.document_clauses(snapshot, stored_document(snapshot, id))

    def passages(self, id: str | int, **only: Unpack[Filter]) -> findings.Passages:
        """Where a document has the clauses that the filters `theme`, `tone` and `said` count."""
        with self._reading() as snapshot:
            return queries.counted_clauses(
                snapshot, snapshot.slots[stored_document(snapshot, id).position], only
            )

    def export_themes(
        self,
        path: Place,
        by: str | None = None,
        *,
        period: Period | None = None,
        language: str | None = None,
        **only: Unpack[Filter],
    ) -> findings.Themes:
        """Write what `themes` returns, as a workbook, an HTML page or a CSV table, and return it."""
        output = FindingsFile(Path(path), is_protected=self.was_read_from)
        with self.rows(**only) as (headings, read_rows, _), queries.naming_long_cells(read_rows()) as rows:
            result = self.themes(by, period=period, **only)
            themes.write_themes(output, (self.path or Path(path)).stem, result, headings, rows, language)
        return result

    # Documents out

    @contextmanager
    def rows(
        self, query: str = "", *, match: Match = "any", **only: Unpack[Filter]
    ) -> Iterator[tuple[dict[str, str], Callable[[], TaggedRows], int]]:
        """The heading of each column, a way to read the tagged rows within the block, and their number."""
        with self._reading() as snapshot:
            kept = _whole_rows(snapshot, query, match, only)
            yield dict(snapshot.headings), lambda: queries.tagged_rows(snapshot, kept), int(kept.sum())

    def export(
        self,
        path: Place,
        query: str = "",
        *,
        match: Match = "any",
        ranked: bool = False,
        reader: str | None = None,
        **only: Unpack[Filter],
    ) -> None:
        """Write the rows with their tags, in the format of the file's extension.

        They are as they came or, if `ranked`, in the order that `search` gives this `reader`.
        """
        output = OutputFile(Path(path), is_protected=self.was_read_from)
        with self._reading() as snapshot:
            kept = _whole_rows(snapshot, query, match, only)
            order = search.ranked(snapshot, query, match, reader, only) if ranked else None
            with queries.naming_long_cells(queries.tagged_rows(snapshot, kept, order)) as rows:
                output.write(dict(snapshot.headings), rows, themes=True)

    def report(
        self,
        path: Place,
        *,
        by: str | Sequence[str] = (),
        period: Period | None = None,
        columns: str | Sequence[str] = (),
        language: str | None = None,
    ) -> None:
        """Write one HTML file. It compares by each of `by`, and its examples show no column but `columns`."""
        output = PageFile(Path(path), is_protected=self.was_read_from)
        by, columns = ([names] if isinstance(names, str) else names for names in (by, columns))
        with self._reading() as snapshot:
            report = summaries.report(snapshot, by, columns, period)
            periods = summaries.periods_of(snapshot, by, period).items()
            found = [self.themes(name, period=own) for name, own in periods] or [self.themes()]
        output.write(pages.report_page((self.path or Path(path)).stem, report, found, language))

    # Notebooks

    def to_frame(self, query: str = "", *, match: Match = "any", **only: Unpack[Filter]) -> "DataFrame":
        """The exported rows, with lists of tags and themes. The index is each document's position."""
        with self._reading() as snapshot:
            return frames.rows_frame(snapshot, _whole_rows(snapshot, query, match, only))

    def document_topics(
        self, query: str = "", *, match: Match = "any", **only: Unpack[Filter]
    ) -> "DataFrame":
        """Documents x topics, indexed as `to_frame` is. Each row sums to 1; `auto_topic` is its largest."""
        with self._reading() as snapshot:
            return frames.document_topics(snapshot, search.selected(snapshot, query, match, only))

    def topic_terms(self) -> "DataFrame":
        """Topics x terms: the probability of each term in each topic."""
        with self._reading() as snapshot:
            return frames.topic_terms(snapshot)

    def plot_topics(self, limit: int = 20, *, ax: "Axes | None" = None, **only: Unpack[Filter]) -> "Axes":
        """The largest topics, with their terms."""
        queries.require_limit(limit)
        return plots.topics_plot(self.topics(**only)[:limit], ax)

    def plot_themes(
        self,
        by: str | None = None,
        *,
        period: Period | None = None,
        limit: int = 20,
        ax: "Axes | None" = None,
        **only: Unpack[Filter],
    ) -> "Axes":
        """The largest themes, with their praise and complaints; with `by`, their share of each group."""
        queries.require_limit(limit)
        return plots.themes_plot(self.themes(by, period=period, **only), limit, ax)

    def _repr_html_(self) -> str:
        return pages.notebook_card(
            self.path.name if self.path else Message("collection.unsaved"), self.overview()
        )

    # Readers

    def knowledge_model(
        self, method: str = "default", others: "Sequence[Answers] | None" = None, seed: int = 1
    ) -> "KnowledgeModel":
        """`others` holds other readers' answers. Without it, those of the collection's readers are used."""
        with self._reading() as snapshot:
            known = list(stored.all_answers(snapshot.connection).values()) if others is None else others
            return readers.knowledge_model(snapshot, method, known, seed)

    def knowledge(self, reader: str, may_be_new: bool = False) -> "readers.Knowledge":
        """A reader's answers, with the model to pass them to."""
        with self._reading() as snapshot:
            return readers.knowledge_of(snapshot, reader, may_be_new)

    def answer(self, reader: str, answers: Mapping[str, bool | None]) -> None:
        """Record whether a reader, who may be new, knows these terms. None takes an answer back."""
        with self._reading() as snapshot:  # one within a write starts with nothing cached
            listed = snapshot.listed_terms
        with self._store.transaction(changes_state=False, lock="patiently") as connection:
            readers.record_answers(connection, listed, reader, answers)

    def explain(self, text: str, reader: str, *, page: str | int | None = None) -> list[results.Gloss]:
        """Each use, in any text, of a term that this reader probably does not know.

        The text is never quoted to explain itself; nor is `page`, the id of the document that it is from.
        """
        with self._reading() as snapshot:
            slot = -1 if page is None else snapshot.slots[stored_document(snapshot, page).position]
            return glosses.glosses(snapshot, text, readers.knowledge_of(snapshot, reader), slot)

    def reading_order(self, id: str | int, reader: str, limit: int = 3) -> list[results.ReadingStep]:
        """The few pages that teach what this one assumes and the reader lacks, the most basic first."""
        queries.require_limit(limit)
        with self._reading() as snapshot:
            slot = snapshot.slots[stored_document(snapshot, id).position]
            return page_fit.reading_order(
                snapshot, slot, readers.knowledge_of(snapshot, reader).chances, limit
            )

    def undefined_terms(self, limit: int = 30) -> list[results.UndefinedTerm]:
        """The terms most in need of a definition: many readers lack them, and many pages use them."""
        queries.require_limit(limit)
        with self._reading() as snapshot:
            return glossary.undefined_terms(snapshot, limit)

    def define(self, definitions: Mapping[str, str | None] | Place) -> int:
        """Set definitions, from a mapping or a table, at once. Returns how many were set or taken back.

        None takes one back, and a blank changes nothing.
        """
        given = load_glossary(definitions) if isinstance(definitions, str | os.PathLike) else definitions
        with self._store.writing() as snapshot:
            return glossary.define(snapshot, given)

    def definitions(self) -> dict[str, str]:
        """Those set with `define`. They come before those of the `glossary` option."""
        with self._reading() as snapshot:
            return dict(snapshot.fact("definitions"))

    def team_gaps(self, limit: int = 30) -> list[results.Gap]:
        """Every term that most readers said they lack, and then, up to `limit`, those they probably lack."""
        with self._reading() as snapshot:
            return glossary.team_gaps(snapshot, limit)

    def add_reader(self, reader: str) -> None:
        """With no answers yet. A name that is taken, in any case or width, is refused."""
        with self._store.transaction(changes_state=False) as connection:
            readers.add_reader(connection, reader)

    def delete_reader(self, reader: str) -> None:
        with self._store.transaction(changes_state=False) as connection:
            stored.delete_reader(connection, readers.require_reader(connection, reader))

    def readers(self) -> dict[str, dict[str, bool]]:
        """Each reader's answers, oldest first."""
        with self._store.database.transaction() as connection:
            return stored.all_answers(connection)

    def reader_tokens(self) -> dict[str, str]:
        """The secret of each reader's own link in the web app."""
        with self._store.database.transaction() as connection:
            return stored.tokens(connection)

    def reader_with_token(self, token: str) -> str | None:
        with self._store.database.transaction() as connection:
            return stored.reader_with_token(connection, token) if token.isascii() else None

    def shared_columns(self) -> list[str]:
        with self._reading() as snapshot:
            return list(snapshot.for_readers.headings)

    def shareable_columns(self) -> list[str]:
        """All but those of ids, titles, texts and tags, which readers always see."""
        with self._reading() as snapshot:
            roles = assign_roles(column_choice(snapshot.fact("columns")), snapshot.headings)
            return [name for name in snapshot.headings if not any(name in role for role in roles)]

    def share_columns(self, *names: str) -> None:
        """Let readers' links show these columns, and no others."""
        with self._store.writing() as snapshot:
            edit.share_columns(snapshot, names)

    def for_readers(self) -> Self:
        """This collection as a reader's link sees it: with the shared columns only."""
        limited = copy(self)
        limited._is_for_readers = True
        return limited


def _whole_rows(snapshot: Snapshot, query: str, match: Match, only: Filter) -> Bools:
    if snapshot.is_for_readers:
        raise OptionError("collection.not_shared")
    return search.selected(snapshot, query, match, only)


def _index_again(snapshot: Snapshot) -> None:
    ingest.index_again(snapshot)
