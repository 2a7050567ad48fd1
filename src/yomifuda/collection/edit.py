"""People's corrections, which take effect with no refit: labels, bans, merges and removals."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from yomifuda.analytics.column_types import column_type
from yomifuda.analytics.dates import ORDERS
from yomifuda.collection.query import column_name, stored_document, topic_index
from yomifuda.core.errors import InputError, OptionError
from yomifuda.core.names import checked_name, folded
from yomifuda.core.results import Reading, Undone
from yomifuda.core.settings import Rule
from yomifuda.core.sharded import Sharded
from yomifuda.messages import Message
from yomifuda.store.documents import delete_documents
from yomifuda.store.snapshot import Snapshot
from yomifuda.store.values import set_fact
from yomifuda.tagging.ranked import Ranked, joined
from yomifuda.tagging.rules import TagNames

if TYPE_CHECKING:
    from yomifuda.tagging.tagger import Tagger

_EDITED_FACTS, _MOST_UNDONE = ("themes", "rejected_words", "corrections", "rules", "labels"), 20


@contextmanager
def undoable(snapshot: Snapshot, kind: str, name: str) -> Iterator[None]:
    """Notes what the block changes. `kind` is theme, document, tag or topic, and `name` says which."""
    before = {fact: snapshot.fact(fact) for fact in _EDITED_FACTS}
    yield
    if changed := {fact: value for fact, value in before.items() if value != snapshot.fact(fact)}:
        history = [*snapshot.fact("history"), [kind, name, changed]]
        set_fact(snapshot.connection, "history", history[-_MOST_UNDONE:])


def undo(snapshot: Snapshot) -> Undone:
    if not (history := snapshot.fact("history")):
        raise InputError("themes.nothing_to_undo")
    kind, name, facts = history.pop()
    earlier = snapshot.tag_names if "rules" in facts else None
    for fact, value in (facts | {"history": history}).items():
        set_fact(snapshot.connection, fact, value)
    if earlier:
        restored = snapshot.afresh()
        _apply(restored, restored.settings.rules, earlier)
    return Undone(kind, name)


def rename_topic(snapshot: Snapshot, topic: int | str, label: str | None) -> None:
    index, labels = topic_index(snapshot, topic), snapshot.fact("labels")
    labels[index] = "" if label is None else checked_name(label, Message("collection.a_label"))
    for place, other in enumerate(snapshot.topic_labels[:-1]):
        if place != index and folded(labels[index]) in (folded(other), str(place + 1)):
            raise OptionError("collection.label_taken", label=labels[index])
    set_fact(snapshot.connection, "labels", labels)


def share_columns(snapshot: Snapshot, names: Iterable[str]) -> None:
    shared = [column_name(snapshot, name, snapshot.headings) for name in names]
    set_fact(snapshot.connection, "shared_columns", list(dict.fromkeys(shared)))


def read_column_as(snapshot: Snapshot, name: str, reading: Reading) -> None:
    name, columns = column_name(snapshot, name, snapshot.column_names), snapshot.fact("columns")
    if reading in ORDERS:
        found = column_type(name, snapshot.cells(name)[1], reading)
        if not any(written.readings[found.orders[0]] for written in found.dates.values()):
            raise OptionError("columns.not_dates", column=name, order=reading)
    columns.setdefault("read_as", {})[name] = reading
    set_fact(snapshot.connection, "columns", columns)


def ban(snapshot: Snapshot, tags: Sequence[str]) -> None:
    _apply(snapshot, snapshot.tag_names.with_rules([Rule("ban", tag) for tag in _checked(tags)]))


def merge(snapshot: Snapshot, tag: str, others: Sequence[str]) -> None:
    tag, *others = _checked([tag, *others])
    if not others:
        raise OptionError("collection.nothing_to_merge", tag=tag)
    _apply(snapshot, snapshot.tag_names.with_rules([Rule("merge", tag, tuple(others))]))


def restore(snapshot: Snapshot, tags: Sequence[str]) -> None:
    _apply(snapshot, snapshot.tag_names.without_latest(_checked(tags)))


def _checked(tags: Iterable[str]) -> list[str]:
    return [checked_name(tag, Message("collection.a_tag")) for tag in tags]


def _chosen_again(snapshot: Snapshot, tagger: "Tagger", earlier: TagNames) -> Ranked:
    """From the stored rankings, for the documents with a candidate whose tag has changed or gone."""

    def stored(group: str) -> Ranked:
        offsets, terms = snapshot.lists(group, "terms")
        return Ranked(offsets, terms, snapshot.array(f"{group}/scores"), np.broadcast_to(-1, len(terms)))

    size, later = len(snapshot.vocabulary), tagger.selector.names
    old, new = (np.array([*each.names, ""], object)[each.tags[:size]] for each in (earlier, later))
    is_changed = (old != new) | (earlier.tags[:size] != later.tags[:size])
    if tagger.in_use is not None:
        is_changed |= ~snapshot.mentioned_terms
    ranked, rows = snapshot.lists("ranked", "terms"), np.arange(len(snapshot.positions))
    slots = np.unique(ranked.slots_at(np.flatnonzero(is_changed[ranked.values])))
    rows[slots] = len(rows) + np.arange(len(slots))
    return joined([stored("tags"), tagger.choose(stored("ranked").of_documents(slots))]).of_documents(rows)


def _apply(snapshot: Snapshot, rules: Sequence[Rule], earlier: TagNames | None = None) -> None:
    """Choose tags and describe the topics again. The stored tags follow the `earlier` rules, if given."""
    from yomifuda.store import writing  # these bring in Numba, which renaming and removing do without
    from yomifuda.tagging.labels import Members, describe_topics
    from yomifuda.tagging.selection import Selector

    settings = replace(snapshot.settings, rules=rules)
    tagger = replace(snapshot.tagger, settings=settings, selector=Selector(snapshot.vocabulary, settings))
    chosen = _chosen_again(snapshot, tagger, earlier or snapshot.tag_names)
    # The same documents as at the fit, so that taking a rule back also brings back the labels.
    fitted, purity = tagger.model.document_count, snapshot.array("slots/typicality")
    offsets, terms = snapshot.lists("mentions", "terms")
    members = Members(
        snapshot.topics[:fitted], purity, chosen.select(chosen.documents < fitted), offsets, terms
    )
    described = describe_topics(tagger, Sharded.whole(members, fitted), snapshot.terms_in_use)
    writing.replace_tags(snapshot.connection, chosen)
    writing.put_rules(snapshot.connection, rules)
    writing.put_topics(snapshot.connection, described)


def remove(snapshot: Snapshot, ids: Iterable[object]) -> int:
    gone = {stored.id: stored.position for stored in (stored_document(snapshot, id_) for id_ in ids)}
    positions, corrections = sorted(gone.values()), snapshot.fact("corrections")
    # Another document may come to have one of these ids.
    set_fact(
        snapshot.connection, "corrections", {id_: c for id_, c in corrections.items() if id_ not in gone}
    )
    set_fact(snapshot.connection, "history", [])
    delete_documents(snapshot.connection, positions)
    snapshot.mark_dead(positions)
    return len(positions)


def hide_lost_words(snapshot: Snapshot) -> None:
    """Choose tags and describe topics again if they show a word that only removed documents had."""
    shown = {
        word for topic in snapshot.fact("topics") for word in (*topic["label"].split(" / "), *topic["terms"])
    }
    names, tags = snapshot.tag_names, snapshot.tag_names.tags[: len(snapshot.vocabulary)]
    in_use = snapshot.terms_in_use
    lost = np.setdiff1d(tags[~in_use], tags[in_use])
    is_given = np.isin(snapshot.tags.of_slots(snapshot.alive), lost).any()
    if is_given or any(tag >= 0 and names.names[tag] in shown for tag in lost.tolist()):
        _apply(snapshot, snapshot.settings.rules)
