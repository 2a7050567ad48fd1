"""Add and remove tags in the style of the list at hand. Every edit is parsed again and checked."""

import json
import re
from collections.abc import Sequence

from yomifuda.files.notes.fields import Item, NoteError, Shape, line_end, line_start
from yomifuda.files.notes.front_matter import Note
from yomifuda.files.notes.yaml_matter import is_plain

UNSAFE = "its tags cannot be changed without touching the rest"
_COMMA = re.compile(r"[ \t]*,[ \t]*")


def without(tags: Sequence[str], unwanted: Sequence[str]) -> list[str]:
    """Less the last of each: where the user has the same tag, theirs stays."""
    left = list(reversed(tags))
    for tag in unwanted:
        if tag in left:
            left.remove(tag)
    return left[::-1]


def checked(old: Note, new: Note, tags: Sequence[str]) -> Note:
    if (new.tags, new.body, new.matter.rest) != (list(tags), old.body, old.matter.rest):
        raise NoteError(UNSAFE)
    return new


def add_tags(note: Note, tags: Sequence[str], prefers_block: bool = False) -> Note:
    if not tags:
        return note
    try:
        return checked(note, note.spliced(*_addition(note, tags, prefers_block)), [*note.tags, *tags])
    except NoteError:
        raise NoteError(UNSAFE) from None


def remove_tags(note: Note, tags: Sequence[str]) -> Note:
    new = note
    try:
        for tag in tags:
            if places := [i for i, item in enumerate(new.matter.field.items) if item.value == tag]:
                new = new.spliced(*_removal(new, places[-1]))
        return checked(note, new, without(note.tags, tags))
    except NoteError:
        raise NoteError(UNSAFE) from None


def _spelled(note: Note, tag: str) -> str:
    """Quoted as the last tag is, or because it must be."""
    field = note.matter.field
    start = field.items[-1].start if field.items and field.shape is not Shape.STRING else field.start
    quote = note.source[start : start + 1]
    if quote == "'" and "'" not in tag:
        return f"'{tag}'"
    if quote == '"' or note.is_toml or not is_plain(tag):
        return json.dumps(tag, ensure_ascii=False)
    return tag


def _addition(note: Note, tags: Sequence[str], prefers_block: bool) -> tuple[int, int, str]:
    source, field, newline = note.source, note.matter.field, note.newline
    spelled = [_spelled(note, tag) for tag in tags]
    listed = ", ".join(spelled)
    if field.shape is Shape.ABSENT:
        if note.is_toml:
            return field.end, field.end, f"{field.key} = [{listed}]{newline}"
        value = "".join(f"{newline}  - {tag}" for tag in spelled) if prefers_block else f" [{listed}]"
        return field.end, field.end, f"{field.key}:{value}{newline}"
    if field.shape is Shape.EMPTY:
        return field.start, field.end, f"{' ' * (field.start == field.end)}[{listed}]"
    if not field.items:
        return field.start + 1, field.start + 1, listed
    last = field.items[-1]
    lead, end = source[line_start(source, last.start) : last.start], line_end(source, last.end)
    if field.shape is Shape.BLOCK:
        lead += " " * lead.endswith("-")
        return end, end, "".join(f"{lead}{tag}{newline}" for tag in spelled)
    gap = source[field.items[-2].end : last.start] if len(field.items) > 1 else ""
    if field.shape is Shape.STRING:
        if gap:
            return last.end, last.end, "".join(gap + tag for tag in tags)
        # One tag shows no separator, and only a list is read alike by every program.
        return field.start, field.end, f"[{source[field.start : field.end]}, {listed}]"
    if not lead.strip() and field.end > end:
        has_comma = bool(_COMMA.match(source, last.end))
        lines = f",{newline}".join(lead + tag for tag in spelled) + "," * has_comma + newline
        return last.end, end, "," * (not has_comma) + source[last.end : end] + lines
    gap = gap if _COMMA.fullmatch(gap) else ", "
    return last.end, last.end, "".join(gap + tag for tag in spelled)


def _removal(note: Note, index: int) -> tuple[int, int, str]:
    source, field = note.source, note.matter.field
    item = field.items[index]
    previous: Item | None = field.items[index - 1] if index else None
    if field.shape is Shape.STRING:
        if previous:
            return previous.end, item.end, ""
        return item.start, field.items[1].start if field.items[1:] else item.end, ""
    start, end = line_start(source, item.start), line_end(source, item.end)
    comma = _COMMA.match(source, item.end)
    stop = comma.end() if comma else item.end
    lead, tail = source[start : item.start], source[stop:end].lstrip(" \t")
    if lead.strip() in ("", "-") and tail.strip()[:1] in ("", "#"):
        indent = lead[: len(lead) - len(lead.lstrip())]
        return start, end, indent + tail if tail.strip() else ""  # the user's comment stays
    if previous and _COMMA.fullmatch(source, previous.end, item.start):
        return previous.end, item.end, ""
    return item.start, stop, ""
