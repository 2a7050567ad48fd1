"""Why a stored document has its tags, and where it mentions them."""

import numpy as np

from yomifuda.collection.view import View
from yomifuda.core.results import TagEvidence
from yomifuda.store.documents import StoredDocument
from yomifuda.tagging.reading import TermFinder
from yomifuda.tagging.reasons import explain_tag
from yomifuda.text.term_uses import term_uses
from yomifuda.text.tokens import analyse


def tag_evidence(view: View, stored: StoredDocument) -> list[TagEvidence]:
    tagger, slot = view.tagger, view.slots[stored.position]
    finder, tokens = view.remember("finder", lambda: TermFinder(view.settings)), analyse([stored.document])
    mentions = tagger.mentions_in(finder.find([stored.document], tokens).shard)
    tags_of_entries, topic = view.array("tags/of_terms")[mentions.terms], int(view.topics[slot])

    evidence = []
    for tag, score in zip(
        view.tags.at(slot).tolist(), view.lists("tags", "scores").at(slot).tolist(), strict=True
    ):
        entries = np.flatnonzero(tags_of_entries == tag)  # several, if others were merged into it
        entry = int(entries[mentions.counts[entries].argmax()]) if len(entries) else -1
        reason = explain_tag(
            tagger, view.tag_names[tag], score, mentions, entry, topic, view.topic_labels[topic]
        )
        keys = tagger.vocabulary.keys[mentions.terms[entries]]
        in_title, in_text = (
            [(start, end) for _, start, end in term_uses(field, keys, finder.listed)]
            for field in (stored.document.title, stored.document.text)
        )
        evidence.append(TagEvidence(*reason, in_title, in_text))
    return evidence
