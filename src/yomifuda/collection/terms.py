"""The technical terms of one state of a store."""

import numpy as np

from yomifuda.collection.view import View
from yomifuda.core.arrays import locate
from yomifuda.readers.terms import TechnicalTerms
from yomifuda.text.listed import ListedTerms


def listed_terms(view: View) -> ListedTerms:
    return view.remember("listed terms", lambda: ListedTerms(view.settings.technical_terms))


def technical_terms(view: View) -> TechnicalTerms:
    return view.remember("technical terms", lambda: _gather(view))


def _gather(view: View) -> TechnicalTerms:
    listed, vocabulary, scores = listed_terms(view), view.vocabulary, view.array("model/technical")
    listed_numbers = locate(vocabulary.keys, listed.keys)
    found = np.setdiff1d(np.flatnonzero(scores > 0), listed_numbers)
    found = found[np.argsort(-scores[found], kind="stable")]
    numbers = np.concatenate([listed_numbers, found])

    # Counted by distinct term; the last row stays empty, for those that the vocabulary lacks.
    distinct = np.unique(numbers[numbers >= 0])
    row_of_term = np.full(len(vocabulary), -1, np.int32)
    row_of_term[distinct] = np.arange(len(distinct))
    mentions = view.lists("mentions", "terms")
    kept = np.flatnonzero((row_of_term >= 0)[mentions.values] & view.alive[mentions.slots])
    rows, width = row_of_term[mentions.values[kept]].astype(np.int64), len(view.topic_labels)
    cells = rows * width + view.topics[mentions.slots[kept]] % width
    documents = np.bincount(cells, minlength=(len(distinct) + 1) * width).reshape(-1, width)
    uses = np.bincount(rows, np.maximum(view.array("mentions/counts")[kept], 1), len(distinct) + 1)
    places = locate(distinct, numbers)

    is_listed = np.arange(len(numbers)) < len(listed.names)
    spread = documents.sum(axis=1)[places]
    is_fit = np.append(np.zeros(len(listed.names), np.bool_), scores[found] >= 1) & (spread > 0)
    return TechnicalTerms(
        names=[*listed.names, *(vocabulary.spellings[term] for term in found.tolist())],
        keys=np.concatenate([listed.keys, vocabulary.keys[found]]),
        numbers=numbers,
        document_frequency=spread,
        uses=uses[places].astype(np.int64),
        topic_documents=documents[places, :-1].astype(np.float32),
        is_askable=is_listed if view.settings.only_listed_terms else is_listed | is_fit,
        topic_labels=view.topic_labels[:-1],
        document_count=int(view.alive.sum()),
        listed=listed,
    )
