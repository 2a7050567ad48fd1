"""Make the table of word vectors that `yomifuda.text.vectors` reads.

    python fitting/make_vectors.py [--cache FOLDER]

The words are the commonest of wordfreq's lists (CC BY-SA 4.0). Each goes alone through a sentence encoder
from the Hugging Face hub (Apache-2.0). Needs `sentence-transformers`.
"""

import argparse
import hashlib
from collections import defaultdict
from pathlib import Path

import numpy as np
import wordfreq

from yomifuda.core.arrays import Floats
from yomifuda.core.documents import Document
from yomifuda.text.tokens import analyse
from yomifuda.text.vectors import TABLE, unit
from yomifuda.text.words import Kind

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LISTED = {"ja": 50_000, "en": 30_000}  # before inflections and function words are taken out
DIMENSIONS = 128


def common_words(language: str) -> dict[str, list[str]]:
    """The spellings of each content word, commonest first, by its lemma."""
    listed = wordfreq.top_n_list(language, LISTED[language], "large")
    tokens = analyse([Document(text) for text in listed])
    firsts, ends = tokens.field_offsets[1::2], tokens.field_offsets[2::2] - 1
    lemmas: dict[str, str] = {}
    for text, number, length in zip(listed, tokens.words[firsts], ends - firsts, strict=True):
        word = tokens.lexicon.words[number]
        if length == 1 and word.kind >= Kind.VERB and text.isascii() == (language == "en"):
            spelling = word.base_form or (word.lemma if language == "en" else text)
            lemmas.setdefault(spelling, spelling if language == "en" else word.lemma)
    spellings = defaultdict(list)
    for spelling, lemma in lemmas.items():
        spellings[lemma].append(spelling)
    return spellings


def encode(texts: list[str], cache: Path) -> Floats:
    texts_digest = hashlib.sha256("\n".join([MODEL, *texts]).encode()).hexdigest()[:16]
    path = cache / f"{texts_digest}.npy"
    if not path.exists():
        from sentence_transformers import SentenceTransformer

        cache.mkdir(parents=True, exist_ok=True)
        np.save(path, SentenceTransformer(MODEL).encode(texts, batch_size=256, show_progress_bar=True))
    return np.load(path)


def reduced(vectors: Floats) -> Floats:
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1]
    return unit(vectors @ axes[:, :DIMENSIONS])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--cache", type=Path, default=Path("build/vectors"), help="keeps the encoder's output"
    )
    cache = parser.parse_args().cache

    rows: dict[str, int] = {}
    vectors: list[Floats] = []
    for language in LISTED:
        words = common_words(language)
        texts = [spelling for spellings in words.values() for spelling in spellings]
        encoded = unit(encode(texts, cache))
        by_text = dict(zip(texts, unit(encoded - encoded.mean(axis=0)), strict=True))
        for lemma, spellings in words.items():
            rows |= {text: len(vectors) for text in (lemma, *spellings) if text not in rows}
            vectors.append(np.mean([by_text[text] for text in spellings], axis=0))

    table = reduced(unit(np.array(vectors)))
    np.savez(
        TABLE,
        spellings=np.frombuffer("\n".join(rows).encode(), np.uint8),
        rows=np.array(list(rows.values()), np.uint16),
        vectors=np.rint(table * (127 / np.abs(table).max())).astype(np.int8),
    )
    print(f"{len(vectors):,} words, {len(rows):,} spellings, {TABLE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
