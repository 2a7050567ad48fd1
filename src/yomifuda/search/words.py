"""The words that documents are indexed by and queries weighed by: a view of the same tokens as the tags."""

import re
import threading
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import Stemmer

from yomifuda.core.arrays import (
    Bools,
    Ints,
    after,
    among,
    before,
    distinct,
    group_starts,
    ranges,
)
from yomifuda.core.keys import KeyChain, Keys, key_of, salted
from yomifuda.search.inner_words import head_key, tail_key
from yomifuda.text.listed import ListedTerms
from yomifuda.text.negation import did_not_happen
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import Kind, Trait, Word

TITLE_WEIGHT = 3
# What a query word counts for in another form. Parts and pairs rank a match, but make none.
STEM_WEIGHT, PAIR_WEIGHT, _PART_WEIGHT = 0.7, 0.45, 0.4
DENIED, DEFINED = 1, 2  # salts: the key of a word that is so used
# Grammar by themselves, but they make another word of the one before: 使いやすい, 子供向け, 工事中.
ENDINGS = frozenset("易い 難い 辛い 中 後 前 向け 同士 自体 自身 以上 以下 以外 以内 以降 以前 未満".split())
_LIGHT_VERBS = frozenset("為る 有る 居る 成る 出来る 言う 無い".split())
_INFLECTION = re.compile("(?:e|e?s|ed|ing)$")

_local = threading.local()


class SearchWords(NamedTuple):
    keys: Keys
    tokens: Ints  # the last that it stands in
    starts: Ints  # among the normalised characters
    ends: Ints


class Postings(NamedTuple):
    """By key, then by document."""

    keys: Keys
    documents: Ints
    counts: Ints  # 0 where the word is only ever denied
    lengths: Ints  # by document


class Units(NamedTuple):
    """The tokens, with each compound cut into its smallest parts."""

    words: Ints
    tokens: Ints
    starts: Ints
    ends: Ints
    is_part: Bools
    chain: KeyChain


def is_searched(word: Word) -> bool:
    return word.kind >= Kind.NUMBER and word.lemma not in _LIGHT_VERBS


def is_searched_part(word: Word) -> bool:
    """Within a compound, adjectives and verbs pass for grammar, as 可能 does in 可能性."""
    return is_searched(word) or (len(word.lemma) > 1 and word.lemma[0] >= "ァ")


def is_paired(word: Word) -> bool:
    return is_searched(word) or word.lemma in ENDINGS


@lru_cache(1 << 14)
def _stems(word: Word) -> tuple[str, str]:
    """What an English word shares with its inflections, and with its whole family: locate, location."""
    if not (word.lemma.isascii() and word.lemma.isalpha() and word.has(Trait.LATIN)) or word.parts:
        return word.lemma, word.lemma
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english")
    base = word.base_form or word.lemma
    stem, bare = _local.stemmer.stemWord(base), _INFLECTION.sub("", base)
    return stem if len(bare) <= len(stem) or bare == stem + stem[-1] else bare, stem


def root_key(word: Word) -> int:
    """The key that its inflections share, or 0 if that is the word's own."""
    root, _ = _stems(word)
    return 0 if root == word.lemma else key_of(root)


def _family_key(word: Word) -> int:
    """0 unless the word is derived from another."""
    root, stem = _stems(word)
    return 0 if root == stem else key_of(f"~{stem}")


def units_of(tokens: Tokens) -> Units:
    words, parts = tokens.lexicon.tables()
    counts = words.part_counts.take(tokens.words)
    owners = np.repeat(np.arange(len(tokens)), np.maximum(counts, 1))
    is_part, wholes = counts[owners] > 0, np.flatnonzero(counts)
    rows, places = ranges(words.first_parts[tokens.words[wholes]], counts[wholes]), np.flatnonzero(is_part)
    numbers, starts, ends = tokens.words[owners], tokens.starts[owners], tokens.ends[owners]
    numbers[places], ends[places] = parts.words[rows], starts[places] + parts.ends[rows]
    starts[places] += parts.starts[rows]
    chain = KeyChain(words.keys.take(numbers), words.lemma_lengths.take(numbers))
    return Units(numbers, owners, starts, ends, is_part, chain)


def search_words(tokens: Tokens, units: Units) -> SearchWords:
    """Content words with their stems and parts, and neighbouring pairs of words and of parts."""
    derived, starts, ends = tokens.lexicon.derived, tokens.starts, tokens.ends
    searched, paired = (derived(test, np.bool_).take(tokens.words) for test in (is_searched, is_paired))
    places = np.flatnonzero(searched)
    groups: list[tuple[Any, ...]] = [(tokens.keys[places], places, starts[places], ends[places])]

    def add(keys: Keys, firsts: Ints, lasts: Ints) -> None:
        groups.append((keys, lasts, starts[firsts], ends[lasts]))

    stems = places[tokens.has(Trait.STEM)[places]]  # as written, each is also a noun: 汚れ in 汚れている
    add(tokens.characters.chain.between(starts[stems], ends[stems]), stems, stems)
    pairs = np.flatnonzero(paired & after(paired))
    add(tokens.chain.between(pairs, pairs + 2), pairs, pairs + 1)

    def add_units(keys: Keys, firsts: Ints, lasts: Ints) -> None:
        groups.append((keys, units.tokens[lasts], units.starts[firsts], units.ends[lasts]))

    is_word = derived(is_searched_part, np.bool_).take(units.words) & searched[units.tokens]
    for key_of_word in (root_key, _family_key):
        keys = derived(key_of_word, np.uint64).take(units.words)
        stemmed = np.flatnonzero(is_word & (keys > 0))
        add_units(keys[stemmed], stemmed, stemmed)
    is_pair = paired[units.tokens] & after(paired[units.tokens]) & (units.is_part | after(units.is_part))
    has_two_parts = tokens.table.part_counts.take(tokens.words) == 2  # so its own key is that of the pair
    is_pair &= ~(has_two_parts[units.tokens] & (units.tokens == after(units.tokens)))
    for chosen, more in ((is_word & units.is_part, 0), (is_pair, 1)):
        firsts = np.flatnonzero(chosen)
        add_units(units.chain.between(firsts, firsts + more + 1), firsts, firsts + more)
    return SearchWords(*map(np.concatenate, zip(*groups, strict=True)))


