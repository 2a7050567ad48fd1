"""Bring a store of an earlier format up to the present one, within the caller's transaction.

The caller then indexes it again, so no step need carry the index over.
"""

import gzip
import json
from pathlib import Path
from sqlite3 import Connection

import numpy as np

from yomifuda.core.arrays import offsets_of
from yomifuda.store.schema import FORMAT_VERSION, SETTINGS
from yomifuda.store.values import append_array, get_array, get_fact, set_fact

# Format 1 kept no trees. These are the ones that its release shipped.
_TREES_1 = Path(__file__).with_name("trees_1.json.gz")

# Format 1 kept features by their place. These are the names of those places.
_SIGNS_1 = """whole uncut opens_compound closes_compound title heading quoted theme subject object owner place
    described modified as_verb as_adjective bare after_article capital name numbered unknown opens_sentence"""
_TERM_FEATURES_1 = [
    *(f"often {sign}" for sign in _SIGNS_1.split()),
    *(f"ends in {kind}" for kind in "suffix verbal quality time counter lower_case".split()),
    *"usually extended|usual cohesion|usual uses|usual place|often leads|latin|katakana|has hiragana".split(
        "|"
    ),
    *"one character|length|commonness|title lift|keyness|spread|share|leads|topic focus".split("|"),
]
_BLEND_1 = (
    "constant|in text|score|prediction|root of prediction|ever given|times given|taken when offered|"
    "prediction in text|times given in text|prediction against the strongest"
).split("|")
_RANKER_ARRAYS_1 = {
    "sharing": ["sharing"],
    "profile": [f"profile/{name}" for name in "appeal features lifts term_scores leads".split()],
    "own_tags": [f"own_tags/{name}" for name in "rows rarity tags weights given offered taken".split()],
}
_FOLD_IN_SWEEPS, _LEAD = 20, 0.01


def migrate(connection: Connection, version: int) -> None:
    for step in (_from_format_1,)[max(version, 1) - 1 :]:
        step(connection)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _from_format_1(connection: Connection) -> None:
    settings, model, topics = (get_fact(connection, name) for name in ("settings", "model", "topics"))
    merges = [["merge", tag, others] for tag, others in settings["merge"].items()]
    facts = {
        "settings": {name: settings[name] for name in SETTINGS},
        "rules": merges + [["ban", tag, []] for tag in settings["ban"]],
        "labels": [topic["given_label"] for topic in topics],
        "topics": [{"label": topic["label"], "terms": topic["terms"]} for topic in topics],
        "model": {name: model[name] for name in ("document_count", "alpha", "beta")},
        "shared_columns": [],
        "themes": [],
        "typed_words": [],
        "corrections": {},
        "rejected_words": {},
        "learned_tones": {},
        "history": [],
        "definitions": {},
        "sources": {"paths": [], "contents": []},
    }

    parts = [name for group in model["has"] for name in _RANKER_ARRAYS_1[group]]
    for name in parts:
        append_array(connection, f"ranker/{name}", get_array(connection, f"model/{name}"))
    added = {"profile": {"profile/boilerplate": np.empty(0)}}
    if "own_tags" in model["has"]:  # they are given as before, until a refit
        no_limit = np.full(len(get_array(connection, "model/spread")), -np.inf)
        added["own_tags"] = {"own_tags/thresholds": no_limit}
    for name, values in (part for group in model["has"] for part in added.get(group, {}).items()):
        append_array(connection, f"ranker/{name}", values)
        parts.append(name)
    ranker = {}
    if "profile" in model["has"]:
        ranker = {
            "trees": json.loads(gzip.decompress(_TREES_1.read_bytes())),
            "floor": model["floor"],
            "profile/feature_names": _TERM_FEATURES_1,
        }
    if "own_tags" in model["has"]:
        weights = get_array(connection, "model/own_tags/blend").tolist()
        ranker["own_tags/blend"] = dict(zip(_BLEND_1, weights, strict=True))
    facts |= {"ranker": [*parts, *ranker]} | {f"ranker/{name}": value for name, value in ranker.items()}
    for name, value in facts.items():
        set_fact(connection, name, value)

    # Tags were kept after merging. Any term that was merged into a tag can stand for it.
    tag_of_term, tags = get_array(connection, "tags/of_terms"), get_array(connection, "tags/numbers")
    term_of_tag = np.arange(tag_of_term.max(initial=0) + 1)
    merged = np.flatnonzero(tag_of_term >= len(tag_of_term))
    term_of_tag[tag_of_term[merged]] = merged
    append_array(connection, "tags/terms", term_of_tag[tags])
    append_array(connection, "model/document_frequency", get_array(connection, "model/spread"))
    _fold_in_mixes(connection, model["alpha"], model["beta"])

    connection.execute("DELETE FROM facts WHERE name = 'merged_names'")
    gone = """model/spread model/sharing model/profile/ model/own_tags/
        tags/of_terms tags/numbers own_tags/ remarks/"""
    connection.executemany("DELETE FROM arrays WHERE instr(name, ?) = 1", zip(gone.split()))


def _fold_in_mixes(connection: Connection, alpha: float, beta: float) -> None:
    """Format 1 kept only each document's main topic. That one keeps the lead in the mix that is found now."""
    from yomifuda import lda  # these bring in Numba, which opening a newer store does without
    from yomifuda.store.writing import append_mixes

    names = (
        "mentions/terms mentions/counts mentions/lengths model/topical model/term_topic_counts slots/topics"
    )
    terms, uses, lengths, is_topical, by_term, main = (get_array(connection, name) for name in names.split())
    uses = uses * is_topical[terms]
    tokens = lda.Corpus(np.repeat(terms, uses), offsets_of(uses)[offsets_of(lengths)], len(by_term))
    counts = lda.fold_in(by_term, tokens, alpha=alpha, beta=beta, iterations=_FOLD_IN_SWEEPS)
    slots = np.flatnonzero(main >= 0)
    counts[slots, main[slots]] = counts[slots].max(axis=1) + _LEAD
    append_mixes(connection, counts)
