"""Decide which columns hold the text, the title, the id and the user's own tags."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from yomifuda.core.errors import InputError
from yomifuda.core.names import folded
from yomifuda.messages import Message

TEXT_NAMES = ("text", "本文")
TITLE_NAMES = ("title", "タイトル")
NO_TITLE = ""
ID_NAMES = ("id",)
TAGS_NAMES = ("tags", "タグ")

EVIDENT_LEAD = 2  # the text column has at least this many times the prose of any other
MOST_LISTED = 30
_CODE = re.compile(r"[!-~]*")  # ids, URLs and addresses: ASCII with no space
_LETTER = re.compile(r"[^\W\d_]")
CHARACTERS_JUDGED = 1000
_NAME_LETTERS, _MOST_CHOICES = 5, 10
_FREE_TEXT = re.compile(r"[。！？]|[がはをにもてで].*[いたすんる]\b|[a-z] \S+ \S+ [a-z]|[a-z] [a-z]+[.!?]")
_CHOICE_SEPARATOR = re.compile(r"[;；,、|\n]")
_TICKS = re.compile(r"^[^。.&]+[;；]\S")
_POST = re.compile(
    r"^(?:mrs?|ms|miss|dr|prof|c[efiot]o|s?vp)\b|[部課係社店所室]長$|主任|社員$|担当$|エンジニア$|マネージャー?$"
    r"|\b(?:manager|director|engineer|developer|analyst|officer|president|assistant|specialist|consultant"
    r"|designer|associate|representative|coordinator|supervisor|executive|accountant|nurse|teacher|intern|lead)"
    r"(?:$|,| of | i+$)",
    re.IGNORECASE,
)


class ColumnChoice(NamedTuple):
    """The columns that the user named."""

    text: tuple[str, ...] = ()
    title: str | None = None  # NO_TITLE, so that no column is taken for one
    id: str | None = None

    def names(self) -> list[str]:
        return [name for name in (*self.text, self.title or None, self.id) if name is not None]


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
        title=_recognised(TITLE_NAMES, free) if choice.title is None else chosen.get(choice.title, []),
        id=_recognised(ID_NAMES, free) if choice.id is None else chosen[choice.id],
        tags=_recognised(TAGS_NAMES, free),
    )


def evident_text_column(
    roles: ColumnRoles, columns: Collection[str], sample: Sequence[Mapping[str, str]]
) -> str | None:
    """The column that holds far more prose than any other, if there is one. Ticked choices are no prose."""
    if len(columns) == 1 and not roles.id and not roles.tags:
        return next(iter(columns))
    cells = {
        column: [row[column] for row in sample if not _CODE.fullmatch(row.get(column, ""))]
        for column in columns
        if column not in (*roles.id, *roles.tags)
    }
    written = {column: texts for column, texts in cells.items() if not _are_choices(texts)}
    if any(is_free_text(text) for column in written.keys() - roles.title for text in written[column]):
        cells = written
    prose = {column: sum(map(letters, texts)) for column, texts in cells.items()}
    if not any(prose.values()):
        return None
    longest = max(prose, key=prose.__getitem__)
    if longest not in written and any(";" in text for text in cells[longest]):
        return None
    # A title is expected beside the text, so it is no rival.
    rivals = [column for column in cells if column not in (longest, *roles.title)]
    return longest if all(prose[longest] >= EVIDENT_LEAD * prose[rival] for rival in rivals) else None


def letters(text: str) -> int:
    return len(_LETTER.findall(text, 0, CHARACTERS_JUDGED))


def is_free_text(text: str) -> bool:
    """Whether it reads as more than a name."""
    return bool(_FREE_TEXT.search(text, 0, CHARACTERS_JUDGED))


def is_prose(cells: Sequence[str]) -> bool:
    """Whether a column has something to tag, unlike one of numbers, codes, short names or choices."""
    texts = [cell for cell in cells if not _CODE.fullmatch(cell)]
    sentences = set(filter(is_free_text, texts))
    if len(sentences) > _MOST_CHOICES:  # however many others wrote "none"
        return True
    return bool(sentences or sum(map(letters, texts)) > _NAME_LETTERS * len(texts)) and not _are_choices(
        texts
    )


def _are_choices(texts: Sequence[str]) -> bool:
    """Whether the cells are made of a few phrases, over and over."""
    pieces = [piece.strip() for text in texts for piece in _CHOICE_SEPARATOR.split(text)]
    are_sentences = 2 * sum(piece.endswith(tuple("。.!！")) for piece in pieces) > len(texts)
    if 2 * sum(bool(_TICKS.search(text)) for text in texts) > len(texts):
        return len(set(pieces)) < len(pieces)
    return 2 * len(set(pieces)) <= len(pieces) and not (are_sentences and ";" not in "".join(texts))


def are_job_titles(sample: Sequence[Mapping[str, str]], column: str) -> bool:
    """Whether a `Title` is that of a person: it names a post, or recurs here and there."""
    rows = [row for row in sample if row.get(column, "").strip()]
    titles = [row[column] for row in rows]
    if 2 * sum(len(title) < 40 and bool(_POST.search(title)) for title in titles) > len(titles):
        return True
    # The passages of one document share its title too, but they come together or mention it.
    is_scattered = len(list(groupby(titles))) >= 3 * len(set(titles))
    mentions = sum(" ".join(row.values()).count(row[column]) > 1 for row in rows)
    is_varied = len({tuple(row.values()) for row in rows}) > 2 * len(set(titles))
    return is_scattered and is_varied and 10 * mentions < len(rows)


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
