"""The tests share one cluster, in an order that starts few processes. The last one ends it."""

import os
import pickle
import socket
import sqlite3
import subprocess
import sys
import time
from unittest import mock

import numpy as np
import pytest
from click.testing import CliRunner

import yomifuda
from yomifuda import ClusterError, OptionError, pipeline
from yomifuda.cli.app import app
from yomifuda.cluster import tasks
from yomifuda.core.executor import Threads
from yomifuda.core.sharded import Sharded
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.tables import files_table
from yomifuda.lda import Corpus
from yomifuda.lda.chain import fit_shards
from yomifuda.lda.sparse import sparse_is_faster

pytest.importorskip("distributed")
from yomifuda.cluster import executor as dask_executor
from yomifuda.cluster import seats
from yomifuda.cluster.executor import connected

QUICK = {"topics": 5, "iterations": 25}


@pytest.fixture
def texts(reviews_file):

    return [document.text for document in files_table([reviews_file], ColumnChoice()).documents()]


@pytest.fixture
def small_batches(monkeypatch):
    def batches(documents):
        documents = list(documents)
        return (documents[first : first + 10] for first in range(0, len(documents), 10))

    monkeypatch.setattr(pipeline, "in_batches", batches)


def sampled(executor, shards, sweeps, topics=7, after_sweep=lambda done: None):
    """A chain over a collection in six partitions of two shards, by as many workers as it can have."""
    parts = np.random.default_rng(1).integers(0, 300, (6, 2, 700))
    partitions = [[Corpus(ids, np.arange(0, 701, 20), 300) for ids in part] for part in parts]
    tokens = Sharded.of(executor, [[35, 35]] * 6, partitions).kept()
    options = {"topics": topics, "alpha": 0.1, "beta": 0.01, "seed": 1, "iterations": sweeps}
    with mock.patch.multiple("yomifuda.lda.chain", shard_count=lambda tokens: shards, _LEAST_WORK=1):
        return fit_shards(tokens, **options, progress=lambda stage, done, total: after_sweep(done))


def counts_of(model):
    return model.term_topic_counts.tolist(), [counts.tolist() for counts in model.document_topic_counts]


def held(cluster):
    counts = cluster.client.run(lambda dask_worker: (len(dask_worker.data), len(seats.seats)))
    return tuple(map(sum, zip(*counts.values(), strict=True)))


