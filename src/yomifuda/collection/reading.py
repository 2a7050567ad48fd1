"""Documents and topics of one state, as plain values."""

from collections.abc import Iterator

import numpy as np

from yomifuda.collection.view import View
from yomifuda.core.arrays import Bools
from yomifuda.core.documents import DocumentTags, why_untagged
from yomifuda.core.results import Entry, TopicSummary
from yomifuda.files.rows import JsonRow, Row
from yomifuda.store.documents import StoredDocument, all_documents
from yomifuda.tagging.membership import topic_members


def entry_of(view: View, stored: StoredDocument) -> Entry:
    slot, (text, title, own_tags) = view.slots[stored.position], stored.document
    fields, topic = dict(JsonRow(stored.id, stored.row).as_values()), view.topic_labels[view.topics[slot]]
    return Entry(stored.id, title, text, view.tags_at(slot), list(own_tags), topic, fields)


def tagged_rows(view: View, kept: Bools) -> Iterator[tuple[Row, DocumentTags]]:
    headings, is_blank = view.fact("headings"), view.array("slots/blank")
    for stored in all_documents(view.connection):
        if kept[slot := view.slots[stored.position]]:
            tags, topic = view.tags_at(slot), view.topic_labels[view.topics[slot]]
            row = JsonRow(f'document "{stored.id}"', stored.row, headings)
            yield row, DocumentTags(tags, topic, why_untagged(len(tags), is_blank[slot]))


def topic_summaries(view: View, kept: Bools) -> list[TopicSummary]:
    """Those that are some document's main topic, largest first."""
    topics = view.fact("topics")
    sizes, examples = topic_members(
        np.where(kept, view.topics, -1), view.array("slots/typicality"), len(topics)
    )
    return [
        TopicSummary(
            index + 1,
            view.topic_labels[index],
            int(sizes[index]),
            topics[index]["terms"],
            [view.document(slot).id for slot in examples[index]],
        )
        for index in np.argsort(-sizes, kind="stable").tolist()
        if sizes[index]
    ]
