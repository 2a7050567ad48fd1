"""Change a note's tags, in the style of its list and its program. Every edit is parsed again and checked."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from yomifuda.files.notes.front_matter import (
    Item,
    Note,
    NoteError,
    TagShape,
    is_plain,
    line_end,
    line_start,
    parse_note,
)
from yomifuda.files.notes.ledger import NoteState, body_digest
from yomifuda.files.notes.programs import Program
from yomifuda.messages import Message

_ZENN_TOPICS, _ZENN_CHARACTERS = 5, 18
# Dropping these signs would turn C++ and C# into C.
_SIGNS = (
    (re.compile(r"(?<=[A-Za-zＡ-Ｚａ-ｚ])[+＋]{2}"), "pp"),
    (re.compile(r"(?<=[A-Za-zＡ-Ｚａ-ｚ])[#＃]"), "sharp"),
)
_NOT_IN_WORDS = re.compile(r"[^\w/-]+")
_NOT_IN_ZENN = re.compile(r"[\s!-/:-@\[-`{-~]+")

_COMMA = re.compile(r"[ \t]*,[ \t]*")


class TagKeys(dict[str, int]):
    """Each tag's identity. It is that of its strictest spelling, so C++ meets the Cpp that a note holds."""

    def learn(self, tags: Iterable[str]) -> None:
        """One call costs about as much for many tags as for one."""
        if new := [tag for tag in set(tags) if tag not in self]:
            from yomifuda.text.listed import term_keys  # loads the analyser, which an undo does not need

            self.update(zip(new, term_keys([_as_word(tag) for tag in new]).tolist(), strict=True))


def refusal(note: Note, path: Path, program: Program) -> Message | None:
    """Why the note's program would not read tags in it, or would then take the file for something else."""
    if note.matter.is_zenn:
        return None
    if program is Program.ZENN:
        return Message("files.not_zenn_article")
    if program is Program.LOGSEQ and note.opening:
        return Message("files.logseq_front_matter")
    if Program.JEKYLL in program and not note.opening and {"_posts", "_drafts"}.isdisjoint(path.parts):
        return Message("files.jekyll_static_file")
    return None


def _stays_string(note: Note) -> bool:
    """One tag shows no separator, and Zenn and Obsidian (from 1.9) read only lists."""
    field = note.matter.field
    wants_list = note.matter.is_zenn or Program.OBSIDIAN in note.program
    return note.has_properties or (field.shape is TagShape.STRING and len(field.items) > 1 and not wants_list)


def spelled_for(note: Note, tags: Sequence[str]) -> list[str]:
    """As the note's program accepts them."""
    printable = (
        tag if tag.isprintable() else "".join(c if c.isprintable() else " " for c in tag) for tag in tags
    )
    spelled = [" ".join(tag.split()) for tag in printable]
    if note.matter.is_zenn:
        spelled = [_NOT_IN_ZENN.sub("", _named_signs(tag)) for tag in spelled]
        return [tag for tag in spelled if len(tag) <= _ZENN_CHARACTERS]
    is_site = note.is_toml or note.program & (Program.HUGO | Program.JEKYLL)
    if is_site and Program.OBSIDIAN not in note.program and not _stays_string(note):
        return spelled
    return [tag for tag in map(_as_word, spelled) if not tag.isdigit()]


def _fitting_tags(note: Note, tags: Sequence[str], declined: Sequence[str], keys: TagKeys) -> list[str]:
    """Those of `tags` that can be added to a note that holds only the user's own."""
    own, zenn, spelled = note.tags, note.matter.is_zenn, spelled_for(note, tags)
    if not spelled:
        return []
    taken = ("", *own, *declined)
    keys.learn((*taken, *spelled))
    seen, fitting = {keys[tag] for tag in taken}, []
    mark = "#" if own and not zenn and all(tag.startswith("#") for tag in own) else ""
    for tag in spelled:
        if keys[tag] not in seen:
            seen.add(keys[tag])
            fitting.append(mark + tag)
    return fitting[: max(_ZENN_TOPICS - len(own), 0)] if zenn else fitting


@lru_cache(1 << 16)
def _as_word(tag: str) -> str:
    """As Obsidian accepts it."""
    return _NOT_IN_WORDS.sub("-", _named_signs(tag)).strip("-/")


def _named_signs(tag: str) -> str:
    for sign, name in _SIGNS:
        tag = sign.sub(name, tag)
    return tag


def without(tags: Sequence[str], unwanted: Sequence[str]) -> list[str]:
    """Drops only the last copy of each unwanted tag, so one that the user also typed stays."""
    left = list(reversed(tags))
    for tag in unwanted:
        if tag in left:
            left.remove(tag)
    return left[::-1]


