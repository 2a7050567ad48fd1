"""Spell tags so that the program that a note belongs to accepts them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from pathlib import Path

from yomifuda.files.notes.fields import Shape
from yomifuda.files.notes.front_matter import Note
from yomifuda.files.wordlists import fold_tag

_ZENN_TOPICS, _ZENN_CHARACTERS = 5, 18
_SITE_FILES = "hugo.toml hugo.yaml hugo.json config/_default archetypes _config.yml _config.yaml".split()
# Dropping these signs would turn C++ and C# into C.
_SIGNS = ((re.compile(r"(?<=[A-Za-z])\+\+"), "pp"), (re.compile(r"(?<=[A-Za-z])#"), "sharp"))
_NOT_IN_WORDS = re.compile(r"[^\w/-]+")
_NOT_IN_ZENN = re.compile(r"[\s!-/:-@\[-`{-~]+")


class Home(Enum):
    VAULT = auto()  # Obsidian
    SITE = auto()  # Hugo or Jekyll
    UNKNOWN = auto()


def home_of(directory: Path) -> Home:
    places = (directory, *directory.parents)
    try:
        if any((place / ".obsidian").is_dir() for place in places):
            return Home.VAULT
        if any((place / name).exists() for place in places for name in _SITE_FILES):
            return Home.SITE
    except OSError:
        pass
    return Home.UNKNOWN


def identity(tag: str) -> str:
    """Equal for a tag and for each way in which it is spelled here."""
    return fold_tag(_NOT_IN_WORDS.sub("", _named_signs(unicodedata.normalize("NFKC", tag))).replace("/", ""))


def fitting_tags(note: Note, home: Home, tags: Iterable[str], declined: Sequence[str]) -> list[str]:
    """Those of `tags` that can be added to a note that holds only the user's own."""
    field, own, zenn = note.matter.field, note.tags, note.matter.is_zenn
    is_free = (note.is_toml or home is Home.SITE) and field.shape is not Shape.STRING
    mark = "#" if own and not zenn and all(tag.startswith("#") for tag in own) else ""
    seen, fitting = {"", *map(identity, (*own, *declined))}, []
    for given in tags:
        tag = " ".join("".join(c if c.isprintable() else " " for c in given).split())
        if zenn:
            tag = _NOT_IN_ZENN.sub("", _named_signs(tag))
            is_valid = len(tag) <= _ZENN_CHARACTERS
        elif is_free:
            is_valid = True
        else:
            tag = _NOT_IN_WORDS.sub("-", _named_signs(tag)).strip("-/")
            is_valid = not tag.isdigit()
        if is_valid and identity(tag) not in seen:
            seen.add(identity(tag))
            fitting.append(mark + tag)
    return fitting[: max(_ZENN_TOPICS - len(own), 0)] if zenn else fitting


def _named_signs(tag: str) -> str:
    for sign, name in _SIGNS:
        tag = sign.sub(name, tag)
    return tag
