"""Which programs own a folder of notes, and which of its files they keep for other ends."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from enum import Flag, auto
from pathlib import Path
from typing import NamedTuple


class Program(Flag):
    """Several may share a folder, as when a site is written in Obsidian."""

    UNKNOWN = 0
    OBSIDIAN = auto()
    HUGO = auto()
    JEKYLL = auto()
    ZENN = auto()
    LOGSEQ = auto()


# Any of these in a folder makes it the program's. Names joined by + must both be there.
_MARKS = {
    Program.OBSIDIAN: ".obsidian",
    Program.HUGO: "hugo.toml hugo.yaml hugo.json config/_default archetypes config.toml+content",
    Program.JEKYLL: "_config.yml _config.yaml",
    Program.ZENN: "articles/.keep articles+books+package.json articles+node_modules/zenn-cli",
    Program.LOGSEQ: "logseq/config.edn",
}
# Templates, backups and built pages.
_NOT_NOTES = {
    Program.HUGO: "archetypes layouts themes public resources static",
    Program.JEKYLL: "_layouts _includes vendor",
    Program.LOGSEQ: "logseq",
}
# Where a vault names its templates: a file under .obsidian, and the key in it.
_TEMPLATE_SETTINGS = (
    ("templates.json", "folder"),
    ("daily-notes.json", "template"),
    ("zk-prefixer.json", "template"),
    ("plugins/templater-obsidian/data.json", "templates_folder"),
)


class Home(NamedTuple):
    program: Program = Program.UNKNOWN
    reserved: frozenset[Path] = frozenset()  # files and folders that are not notes
    inside: Path | None = None  # the reserved folder that this one is, or lies in


class Homes(dict[Path, Home]):
    """What holds for each folder, by its resolved path."""

    def __missing__(self, folder: Path) -> Home:
        program, reserved, inside = self[folder.parent] if folder.parent != folder else Home()
        inside = inside or (folder if folder in reserved else None)
        for owner, marks in _MARKS.items():
            if any(_has_all(folder, mark.split("+")) for mark in marks.split()):
                program |= owner
                reserved |= {folder / name for name in _NOT_NOTES.get(owner, "").split()}
                reserved |= set(_templates(folder) if owner is Program.OBSIDIAN else ())
        self[folder] = Home(program, reserved, inside)
        return self[folder]

    def reserved(self, path: Path) -> Path | None:
        """The reserved file or folder that this file is, or lies in."""
        home = self[path.parent]
        return home.inside or (path if path in home.reserved else None)


def _has_all(folder: Path, names: list[str]) -> bool:
    # Unlike Path.exists, this is false where a folder may not be looked into.
    return all(os.path.exists(folder / name) for name in names)  # noqa: PTH110


def _templates(vault: Path) -> Iterator[Path]:
    for name, key in _TEMPLATE_SETTINGS:
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            if place := json.loads((vault / ".obsidian" / name).read_bytes())[key].strip("/ "):
                yield from (vault / place, vault / f"{place}.md")
