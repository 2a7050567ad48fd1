"""Decide which columns hold the text, the title, the id and the user's own tags."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from yomifuda.core.errors import InputError
from yomifuda.core.names import folded
from yomifuda.messages import Message

TEXT_NAMES = ("text", "本文")
TITLE_NAMES = ("title", "タイトル")
ID_NAMES = ("id",)
TAGS_NAMES = ("tags", "タグ")

EVIDENT_LEAD = 2  # the text column has at least this many times the prose of any other
MOST_LISTED = 30
_CODE = re.compile(r"[!-~]*")  # ids, URLs and addresses: ASCII with no space
_LETTER = re.compile(r"[^\W\d_]")
CHARACTERS_JUDGED = 1000


class ColumnChoice(NamedTuple):
    """The columns that the user named."""

    text: tuple[str, ...] = ()
    title: str | None = None
    id: str | None = None

    def names(self) -> list[str]:
        return [name for name in (*self.text, self.title, self.id) if name is not None]


class ColumnRoles(NamedTuple):
    text: list[str]
    title: list[str]
    id: list[str]
    tags: list[str]


def find(name: str, columns: Collection[str]) -> list[str]:
    """The column of exactly this name, or else those that differ from it only in case, width or padding."""
    return [name] if name in columns else _recognised([folded(name)], columns)


def assign_roles(choice: ColumnChoice, columns: Collection[str]) -> ColumnRoles:
    chosen = {name: find(name, columns) for name in choice.names()}
    free = [column for column in columns if not any(column in found for found in chosen.values())]
    chosen_text = list(dict.fromkeys(column for name in choice.text for column in chosen[name]))
    return ColumnRoles(
        text=chosen_text or _recognised(TEXT_NAMES, free),
        title=_recognised(TITLE_NAMES, free) if choice.title is None else chosen[choice.title],
        id=_recognised(ID_NAMES, free) if choice.id is None else chosen[choice.id],
        tags=_recognised(TAGS_NAMES, free),
    )


def evident_text_column(
    roles: ColumnRoles, columns: Collection[str], sample: Sequence[Mapping[str, Any]]
) -> str | None:
    """The column that holds far more prose than any other, if there is one."""
    if len(columns) == 1 and not roles.id and not roles.tags:
        return next(iter(columns))
    candidates = [column for column in columns if column not in (*roles.id, *roles.tags)]
    prose = {column: sum(_prose_length(row.get(column)) for row in sample) for column in candidates}
    if not any(prose.values()):
        return None
    longest = max(prose, key=prose.__getitem__)
    # A title is expected beside the text, so it is no rival.
    rivals = [column for column in candidates if column not in (longest, *roles.title)]
    return longest if all(prose[longest] >= EVIDENT_LEAD * prose[rival] for rival in rivals) else None


def column_error(problem: Message, columns: Collection[str]) -> InputError:
    listed, more = list(columns)[:MOST_LISTED], len(columns) - MOST_LISTED
    if more > 0:
        return InputError("files.many_columns_are", problem=problem, columns=listed, more=more)
    return InputError(
        "files.columns_are" if listed else "files.columns_are_none", problem=problem, columns=listed
    )


def distinct_names(header: Sequence[str]) -> list[str]:
    """A repeated heading gets a number, so that no column hides another."""
    names: dict[str, None] = {}
    taken = set(header)
    repeats: dict[str, int] = {}
    for heading in header:
        name = heading
        while name in names or (name != heading and name in taken):
            repeats[heading] = repeats.get(heading, 1) + 1
            name = f"{heading}_{repeats[heading]}"
        names[name] = None
    return list(names)


def _recognised(names: Collection[str], columns: Collection[str]) -> list[str]:
    return [column for column in columns if folded(column) in names]


def _prose_length(value: object) -> int:
    if not isinstance(value, str) or _CODE.fullmatch(value):
        return 0
    return len(_LETTER.findall(value, 0, CHARACTERS_JUDGED))
