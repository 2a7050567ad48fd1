"""Fit the default method's trees on tagged collections, and measure how far they carry.

    python fitting/fit_ranker.py COLLECTION... [--write] [--leave-out] [--ablate]

Each collection is a file that `yomifuda tag` reads, with reference tags in its `tags` column or, by id, in
the file of the same name in `labels/`; those are model-labelled. The bundled sample is always among the
collections. Needs the `fit` extra.
"""

import argparse
import csv
import json
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np

from yomifuda import pipeline
from yomifuda.cli.tag import SAMPLE
from yomifuda.core.arrays import offsets_of, ranges, row_of_each
from yomifuda.core.documents import Document
from yomifuda.core.executor import Threads, silent
from yomifuda.core.names import folded
from yomifuda.core.settings import Settings
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.tables import file_table
from yomifuda.tagging.default.features import (
    ENTRY_FEATURES,
    TERM_FEATURES,
    mixes_of,
    profile_terms,
    shortlist,
)
from yomifuda.tagging.default.forest import WEIGHTS, Tree
from yomifuda.tagging.default.method import DefaultMethod
from yomifuda.tagging.ranked import joined

FEATURES = (*ENTRY_FEATURES, *TERM_FEATURES)


def named(text: str) -> set[str]:
    names = {name.strip() for name in text.split(",")}
    assert names <= set(FEATURES), names - set(FEATURES)
    return names


# More of these may only help, or only harm. That keeps the trees from learning one collection's quirks.
HELPS = named("""
    uses, uses against the most, whole uses, cohesion, reach, title word, salience gap, title, heading,
    quoted, theme, subject, described, whole, uncut, capital, name, words, topic lift, term-score,
    leads its topics, often title, often heading, often theme, often subject, often described, often leads,
    often whole, often uncut, often name, often capital, often after_article, often numbered, usual uses,
    usual cohesion, title lift, keyness, spread, leads, topic focus, titles, burstiness,
    as_noun, often as_noun""")
HARMS = named("""
    extended, usually extended, first word, first place, salience rank, as_verb, as_adjective, often as_verb,
    often as_adjective, often bare, ends in quality, ends in time, ends in counter, commonness,
    one character, usual place, routine, head commonness, doubtful, often doubtful""")

