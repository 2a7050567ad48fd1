"""Split a Markdown note into its front matter and its body."""

import re
from typing import NamedTuple

from yomifuda.files.notes.fields import Matter, NoteError, Shape, line_end, line_start
from yomifuda.files.notes.toml_matter import read_toml
from yomifuda.files.notes.yaml_matter import read_yaml

MOST_MATTER_CHARACTERS = 200_000
_OPENING = re.compile(r"(?:[ \t]*\r?\n)*+(---|\+\+\+)[ \t]*\r?\n")
_CLOSING = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*(?:\r?\n|\Z)", re.MULTILINE),
}
_OTHER_MATTER = re.compile(r'\{\s*"|---[a-z]+\r?\n|(?:---|\+\+\+)\r(?!\n)')


class Note(NamedTuple):
    opening: str  # empty where there is no front matter, as are the next two
    source: str
    closing: str
    body: str
    matter: Matter

    @property
    def text(self) -> str:
        return self.opening + self.source + self.closing + self.body

    @property
    def is_toml(self) -> bool:
        return "+" in self.opening

    @property
    def newline(self) -> str:
        sample = self.opening or self.body
        return "\r\n" if sample[: line_end(sample, 0)].endswith("\r\n") else "\n"

    @property
    def tags(self) -> list[str]:
        return [item.value for item in self.matter.field.items if item.value]

    @property
    def field_span(self) -> tuple[int, int]:
        """The whole lines that hold the tags."""
        field = self.matter.field
        if field.shape is Shape.ABSENT:
            return field.start, field.end
        return line_start(self.source, field.key_start), line_end(self.source, field.end)

    @property
    def field_text(self) -> str:
        return self.source[slice(*self.field_span)]

    def spliced(self, start: int, end: int, new: str) -> "Note":
        """Parsed afresh, with a stretch of the front matter replaced."""
        fence = "---" + self.newline
        source = self.source[:start] + new + self.source[end:]
        return parse_note((self.opening or fence) + source + (self.closing or fence) + self.body)


def parse_note(text: str) -> Note:
    opening = _OPENING.match(text)
    if not opening:
        matter = read_yaml("")
        if _OTHER_MATTER.match(text):
            field = matter.field._replace(obstacle="its front matter is in a form that cannot be edited")
            matter = matter._replace(field=field)
        return Note("", "", "", text, matter)
    closing = _CLOSING[opening[1]].search(text, opening.end())
    if not closing:
        raise NoteError(f"its front matter has no closing {opening[1]}")
    source = text[opening.end() : closing.start()]
    if len(source) > MOST_MATTER_CHARACTERS:
        raise NoteError(f"its front matter has more than {MOST_MATTER_CHARACTERS:,} characters")
    read = read_toml if opening[1] == "+++" else read_yaml
    return Note(opening[0], source, closing[0], text[closing.end() :], read(source))
