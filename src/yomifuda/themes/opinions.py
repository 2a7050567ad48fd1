"""What a text says of its terms: 配送 is 遅い."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Ints, distinct, take_rows
from yomifuda.core.keys import Keys, key_of, salted
from yomifuda.text.compounds import find_compounds
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import Kind, Trait
from yomifuda.themes.english import english_phrase, find_english
from yomifuda.themes.japanese import find_japanese, japanese_phrase
from yomifuda.themes.predicates import Found, Roles


class Opinions(NamedTuple):
    """One row for each distinct document, term and phrase."""

    documents: Ints
    terms: Keys
    phrases: Keys  # `key_of` each text in `texts`
    texts: dict[int, str]


def find_opinions(tokens: Tokens, listed: ListedTerms) -> Opinions:
    """What is said of a compound is also said of its last word: 運転音 is a kind of 音."""
    compounds, roles = find_compounds(tokens, listed), Roles(tokens)
    parts = [*find_japanese(tokens, roles, compounds), *find_english(tokens, roles, compounds)]
    found = Found(*map(np.concatenate, zip(*parts, strict=True)))
    found = take_rows(found, ~tokens.is_markup[found.firsts])
    phrases, texts = _phrases(tokens, found)

    subjects = take_rows(compounds, found.compounds)
    lasts = subjects.ends - 1
    has_head = (lasts > subjects.firsts) & ~subjects.is_listed & (tokens.kinds[lasts] >= Kind.SUFFIX)
    documents = tokens.documents[np.append(lasts, lasts[has_head])]
    terms = np.append(subjects.keys, tokens.keys[lasts[has_head]])
    phrases = np.append(phrases, phrases[has_head])

    order = np.lexsort((phrases, terms, documents))
    columns = documents[order], terms[order], phrases[order]
    is_first = np.ones(len(order), np.bool_)
    is_first[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return Opinions(columns[0][is_first], columns[1][is_first], columns[2][is_first], texts)


def _phrases(tokens: Tokens, found: Found) -> tuple[Keys, dict[int, str]]:
    """Each distinct predicate is spelled once."""
    written = tokens.characters.chain.between(tokens.starts[found.firsts], tokens.ends[found.ends - 1])
    last_words = tokens.words[found.ends - 1].astype(np.int64)
    _, examples, places = distinct(salted(written, last_words << 16 | found.shapes))
    _, *columns = take_rows(found, examples)
    texts = [_spell(tokens, *row) for row in zip(*(column.tolist() for column in columns), strict=True)]
    keys = list(map(key_of, texts))
    return np.array(keys, np.uint64)[places], dict(zip(keys, texts, strict=True))


def _spell(tokens: Tokens, first: int, end: int, shape: int) -> str:
    codes, last = tokens.characters.codes, tokens.lexicon.words[tokens.words[end - 1]]
    written = [
        "".join(map(chr, codes[tokens.starts[at] : tokens.ends[at]].tolist())) for at in range(first, end)
    ]
    if Trait.LATIN in last.traits:
        return english_phrase(written, shape)
    return japanese_phrase(last, written, shape)
