"""Race the sampler against tomotopy, scikit-learn and gensim, and against topica above 100 topics.

All get the same terms, fixed priors and threads, and are timed from lists of strings to a fitted model. One
document in ten is held out, to score every model alike. Needs the `bench` extra, and: pip install topica
"""

import argparse
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from common import cpu_name, markdown_header, markdown_row, mecab_nouns, read_corpus, without_rare_terms

from yomifuda.lda import fit

SPARSE_PEER_ABOVE = 100
HELD_OUT_EVERY, EM_STEPS = 10, 50

TermLists = list[list[str]]
Fitted = Callable[[], tuple[Sequence[str], np.ndarray]]  # terms, and topics x terms weights; off the clock


@dataclass(frozen=True)
class Settings:
    topics: int
    alpha: float
    beta: float
    iterations: int  # of the Gibbs samplers
    workers: int
    passes: int  # of the variational ones


Fitter = Callable[[TermLists, Settings], Fitted]


def run_yomifuda(documents: TermLists, settings: Settings) -> Fitted:
    model = fit(documents, **{name: value for name, value in asdict(settings).items() if name != "passes"})
    return lambda: (model.terms, model.topic_term_probabilities())


def run_tomotopy(documents: TermLists, settings: Settings) -> Fitted:
    import tomotopy

    model = tomotopy.LDAModel(k=settings.topics, alpha=settings.alpha, eta=settings.beta, seed=1)
    model.optim_interval = 0
    for terms in documents:
        model.add_doc(terms)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # about seeds and threads
        model.train(settings.iterations, workers=settings.workers)
    return lambda: (list(model.used_vocabs), np.array([model.get_topic_word_dist(k) for k in range(model.k)]))


def run_topica(documents: TermLists, settings: Settings) -> Fitted:
    import topica

    priors = {"alpha_sum": settings.alpha * settings.topics, "beta": settings.beta, "optimize_interval": 0}
    no_extras = {"num_samples": 1, "sample_interval": 1, "keep_theta_draws": False, "check_every": 0}
    model = topica.LDA(settings.topics, num_threads=settings.workers, **priors)
    model.fit(documents, iters=settings.iterations, progress=False, **no_extras)
    return lambda: (model.vocabulary, model.topic_word)


def run_scikit_learn(documents: TermLists, settings: Settings) -> Fitted:
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(analyzer=list)
    model = LatentDirichletAllocation(
        settings.topics,
        doc_topic_prior=settings.alpha,
        topic_word_prior=settings.beta,
        max_iter=settings.passes,
        n_jobs=settings.workers,
        random_state=1,
    ).fit(counter.fit_transform(documents))
    return lambda: (counter.get_feature_names_out(), model.components_)


def run_gensim(documents: TermLists, settings: Settings) -> Fitted:
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel, LdaMulticore

    terms = Dictionary(documents)
    kind = LdaModel if settings.workers == 1 else partial(LdaMulticore, workers=settings.workers)
    model = kind(
        [terms.doc2bow(document) for document in documents],
        num_topics=settings.topics,
        id2word=terms,
        alpha=settings.alpha,
        eta=settings.beta,
        passes=settings.passes,
        eval_every=None,
        random_state=1,
    )
    return lambda: ([terms[number] for number in range(len(terms))], model.get_topics())


PEERS = {
    "tomotopy": run_tomotopy,
    "scikit-learn": run_scikit_learn,
    "gensim": run_gensim,
    "topica": run_topica,
}


def perplexity(terms: Sequence[str], weights: np.ndarray, held_out: TermLists, alpha: float) -> float:
    """By document completion: half of each unseen document gives its topics, and they predict the other half.

    Only the fitted topics differ between libraries. Each one's own likelihood is another quantity.
    """
    phi = np.asarray(weights, np.float64)
    phi, numbers = phi / phi.sum(axis=1, keepdims=True), {term: n for n, term in enumerate(terms)}
    chance, logs = np.random.default_rng(1), []
    for document in held_out:
        known = chance.permutation([numbers[term] for term in document if term in numbers]).astype(int)
        seen, unseen, theta = phi[:, known[::2]], phi[:, known[1::2]], np.full(len(phi), 1 / len(phi))
        for _ in range(EM_STEPS):
            counts = alpha + theta * (seen @ (1 / (theta @ seen)))
            theta = counts / counts.sum()
        logs.append(np.log(theta @ unseen))
    return float(np.exp(-np.concatenate(logs).mean()))


def measure(fitter: Fitter, documents: TermLists, settings: Settings) -> tuple[float, float]:
    """Seconds and perplexity. A short run first keeps imports and compiling off the clock."""
    training = [terms for number, terms in enumerate(documents) if number % HELD_OUT_EVERY]
    fitter(training[:100], replace(settings, iterations=1, passes=1))
    start = time.perf_counter()
    fitted = fitter(training, settings)
    return time.perf_counter() - start, perplexity(*fitted(), documents[::HELD_OUT_EVERY], settings.alpha)


def race(documents: TermLists, settings: Settings, peers: Sequence[str]) -> None:
    seconds, ours = measure(run_yomifuda, documents, settings)
    for name in peers:
        if name != "topica" or settings.topics > SPARSE_PEER_ABOVE:
            peer_seconds, theirs = measure(PEERS[name], documents, settings)
            times = f"{seconds:.2f}", f"{peer_seconds:.2f}", f"{peer_seconds / seconds:.1f}x"
            cells = [settings.topics, settings.workers, name, *times, f"{ours:,.0f}", f"{theirs:,.0f}"]
            print(markdown_row(cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="JSON Lines with a field `text`, plain or gzipped")
    parser.add_argument("--topics", type=int, nargs="+", default=[20, 30, 100, 500])
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--iterations", type=int, default=200)
    parser.add_argument("--passes", type=int, default=10, help="of scikit-learn, its default, and of gensim")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--alpha", type=float, default=0.1)
    parser.add_argument("--beta", type=float, default=0.01)
    options = parser.parse_args()

    try:
        texts = [row["text"] for row in read_corpus(options.corpus)]
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read the field `text` of {options.corpus}: {error}")
    documents = [terms for terms in without_rare_terms([mecab_nouns(text) for text in texts]) if terms]
    if len(documents) < HELD_OUT_EVERY:
        parser.error(f"too few documents of {options.corpus} share a noun")

    print(f"CPU: {cpu_name()}\n")
    print(
        f"{options.corpus.name}: {len(documents):,} documents, {sum(map(len, documents)):,} tokens; "
        f"{options.iterations} sweeps or {options.passes} passes, "
        f"alpha {options.alpha}, beta {options.beta}\n"
    )
    columns = ["topics", "threads", "peer", "our seconds", "peer's seconds", "ratio"]
    print(markdown_header([*columns, "our perplexity", "peer's perplexity"]))
    for topics in options.topics:
        for workers in options.workers:
            priors = options.alpha, options.beta
            race(
                documents,
                Settings(topics, *priors, options.iterations, workers, options.passes),
                options.peers,
            )


if __name__ == "__main__":
    main()
