"""Text that many documents of a collection repeat: footers, disclaimers, and the phrases of a form.

A phrase is a term with the words around its first or last use in a document. Short sentences have none, as
many people give the same short answer and mean it.
"""

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, locate
from yomifuda.core.sharded import Sharded
from yomifuda.tagging.default.evidence import Measure, Sign, context_of, has_sign
from yomifuda.text.mentions import Mentions

_SAMPLE_DOCUMENTS = 20_000  # a stock phrase is in forty of them


def _phrases(mentions: Mentions, measure: Measure) -> Ints:
    contexts = context_of(mentions.evidence, measure)
    return np.where(contexts > 0, mentions.terms.astype(np.int64) << 16 | contexts, -1)


def repeated_phrases(shards: Sharded[Mentions], documents: int) -> tuple[Ints, Ints]:
    """Sorted: the stock phrases, which several documents have, and the boilerplate, which many have."""
    share = min(_SAMPLE_DOCUMENTS / documents, 1)
    found = shards.map(_all_phrases, shards.sample(share)).total()
    phrases, counts = np.unique(np.concatenate(found), return_counts=True)
    documents = round(share * documents)
    return phrases[counts >= max(3, documents / 500)], phrases[counts >= max(5, documents / 50)]


def _all_phrases(shard: Mentions, chosen: Ints) -> list[Ints]:
    shard = shard.of_documents(chosen)
    first, last = _phrases(shard, Measure.FIRST_CONTEXT), _phrases(shard, Measure.LAST_CONTEXT)
    return [first[first >= 0], last[(last >= 0) & (last != first)]]


def repeated_shares(mentions: Mentions, phrases: Ints) -> Floats:
    """By entry: how much of the sentence of its first use is these phrases, from 0 to nearly 1."""
    is_repeated = locate(phrases, _phrases(mentions, Measure.FIRST_CONTEXT)) >= 0
    sentences = mentions.documents.astype(np.int64) << 8 | mentions.evidence[:, Measure.FIRST_SENTENCE]
    shares: Floats = np.bincount(sentences, is_repeated)[sentences] / (np.bincount(sentences)[sentences] + 1)
    return shares


def in_boilerplate(mentions: Mentions, boilerplate: Ints) -> Bools:
    """By entry: whether only boilerplate has the term, in a document that also says something of its own."""
    evidence, documents = mentions.evidence, mentions.documents
    if not len(boilerplate):
        return np.zeros(len(documents), np.bool_)
    is_repeated = repeated_shares(mentions, boilerplate) >= 0.5
    says_more = np.bincount(documents, ~is_repeated)[documents] > 0
    is_repeated &= locate(boilerplate, _phrases(mentions, Measure.LAST_CONTEXT)) >= 0
    is_repeated &= has_sign(evidence, Sign.TITLE) | has_sign(evidence, Sign.LISTED) == 0
    found: Bools = is_repeated & says_more
    return found
