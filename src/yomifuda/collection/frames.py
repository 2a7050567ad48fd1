"""A collection as pandas frames. Those of documents are indexed by position, so they line up with each other
and with the frame that the collection was built from.
"""

import numpy as np

from yomifuda.collection.query import tagged_rows
from yomifuda.core.arrays import Bools, Ints
from yomifuda.core.errors import needs_extra
from yomifuda.files.rows import Layout
from yomifuda.lda.model import term_probabilities, topic_shares
from yomifuda.store.snapshot import Snapshot

with needs_extra("notebook"):
    from pandas import DataFrame
    from pandas.api.types import infer_dtype


def _positions(snapshot: Snapshot, kept: Bools) -> Ints:
    return np.sort(snapshot.positions[kept]).astype(np.int64)


def rows_frame(snapshot: Snapshot, kept: Bools) -> DataFrame:
    layout = Layout(snapshot.headings, themes=True)
    rows = [
        [*map(row.as_values().get, layout.headings), *layout.result_values(result).values()]
        for row, result in tagged_rows(snapshot, kept)
    ]
    frame = DataFrame(rows, _positions(snapshot, kept), layout.header)
    for place, (_, column) in enumerate(frame.items()):
        if infer_dtype(column) == "date":  # pandas would leave these as objects
            frame.isetitem(place, column.astype("datetime64[s]"))
    return frame


def document_topics(snapshot: Snapshot, kept: Bools) -> DataFrame:
    labels, positions = snapshot.topic_labels[:-1], _positions(snapshot, kept)
    mixes = snapshot.lists("mixes", "topics")
    shown = mixes.spread(kept)
    counts = np.zeros((len(positions), len(labels)), np.float32)
    rows = np.searchsorted(positions, mixes.spread(snapshot.positions)[shown])
    counts[rows, mixes.values[shown]] = snapshot.array("mixes/counts")[shown]
    return DataFrame(topic_shares(counts, snapshot.fact("model")["alpha"]), positions, labels)


def topic_terms(snapshot: Snapshot) -> DataFrame:
    """A term that only removed documents had is left out. Terms that are spelled alike are one column."""
    counts = snapshot.array("model/term_topic_counts")
    terms = np.flatnonzero(counts.any(axis=1) & snapshot.terms_in_use)
    names = [snapshot.vocabulary.spellings[term] for term in terms]
    by_name = DataFrame(counts[terms], names).groupby(level=0).sum()
    phi = term_probabilities(by_name.to_numpy(), snapshot.fact("model")["beta"])
    return DataFrame(phi.T, snapshot.topic_labels[:-1], by_name.index)
