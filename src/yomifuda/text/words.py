"""What is known about a word apart from its context."""

import tomllib
from collections.abc import Mapping
from enum import IntEnum, IntFlag
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools

TABLES = Path(__file__).with_name("word_tables.toml")


class Kind(IntEnum):
    STOP = 0  # ends a sentence or a line
    SYMBOL = 1
    FUNCTION = 2  # particles, pronouns, auxiliaries and the like
    NUMBER = 3
    CODE = 4  # order numbers, hashes
    VERB = 5
    ADJECTIVE = 6
    ADVERB = 7
    PREFIX = 8
    SUFFIX = 9
    NOUN = 10
    NAME = 11  # 東京, GitHub, ES2015
    VERBAL = 12  # a noun that takes する: 到着
    QUALITY = 13  # a noun that also describes: 最高
    TIME = 14  # a noun that also serves as an adverb: 昨日
    COUNTER = 15  # a noun that also counts: 年間
    LOWER_CASE = 16  # a Latin word that may be a noun
    CAPITALISED = 17


NOUNS = frozenset(kind for kind in Kind if kind >= Kind.NOUN)


def kind_table(*kinds: Kind) -> Bools:
    """A table to index with an array of kinds, true for those given."""
    table = np.zeros(len(Kind), np.bool_)
    table[list(kinds)] = True
    return table


def roles_by_lemma(lemmas_by_role: Mapping[int, str]) -> dict[str, int]:
    """Turn a grammar table around. Each role is a bit, and its lemmas are separated by spaces."""
    roles: dict[str, int] = {}
    for role, lemmas in lemmas_by_role.items():
        for lemma in lemmas.split():
            roles[lemma] = roles.get(lemma, 0) | role
    return roles


@cache
def _tables() -> dict[str, str]:
    return tomllib.loads(TABLES.read_text(encoding="utf-8"))


def word_table(name: str) -> dict[str, str]:
    """A table that was derived from dictionaries. Words that stand for no other give ""."""
    return dict(entry.partition(":")[::2] for entry in _tables()[name].split())


class Trait(IntFlag):
    LATIN = 1
    UNKNOWN = 2  # not in the dictionary
    LONER = 4  # joins no compound
    MAKES_VERB = 8  # する, できる
    EVERYDAY = 16  # an English verb or adjective, which a capital alone does not make a name
    MODIFIER = 32  # can open a compound, though not a noun: 静粛|性, open source
    STEM = 64  # a verb form that can open a compound: 読み込み|速度
    GENITIVE = 128  # の
    BOUND = 256  # names a state with the noun before it, though it can describe: 初期|不良
    SELDOM_NOUN = 512  # English, and a noun only where its context shows it: working, wireless


NO_TRAITS = Trait(0)


class WordPart(NamedTuple):
    """The smallest unit of a word: 暗号 in 公開鍵暗号, proxy in kube-proxy."""

    start: int
    end: int
    lemma: str
    kind: Kind


class Word(NamedTuple):
    lemma: str  # what its spellings and inflections have in common; not fit to show
    kind: Kind
    traits: Trait = NO_TRAITS
    parts: tuple[WordPart, ...] = ()  # if it has several; their lemmas spell the word's
    base_form: str = ""  # of a verb or adjective, fit to show

    def has(self, trait: Trait) -> bool:
        return int.__and__(self.traits, trait) != 0  # a flag's own operators are slow