TOPICS = named("topic lift, term-score, leads its topics, topic focus")
GENERAL_LANGUAGE = named("commonness, head commonness, keyness")
GRAMMAR_SIGNS = "theme subject object owner place described modified as_verb as_adjective bare after_article"
GRAMMAR_SIGNS += " doubtful as_noun"
GRAMMAR = {name for sign in GRAMMAR_SIGNS.split() for name in (sign, f"often {sign}")}
EVIDENCE = {
    "topics": TOPICS,
    "the collection": set(TERM_FEATURES) - TOPICS - GENERAL_LANGUAGE - GRAMMAR,
    "the document": set(FEATURES) - set(TERM_FEATURES) - TOPICS - GENERAL_LANGUAGE - GRAMMAR,
    "neighbouring words": GRAMMAR,
    "general language": GENERAL_LANGUAGE,
}
TRAINING = {
    "objective": "lambdarank",
    "lambdarank_truncation_level": 10,
    "num_leaves": 12,
    "learning_rate": 0.08,
    "feature_fraction": 0.25,
    "min_data_in_leaf": 200,
    "max_bin": 15,
    "extra_trees": True,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
TREES, MOST_DOCUMENTS = 240, 1200
LINEAR_WEIGHT, RIDGE = 0.35, 0.3
THREADS = Threads(None)
LABELS = Path(__file__).with_name("labels")


def exact_form(tag: str) -> str:
    """The peers' figures count only matches of spelling, so these do too."""
    return re.sub(r"[\s\-‐_.・]", "", folded(tag))


class TaggedSet:
    def __init__(self, name: str, documents: Sequence[Document]) -> None:
        self.name, settings = name, Settings()
        self.references = [set(map(exact_form, document.tags)) for document in documents]
        sections = pipeline.sections_of(document._replace(tags=()) for document in documents)
        corpus = pipeline.gather(sections, pipeline.Analyser(settings), settings, silent, THREADS)
        self.training = pipeline.fit_topics(corpus, DefaultMethod(), settings, silent)
        self.folded = [exact_form(spelling) for spelling in corpus.vocabulary.spellings]
        self.examples = self._examples()

    def _is_right(self, lengths: Any, terms: Any) -> Any:
        pairs = zip(row_of_each(offsets_of(lengths)).tolist(), terms.tolist(), strict=True)
        return np.array([self.folded[term] in self.references[document] for document, term in pairs])

    def _examples(self) -> tuple[Any, ...]:
        """Features, answers, group sizes and weights, of documents whose shortlist holds a right tag."""
        corpus, topic_counts, parts = self.training.corpus, self.training.topic_counts, []
        profile = profile_terms(corpus, topic_counts)
        for shard, counts in zip(corpus.shards, topic_counts, strict=True):
            listed = shortlist(shard, mixes_of(counts), profile, 0)
            parts.append((listed.features.T, shard.terms[listed.entries], np.diff(listed.offsets)))
        features, terms, lengths = map(np.concatenate, zip(*parts, strict=True))
        is_right, offsets = self._is_right(lengths, terms), offsets_of(lengths)
        usable = np.unique(row_of_each(offsets)[is_right])
        chosen = np.sort(np.random.default_rng(0).permutation(usable)[:MOST_DOCUMENTS])
        rows = ranges(offsets[chosen], lengths[chosen])
        weight = (len(chosen) / 500) ** -0.7  # a large set counts only a little more than a small one
        return features[rows], is_right[rows], lengths[chosen], np.full(len(rows), weight)

    def precision(self, trees: Sequence[Tree]) -> float:
        """The share of three tag slots filled with a reference tag, through the product's own steps."""
        ranker, rankings = DefaultMethod(trees).learn(self.training)
        chosen = self.training.selector.choose(joined(list(rankings)), ranker.may_overlap)
        is_right = self._is_right(np.diff(chosen.offsets), chosen.terms)
        return is_right.sum() / sum(map(bool, self.references)) / 3


def fit_linear(features: Any, answers: Any, groups: Any, weights: Any, directions: Sequence[int]) -> Any:
    """A softmax over each document's candidates, held near zero, by projected gradient descent."""
    scales, documents = features.std(axis=0) + 1e-3, row_of_each(offsets_of(groups))
    standard = (features - features.mean(axis=0)) / scales
    targets = answers / np.bincount(documents, answers)[documents]
    weights = weights / weights[offsets_of(groups)[:-1]].sum()
    slopes = np.zeros(len(scales), np.float32)
    for _ in range(50):
        odds = np.exp(standard @ slopes)
        errors = weights * (odds / np.bincount(documents, odds)[documents] - targets)
        slopes -= 0.08 * (errors.astype(np.float32) @ standard + RIDGE * slopes)
        slopes[slopes * directions < 0] = 0
    return slopes / scales


def fit(sets: Sequence[TaggedSet], without: Collection[str] = ()) -> list[Tree]:
    features, answers, groups, weights = map(
        np.concatenate, zip(*(each.examples for each in sets), strict=True)
    )
    names = [name for name in FEATURES if name not in without]
    features = features[:, list(map(FEATURES.index, names))]
    data = lightgbm.Dataset(features, answers, weight=weights, group=groups)
    directions = [(name in HELPS) - (name in HARMS) for name in names]
    slopes = LINEAR_WEIGHT * fit_linear(features, answers, groups, weights, directions)
    linear = [[name, round(float(slope), 4)] for name, slope in zip(names, slopes, strict=True) if slope]
    booster = lightgbm.train(TRAINING | {"monotone_constraints": directions}, data, TREES)

    def plain(node: dict[str, Any]) -> Tree:
        if "leaf_value" in node:
            return round(node["leaf_value"], 4)
        threshold = round(node["threshold"], 5)
        return [
            names[node["split_feature"]],
            threshold,
            plain(node["left_child"]),
            plain(node["right_child"]),
        ]

    # The linear terms only reorder: a usual candidate keeps the score that the trees give it.
    offset = round(-float(features.mean(axis=0) @ slopes), 4)
    return [*(plain(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]), *linear, offset]


def tagged_set(path: Path) -> TaggedSet:
    name, table = path.name.split(".")[0], file_table(path, ColumnChoice())
    documents, labels = list(table.documents()), LABELS / f"{name}.csv"
    if labels.exists():
        with labels.open(encoding="utf-8", newline="") as file:
            tags = {row["id"]: tuple(filter(None, row["tags"].split("|"))) for row in csv.DictReader(file)}
        rows = table.documents_at(range(len(documents))).values()
        documents = [document._replace(tags=tags.get(id_, ())) for id_, document in rows]
    return TaggedSet(name, documents)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("collections", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true", help="replace the shipped trees")
    parser.add_argument(
        "--leave-out", action="store_true", help="score each set by trees fitted on the others"
    )
    parser.add_argument("--ablate", action="store_true", help="the same, without each kind of evidence")
    options = parser.parse_args()
    sets = [tagged_set(path) for path in (*options.collections, SAMPLE)]

    def show(title: str, precisions: Sequence[float]) -> None:
        print("|", title, "|", " | ".join(f"{precision:.3f}" for precision in precisions), "|", flush=True)

    def leaving_out(without: Collection[str]) -> list[float]:
        return [each.precision(fit([other for other in sets if other is not each], without)) for each in sets]

    print("| |", " | ".join(each.name for each in sets), "|")
    trees = fit(sets)
    if options.write:
        WEIGHTS.write_text(
            "[\n" + ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in trees) + "\n]\n"
        )
    show("fitted on all", [each.precision(trees) for each in sets])
    if options.leave_out or options.ablate:
        show("fitted on the others", leaving_out(()))
    if options.ablate:
        for kind, features in EVIDENCE.items():
            show(f"the same, without {kind}", leaving_out(features))


if __name__ == "__main__":
    main()
