"""What the topic model is fitted on, and the settings that the default method takes from the data."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from yomifuda import lda
from yomifuda.core.arrays import Bools, Ints, offsets_of, ranges, row_of_each
from yomifuda.core.executor import thread_map, worker_count
from yomifuda.core.settings import Settings
from yomifuda.tagging import published
from yomifuda.tagging.evidence import Measure, Sign, has_sign
from yomifuda.tagging.reading import Reading
from yomifuda.text.mentions import Mentions

ALPHA, BETA = 0.05, 0.02
MOST_TOPICS = 60  # more are not browsed
_TRIED_TOPICS = (1, 2, 3, 5, 8, 12, 18, 27, 40)
_TRIAL_TOKENS, _TRIAL_SWEEPS, _HELD_OUT, _ENOUGH_GAIN = 40_000, 60, 0.2, 0.9
_DRAWS, _LEAST_SWEEPS, _MOST_SWEEPS = 1e8, 100, 1000


def given_sampling(settings: Settings) -> dict[str, Any]:
    given = {name: getattr(settings, name) for name in (*published.SAMPLING, "seed")}
    return {name: value for name, value in given.items() if value is not None}


def topical_terms(reading: Reading, method: str) -> Bools:
    """The default leaves out terms that cannot tell documents apart: those of one document, or of most."""
    spread = reading.spread
    if method != "default" or reading.document_count < 20:
        return np.ones(len(spread), np.bool_)
    topical: Bools = (spread > 1) & (spread <= 0.6 * reading.document_count)
    return topical


def corpus_of(shards: Sequence[Mentions], topical: Bools, method: str) -> lda.Corpus:
    term_ids, lengths = [], []
    for shard in shards:
        counts = (_damped_counts(shard) if method == "default" else shard.counts) * topical[shard.terms]
        term_ids.append(np.repeat(shard.terms, counts))
        lengths.append(np.diff(offsets_of(counts)[shard.offsets]))
    return lda.Corpus(np.concatenate(term_ids), offsets_of(np.concatenate(lengths)), len(topical))


def _damped_counts(shard: Mentions) -> Ints:
    """A term's tenth use in a document says less than its first, and a use in the title says more."""
    evidence = shard.evidence
    counts: Ints = np.frexp(evidence[:, Measure.USES])[1] + has_sign(evidence, Sign.TITLE)
    return counts * has_sign(evidence, Sign.UNCUT)


def sampling_for(corpus: lda.Corpus, settings: Settings) -> dict[str, Any]:
    given = given_sampling(settings)
    if settings.method != "default":
        return published.SAMPLING | given
    # A small corpus needs many sweeps, and can afford them; in a large one each sweep does more.
    sweeps = int(np.clip(_DRAWS / max(len(corpus.term_ids), 1), _LEAST_SWEEPS, _MOST_SWEEPS))
    sampling = {"alpha": ALPHA, "beta": BETA, "iterations": sweeps} | given
    if "topics" not in sampling:
        sampling["topics"] = _topic_count(corpus, sampling, worker_count(settings.workers))
    return sampling


def _topic_count(corpus: lda.Corpus, sampling: dict[str, Any], workers: int) -> int:
    """The fewest topics that predict held-out terms nearly as well as any do, in trials on a sample."""
    random = np.random.default_rng(sampling["seed"] % 2**64)
    documents = random.permutation(np.flatnonzero(corpus.lengths))
    most = min(MOST_TOPICS, int(len(documents) ** 0.5))
    if most < 2:
        return 1
    lengths = np.minimum(corpus.lengths[documents], 60)  # many documents say more than a few whole ones
    lengths = lengths[np.cumsum(lengths) <= _TRIAL_TOKENS]
    documents, owners = documents[: len(lengths)], row_of_each(offsets_of(lengths))
    steps = ranges(np.zeros_like(lengths), lengths) * (corpus.lengths[documents] / lengths)[owners]
    distinct, terms = np.unique(
        corpus.term_ids[corpus.offsets[documents][owners] + steps.astype(int)], return_inverse=True
    )
    # All uses of a term in a document are held out together, or a document would predict itself.
    cells, which = np.unique(owners.astype(np.int64) * len(distinct) + terms, return_inverse=True)
    held = (random.random(len(cells)) < _HELD_OUT)[which]
    seen = lda.Corpus(terms[~held], offsets_of(~held)[offsets_of(lengths)], len(distinct))

    def fit(topics: int) -> float:
        options: dict[str, Any] = sampling | {"topics": topics, "iterations": _TRIAL_SWEEPS, "workers": 1}
        model = lda.fit_corpus(seen, **options)
        mixes = model.document_topic_counts + model.alpha
        mixes /= mixes.sum(axis=1, keepdims=True)
        chances = (mixes[owners[held]] * model.topic_term_probabilities().T[terms[held]]).sum(axis=1)
        overall = (model.term_topic_counts.sum(axis=1)[terms[held]] + 0.5) / (len(terms) + len(distinct))
        return float(np.log(chances + overall).sum())

    tried = [topics for topics in _TRIED_TOPICS if topics <= most]
    gains = np.array(list(thread_map(fit, tried, workers)))
    gains -= gains[0]
    enough = tried[int(np.argmax(gains >= _ENOUGH_GAIN * gains.max()))]
    # More text holds more subjects than the sample shows. Too few topics are no help in browsing.
    return int(np.clip(round(enough * (len(corpus.term_ids) / len(terms)) ** 0.25), (most + 1) // 2, most))
