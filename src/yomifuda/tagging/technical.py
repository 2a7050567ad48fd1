"""Which of a collection's terms are technical ones.

A technical term is rare in language at large, far commoner here, and used as a noun in its own right.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.documents import Document
from yomifuda.tagging.evidence import Sign, has_sign
from yomifuda.tagging.general_words import general_keys, has_general_shape
from yomifuda.tagging.reading import Reading
from yomifuda.tagging.tagger import Tagger
from yomifuda.text.commonness import commonness, rarest_part
from yomifuda.text.tokens import analyse
from yomifuda.text.words import Kind, Trait, kind_table

_MOST_EXAMINED, _MOST_TERMS, _MOST_ASKED = 40_000, 10_000, 3_000
_SHAPE = re.compile(r"(?![ーァィゥェォッャュョン々])[^\W\d_][\w +#./・-]{0,28}[\w+#]")
_IS_WEAK_HEAD = kind_table(Kind.TIME, Kind.QUALITY, Kind.COUNTER)


class _Usage(NamedTuple):
    """By term. The last four are shares of the documents that have it."""

    uses: Floats  # as a whole term
    alone: Floats  # documents in which it is no part of a longer compound at least once
    as_noun: Floats
    as_predicate: Floats
    titled: Floats
    capital: Floats


class _Words(NamedTuple):
    """By term, from its spelling alone. Commonness is in Zipf units."""

    count: Ints
    rarest: Floats
    head: Floats
    is_latin: Bools
    is_name: Bools  # of a place, person or company
    is_loose: Bools  # has a word that makes it a passing phrase


def technical_scores(tagger: Tagger, reading: Reading) -> Floats:
    """By term: 0 for a general word or a fragment. Above 0 it is technical, and from 1 it is fit to ask about."""
    scores = np.zeros(len(reading.vocabulary), np.float32)
    usage, spellings = _usage(reading), reading.vocabulary.spellings
    examined = np.flatnonzero((usage.uses >= 2) & ~np.isin(reading.vocabulary.keys, general_keys()))
    examined = examined[np.argsort(-usage.alone[examined], kind="stable")[:_MOST_EXAMINED]]
    examined = examined[[_SHAPE.fullmatch(spellings[term]) is not None for term in examined.tolist()]]
    if not len(examined):
        return scores
    names = [spellings[term] for term in examined.tolist()]
    worth = _worth(
        names, _Usage(*(column[examined] for column in usage)), reading.spread[examined], usage.uses.sum()
    )
    order = np.argsort(-worth, kind="stable")
    worth[order[_MOST_ASKED:]] = np.minimum(worth[order[_MOST_ASKED:]], 0.99)
    worth[order[_MOST_TERMS:]] = 0
    scores[examined] = np.maximum(worth, 0)
    return scores


def _worth(names: Sequence[str], usage: _Usage, spread: Ints, all_uses: float) -> Floats:
    words = _words(names)
    common = np.array([commonness(name) for name in names]) / 10
    is_single = (words.count == 1) & (common > 2.5)
    rarity = np.where(
        is_single, common, np.where(words.count == 1, np.minimum(words.rarest, 3.6), words.rarest)
    )
    keyness = np.log10(usage.uses / all_uses) + 8.5 - rarity
    worth = (
        0.9 * (4.3 - rarity)
        + 0.45 * np.minimum(keyness - 1.5, 1.5)
        + 0.25 * np.log(np.minimum(usage.alone, 8) / 3)
    )
    worth += 0.5 * (usage.titled * spread > 0.5) + 0.4 * usage.capital
    worth -= 1.2 * usage.as_predicate + 1.0 * (1 - usage.alone / spread)
    worth -= 0.8 * np.maximum(0.6 - usage.as_noun, 0)
    worth -= 0.25 * np.maximum(words.count - 2, 0) + 0.6 * (words.count > 1) * np.maximum(words.head - 4.5, 0)
    worth[words.is_name | words.is_loose | has_general_shape(names)] = 0
    is_doubtful = (usage.alone < 2) | (usage.uses < 3)
    return np.where(is_doubtful, np.minimum(worth, 0.9), worth)


def _usage(reading: Reading) -> _Usage:
    totals = np.zeros((len(_Usage._fields), len(reading.vocabulary)))
    for shard in reading.shards:
        evidence, columns = shard.evidence, [shard.counts, shard.counts > 0]
        if evidence.shape[1]:
            columns += [
                _has_any(evidence, Sign.THEME, Sign.SUBJECT, Sign.OBJECT, Sign.OWNER, Sign.AFTER_ARTICLE),
                _has_any(evidence, Sign.AS_VERB, Sign.AS_ADJECTIVE),
                _has_any(evidence, Sign.TITLE),
                _has_any(evidence, Sign.CAPITAL),
            ]
        else:  # the published methods note only counts
            columns.append(shard.counts > 0)
        for total, column in zip(totals, columns, strict=False):
            np.add.at(total, shard.terms, column.astype(np.float64))
    totals[2:] /= np.maximum(reading.spread, 1)
    return _Usage(*totals)


def _has_any(evidence: Ints, *signs: Sign) -> Bools:
    found: Bools = np.any([has_sign(evidence, sign) for sign in signs], axis=0)
    return found


def _words(names: Sequence[str]) -> _Words:
    tokens = analyse([Document(name) for name in names])
    firsts, ends = tokens.field_offsets[1:-1:2], tokens.field_offsets[2::2] - 1
    lasts = ends - 1

    def any_word(holds: Bools) -> Bools:
        return np.bincount(tokens.documents[holds], minlength=len(names)) > 0

    latin, is_word = tokens.has(Trait.LATIN), ~tokens.are(Kind.STOP)
    rarity = tokens.lexicon.derived(rarest_part, np.uint8).take(tokens.words) / 10
    is_general = np.isin(tokens.keys, general_keys()) & ~latin
    is_loose = any_word(tokens.are(Kind.NUMBER) | tokens.are(Kind.CODE) | tokens.are(Kind.TIME))
    is_loose |= _IS_WEAK_HEAD[tokens.kinds[lasts]] | is_general[lasts]
    return _Words(
        count=ends - firsts,
        rarest=np.minimum.reduceat(np.where(is_word, rarity, 9), firsts),
        head=rarity[lasts],
        is_latin=~any_word(is_word & ~latin),
        is_name=any_word(tokens.are(Kind.NAME) & ~latin),
        is_loose=is_loose,
    )
