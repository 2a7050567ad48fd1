import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from yomifuda.core.executor import Threads, silent
from yomifuda.core.sharded import Sharded
from yomifuda.lda import Corpus, consensus


def planted(count, seed=0):
    """Each document draws from the terms of one of four subjects, and from terms common to all."""
    rng, subjects = np.random.default_rng(seed), np.arange(count) % 4
    terms = np.where(rng.random((count, 12)) < 0.6, 20 * subjects[:, None], 80) + rng.integers(
        0, 20, (count, 12)
    )
    return Corpus(terms.ravel(), np.arange(0, terms.size + 1, 12), 100), subjects


def fit(corpus, seed=1, workers=1, topics=4):
    options = {"topics": topics, "alpha": 0.05, "beta": 0.02, "seed": seed, "iterations": 40}
    parts = np.array_split(np.arange(corpus.document_count), 2 * workers)
    shards = Sharded.of(
        Threads(workers), [[len(part)] for part in parts], [[corpus.of_documents(p)] for p in parts]
    )
    model = consensus.fit_consensus(shards, consensus.Pool.of(shards, seed), **options, progress=silent)
    return model._replace(document_topic_counts=np.concatenate(list(model.document_topic_counts)))


def together(groups):
    return groups[:, None] == groups


@pytest.mark.parametrize("seed", range(3))
def test_ward_agrees_with_scipy(seed):
    points, groups = np.random.default_rng(seed).normal(size=(80, 5)), np.arange(80)
    consensus._ward(((points[:, None] - points) ** 2).sum(axis=2), 7, groups)
    assert (together(groups) == together(fcluster(linkage(points, "ward"), 7, "maxclust"))).all()


@pytest.mark.parametrize("sampled", [1000, 100])
@pytest.mark.parametrize("seed", range(3))
def test_every_seed_finds_the_planted_subjects_even_from_a_sample(seed, sampled, monkeypatch):
    monkeypatch.setattr(consensus, "_SAMPLE_DOCUMENTS", sampled)
    corpus, subjects = planted(400)
    model = fit(corpus, seed)
    assert (together(model.document_topic_counts.argmax(axis=1)) == together(subjects)).mean() > 0.99
    assert model.term_topic_counts.sum() == len(corpus.term_ids)
    assert model.document_topic_counts.sum(axis=1) == pytest.approx(corpus.lengths)


def test_workers_and_shards_do_not_change_the_result():
    corpus, _ = planted(200)
    assert (fit(corpus).document_topic_counts == fit(corpus, workers=3).document_topic_counts).all()


@pytest.mark.parametrize("offsets", [[0, 0], [0, 0, 2, 2], [0, 1, 2]])
def test_fewer_documents_than_topics(offsets):
    model = fit(Corpus(np.zeros(offsets[-1], int), np.array(offsets), 1), topics=5)
    assert model.document_topic_counts.sum(axis=1).tolist() == pytest.approx(np.diff(offsets).tolist())
