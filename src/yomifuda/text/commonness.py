"""How common a word is in language at large, from wordfreq's lists."""

import gzip
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import msgpack

from yomifuda.core.memo import once

RAREST = 25  # for every word that the lists lack; they end at 30


def bands(language: str, size: str) -> Iterator[tuple[list[str], int]]:
    """The words of each Zipf value, rarest first, with a hundred times that value. A last ー is dropped."""
    # Read as a file, since wordfreq is slow to import. Its `read_cBpack` documents the format.
    path = distribution("wordfreq").locate_file(f"wordfreq/data/{size}_{language}.msgpack.gz")
    _, *lists = msgpack.unpackb(gzip.decompress(Path(str(path)).read_bytes()))
    for band, words in reversed(list(enumerate(lists))):  # of frequency 10 ** (-band / 100)
        yield [word.rstrip("ー") for word in words], 900 - band


@once
def _table() -> dict[str, int]:
    table: dict[str, int] = {}
    for language in ("ja", "en"):
        for words, value in bands(language, "small"):
            table.update(dict.fromkeys(words, value // 10))
    return table


def commonness(text: str) -> int:
    """Ten times the Zipf value: 60 is once in a thousand words, and 30 once in a million."""
    return _table().get(text.casefold().rstrip("ー"), RAREST)
