"""Learn from the tags that the user gave to some documents.

A ridge regression predicts each of their tags from a document's terms, so a tag can be given where its word
is absent. A logistic model, fitted on the collection at hand, then weighs that against the ranker's score.
Last, each tag gets a threshold at which the tagged documents would have it about as often as they do.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from yomifuda.core.arrays import (
    Bools,
    Floats,
    Ints,
    after,
    best_first,
    joined_offsets,
    locate,
    offsets_of,
    row_of_each,
    rows_at,
)
from yomifuda.core.jit import kernel
from yomifuda.core.sharded import Sharded
from yomifuda.core.totals import Totals
from yomifuda.tagging.default.evidence import Measure, Sign, has_sign
from yomifuda.tagging.method import CorpusTerms, OwnTerms
from yomifuda.tagging.ranked import Ranked, joined
from yomifuda.text.mentions import Mentions

_MOST_DOCUMENTS, _MOST_TERMS, _MOST_TAGS = 3000, 12_000, 1000  # these bound the regression's time and size
_RIDGE = 0.4
_PREDICTED = 8  # tags put forward for each document
_LEAST_PREDICTION = 0.06  # for a tag that the text does not mention
# With few tagged documents the blend stays near this, which is the ranker with a liking for the user's tags.
_PRIOR_BLEND = {
    "constant": -3.0,
    "in text": 1.0,
    "score": 1.0,
    "prediction": 4.0,
    "root of prediction": 0.0,
    "ever given": 0.5,
    "times given": 0.0,
    "taken when offered": 0.5,
    "prediction in text": 0.0,
    "times given in text": 0.0,
    "prediction against the strongest": 0.0,
}
_PRIOR_STRENGTH = 1.5
_LEAST_SCORE = -2.2  # a chance of one in ten
_FEWEST_EXAMPLES = 5  # of a tag, to tell how often it applies


class _Vectors(NamedTuple):
    offsets: Ints
    rows: Ints
    weights: Floats


@dataclass(frozen=True)
class OwnTags:
    rows: Ints  # by term: its row in `weights`, or -1
    rarity: Floats  # by term
    tags: Ints  # sorted: the term that each column of `weights` predicts
    weights: Floats
    given: Ints  # by term: documents that the user gave it to
    offered: Ints  # by term: tagged documents in which the ranker put it forward
    taken: Ints  # and those of them that have it as a tag
    blend: Mapping[str, float]  # the weight of each of `_features`
    thresholds: Floats  # by term: the lowest score at which it is given

    def rerank(self, mentions: Mentions, ranked: Ranked) -> Ranked:
        vectors = _vectors(mentions, self.rows, self.rarity)
        predictions = np.zeros((mentions.document_count, len(self.tags)), np.float32)
        add_weighted_rows(self.weights, *vectors, predictions)
        pooled, predicted = _pool(ranked, predictions, self.tags)
        features = self._features(pooled, predicted, np.zeros(len(predicted), np.bool_), is_counted=False)
        return pooled._replace(scores=self._scores(features))

    def are_likely(self, ranked: Ranked) -> Bools:
        is_likely: Bools = ranked.scores >= self.thresholds[ranked.terms]
        return is_likely & ((ranked.entries >= 0) | (ranked.scores >= _LEAST_SCORE))

    def _scores(self, features: Mapping[str, Any]) -> Floats:
        scores = np.zeros(len(features["constant"]))
        for name, weight in self.blend.items():
            scores += weight * features[name].astype(np.float64)
        return scores

    def _features(
        self, pooled: Ranked, predicted: Floats, is_right: Bools, is_counted: bool
    ) -> dict[str, Any]:
        """A tagged document must not count towards its own evidence."""
        terms, in_text = pooled.terms, pooled.entries >= 0
        given = self.given[terms] - is_right
        taken, offered = (
            self.taken[terms] - (is_right & in_text),
            self.offered[terms] - (is_counted & in_text),
        )
        strongest = np.full(len(pooled.offsets) - 1, 0.1)
        np.maximum.at(strongest, pooled.documents, predicted)
        return {
            "constant": np.ones(len(terms)),
            "in text": in_text,
            "score": pooled.scores * in_text,
            "prediction": predicted,
            "root of prediction": np.sqrt(np.maximum(predicted, 0)),
            "ever given": given > 0,
            "times given": np.log1p(given),
            "taken when offered": np.log((taken + 0.3) / (0.15 * offered + 0.3)) * in_text,
            "prediction in text": predicted * in_text,
            "times given in text": np.log1p(given) * in_text,
            "prediction against the strongest": predicted / strongest[pooled.documents],
        }


def learn_own_tags(corpus: CorpusTerms, rankings: Sharded[Ranked], most: int) -> OwnTags | None:
    """A document gets `most` tags."""
    if corpus.own_tags is None:
        return None
    size, tagged = len(corpus.vocabulary), offsets_of(list(corpus.own_tags.map(_tagged_count)))
    if not tagged[-1]:
        return None
    as_given, as_offered = corpus.own_tags.map(_uses, rankings).total()
    given, (offered, taken) = (
        as_given.table(size).astype(np.int64)[:, 0],
        as_offered.table(size).astype(np.int64).T.copy(),
    )

    sample = np.unique(np.linspace(0, tagged[-1] - 1, _MOST_DOCUMENTS).astype(int))
    by_shard = np.split(sample, np.searchsorted(sample, tagged[1:-1]))
    chosen = rankings.beside([each - first for each, first in zip(by_shard, tagged, strict=False)])
    mention_parts, ranked_parts, own_parts = corpus.shards.map(
        _sampled, rankings, corpus.own_tags, chosen
    ).total()
    mentions, ranked = Mentions.joined(mention_parts), joined(ranked_parts)
    truth = OwnTerms(
        joined_offsets([part.offsets for part in own_parts]),
        np.concatenate([part.terms for part in own_parts]),
    )
    useful = _commonest(np.bincount(mentions.terms, minlength=size) - 1, _MOST_TERMS)  # in two or more
    rows = np.full(size, -1, np.int32)
    rows[useful] = np.arange(len(useful))
    rarity = (1 + np.log((corpus.document_count + 1) / (corpus.document_frequency + 1))) ** 0.7
    tags = _commonest(given, _MOST_TAGS)
    targets = _are_given(truth, np.arange(len(sample))[:, None], tags)
    weights, predictions = _ridge(_vectors(mentions, rows, rarity), len(useful), targets)

    own = OwnTags(rows, rarity, tags, weights, given, offered, taken, _PRIOR_BLEND, np.empty(0))
    pooled, predicted = _pool(ranked, predictions, tags)
    is_right = _are_given(truth, pooled.documents, pooled.terms)
    features = own._features(pooled, predicted, is_right, is_counted=True)
    own = replace(own, blend=_logistic(features, is_right))
    counts = np.zeros(size, np.int64)
    counts[tags] = targets.sum(axis=0)
    return replace(
        own, thresholds=_thresholds(pooled._replace(scores=own._scores(features)).best(most), counts)
    )


def _thresholds(chosen: Ranked, counts: Ints) -> Floats:
    """By term. `chosen` is what the tagged documents would get, and `counts` how many of them have each."""
    order = best_first(chosen.terms, chosen.scores)
    terms, scores = chosen.terms[order], chosen.scores[order]
    places = np.arange(len(terms)) - np.searchsorted(terms, terms)
    last = np.flatnonzero(places + 1 == counts[terms])
    thresholds = np.full(len(counts), _LEAST_SCORE, np.float32)
    # Halfway to the next, or documents that are all alike would fall on the threshold itself.
    following = np.where(after(terms, -1) == terms, after(scores), _LEAST_SCORE)
    thresholds[terms[last]] = np.maximum((scores[last] + following[last]) / 2, _LEAST_SCORE)
    thresholds[counts < _FEWEST_EXAMPLES] = -np.inf
    return thresholds


def _commonest(counts: Ints, most: int) -> Ints:
    commonest = np.argsort(-counts, kind="stable")[:most]
    return np.sort(commonest[counts[commonest] > 0])


def _tagged_count(own: OwnTerms) -> int:
    return int(np.count_nonzero(np.diff(own.offsets)))


def _are_given(own: OwnTerms, documents: Ints, terms: Ints) -> Bools:
    cells = documents.astype(np.int64) << 32 | terms
    given = np.sort(row_of_each(own.offsets).astype(np.int64) << 32 | own.terms)
    return locate(given, cells.ravel()).reshape(cells.shape) >= 0


def _uses(own: OwnTerms, ranked: Ranked) -> tuple[Totals, Totals]:
    """By term: how often it was given; and how often a tagged document was offered it, and has it."""
    ranked = ranked.select(np.diff(own.offsets)[ranked.documents] > 0)
    return Totals.of(own.terms), Totals.of(ranked.terms, _are_given(own, ranked.documents, ranked.terms))


def _sampled(
    mentions: Mentions, ranked: Ranked, own: OwnTerms, chosen: Ints
) -> tuple[list[Mentions], list[Ranked], list[OwnTerms]]:
    """`chosen` counts only the tagged documents."""
    documents = np.flatnonzero(np.diff(own.offsets))[chosen]
    offsets, places = rows_at(own.offsets, documents)
    own = OwnTerms(offsets, own.terms[places])
    return [mentions.of_documents(documents)], [ranked.of_documents(documents)], [own]


def _vectors(mentions: Mentions, rows: Ints, rarity: Floats) -> _Vectors:
    """Each document's TF-IDF vector, of length one, with more weight on the title and the opening."""
    evidence = mentions.evidence
    uses = evidence[:, Measure.USES] + 4.0 * has_sign(evidence, Sign.TITLE)
    earliness = 1 + np.exp(evidence[:, Measure.FIRST_WORD] / -80.0)
    weights, documents = (1 + np.log(uses)) * earliness * rarity[mentions.terms], mentions.documents
    weights /= np.sqrt(np.bincount(documents, weights**2))[documents]
    kept = rows[mentions.terms] >= 0
    return _Vectors(
        offsets_of(kept)[mentions.offsets], rows[mentions.terms[kept]], weights[kept].astype(np.float32)
    )


