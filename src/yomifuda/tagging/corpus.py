"""From the terms that each shard found to one vocabulary, and the shards in its numbers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import locate, offsets_of
from yomifuda.core.keys import Keys
from yomifuda.core.sharded import Sharded
from yomifuda.core.totals import KeyTotals
from yomifuda.tagging.method import CorpusTerms, Method, OwnTerms
from yomifuda.text.listed import ListedTerms, term_keys
from yomifuda.text.mentions import Mentions, Shard
from yomifuda.text.vocabulary import SpellingVotes


class Found(NamedTuple):
    terms: Shard
    own_tags: list[tuple[str, ...]]  # by document


def corpus_terms(
    found: Sharded[Found], method: Method, listed: ListedTerms, stopwords: Sequence[str]
) -> CorpusTerms:
    candidates, own_names = found.map(partial(_counted, method)).total()
    names = [name for name, _ in own_names.most_common()]
    own_keys = dict(zip(names, term_keys(names).tolist(), strict=True))
    given = listed.spellings()
    keys = candidates.keys[method.worth_keeping(candidates.keys, candidates.sums, found.document_count)]
    if method.keeps_own_tags:  # each in the user's commonest spelling
        given = {own_keys[name]: name.strip() for name in reversed(names) if own_keys[name]} | given
        keys = np.append(keys, np.array(list(given), np.uint64))
    keys = np.setdiff1d(keys, term_keys(stopwords))

    shards = found.map(attrgetter("terms"))
    vocabulary = shards.map(partial(SpellingVotes.of, keys)).total().vocabulary(keys, given)
    is_given = np.isin(keys, np.array(list(given), np.uint64))
    vocabulary = vocabulary.select(method.worth_showing(vocabulary.spellings) | is_given)
    frequency = np.zeros(len(vocabulary) + 1, np.int64)  # the last takes the terms that were left out
    frequency[locate(vocabulary.keys, candidates.keys)] = candidates.sums[:, 0]
    own_tags = None
    if names:
        terms = vocabulary.find(np.array(list(own_keys.values()), np.uint64)).tolist()
        own_tags = found.map(partial(_own_terms, dict(zip(names, terms, strict=True)))).kept()
    mentions = shards.map(partial(_renumbered, vocabulary.keys)).kept()
    return CorpusTerms(vocabulary, frequency[:-1], mentions, own_tags)


def _counted(method: Method, found: Found) -> tuple[KeyTotals, Counter[str]]:
    keys, mentions = found.terms.keys, found.terms.mentions
    columns = [mentions.terms, *(mentions.terms[sign] for sign in method.term_signs(mentions))]
    counts = np.stack([np.bincount(terms, minlength=len(keys)) for terms in columns], 1, dtype=np.int32)
    return KeyTotals(keys, counts), Counter(tag for tags in found.own_tags for tag in tags)


def _renumbered(keys: Keys, shard: Shard) -> Mentions:
    return shard.mentions.renumbered(locate(keys, shard.keys))


def _own_terms(terms: Mapping[str, int], found: Found) -> OwnTerms:
    rows = [sorted({terms[tag] for tag in tags} - {-1}) if tags else () for tags in found.own_tags]
    flat = np.array([term for row in rows for term in row], np.int32)
    return OwnTerms(offsets_of([len(row) for row in rows]), flat)
