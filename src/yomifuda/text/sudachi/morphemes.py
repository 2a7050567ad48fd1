"""Cut Japanese into morphemes. It imports nothing of yomifuda, so that it starts quickly as a script."""

import pickle
import sys
from array import array
from pathlib import Path
from typing import Any

from sudachipy import Config, Dictionary, Morpheme

_CHUNK = 300  # characters: few enough that Sudachi's lattice stays in the CPU's cache
_JOIN_KATAKANA = {
    "class": "com.worksap.nlp.sudachi.JoinKatakanaOovPlugin",
    "oovPOS": ["名詞", "普通名詞", "一般", "*", "*", "*"],
    "minLength": 3,
}
# Sudachi makes 18 guesses at an unknown word for each katakana. One is enough, and a tenth faster.
_GUESS_UNKNOWN = {
    "class": "com.worksap.nlp.sudachi.MeCabOovPlugin",
    "charDef": str(Path(__file__).with_name("char.def")),
    "unkDef": str(Path(__file__).with_name("unk.def")),
}
_ANY_CHARACTER = {
    "class": "com.worksap.nlp.sudachi.SimpleOovPlugin",
    "oovPOS": ["補助記号", "一般", "*", "*", "*", "*"],
    "leftId": 5968,
    "rightId": 5968,
    "cost": 3857,
}

Morphemes = tuple["array[int]", str]  # each one's dictionary entry; their text, with a space after each


def open_dictionary() -> Any:
    guesses = [_GUESS_UNKNOWN, _ANY_CHARACTER]
    # The text is normalised already, with offsets of our own.
    return Dictionary(
        config=Config(inputTextPlugin=[], oovProviderPlugin=guesses, pathRewritePlugin=[_JOIN_KATAKANA])
    )


def morphemes_of(text: str, dictionary: Any) -> Morphemes:
    """Lines hold no space, and are read apart."""
    tokenizer = dictionary.tokenizer("C", fields=set())
    entries, surfaces, start = array("q"), [], 0
    while start < len(text):
        end = text.index("\n", min(start + _CHUNK, len(text) - 1)) + 1
        # The first line, too, must follow a line break, or it would be read in another context.
        morphemes = tokenizer.tokenize("\n" + text[start:end])
        entries.fromlist(list(map(Morpheme.word_id, morphemes))[1:])
        surfaces.append(f"{morphemes} "[2:])  # cheaper than asking each for its end
        start = end
    return entries, "".join(surfaces)


def _serve() -> None:
    """Answer each text, until reading fails because the other process is gone."""
    dictionary = open_dictionary()
    while True:
        pickle.dump(morphemes_of(pickle.load(sys.stdin.buffer), dictionary), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
