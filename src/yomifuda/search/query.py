"""What a query asks for: its words, its quoted phrases, and what it rules out."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints
from yomifuda.core.documents import Document
from yomifuda.core.keys import key_of, salted
from yomifuda.search.words import (
    DEFINED,
    DENIED,
    ENDINGS,
    PAIR_WEIGHT,
    is_paired,
    is_searched,
    query_weights,
    root_key,
    units_of,
    words_of,
)
from yomifuda.text.characters import Characters, decode, normalise
from yomifuda.text.listed import ListedTerms
from yomifuda.text.negation import did_not_happen, may_negate
from yomifuda.text.tokens import analyse
from yomifuda.text.words import Kind, Trait, Word

# A minus needs something before it and a word after it, and 5" opens no quotation.
_OPERATOR = re.compile(
    r"""(?P<minus>(?<=\s)[-－−])?(?<![0-9A-Za-z])["“”＂](?P<phrase>[^"“”＂\s][^"“”＂]*)["“”＂]
    | (?<=\s)[-－−](?P<word>[^\W\d_]\S*)""",
    re.VERBOSE,
)
_ASKS_WHAT = re.compile(
    r"(?i)(?:.+(?:とは|って)(?:(?:何|なに|なん)\w{0,6})?|what(?:['’]s| is| are) .+)\s*[?？。]?"
)
_FIRST_KATAKANA = "ァ"  # hiragana come before it, and kanji after
_DENIAL_WEIGHT = 3.0  # a query that denies a word is after the documents that do
_PREDICATES = (Kind.VERB, Kind.ADJECTIVE, Kind.ADVERB)


class Syntax(NamedTuple):
    text: str  # less the phrases and all that is ruled out
    phrases: list[str]
    unwanted_words: list[str]
    unwanted_phrases: list[str]


def parse(query: str) -> Syntax:
    """Whatever is no well-formed operator stays text: C++, a lone quotation mark, --force, NOT, -5."""
    found = list(_OPERATOR.finditer(query))
    return Syntax(
        _OPERATOR.sub(" ", query).strip(),
        [match["phrase"].strip() for match in found if match["phrase"] and not match["minus"]],
        [match["word"] for match in found if match["word"]],
        [match["phrase"].strip() for match in found if match["minus"]],
    )


class QueryWord(NamedTuple):
    """One word as its user sees it, though the dictionary may cut it up: 使い勝手, 公開鍵暗号方式."""

    text: str
    keys: tuple[int, ...]  # its own first; a document with any of them has the word
    pairs: tuple[int, ...]  # of its smallest parts, if over two; a document with all of them may have it
    length: int  # in those parts


class Wording(NamedTuple):
    words: list[QueryWord]
    weights: dict[int, float]  # by key
    others: list[str]  # what stands between spaces and holds no word
    is_keywords: bool  # one word stands between each space and the next
    is_sentence: bool  # it has function words
    is_one_known_word: bool  # of the Japanese dictionary, so no fragment of another


def wording_of(text: str, listed: ListedTerms) -> Wording:
    tokens = analyse([Document(text)])
    words, weights = words_of(tokens), query_weights(tokens)
    starts, ends, written = tokens.starts.tolist(), tokens.ends.tolist(), decode(tokens.characters.codes)
    firsts, stops, keys = (column.tolist() for column in listed.find(tokens))
    listed_keys = dict(zip(zip(firsts, stops, strict=True), keys, strict=True))
    within_listed = {place for first, stop in listed_keys for place in range(first + 1, stop)}

    spans: list[tuple[int, int]] = []
    for place, word in enumerate(words):
        follows = bool(spans) and spans[-1][1] == place and starts[place] == ends[place - 1]
        if place in within_listed or (follows and _joins(words[place - 1], word)):
            spans[-1] = spans[-1][0], place + 1
        elif is_searched(word) or place in firsts:
            spans.append((place, place + 1))
    found = [
        _query_word(
            written[starts[first] : ends[stop - 1]], words[first:stop], listed_keys.get((first, stop))
        )
        for first, stop in spans
    ]
    weights = {key: PAIR_WEIGHT for word in found for key in (*word.keys, *word.pairs)} | weights
    weights |= dict.fromkeys(keys, 1.0)

    if any(map(may_negate, words)):
        lasts = np.array([stop - 1 for _, stop in spans], np.int64)
        denied = tokens.keys[lasts[did_not_happen(tokens, lasts, lasts + 1)]]
        weights |= dict.fromkeys(salted(denied, np.array(DENIED)).tolist(), _DENIAL_WEIGHT)
    if found and _ASKS_WHAT.fullmatch(text):
        subject = key_of("".join(word.lemma for word in words if is_searched(word)))
        weights[int(salted(np.array([subject], np.uint64), np.array(DEFINED))[0])] = 1.0

    edges = [1, *(edge for first, stop in spans for edge in (starts[first], ends[stop - 1])), -1]
    gaps = [written[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    others = [chunk for chunk in "\0".join(gaps).split() if "\0" not in chunk]
    is_keywords = not others and all(" " in gap for gap in gaps[1:-1])
    is_sentence = any(word.kind == Kind.FUNCTION and word.lemma not in ENDINGS for word in words)
    is_known = len(words) == 3 and not words[1].traits & (Trait.LATIN | Trait.UNKNOWN)
    return Wording(found, weights, others, is_keywords, is_sentence, is_known and bool(found))


def _joins(previous: Word, word: Word) -> bool:
    """Whether two that touch are one word, as 再|起動 and 使い|やすい are, and 駅|近い are not."""
    is_open = previous.kind not in _PREDICATES or bool(previous.traits & (Trait.STEM | Trait.MODIFIER))
    if word.kind == Kind.FUNCTION:
        return word.lemma in ENDINGS
    takes_predicate = previous.kind == Kind.PREFIX or bool(previous.traits & Trait.STEM)
    return is_paired(word) and is_open and (word.kind not in _PREDICATES or takes_predicate)


def _query_word(text: str, words: Sequence[Word], listed_key: int | None) -> QueryWord:
    units = [unit.lemma for word in words for unit in word.parts or [word]]
    keys = key_of("".join(units)), root_key(words[0]) if len(words) == 1 else 0, listed_key or 0
    pairs = tuple(key_of(one + other) for one, other in pairwise(units)) if len(units) > 2 else ()
    return QueryWord(text, tuple(filter(None, dict.fromkeys(keys))), pairs, len(units))


def phrase_keys(phrase: str) -> list[int]:
    """Those that every document with the phrase has: of its words' smallest parts, and of their pairs.

    Kana, and a short word at either end, may be read another way in running text, and so give none.
    """
    tokens = analyse([Document(phrase)])
    words, written, units = words_of(tokens), decode(tokens.characters.codes), []
    for place, (word, start, end) in enumerate(zip(words, tokens.starts, tokens.ends, strict=True)):
        is_inside = 1 < place < len(words) - 2 and written[start] >= _FIRST_KATAKANA
        is_noun = word.kind >= Kind.NOUN and end - start > 1 and min(written[start:end]) >= _FIRST_KATAKANA
        is_sure = word.kind > Kind.CODE and (word.traits & Trait.LATIN or is_inside or is_noun)
        for unit in word.parts or [word]:
            units.append(unit.lemma if is_sure and is_searched(Word(unit.lemma, unit.kind)) else "")
    pairs = [one + other for one, other in pairwise(units) if one and other]
    return [key_of(lemma) for lemma in (*pairs, *units) if lemma]


def phrase_pattern(phrase: str) -> re.Pattern[str]:
    """For normalised text. Case and the kind of space do not matter, and "cat" is not in "location"."""
    normal = decode(normalise([phrase]).codes[:-1]).strip() or phrase
    pattern = r"\s+".join(map(re.escape, normal.split())).replace("\0", "\n")
    for letters in ("[a-zÀ-ɏ]", "[0-9]"):
        if re.match(letters, normal[0], re.I):
            pattern = f"(?<!{letters}){pattern}"
        if re.match(letters, normal[-1], re.I):
            pattern += f"(?!{letters})"
    return re.compile(pattern, re.I)


def have_phrase(documents: Sequence[Document], pattern: re.Pattern[str]) -> Bools:
    found = np.array(
        [bool(pattern.search(text) or pattern.search(title)) for text, title, _ in documents], bool
    )
    rest = np.flatnonzero(~found)  # most texts need no normalising to show it
    characters = normalise([field for place in rest.tolist() for field in documents[place][:2]])
    found[rest[_fields_at(characters, phrase_spans(characters, pattern)[:, 0]) >> 1]] = True
    return found


def _fields_at(characters: Characters, places: Ints) -> Ints:
    return np.searchsorted(characters.offsets, places, side="right") - 1


def phrase_spans(characters: Characters, pattern: re.Pattern[str]) -> Ints:
    """A row of start and end for each use."""
    spans = [match.span() for match in pattern.finditer(decode(characters.codes))]
    return np.array(spans, np.int64).reshape(-1, 2)


def have_word(documents: Sequence[Document], word: QueryWord) -> Bools:
    """For documents that have all its pairs: whether those stand in a row."""
    found = have_phrase(documents, phrase_pattern(word.text))
    if len(rest := np.flatnonzero(~found)):  # they may spell it another way
        tokens = analyse([documents[place] for place in rest.tolist()])
        units = units_of(tokens)
        firsts = np.arange(max(len(units.words) - word.length, 0))
        firsts = firsts[units.chain.between(firsts, firsts + word.length) == np.uint64(word.keys[0])]
        found[rest[tokens.documents[units.tokens[firsts]]]] = True
    return found