def _ridge(vectors: _Vectors, width: int, targets: Bools) -> tuple[Floats, Floats]:
    """The weights, and each document's prediction by a regression on all the others."""
    dense = np.zeros((len(targets), width), np.float32)
    dense[row_of_each(vectors.offsets), vectors.rows] = vectors.weights
    gram = dense @ dense.T
    gram[np.diag_indices_from(gram)] += _RIDGE
    inverse = np.linalg.inv(gram)
    dual = inverse @ targets.astype(np.float32)
    return dense.T @ dual, targets - dual / inverse.diagonal()[:, None]


def _pool(ranked: Ranked, predictions: Floats, tags: Ints) -> tuple[Ranked, Floats]:
    """The ranker's candidates and the best predicted tags together, with the prediction for each."""
    columns, documents = locate(tags, ranked.terms), ranked.documents
    known = np.flatnonzero(columns >= 0)
    predicted = np.zeros(len(columns), np.float32)
    predicted[known] = predictions[documents[known], columns[known]]
    predictions[documents[known], columns[known]] = 0
    others, other_columns = np.nonzero(predictions > _LEAST_PREDICTION)
    offsets = np.searchsorted(others, np.arange(len(predictions) + 1))
    absent = Ranked(
        offsets, tags[other_columns], predictions[others, other_columns], np.full(len(others), -1)
    )
    absent = absent.best(_PREDICTED)

    order = np.argsort(np.concatenate([documents, absent.documents]), kind="stable")
    columns_of_both: list[Any] = [
        np.concatenate(pair)[order] for pair in zip(ranked[1:], absent[1:], strict=True)
    ]
    pooled = Ranked(ranked.offsets + absent.offsets, *columns_of_both)
    return pooled, np.concatenate([predicted, absent.scores])[order]


