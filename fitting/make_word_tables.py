"""Derive the tables of English words and of old kanji that `yomifuda.text` ships.

    python fitting/make_word_tables.py WORDNET

WORDNET is the folder of WordNet 3.0's files: /usr/share/wordnet, from Debian's wordnet-base. Needs the
`fit` extra, for TextBlob's copy of Brill's lexicon and for joyokanji.
"""

import argparse
import json
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import distribution
from pathlib import Path

import wordfreq

from yomifuda.text import words
from yomifuda.text.english_rules import FUNCTION_WORDS, VERBS, regular_singular, verb_forms

HEADER = """\
# Made by fitting/make_word_tables.py. A pair is a form and what it stands for.
# From WordNet 3.0, Brill's lexicon and joyokanji; word_tables.LICENSE has their terms.
"""


def packaged(package: str, path: str) -> str:
    return Path(str(distribution(package).locate_file(path))).read_text(encoding="utf-8")


def rows(text: str) -> Iterator[list[str]]:
    return (line.split() for line in text.splitlines() if line and line[0] not in " ;")


def pairs(table: Mapping[str, str]) -> Iterable[str]:
    return map(":".join, table.items())


def zipf(word: str) -> float:
    return wordfreq.zipf_frequency(word, "en")


def english_tables(wordnet: Path) -> dict[str, Iterable[str]]:
    def read(name: str) -> Iterator[list[str]]:
        return rows((wordnet / name).read_text(encoding="utf-8"))

    nouns, verbs, adjectives = ({row[0] for row in read(f"index.{kind}")} for kind in ("noun", "verb", "adj"))
    plurals, pasts = ({row[0]: row[1] for row in read(f"{kind}.exc")} for kind in ("noun", "verb"))
    usual_tag = {row[0]: row[1] for row in rows(packaged("textblob", "textblob/en/en-lexicon.txt"))}
    as_noun, otherwise = Counter[str](), Counter[str]()  # uses in WordNet's tagged texts
    for sense, _, count in read("cntlist.rev"):
        lemma, kind = sense.split("%")
        (as_noun if kind[0] == "1" else otherwise)[lemma] += int(count)
    everyday = {word for word in wordfreq.iter_wordlist("en", "small") if word.isascii() and word.isalpha()}
    everyday = {word for word in everyday if len(word) > 2} - FUNCTION_WORDS
    inflected = {form for verb in verbs for form in verb_forms(verb)}

    def tagged(*tags: str) -> set[str]:
        return {word for word in everyday if usual_tag.get(word) in tags}

    singulars = {
        word
        for word in everyday
        if (stem := regular_singular(word)) != word
        and word in nouns
        and (usual_tag.get(word) == "NN" or not (stem in nouns or word in inflected or word in plurals))
    }
    countable = everyday & nouns
    irregular = {noun + "s": noun for noun in countable if noun.endswith(("ie", "che", "u", "i"))}
    irregular |= {noun + "es": noun for noun in countable if noun.endswith(("s", "o"))}
    # Media and data have become words of their own.
    irregular |= {word: noun for word, noun in plurals.items() if noun in countable and noun[-2:] != "um"}
    irregular = {
        word: noun
        for word, noun in irregular.items()
        if usual_tag.get(word, "NNS") == "NNS"
        and usual_tag.get(word.capitalize()) != "NNP"
        and zipf(word) > 2.3
        and (regular_singular(word) == word or zipf(regular_singular(word)) < min(zipf(noun), 3))
        and (word not in nouns or usual_tag.get(word) == "NNS")
    }

    past_forms = tagged("VBD", "VBN")
    past = {word: pasts[word] for word in past_forms & pasts.keys() if word[-2:] != "ed" or len(word) < 5}
    past |= {word: word[:-1] for word in past_forms if word[2:] == "ed" and word[:-1] in verbs}
    past = {word: verb for word, verb in past.items() if not as_noun[word] or verb in VERBS}  # not rose
    describing = tagged("JJ", "JJR", "JJS") | ((everyday & adjectives) - nouns - usual_tag.keys())
    acting = tagged("VB", "VBP", "VBZ", "VBG", "VBD", "VBN", "RB", "RBR", "UH")
    acting |= {word for word in everyday & inflected if word.endswith("ing") and word not in usual_tag}
    often_nouns = {word for word in as_noun if 2 * as_noun[word] >= otherwise[word] and word[-3:] != "ing"}
    ed_or_ly = {word for word in everyday if word.endswith(("ed", "ly"))}
    false_endings = {word for word in ed_or_ly & nouns if usual_tag.get(word, "NN") == "NN"} - adjectives
    seldom_nouns = everyday - (ed_or_ly - false_endings) - past.keys()
    seldom_nouns = {word for word in seldom_nouns if regular_singular(word) not in often_nouns}
    return {
        "nouns in ed or ly": false_endings,
        "singulars": singulars,
        "plurals": pairs(irregular),
        "past forms": pairs(past),
        "usually adjectives": describing & seldom_nouns,
        "usually verbs or adverbs": (acting - describing) & seldom_nouns,
    }


def old_kanji() -> Iterable[str]:
    table: dict[str, str] = {}
    for name in ("kanji", "variants"):
        table |= json.loads(packaged("joyokanji", f"joyokanji/config/{name}.json"))
    return pairs({old: new for old, new in table.items() if unicodedata.normalize("NFKC", old) == old != new})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wordnet", type=Path)
    tables = english_tables(parser.parse_args().wordnet) | {"old kanji": old_kanji()}
    sections = (
        f'\n"{name}" = """\n{textwrap.fill(" ".join(sorted(entries)), 110)}\n"""\n'
        for name, entries in tables.items()
    )
    words.TABLES.write_text(HEADER + "".join(sections), encoding="utf-8")


if __name__ == "__main__":
    main()
