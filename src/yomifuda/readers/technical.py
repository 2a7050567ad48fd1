"""Which of a collection's terms are technical ones.

A technical term is rare in language at large, far commoner here, repeated where it is used, and a noun in its
own right.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, take_rows
from yomifuda.core.documents import Document
from yomifuda.tagging.default.evidence import Sign, has_sign
from yomifuda.tagging.default.general_words import general_keys, has_general_shape
from yomifuda.tagging.method import CorpusTerms
from yomifuda.text.commonness import RAREST, commonness
from yomifuda.text.tokens import analyse
from yomifuda.text.words import Kind, Trait, Word

_MOST_EXAMINED, _MOST_TERMS, _MOST_ASKED = 30_000, 10_000, 3_000
_UNASKED = 0.99
_SHAPE = re.compile(r"(?![ーァィゥェォッャュョン々])[^\W\d_][\w +#./・-]{0,38}[\w+#]")
# 本例 and 両社 point at something; 持ち直し and 厳しさ are everyday verbs and adjectives made nouns.
_GENERAL = re.compile(
    r"^[本当同両全他自各来今][一-鿿]$|[一-鿿][ぁ-ゖ]+$|[さ々]$|^[a-z-]+(?:est|ly|ful|ness)$"
)
# Too often no term to ask about: file names, labels such as T4 and node1, people's names, words in hiragana,
# the left or right one of something, idioms, kinds of goods, misread characters, and English adjectives.
_DOUBTFUL = re.compile(
    r"^[a-z].*\.|\.[0-9]|^[ -~]{2}$|^[A-Z]?[a-z]+[0-9]$|^[a-z]{1,2}[A-Z]$|"
    r"^[A-Z][a-z]+(?: [A-Za-z][A-Za-z]+)+$|"
    r"^[ぁ-ゖ]+$|^[左右両一]|^..[品店車]$|[^ -~][a-z]$|^(?![ -~]+$).*[^\x00-\u024fぁ-ー一-鿿々]|"
    r"^[a-z -]+(?:ive|able|ible|ous|al|ic|ary|[ae]nt|ing|ed|i[sz]e|wide)$"
)
# The lists of frequencies have 可能 but not 可能性, and "repeat" but not "repeatability".
_DERIVED = re.compile(
    r"(?<=..)[性化的力感者率]$|"
    r"(?<=[a-z]{4})(?:ies|e?s|[eo]rs?|ees?|ing|ed|ists?|ability|ity|ments?|(?:iz)?ations?)$"
)
_TWO_KANJI, _PLAIN_ENGLISH = re.compile("^[一-鿿]{2}$"), re.compile("^[A-Z]?[a-z -]+$")


class _Usage(NamedTuple):
    """By term. All but the first count documents."""

    uses: Floats  # as a whole term
    documents: Floats
    alone: Floats  # no part of a longer compound
    as_noun: Floats
    as_predicate: Floats
    titled: Floats
    capital: Floats


class _Words(NamedTuple):
    """By term, from its spelling alone. Commonness is in Zipf units."""

    size: Ints
    rarest: Floats
    head: Floats
    is_latin: Bools
    has_latin: Bools
    is_loose: Bools  # a passing phrase, or the name of a place, person or company


def technical_scores(corpus: CorpusTerms) -> Floats:
    """By term: 0 for a general word or a fragment. Above 0 it is technical, and from 1 fit to ask about."""
    scores = np.zeros(len(corpus.vocabulary), np.float32)
    usage, spellings = _usage(corpus), corpus.vocabulary.spellings
    examined = np.flatnonzero((usage.uses > 0) & ~np.isin(corpus.vocabulary.keys, general_keys()))
    examined = examined[np.argsort(-(usage.alone * usage.uses)[examined], kind="stable")[:_MOST_EXAMINED]]
    examined = examined[[_SHAPE.fullmatch(spellings[term]) is not None for term in examined.tolist()]]
    if not len(examined):
        return scores
    worth = _worth([spellings[term] for term in examined.tolist()], take_rows(usage, examined))
    order = np.argsort(-worth, kind="stable")
    worth[order[_MOST_ASKED:]] *= _UNASKED / max(worth[order[_MOST_ASKED:]].max(initial=0), _UNASKED)
    worth[order[_MOST_TERMS:]] = 0
    scores[examined] = np.maximum(worth, 0)
    return scores


def _worth(names: Sequence[str], usage: _Usage) -> Floats:
    words = _words(names)
    is_compound = words.size > 1
    is_japanese = usage.uses[~words.is_latin].sum() > usage.uses.sum() / 3
    repeats = np.log((usage.uses + 1) / (usage.alone + 1))
    has_capital = np.array([name[0].isupper() for name in names]) & words.is_latin

    # In Japanese text, Service with a capital is not the English word.
    is_borrowed = is_japanese & has_capital & (repeats > 0.5)
    rarity = np.where(is_borrowed, np.minimum(words.rarest, 3.3), words.rarest)
    uses = np.maximum(usage.uses, usage.documents)  # some are mostly parts of compounds
    keyness = np.log10(uses / usage.uses.sum()) + 8.5 - rarity
    worth = 0.9 * (4.1 - rarity) + 0.45 * np.minimum(keyness - 1.5, 1.5)
    worth += 0.25 * np.log(np.minimum(usage.alone, 8) / 3) - 0.7 * (uses < 2)
    worth += np.where(is_compound, 0.7, 0.3) * np.minimum(repeats, 1.2)
    worth += 0.5 * (usage.titled > 0) + 0.3 * usage.capital / usage.documents
    worth -= (1.2 * usage.as_predicate + 0.8 * (usage.documents - usage.alone)) / usage.documents
    worth -= 0.8 * np.maximum(0.6 - usage.as_noun / usage.documents, 0)
    worth -= 0.25 * np.maximum(words.size - 2, 0) + 0.6 * is_compound * np.maximum(words.head - 4.5, 0)
    worth -= 1.2 * (words.has_latin & ~words.is_latin & (words.head > 4))  # JSONファイル adds nothing to JSON
    worth[words.is_loose | has_general_shape(names) | _matches(_GENERAL, names)] = 0

    # Formal words are as rare as terms are, but a writer does not come back to them.
    is_ordinary = ~is_compound & ((rarity > RAREST / 10) | _matches(_TWO_KANJI, names))
    is_english = ~is_japanese & _matches(_PLAIN_ENGLISH, names)
    is_passing = (is_ordinary & (repeats < 0.3)) | (is_english & (repeats < 0.6))
    worth -= is_passing * np.where(rarity > RAREST / 10, 0.6, 0.2)
    is_doubtful = is_passing | ((is_ordinary | is_english) & (usage.alone < 3))
    is_everyday = (rarity > 3.8) | ((rarity > 3.2) & (repeats < 0.8) & (usage.titled == 0))
    is_doubtful |= is_everyday & (~is_compound | (words.head > 4.2))
    is_doubtful |= (usage.alone < 2) | (usage.uses < 3) | (usage.as_noun < np.maximum(usage.documents / 4, 1))
    is_doubtful |= _matches(_DOUBTFUL, names)
    scores: Floats = np.where(is_doubtful, _UNASKED * np.tanh(worth), worth)
    return scores


def _matches(pattern: re.Pattern[str], names: Sequence[str]) -> Bools:
    return np.array([pattern.search(name) is not None for name in names], np.bool_)


def _usage(corpus: CorpusTerms) -> _Usage:
    totals = np.zeros((len(_Usage._fields), len(corpus.vocabulary)))
    for shard in corpus.shards:
        evidence, is_alone = shard.evidence, shard.counts > 0
        columns = [shard.counts, np.ones_like(is_alone), is_alone]
        if evidence.shape[1]:
            columns += [
                _has_any(evidence, Sign.THEME, Sign.SUBJECT, Sign.OBJECT, Sign.OWNER, Sign.AFTER_ARTICLE),
                _has_any(evidence, Sign.AS_VERB, Sign.AS_ADJECTIVE),
                _has_any(evidence, Sign.TITLE) & is_alone,
                _has_any(evidence, Sign.CAPITAL),
            ]
        else:  # the published methods note only counts
            columns.append(is_alone)
        for total, column in zip(totals, columns, strict=False):
            np.add.at(total, shard.terms, column.astype(np.float64))
    return _Usage(*totals)


def _has_any(evidence: Ints, *signs: Sign) -> Bools:
    found: Bools = np.any([has_sign(evidence, sign) for sign in signs], axis=0)
    return found


def _familiarity(text: str) -> int:
    """`commonness`, or nearly that of the word that it is made from."""
    stem = _DERIVED.sub("", text)
    if stem == text:
        return commonness(text)
    return max(commonness(text), *(commonness(stem + ending) - 3 for ending in ("", "e", "y")))


def _rarest_part(word: Word) -> int:
    parts = [part.lemma for part in word.parts] or [word.lemma]
    return max(min(map(_familiarity, parts)) - 5 * (len(parts) > 1), _familiarity(word.lemma))


def _words(names: Sequence[str]) -> _Words:
    tokens = analyse([Document(name) for name in names])
    firsts, ends = tokens.field_offsets[1:-1:2], tokens.field_offsets[2::2] - 1
    lasts = ends - 1

    def any_word(holds: Bools) -> Bools:
        return np.bincount(tokens.documents[holds], minlength=len(names)) > 0

    latin, is_word = tokens.has(Trait.LATIN), ~tokens.are(Kind.STOP)
    common = tokens.lexicon.derived(_rarest_part, np.uint8).take(tokens.words)
    # A lemma may be spelled as nobody writes it, so the spelling has its say too.
    as_spelled = [min(map(_familiarity, name.split())) for name in names]
    is_loose = any_word(tokens.are(Kind.CODE) | tokens.are(Kind.TIME) | (tokens.are(Kind.NAME) & ~latin))
    is_loose |= any_word((tokens.are(Kind.NUMBER) | tokens.are(Kind.ADVERB)) & ~latin)
    is_loose |= tokens.are(Kind.QUALITY)[lasts] & ((common[lasts] > 40) | (firsts == lasts))
    is_loose |= (tokens.are(Kind.SUFFIX) | (tokens.are(Kind.VERB) & ~latin))[firsts]
    is_loose |= np.isin(tokens.keys[lasts], general_keys()) & ~tokens.are(Kind.SUFFIX)[lasts]
    return _Words(
        size=ends - firsts,
        rarest=np.maximum(np.minimum.reduceat(np.where(is_word, common, 90), firsts), as_spelled) / 10,
        head=common[lasts] / 10,
        is_latin=~any_word(is_word & ~latin),
        has_latin=any_word(latin),
        is_loose=is_loose,
    )