def postings_of(tokens: Tokens, listed: ListedTerms) -> Postings:
    units, derived = units_of(tokens), tokens.lexicon.derived
    searched = derived(is_searched, np.bool_).take(tokens.words)
    found, places = search_words(tokens, units), np.flatnonzero(searched)
    is_denied = np.zeros(len(tokens), np.bool_)
    is_denied[places] = did_not_happen(tokens, places, places + 1)

    groups = [
        (found.keys, found.tokens),
        _other_spellings(tokens, listed, found),
        _subjects(tokens, searched),
    ]
    for key_of_word in (head_key, tail_key):
        inner = derived(key_of_word, np.uint64).take(units.words)
        held = np.flatnonzero(inner > 0)
        groups.append((inner[held], units.tokens[held]))
    keys, lasts = map(np.concatenate, zip(*groups, strict=True))
    denials = np.flatnonzero(is_denied)
    is_real = np.append(~is_denied[lasts], np.ones(len(denials), np.bool_))
    keys, lasts = np.append(keys, salted(tokens.keys[denials], np.array(DENIED))), np.append(lasts, denials)

    keys, _, which = distinct(keys)
    # The two lowest bits of a cell say whether the use is in the text, and whether it is real.
    cells = np.sort(
        (which.astype(np.int64) * (2 * tokens.document_count) + tokens.fields[lasts]) * 2 + is_real
    )
    starts = group_starts(cells >> 2)
    counts = np.add.reduceat(np.array([0, TITLE_WEIGHT, 0, 1])[cells & 3], starts)
    owners, documents = np.divmod(cells[starts] >> 2, tokens.document_count)
    lengths = np.bincount(tokens.documents[places], minlength=tokens.document_count)
    return Postings(
        keys[owners], documents.astype(np.int32), np.minimum(counts, 255).astype(np.uint8), lengths
    )


def _other_spellings(tokens: Tokens, listed: ListedTerms, found: SearchWords) -> tuple[Keys, Ints]:
    """A listed term's own key, wherever its words do not give that."""
    _, ends, keys = listed.find(tokens)
    if not len(keys):
        return keys, ends
    lasts = ends - 1
    same = np.flatnonzero(np.isin(found.tokens, lasts))
    indexed = set(zip(found.tokens[same].tolist(), found.keys[same].tolist(), strict=True))
    places = zip(lasts.tolist(), keys.tolist(), strict=True)
    is_other = np.array([place not in indexed for place in places], np.bool_)
    return keys[is_other], lasts[is_other]


def _subjects(tokens: Tokens, searched: Bools) -> tuple[Keys, Ints]:
    """The nouns that a document sets out to define: Xとは, "what is X", and X as its title or opening."""

    def are(*lemmas: str) -> Bools:
        return among(tokens.keys, map(key_of, lemmas))

    nouns = searched & (tokens.kinds >= Kind.PREFIX.value)
    firsts, ends = np.flatnonzero(nouns & ~before(nouns)), np.flatnonzero(nouns & ~after(nouns)) + 1
    article, copula, topic = are("a", "an", "the"), are("is", "are"), are("は")
    to_wa = are("と") & after(topic) & ~after(tokens.are(Kind.VERB), steps=2)  # not Xとは異なる
    opening, fields = firsts - before(article)[firsts], tokens.fields[firsts]
    is_asked = before(copula & before(are("what")))[opening] & tokens.are(Kind.STOP)[ends]
    is_title = (fields & 1 == 0) & (ends + 1 == tokens.field_offsets[fields + 1])
    opens = (opening == tokens.field_offsets[fields]) & (is_title | (copula | topic)[ends])
    kept = to_wa[ends] | is_asked | opens
    return salted(tokens.chain.between(firsts[kept], ends[kept]), np.array(DEFINED)), ends[kept] - 1


def words_of(tokens: Tokens) -> list[Word]:
    return [tokens.lexicon.words[number] for number in tokens.words.tolist()]


def query_weights(tokens: Tokens) -> dict[int, float]:
    """By key. A query is too short to gain from arrays."""
    words = words_of(tokens)
    searched = list(filter(is_searched, words))
    parts = [Word(part.lemma, part.kind) for word in searched for part in word.parts]
    pairs = [one.lemma + other.lemma for one, other in pairwise(words) if is_paired(one) and is_paired(other)]
    stems = [
        stem for word in searched if word.has(Trait.LATIN) for stem in (*_stems(word), f"~{_stems(word)[1]}")
    ]
    weights = (
        dict.fromkeys((part.lemma for part in parts if is_searched_part(part)), _PART_WEIGHT)
        | dict.fromkeys(pairs, PAIR_WEIGHT)
        | dict.fromkeys(stems, STEM_WEIGHT)
        | dict.fromkeys((word.lemma for word in searched), 1.0)
    )
    return {key_of(lemma): weight for lemma, weight in weights.items()}