def _logistic(named: Mapping[str, Any], is_right: Bools) -> dict[str, float]:
    """Newton's method, with steps kept short so that it cannot overshoot."""
    features, prior = np.array([named[name] for name in _PRIOR_BLEND]).T, np.array([*_PRIOR_BLEND.values()])
    blend = prior.copy()
    for _ in range(40):
        chances = 0.5 + 0.5 * np.tanh(features @ blend / 2)
        slope = features.T @ (chances - is_right) + _PRIOR_STRENGTH * (blend - prior)
        curvature = (features.T * (chances * (1 - chances))) @ features + _PRIOR_STRENGTH * np.eye(len(blend))
        step = np.linalg.solve(curvature, slope)
        blend -= step / max(1, np.abs(step).max())
    return dict(zip(_PRIOR_BLEND, blend.tolist(), strict=True))


@kernel
def add_weighted_rows(table: Floats, offsets: Ints, rows: Ints, weights: Floats, out: Floats) -> None:
    """A sparse matrix times the table. BLAS would round differently from one batch size to another."""
    for document in range(len(offsets) - 1):
        sums = out[document]
        for entry in range(offsets[document], offsets[document + 1]):
            weight, row = weights[entry], table[rows[entry]]
            for column in range(len(sums)):
                sums[column] += weight * row[column]
