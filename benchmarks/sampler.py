"""Race the sampler against tomotopy, and against topica above 100 topics.

All get the same terms, fixed priors, sweeps and threads, and are timed from lists of strings to a fitted
model. Needs: pip install tomotopy topica fugashi ipadic
"""

import argparse
import time
import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from common import cpu_name, markdown_header, markdown_row, mecab_nouns, read_corpus, without_rare_terms

from yomifuda.lda import fit

SPARSE_PEER_ABOVE = 100

TermLists = list[list[str]]
Likelihood = Callable[[], float]  # per token; called after the clock has stopped


@dataclass(frozen=True)
class Settings:
    topics: int
    alpha: float
    beta: float
    iterations: int
    workers: int


Sampler = Callable[[TermLists, Settings], Likelihood]


def run_yomifuda(documents: TermLists, settings: Settings) -> Likelihood:
    return fit(documents, **asdict(settings)).log_likelihood


def run_tomotopy(documents: TermLists, settings: Settings) -> Likelihood:
    import tomotopy

    model = tomotopy.LDAModel(k=settings.topics, alpha=settings.alpha, eta=settings.beta, seed=1)
    model.optim_interval = 0
    for terms in documents:
        model.add_doc(terms)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # about seeds and threads
        model.train(settings.iterations, workers=settings.workers)
    return lambda: model.ll_per_word


def run_topica(documents: TermLists, settings: Settings) -> Likelihood:
    import topica

    priors = {"alpha_sum": settings.alpha * settings.topics, "beta": settings.beta, "optimize_interval": 0}
    no_extras = {"num_samples": 1, "sample_interval": 1, "keep_theta_draws": False, "check_every": 0}
    model = topica.LDA(settings.topics, num_threads=settings.workers, **priors)
    model.fit(documents, iters=settings.iterations, progress=False, **no_extras)
    return lambda: model.log_likelihood() / sum(map(len, documents))


def measure(sampler: Sampler, documents: TermLists, settings: Settings) -> tuple[float, float]:
    """Seconds and log-likelihood per token. A short run first keeps imports and compiling off the clock."""
    sampler(documents[:100], replace(settings, iterations=1))
    start = time.perf_counter()
    likelihood = sampler(documents, settings)
    return time.perf_counter() - start, likelihood()


def race(documents: TermLists, settings: Settings) -> None:
    seconds, likelihood = measure(run_yomifuda, documents, settings)
    peers: dict[str, Sampler] = {"tomotopy": run_tomotopy}
    if settings.topics > SPARSE_PEER_ABOVE:
        peers["topica"] = run_topica
    for name, peer in peers.items():
        peer_seconds, peer_likelihood = measure(peer, documents, settings)
        times = f"{seconds:.2f}", f"{peer_seconds:.2f}", f"{peer_seconds / seconds:.1f}x"
        likelihoods = f"{likelihood:.3f}", f"{peer_likelihood:.3f}"
        print(markdown_row([settings.topics, settings.workers, name, *times, *likelihoods]), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="JSON Lines with a field `text`, plain or gzipped")
    parser.add_argument("--topics", type=int, nargs="+", default=[20, 30, 100, 500])
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--iterations", type=int, default=200)
    parser.add_argument("--alpha", type=float, default=0.1)
    parser.add_argument("--beta", type=float, default=0.01)
    options = parser.parse_args()

    try:
        texts = [row["text"] for row in read_corpus(options.corpus)]
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read the field `text` of {options.corpus}: {error}")
    documents = [terms for terms in without_rare_terms([mecab_nouns(text) for text in texts]) if terms]
    if not documents:
        parser.error(f"no noun is in two documents of {options.corpus}")

    print(f"CPU: {cpu_name()}\n")
    print(
        f"{options.corpus.name}: {len(documents):,} documents, {sum(map(len, documents)):,} tokens; "
        f"{options.iterations} sweeps, alpha {options.alpha}, beta {options.beta}\n"
    )
    columns = ["topics", "threads", "peer", "our seconds", "peer's seconds", "ratio"]
    print(markdown_header([*columns, "our log-likelihood", "peer's log-likelihood"]))
    for topics in options.topics:
        for workers in options.workers:
            race(documents, Settings(topics, options.alpha, options.beta, options.iterations, workers))


if __name__ == "__main__":
    main()