def _checked(old: Note, new: Note, tags: Sequence[str]) -> Note:
    if (new.tags, new.body, new.matter.rest) != (list(tags), old.body, old.matter.rest):
        raise NoteError("files.unsafe_edit")
    return new


def _add_tags(note: Note, tags: Sequence[str]) -> Note:
    if not tags:
        return note
    try:
        return _checked(note, note.spliced(*_addition(note, tags)), [*note.tags, *tags])
    except NoteError:
        raise NoteError("files.unsafe_edit") from None


def _remove_tags(note: Note, tags: Sequence[str]) -> Note:
    new = note
    try:
        for tag in tags:
            if places := [i for i, item in enumerate(new.matter.field.items) if item.value == tag]:
                new = new.spliced(*_removal(new, places[-1]))
        return _checked(note, new, without(note.tags, tags))
    except NoteError:
        raise NoteError("files.unsafe_edit") from None


def _spelled(note: Note, tag: str) -> str:
    """Quoted as the last tag is, or because it must be."""
    field = note.matter.field
    start = field.items[-1].start if field.items and field.shape is not TagShape.STRING else field.start
    quote = note.source[start : start + 1]
    if quote == "'" and "'" not in tag:
        return f"'{tag}'"
    if quote == '"' or note.is_toml or not is_plain(tag):
        return json.dumps(tag, ensure_ascii=False)
    return tag


def _addition(note: Note, tags: Sequence[str]) -> tuple[int, int, str]:
    source, field, newline = note.source, note.matter.field, note.newline
    if note.has_properties:
        lead = ", " if field.items else " " * (source[field.end - 1 : field.end] != " ")
        line = f"{field.key}:: {{}}{newline}" if field.shape is TagShape.ABSENT else lead + "{}"
        return field.end, field.end, line.format(", ".join(tags))
    spelled = [_spelled(note, tag) for tag in tags]
    listed = ", ".join(spelled)
    if field.shape is TagShape.ABSENT:
        if note.is_toml:
            return field.end, field.end, f"{field.key} = [{listed}]{newline}"
        value = (
            "".join(f"{newline}  - {tag}" for tag in spelled)
            if Program.OBSIDIAN in note.program
            else f" [{listed}]"
        )
        return field.end, field.end, f"{field.key}:{value}{newline}"
    if field.shape is TagShape.EMPTY:
        return field.start, field.end, f"{' ' * (field.start == field.end)}[{listed}]"
    if not field.items:
        return field.start + 1, field.start + 1, listed
    last = field.items[-1]
    lead, end = source[line_start(source, last.start) : last.start], line_end(source, last.end)
    if field.shape is TagShape.BLOCK:
        lead += " " * lead.endswith("-")
        return end, end, "".join(f"{lead}{tag}{newline}" for tag in spelled)
    gap = source[field.items[-2].end : last.start] if len(field.items) > 1 else ""
    if field.shape is TagShape.STRING:
        if _stays_string(note):
            return last.end, last.end, "".join(gap + tag for tag in tags)
        own = ", ".join(_spelled(note, tag) for tag in note.tags)
        return field.start, field.end, f"[{own}, {listed}]"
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
    if field.shape is TagShape.STRING:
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


def renewed(
    note: Note, entry: NoteState, tags: Sequence[str], path: Path, program: Program, keys: TagKeys
) -> tuple[Note, NoteState]:
    """The note with `tags` in place of those that were written to it before."""
    if note.matter.field.obstacle and (tags or entry.written):
        raise NoteError(note.matter.field.obstacle)
    base = _taken_back(note, entry)
    if base.program != program:
        base = parse_note(base.text, program)
    if tags and (obstacle := refusal(base, path, program) or base.matter.field.obstacle):
        raise NoteError(obstacle)
    wanted = _fitting_tags(base, tags, entry.declined, keys)
    if set(wanted) == set(entry.written) and note.program == program:
        new, wanted = note, list(entry.written)
    else:
        new = _add_tags(base, wanted)
    made_matter = not (base.opening or base.source) or (entry.made_matter and bool(wanted))
    return new, NoteState(
        tuple(wanted), entry.declined, base.field_text, new.field_text, made_matter, body_digest(note)
    )


def _taken_back(note: Note, entry: NoteState) -> Note:
    """The note with the user's tags only, as it was written if they have not touched the list since."""
    if not entry.written:
        return note
    own = without(note.tags, entry.written)
    has_nothing_else = not own and not entry.before and "#" not in note.field_text
    if note.field_text == entry.after or has_nothing_else:
        with suppress(NoteError):
            base = note.spliced(*note.field_span, entry.before)
            if entry.made_matter and not base.source:
                base = parse_note(base.body, note.program)
            return _checked(note, base, own)
    return _remove_tags(note, entry.written)
