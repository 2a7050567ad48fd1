"""Changes that leave the topics where they are: adding, removing, and editing tags."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

import numpy as np

from yomifuda.collection.drift import Familiarity, refit_advice
from yomifuda.collection.fitting import index_stored, put_results, put_rules, put_tags, storing
from yomifuda.collection.records import Record, Records, are_related, content_id
from yomifuda.collection.view import View
from yomifuda.core.documents import Document, DocumentTags
from yomifuda.core.errors import InputError
from yomifuda.core.executor import Progress, Threads
from yomifuda.core.results import Added, Clash
from yomifuda.core.settings import Settings
from yomifuda.store.documents import StoredDocument, delete_documents, document_with_id
from yomifuda.store.values import delete_arrays, set_fact
from yomifuda.tagging.labels import describe_topics
from yomifuda.tagging.ranked import Ranked, joined
from yomifuda.tagging.reading import TermFinder
from yomifuda.tagging.results import results_of
from yomifuda.tagging.tagger import Tagger


def tag_new(
    tagger: Tagger, labels: list[str], documents: Iterable[Document], why: bool, workers: int | None
) -> Iterator[DocumentTags]:
    for found in TermFinder(tagger.settings).find_all(documents, Threads(workers)):
        mentions = tagger.mentions_in(found.shard)
        topic_counts = tagger.fold_in(mentions)
        chosen = tagger.selector.choose(tagger.rank(mentions, topic_counts))
        yield from results_of(tagger, labels, mentions, topic_counts, chosen, why)


class _Placement:
    """Decides where each incoming record goes."""

    def __init__(self, view: View, on_clash: Clash) -> None:
        self._view, self._on_clash = view, on_clash
        self._next_position = len(view.slots)
        self.added = self.unchanged = 0
        self.replaced: list[int] = []
        self._placed: set[str] = set()  # the store may not show these yet

    def place(self, records: Iterable[Record]) -> Iterator[tuple[int, Record]]:
        for record in records:
            old = document_with_id(self._view.connection, record.id)
            while record.id in self._placed or (old and self._clashes(old, record)):
                if self._on_clash == "stop":
                    raise InputError(
                        f'the id "{record.id}" already belongs to a different text, so nothing was added; '
                        "--on-clash keep-both gives such documents new ids, and --on-clash replace replaces "
                        "the old ones (on_clash= in Python)"
                    )
                record = record._replace(id=f"{record.id}~{content_id(record.row)[:8]}")
                old = document_with_id(self._view.connection, record.id)
            self._placed.add(record.id)
            if old is None:
                self.added += 1
                yield self._next_position + self.added - 1, record
            elif old.row == record.row:
                self.unchanged += 1
            else:
                self.replaced.append(old.position)
                delete_documents(self._view.connection, [old.position])
                yield old.position, record

    def _clashes(self, old: StoredDocument, new: Record) -> bool:
        return (
            self._on_clash != "replace" and old.row != new.row and not are_related(old.document, new.document)
        )


def add(view: View, records: Records, on_clash: Clash, workers: int | None, progress: Progress) -> Added:
    connection, tagger = view.connection, view.tagger
    placement, first_slot = _Placement(view, on_clash), len(view.positions)
    fitted, added = (Familiarity(**view.fact("drift")[name]) for name in ("fitted", "added"))

    shards, topic_counts, rankings = [], [], []
    for found in index_stored(
        connection,
        storing(connection, placement.place(records)),
        TermFinder(tagger.settings),
        first_slot,
        Threads(workers),
    ):
        mentions = tagger.mentions_in(found.shard)
        added.count_all(found.shard.mentions)
        added.count_familiar(mentions, tagger.spread)
        shards.append(mentions)
        topic_counts.append(tagger.fold_in(mentions))
        rankings.append(tagger.rank(mentions, topic_counts[-1]))
        progress("Adding", placement.added + len(placement.replaced), None)
    if shards:
        put_results(connection, shards, topic_counts, rankings)
        put_tags(connection, tagger.selector.choose(joined(rankings)))
        view.mark_dead(placement.replaced)
        set_fact(connection, "drift", {"fitted": asdict(fitted), "added": asdict(added)})
    advice = refit_advice(fitted, added)
    return Added(placement.added, len(placement.replaced), placement.unchanged, records.repeated_ids, advice)


def apply_rules(view: View, settings: Settings) -> None:
    """Choose every document's tags again from its stored ranking, and label the topics again."""
    tagger, ranked = replace(view.tagger, settings=settings), view.lists("ranked", "terms")
    chosen = tagger.selector.choose(
        Ranked(ranked.offsets, ranked.values, view.array("ranked/scores"), ranked.values)
    )
    topics = describe_topics(
        tagger, chosen, np.where(view.alive, view.topics, -1), view.array("slots/typicality")
    )
    given_labels = [topic["given_label"] for topic in view.fact("topics")]
    delete_arrays(view.connection, "tags/")
    put_tags(view.connection, chosen)
    put_rules(view.connection, tagger, topics, given_labels)
