"""Make the table of word vectors that `yomifuda.text.vectors` reads.

    python fitting/make_vectors.py [--cache FILE]

The words are the commonest of wordfreq's lists (CC BY-SA 4.0). Each goes alone through a sentence encoder
from the Hugging Face hub (Apache-2.0). The encoder is weak on Japanese words, so Sudachi's dictionary
(Apache-2.0) then draws each towards its English source and its synonyms. Needs `sentence-transformers`.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import wordfreq
from sudachipy import Dictionary

from yomifuda.core.arrays import Floats
from yomifuda.core.documents import Document
from yomifuda.text.tokens import analyse
from yomifuda.text.vectors import TABLE, unit
from yomifuda.text.words import Kind

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LISTED = {"ja": 50_000, "en": 30_000}  # before inflections and function words are taken out
DIMENSIONS = 150
SOURCE_WEIGHT, SYNONYM_WEIGHT = 2.0, 0.8  # beside 1 for the word's own vector
KATAKANA = re.compile("[ァ-ヺー]+")


class Entry(NamedTuple):
    lemma: str
    spellings: list[str]  # the commonest first
    form: str  # words of one form look alike to the encoder, whatever they mean


def common_words(language: str) -> list[Entry]:
    listed = wordfreq.top_n_list(language, LISTED[language], "large")
    tokens = analyse([Document(text) for text in listed])
    firsts, ends = tokens.field_offsets[1::2], tokens.field_offsets[2::2] - 1
    entries: dict[str, Entry] = {}
    seen = set()
    for text, number, length in zip(listed, tokens.words[firsts], ends - firsts, strict=True):
        word = tokens.lexicon.words[number]
        spelling = word.base_form or (word.lemma if language == "en" else text)
        if length != 1 or word.kind < Kind.VERB or text.isascii() != (language == "en") or spelling in seen:
            continue
        if language == "en":
            lemma, form = spelling, "English"
        else:
            lemma, form = word.lemma, "verb" if word.kind == Kind.VERB else "Japanese"
        entries.setdefault(lemma, Entry(lemma, [], form)).spellings.append(spelling)
        seen.add(spelling)
    return list(entries.values())


def encode(texts: list[str], cache: Path) -> dict[str, Floats]:
    known = dict(zip(*np.load(cache).values(), strict=True)) if cache.exists() else {}
    if new := [text for text in texts if text not in known]:
        from sentence_transformers import SentenceTransformer

        known.update(zip(new, SentenceTransformer(MODEL).encode(new, batch_size=256), strict=True))
        cache.parent.mkdir(parents=True, exist_ok=True)
        np.savez(cache, list(known), list(known.values()))
    return known


def encoded_words(entries: list[Entry], cache: Path) -> Floats:
    """The mean of each word's spellings, less what all words of its form share."""
    known = encode([text for entry in entries for text in entry.spellings], cache)
    vectors = unit(np.array([sum(known[text] for text in entry.spellings) for entry in entries]))
    forms = np.array([entry.form for entry in entries])
    for form in np.unique(forms):
        vectors[forms == form] -= vectors[forms == form].mean(axis=0)
    return unit(vectors)


def with_dictionary(vectors: Floats, entries: list[Entry], rows: dict[str, int]) -> Floats:
    dictionary = Dictionary()
    sources, groups = np.zeros_like(vectors), defaultdict(set)
    for row, entry in enumerate(entries):
        found = [morpheme for text in entry.spellings for morpheme in dictionary.lookup(text)]
        for group in {group for morpheme in found for group in morpheme.synonym_group_ids()}:
            groups[group].add(row)
        if entry.form == "English":  # the dictionary takes "location" for a spelling of ロケーション
            for loan in {morpheme.normalized_form() for morpheme in found}:
                if loan in rows and KATAKANA.fullmatch(loan):
                    sources[rows[loan]] += vectors[row]
    vectors = unit(vectors + SOURCE_WEIGHT * unit(sources))

    synonyms = np.zeros_like(vectors)
    for members in map(sorted, groups.values()):
        japanese = [row for row in members if entries[row].form != "English"]
        synonyms[japanese] += vectors[members].sum(axis=0) - vectors[japanese]
    return unit(vectors + SYNONYM_WEIGHT * unit(synonyms))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, default=Path("build/encoded.npz"), help="the encoder's output")
    cache = parser.parse_args().cache

    entries = [entry for language in LISTED for entry in common_words(language)]
    rows = {entry.lemma: row for row, entry in enumerate(entries)}
    rows |= {text: row for row, entry in enumerate(entries) for text in entry.spellings}
    vectors = with_dictionary(encoded_words(entries, cache), entries, rows)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1]
    table = unit(vectors @ axes[:, :DIMENSIONS])
    np.savez(
        TABLE,
        spellings=np.frombuffer("\n".join(rows).encode(), np.uint8),
        rows=np.array(list(rows.values()), np.uint16),
        vectors=np.rint(table * (127 / np.abs(table).max())).astype(np.int8),
    )
    print(f"{len(entries):,} words, {len(rows):,} spellings, {TABLE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