def wait_until_freed(cluster):
    deadline = time.monotonic() + 60
    while any(held(cluster)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def command(*arguments):
    words = [sys.executable, "-m", "yomifuda", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, encoding="utf-8", timeout=120)


@pytest.mark.parametrize("method", ["default", "term-score"])
def test_tags_are_the_same(cluster, texts, method):
    options = QUICK | {"method": method, "terms": {"バッテリー": ["電池"]}, "ban": ["音"]}
    expected = yomifuda.tag_details(texts, **options)
    assert yomifuda.tag_details(texts, cluster=cluster.address, **options) == expected


def test_own_tags_are_the_same(cluster, texts):
    found = yomifuda.tag(texts, **QUICK)
    rows = [
        {"text": text, "tags": [*found[n][:1], "電源" if "電" in text else "その他"] if n % 4 else []}
        for n, text in enumerate(texts)
    ]
    expected = yomifuda.tag_details(rows, **QUICK)
    assert [each.tags for each in expected] != found
    assert yomifuda.tag_details(rows, cluster=cluster.client, **QUICK) == expected


@pytest.mark.parametrize("given", ["address", "client"])
def test_a_store_is_the_same_and_does_not_name_the_cluster(cluster, texts, tmp_path, given):
    dumps, codebooks = [], []
    for name, where in (("here", None), ("there", getattr(cluster, given))):
        with yomifuda.build(texts, cluster=where, **QUICK) as collection:
            collection.save(tmp_path / name)
            codebooks.append(collection.codebook())
        connection = sqlite3.connect(tmp_path / name)
        tables = ("arrays", "postings", "phrases")
        dumps.append([line for line in connection.iterdump() if any(f'INTO "{t}"' in line for t in tables)])
        connection.close()
    assert codebooks[0] and codebooks[0] == codebooks[1]
    assert dumps[0] and sorted(dumps[0]) == sorted(dumps[1])
    assert b"127.0.0.1" not in (tmp_path / "there").read_bytes()


@pytest.mark.parametrize("method", ["default", "term-score"])
def test_the_client_stays_open_and_the_workers_keep_nothing(cluster, texts, method):
    def stop(stage, done, total):
        if stage == "Finding topics" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        yomifuda.tag(texts, cluster=cluster.client, progress=stop, method=method, **QUICK)
    yomifuda.tag(texts, cluster=cluster.client, method=method, **QUICK)
    wait_until_freed(cluster)


@pytest.mark.parametrize("method", ["default", "term-score"])
def test_the_workers_are_freed_when_the_caller_dies(cluster, method):
    script = f"""
import time, yomifuda
from yomifuda.samples import sample_path
def stall(stage, done, total):
    if stage == "Finding topics" and done:
        print(flush=True)
        time.sleep(120)
yomifuda.tag(sample_path("reviews"), method={method!r}, topics=5, cluster={cluster.address!r}, progress=stall)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as caller:
        try:
            assert caller.stdout.readline()
            values, members = held(cluster)
            assert values and bool(members) == (method == "term-score")
        finally:
            caller.kill()
    wait_until_freed(cluster)


def test_the_command(cluster, reviews_file, tmp_path):
    before = cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)
    for name, more in (("here.csv", []), ("there.csv", ["--cluster", cluster.address])):
        words = ["tag", reviews_file, "-o", tmp_path / name, "--topics", 5, "--iterations", 25, *more]
        done = CliRunner().invoke(app, list(map(str, words)))
        assert done.exit_code == 0, done.output
    assert cluster.client.run(lambda dask_worker: dask_worker.state.executed_count) != before
    assert (tmp_path / "here.csv").read_bytes() == (tmp_path / "there.csv").read_bytes()


def test_an_error_in_the_work_is_not_blamed_on_the_cluster(cluster, tmp_path):
    with connected(cluster.client) as executor, pytest.raises(FileNotFoundError):
        list(executor.map(os.rename, tmp_path / "missing", [tmp_path / "other"]))


def test_a_worker_with_other_packages_is_refused(cluster, monkeypatch):
    here = os.getpid()

    def lacking():
        if os.getpid() != here:
            raise ModuleNotFoundError("No module named 'yomifuda'")
        return {}

    for versions, message in ((lacking, "cannot run"), (lambda: {"wordfreq": os.getpid()}, "has wordfreq")):
        monkeypatch.setattr(tasks, "versions", versions)
        with pytest.raises(ClusterError, match=message):
            yomifuda.tag(["text"], cluster=cluster.client)


@pytest.mark.parametrize("workers", [1, 2, 3])
def test_shards_give_the_same_counts(cluster, workers):
    cluster.resize(workers)
    assert sparse_is_faster(np.full(300, 28), 400, 0.1, 0.01)
    with connected(cluster.client) as executor:
        for topics in (7, 400):
            assert counts_of(sampled(executor, 8, 2, topics)) == counts_of(sampled(Threads(1), 8, 2, topics))
        assert not executor.losses


@pytest.mark.parametrize(("topics", "members"), [(30, 1), (200, 2)])
def test_a_worker_joins_a_chain_only_for_enough_work(cluster, topics, members):
    cluster.resize(3)
    wait_until_freed(cluster)
    corpus, seen = Corpus(np.arange(400_000) % 50, np.arange(0, 400_001, 100), 50), set()
    options = {"topics": topics, "alpha": 0.1, "beta": 0.01, "seed": 1, "iterations": 1}
    with connected(cluster.client) as executor:
        tokens = Sharded.of(executor, [[4000]] * 2, [[corpus]] * 2)
        fit_shards(tokens, **options, progress=lambda *report: seen.add(held(cluster)[1]))
    assert seen == {members}


def test_only_totals_of_a_chain_reach_the_caller(cluster, monkeypatch):
    """Every value that reaches the caller is unpacked there."""
    received = []
    monkeypatch.setattr(tasks, "unpack", lambda data: received.append(len(data)) or pickle.loads(data))
    corpus = Corpus(np.arange(200_000) % 50, np.arange(0, 200_001, 4), 50)
    with connected(cluster.client) as executor:
        tokens = Sharded.of(executor, [[50_000]] * 3, [[corpus]] * 3).kept()
        model = fit_shards(tokens, topics=7, alpha=0.1, beta=0.01, seed=1, iterations=25)
    assert model.term_topic_counts.sum() == 600_000
    assert 0 < sum(received) < 10_000


@pytest.mark.parametrize("member", [0, 1])
def test_a_worker_killed_while_sampling(cluster, monkeypatch, member):
    cluster.resize(3)
    monkeypatch.setattr(dask_executor._Team, "turn_seconds", 0)
    pid = sorted(cluster.client.run(os.getpid).items())[member][1]
    (victim,) = (worker for worker in cluster.workers() if worker.pid == pid)
    with connected(cluster.client) as executor:
        found = counts_of(sampled(executor, 4, 5, 7, lambda done: done == 3 and cluster.kill(victim)))
        assert executor.losses
    assert found == counts_of(sampled(Threads(1), 4, 5))
    wait_until_freed(cluster)


def test_counts_that_are_lost_after_the_chain_are_sampled_again(cluster):
    cluster.resize(2)
    expected = counts_of(sampled(Threads(1), 4, 5))
    with connected(cluster.client) as executor:
        model = sampled(executor, 4, 5)
        model = model._replace(document_topic_counts=model.document_topic_counts.map(np.copy).kept())
        for losses in (1, 2):
            cluster.resize(0)
            cluster.resize(1)
            assert counts_of(model) == expected
            assert executor.losses == losses


@pytest.mark.parametrize(
    ("when", "method"),
    [("Reading text", "default"), ("Choosing tags", "default"), ("Choosing tags", "term-score")],
)
def test_the_shards_of_a_killed_worker_are_made_again(cluster, texts, small_batches, when, method):
    cluster.resize(2)
    victim = cluster.workers()[-1]

    def kill(stage, done, total):
        if stage == when and done == 10:
            cluster.kill(victim)

    found = yomifuda.tag_details(texts, cluster=cluster.address, progress=kill, method=method, **QUICK)
    assert len(cluster.workers()) == 1
    assert found == yomifuda.tag_details(texts, method=method, **QUICK)


def test_a_cluster_without_workers(running, monkeypatch):
    running.resize(0)
    monkeypatch.setattr(dask_executor, "WORKER_SECONDS", 0)
    with pytest.raises(ClusterError, match="no worker"):
        yomifuda.tag(["text"], cluster=running.client)


@pytest.mark.parametrize("given", [8786, " "])
def test_what_is_no_cluster(given):
    with pytest.raises(OptionError, match="cluster"):
        yomifuda.tag(["text"], cluster=given)


def test_a_scheduler_that_is_not_there(reviews_file):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # held, so that nothing else can listen there
        done = command("tag", reviews_file, "--cluster", f"127.0.0.1:{closed.getsockname()[1]}")
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
    assert "no Dask scheduler answers" in done.stderr


def test_a_scheduler_that_goes_away(cluster, texts, capfd, caplog):
    cluster.client.close()
    with pytest.raises(ClusterError, match="client is closed"):
        yomifuda.tag(texts, cluster=cluster.client)

    def kill(stage, done, total):
        if stage == "Finding topics" and done == 2:
            cluster.kill(cluster.scheduler)

    with pytest.raises(ClusterError, match=r"^lost the connection to the Dask scheduler.*$"):
        yomifuda.tag(texts, cluster=cluster.address, progress=kill, **QUICK)
    assert not capfd.readouterr().err and not caplog.records
