"""What words mean in language at large: a table of vectors, in one space for Japanese and English.

`fitting/make_vectors.py` makes the table.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints
from yomifuda.core.documents import Document
from yomifuda.text.tokens import analyse
from yomifuda.text.words import Kind, Word

TABLE = Path(__file__).with_name("vectors.npz")
_STEPS = 2048  # two unit vectors in such steps multiply within the 24 bits of a float32


def word_vectors(texts: Sequence[str], stress: int = 1) -> tuple[Floats, Bools]:
    """A unit vector for each text, and whether it has one; the others are zero.

    A compound or phrase that the table lacks has the mean of its words, if the table has them all.
    There, `stress` is how far the others outweigh a word of one character, such as the 場 of 駐車場.
    """
    rows, table = _table()
    places = np.array([rows.get(text.casefold(), -1) for text in texts], np.int64)
    vectors = table[places].astype(np.float32)
    missing = np.flatnonzero(places < 0).tolist()
    for place, parts in zip(missing, _content_words([texts[place] for place in missing]), strict=True):
        numbers = [rows.get(part, -1) for part in parts]
        weights = np.array([stress if len(part) > 1 else 1 for part in parts], np.int64)
        vectors[place] = 0 if -1 in numbers else weights @ table[numbers]
    return unit(vectors), np.count_nonzero(vectors, axis=1) > 0


def unit(vectors: Floats) -> Floats:
    """Rows of length one, or zero."""
    lengths = np.sqrt(np.square(vectors, dtype=np.float64).sum(axis=-1, keepdims=True))
    scaled: Floats = (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)
    return scaled


def cosines(left: Floats, right: Floats) -> Floats:
    """Between the rows of two sets of unit vectors, to about 0.001, and the same on every machine.

    BLAS adds in an order that depends on the processor, so it is given whole numbers, which add exactly.
    """
    whole = np.rint(left * _STEPS)  # NumPy multiplies an array by its own transpose in half the time
    products: Floats = whole @ (whole if right is left else np.rint(right * _STEPS)).T / _STEPS**2
    return products


def weighted_means(weights: Floats, vectors: Floats) -> Floats:
    """For each row of weights, the direction of that mix of unit vectors; the same on every machine."""
    return unit(np.rint(unit(weights) * _STEPS) @ np.rint(vectors * _STEPS).astype(np.float64))


@cache
def _table() -> tuple[dict[str, int], Ints]:
    with np.load(TABLE) as stored:
        spellings = stored["spellings"].tobytes().decode().split("\n")
        return dict(zip(spellings, stored["rows"].tolist(), strict=True)), stored["vectors"]


def _content_words(texts: Sequence[str]) -> list[list[str]]:
    """Those of each text, spelled as in the table if it has them."""
    found: list[list[str]] = [[] for _ in texts]
    if texts:
        tokens = analyse([Document(text) for text in texts])
        is_content = tokens.kinds >= Kind.VERB.value
        for text, word in zip(
            tokens.documents[is_content].tolist(), tokens.words[is_content].tolist(), strict=True
        ):
            found[text] += _table_words(tokens.lexicon.words[word])
    return found


def _table_words(word: Word) -> list[str]:
    rows = _table()[0]
    for text in (word.lemma, word.base_form):
        if text in rows:
            return [text]
    if word.kind in (Kind.PREFIX, Kind.SUFFIX):
        return []
    return [
        text
        for part in word.parts
        if part.kind >= Kind.VERB
        for text in _table_words(Word(part.lemma, part.kind))
    ] or [word.lemma]
