"""Measure the parts of a run on a cluster, with two worker processes on 127.0.0.1.

python benchmarks/cluster.py CORPUS [--documents 100000]
"""

import argparse
import resource
import sys
import time
import tracemalloc
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
from common import cpu_name, grown_corpus, markdown_header, markdown_row
from distributed import Client, LocalCluster

from yomifuda import lda, pipeline
from yomifuda.cluster import tasks
from yomifuda.cluster.executor import DaskExecutor
from yomifuda.core.documents import Document
from yomifuda.core.executor import Threads, silent
from yomifuda.core.settings import Settings
from yomifuda.lda.chain import Chain
from yomifuda.lda.segment import Priors
from yomifuda.tagging.default.method import MOST_TOPICS, DefaultMethod
from yomifuda.tagging.method import topic_tokens

WORKERS, SHARDS, SWEEPS, POOL = 2, 8, 5, 20_000
SETTINGS, PRIORS = Settings(topics=MOST_TOPICS, iterations=SWEEPS), Priors(0.05, 0.02, 200.0)


class Meter:
    """CPU seconds, and the bytes of the payloads that leave and reach this process."""

    def __init__(self, client: Any) -> None:
        self.client, self._bytes = client, 0
        self.parts: dict[str, Counter[str]] = {}
        pack, unpack = tasks.pack, tasks.unpack
        tasks.pack = lambda value: self._counted(pack(value))
        tasks.unpack = lambda data: unpack(self._counted(data))

    def _counted(self, data: bytes) -> bytes:
        self._bytes += len(data)
        return data

    def _now(self) -> dict[str, Any]:
        workers = sum(self.client.run(time.process_time).values())
        return {"workers": workers, "here": time.process_time(), "bytes": self._bytes, "wall": time.time()}

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        before = self._now()
        yield
        self.parts[name] = Counter({key: value - before[key] for key, value in self._now().items()})


def peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def run(meter: Meter, texts: list[str], count: int) -> tuple[lda.Corpus, int]:
    """Returns the corpus, and the peak memory so far."""
    executor = DaskExecutor(meter.client)
    documents = (Document(text=text) for text in islice(cycle(texts), count))
    analyser, method = pipeline.Analyser(SETTINGS), DefaultMethod()
    with meter.part("analysis"):
        batches = analyser.batches(documents, executor)
        corpus = pipeline.gather(batches, method, analyser.listed, SETTINGS, silent)
    with meter.part("after analysis"):
        training = pipeline.fit_topics(corpus, method, SETTINGS, silent, executor)
        with meter.part("ranking"):
            learned = method.learn(training)
        for _ in pipeline.tag_corpus(training, *learned, SETTINGS):
            pass
    peak = peak_memory()
    return topic_tokens(method, corpus.shards, training.model.is_topical), peak


def sweeps(meter: Meter, name: str, corpus: lda.Corpus, executor: Any) -> None:
    with Chain(corpus, SHARDS, MOST_TOPICS, PRIORS, 1, executor) as chain:
        chain.sweep()
        with meter.part(name):
            for _ in range(SWEEPS):
                chain.sweep()


def held_by_workers(client: Any, corpus: lda.Corpus) -> int:
    client.run(tracemalloc.start)
    with Chain(corpus, SHARDS, MOST_TOPICS, PRIORS, 1, DaskExecutor(client)) as chain:
        chain.sweep()
        held = sum(now for now, _ in client.run(tracemalloc.get_traced_memory).values())
    client.run(tracemalloc.stop)
    return held


def measure(client: Any, texts: list[str], count: int) -> Iterator[tuple[str, float]]:
    meter, few = Meter(client), count // 5
    parts = meter.parts
    small, low = run(meter, texts, few)  # also loads the dictionaries and the kernels
    corpus, high = run(meter, texts, count)
    tokens, terms = len(corpus.term_ids), len(np.unique(corpus.term_ids))
    yield "characters per document", sum(map(len, texts)) / len(texts)
    yield "tokens per document", tokens / count
    yield "terms in the topic model", terms
    for name in ("analysis", "ranking"):
        yield f"{name}, workers: µs per document", parts[name]["workers"] / count * 1e6
        yield f"{name}, caller: µs per document", parts[name]["here"] / count * 1e6
        yield f"{name}: bytes per document", parts[name]["bytes"] / count
    rest = parts["after analysis"] - parts["ranking"]
    yield "all else, caller: µs per document", rest["here"] / count * 1e6
    sweeps(meter, "local", corpus, Threads(1))
    yield "sampling: ns per token and sweep", parts["local"]["here"] / SWEEPS / tokens * 1e9
    sweeps(meter, "sweeps", corpus, DaskExecutor(client))
    yield "sampling: bytes per sweep, term and worker", parts["sweeps"]["bytes"] / SWEEPS / terms / WORKERS
    sweeps(meter, "idle", lda.Corpus(np.arange(64), np.arange(65), 64), DaskExecutor(client))
    idle, rounds = parts["idle"], SWEEPS * SHARDS
    yield "empty round, caller and scheduler: CPU ms per worker", idle["here"] / rounds / WORKERS * 1e3
    yield "empty round: ms on the clock", idle["wall"] / rounds * 1e3
    growth = held_by_workers(client, corpus) - held_by_workers(client, small)
    yield "memory held by workers: bytes per document", growth / (count - few)
    yield "peak memory of the caller: bytes per document", (high - low) / (count - few)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=100_000)
    given = parser.parse_args()
    texts = [row["text"] for row in grown_corpus(given.corpus, POOL)]
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=WORKERS, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **loopback
        ) as cluster,
        Client(cluster) as client,
    ):
        print(f"{cpu_name()}, {given.documents:,} documents\n\n{markdown_header(['part', 'measured'])}")
        for name, value in measure(client, texts, given.documents):
            print(markdown_row([name, f"{value:,.1f}"]), flush=True)


if __name__ == "__main__":
    main()
