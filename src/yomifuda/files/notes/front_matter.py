"""Split a Markdown note into its front matter (YAML, TOML or Logseq's) and its body, and find its tags."""

import re
import tomllib
from collections.abc import Collection, Mapping
from enum import Enum, auto
from itertools import islice
from typing import Any, NamedTuple

import yaml

from yomifuda.core.errors import YomifudaError
from yomifuda.files.notes.programs import Program
from yomifuda.messages import Message

MOST_NESTING = 50

_SEPARATOR = re.compile(r"\s*[,，、;|]\s*|\s+(?=#)")
_SPACE = re.compile(r"\s+")
_NOWHERE = re.compile(r"(?!)")

MOST_MATTER_CHARACTERS = 200_000
_OPENING = re.compile(r"(?:[ \t]*\r?\n)*+(---|\+\+\+)[ \t]*\r?\n")
_CLOSING = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*(?:\r?\n|\Z)", re.MULTILINE),
}
_OTHER_MATTER = re.compile(r'\{\s*"|---[a-z]+\r?\n|(?:---|\+\+\+)\r(?!\n)')
_PROPERTY = re.compile(r"([^\s:]+)::(?= |\r?\n)[ \t]*([^\r\n]*?)[ \t]*\r?\n")
_PROPERTIES = re.compile(r"((?:[^\s:]++::(?: [^\r\n]*+)?\r?\n)++)(\r?\n)?")
_OTHER_PROPERTIES = re.compile(r"\s*(?:- )?[^\s:]++:: ")  # Logseq takes those of a first bullet too

_YAML_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_YAML_NULLS = ("", "~", "null", "Null", "NULL")
_YAML_PLAIN = re.compile(r"[^\W\d_][\w/+-]*(?:[ .]\w[\w/+-]*)*")
_YAML_KEYWORDS = frozenset("y n yes no on off true false null".split())

_TOML_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|#[^\n]*+|[\[\]]|[^\s,\[\]#]++""")
_TOML_TABLE = re.compile(r"^[ \t]*\[", re.MULTILINE)
_MOST_TOML_TRIES = 20  # each one parses the text again


class NoteError(YomifudaError):
    """Why one note is left alone. The others go on."""


class TagShape(Enum):
    ABSENT = auto()
    EMPTY = auto()  # tags:
    FLOW = auto()  # tags: [a, b]
    BLOCK = auto()  # a dash and a tag on each line
    STRING = auto()  # tags: a, b


class Item(NamedTuple):
    value: str
    start: int
    end: int


class TagField(NamedTuple):
    """Positions count from the start of the front matter. An absent field stands where it would be added."""

    key: str
    shape: TagShape
    key_start: int
    start: int  # of the value
    end: int
    items: tuple[Item, ...] = ()
    obstacle: Message | None = None  # why it can be read but not changed


class FrontMatter(NamedTuple):
    field: TagField
    title: str
    is_zenn: bool
    rest: object  # equal whenever all but the tags means the same


def _is_zenn(values: Mapping[str, str], program: Program) -> bool:
    """Elsewhere, `topics` and `type` are properties like any other."""
    if program and Program.ZENN not in program:
        return "emoji" in values and values.get("type") in ("tech", "idea")
    return ("emoji" in values and "type" in values) or ("topics" in values and "tags" not in values)


def _tag_key(keys: Collection[str], program: Program) -> str:
    """Of these programs, only Jekyll reads `tag`, and only it minds the case."""
    names = ("tags",) if program & (Program.OBSIDIAN | Program.HUGO) else ("tags", "tag")
    spelled = str if Program.JEKYLL in program else str.lower
    return next((key for name in names for key in keys if spelled(key) == name), "tags")


def _separator(value: str, key: str, program: Program, is_yaml: bool = True) -> re.Pattern[str]:
    """Hugo reads a string as one tag. Jekyll cuts `tags` at spaces alone, and `tag` nowhere."""
    if Program.HUGO in program or (Program.JEKYLL in program and key == "tag"):
        return _NOWHERE
    has_only_spaces = is_yaml and key != "tag" and not _SEPARATOR.search(value)
    return _SPACE if Program.JEKYLL in program or has_only_spaces else _SEPARATOR


def _string_field(source: str, key: str, key_start: int, whole: Item, separator: re.Pattern[str]) -> TagField:
    """A field whose tags are all in one string."""
    value, start, end = whole
    if not value.strip():
        return TagField(key, TagShape.EMPTY, key_start, start, end)
    is_quoted = source[start] in "\"'"
    items, position = [], 0
    for part in filter(None, map(str.strip, separator.split(value))):
        position = value.index(part, position) + len(part)
        stop = start + is_quoted + position
        items.append(Item(part, stop - len(part), stop))
    is_literal = source[start + is_quoted : end - is_quoted] == value
    obstacle = None if is_literal and items else Message("files.tags_in_odd_string", key=key)
    return TagField(key, TagShape.STRING, key_start, start, end, tuple(items), obstacle)


def line_start(source: str, position: int) -> int:
    return source.rfind("\n", 0, position) + 1


def line_end(source: str, position: int) -> int:
    """Just past the line break."""
    return source.find("\n", position) + 1 or len(source)


class Note(NamedTuple):
    opening: str  # empty where there is no front matter, as are the next two
    source: str
    closing: str
    body: str
    matter: FrontMatter
    program: Program
    has_properties: bool = False  # Logseq's `key:: value` lines, which have no opening fence

    @property
    def text(self) -> str:
        return self.opening + self.source + self.closing + self.body

    @property
    def is_toml(self) -> bool:
        return "+" in self.opening

    @property
    def newline(self) -> str:
        sample = self.opening or self.source or self.body
        return "\r\n" if sample[: line_end(sample, 0)].endswith("\r\n") else "\n"

    @property
    def tags(self) -> list[str]:
        return [item.value for item in self.matter.field.items if item.value]

    @property
    def field_span(self) -> tuple[int, int]:
        """The whole lines that hold the tags."""
        field = self.matter.field
        if field.shape is TagShape.ABSENT:
            return field.start, field.end
        return line_start(self.source, field.key_start), line_end(self.source, field.end)

    @property
    def field_text(self) -> str:
        return self.source[slice(*self.field_span)]

    def spliced(self, start: int, end: int, new: str) -> "Note":
        """Parsed afresh, with a stretch of the front matter replaced."""
        source = self.source[:start] + new + self.source[end:]
        if self.has_properties:
            blank = self.closing if self.source else self.newline
            return _read_properties(source + blank * bool(source) + self.body, self.program)
        fence = "---" + self.newline
        return parse_note(
            (self.opening or fence) + source + (self.closing or fence) + self.body, self.program
        )


def parse_note(text: str, program: Program) -> Note:
    opening = _OPENING.match(text)
    if not opening:
        if Program.LOGSEQ in program or (not program and _PROPERTIES.match(text)):
            return _read_properties(text, program)
        matter = _read_yaml("", program)
        if _OTHER_MATTER.match(text):
            field = matter.field._replace(obstacle=Message("files.other_matter"))
            matter = matter._replace(field=field)
        return Note("", "", "", text, matter, program)
    closing = _CLOSING[opening[1]].search(text, opening.end())
    if not closing:
        raise NoteError("files.unclosed_matter", fence=opening[1])
    source = text[opening.end() : closing.start()]
    if len(source) > MOST_MATTER_CHARACTERS:
        raise NoteError("files.long_matter", most=MOST_MATTER_CHARACTERS)
    read = _read_toml if opening[1] == "+++" else _read_yaml
    return Note(opening[0], source, closing[0], text[closing.end() :], read(source, program), program)


def _read_properties(text: str, program: Program) -> Note:
    block = _PROPERTIES.match(text)
    source, closing = block.groups("") if block else ("", "")
    body, end = text[len(source + closing) :], len(source)
    lines = {line[1].lower(): line for line in _PROPERTY.finditer(source)}
    field = TagField("tags", TagShape.ABSENT, end, end, end)
    if line := lines.pop("tags", None):
        field = _string_field(source, line[1], line.start(), Item(line[2], *line.span(2)), _SEPARATOR)
    if not closing and _OTHER_PROPERTIES.match(body) and not (source and body.startswith("-")):
        field = field._replace(obstacle=Message("files.other_matter"))
    title = lines["title"][2] if "title" in lines else ""
    matter = FrontMatter(field, title, False, [line[0] for line in lines.values()])
    return Note("", source, closing, body, matter, program, has_properties=True)


_Node = list[Any]  # the events of one key or value


def is_plain(tag: str) -> bool:
    """Whether every version of YAML reads it as this string without quotes."""
    return bool(_YAML_PLAIN.fullmatch(tag)) and tag.lower() not in _YAML_KEYWORDS


def _read_yaml(source: str, program: Program) -> FrontMatter:
    """From parser events. No value is built, so aliases never expand."""
    try:
        nodes = _top_nodes(source)
    except (yaml.YAMLError, UnicodeError) as error:
        if mark := getattr(error, "problem_mark", None):
            raise NoteError("files.bad_yaml_line", line=mark.line + 2) from None
        raise NoteError("files.bad_matter", language="YAML") from None
    pairs = [(_text(key), key, value) for key, value in zip(nodes[::2], nodes[1::2], strict=True)]
    values = {name: value for name, _, value in pairs}
    is_zenn = _is_zenn({name: _text(value) for name, value in values.items()}, program)
    key = "topics" if is_zenn else _tag_key(values, program)
    found = [
        _yaml_field(source, key, node[0].start_mark.index, value, program)
        for name, node, value in pairs
        if name == key
    ]
    if len(found) > 1:
        raise NoteError("files.key_twice", key=key)
    end = len(source)
    obstacle = Message("files.yaml_merge", key=key) if "<<" in values else None
    field = found[0] if found else TagField(key, TagShape.ABSENT, end, end, end, (), obstacle)
    title = next((_text(value) for name, value in values.items() if name.lower() == "title"), "")
    rest = [_meaning(event) for name, node, value in pairs if name != key for event in node + value]
    return FrontMatter(field, title, is_zenn, rest)


def _top_nodes(source: str) -> list[_Node]:
    """Keys and values by turns."""
    nodes: list[_Node] = []
    anchors, depth, roots = set(), 0, 0
    for event in yaml.parse(source, _YAML_LOADER):
        if isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
            if depth:
                nodes[-1].append(event)
        elif isinstance(event, yaml.NodeEvent):
            if not isinstance(event, yaml.AliasEvent):
                anchors.add(event.anchor)
            elif event.anchor not in anchors:
                raise yaml.YAMLError
            if depth == 1:
                nodes.append([])
            if depth:
                nodes[-1].append(event)
            elif roots or not isinstance(event, yaml.MappingStartEvent):
                raise NoteError("files.matter_not_mapping")
            else:
                roots = 1
            depth += isinstance(event, yaml.CollectionStartEvent)
            if depth > MOST_NESTING:
                raise NoteError("files.deep_matter", most=MOST_NESTING)
    return nodes


def _text(node: _Node) -> str:
    event = node[0]
    is_text = isinstance(event, yaml.ScalarEvent) and (event.style or event.value not in _YAML_NULLS)
    return str(event.value) if is_text else ""


def _meaning(event: Any) -> tuple[object, ...]:
    return (type(event), *(getattr(event, name, None) for name in ("anchor", "tag", "value", "style")))


def _item(event: Any) -> Item:
    return Item(_text([event]), event.start_mark.index, event.end_mark.index)


def _yaml_field(source: str, key: str, key_start: int, node: _Node, program: Program) -> TagField:
    first, inner = node[0], node[1:-1]
    if isinstance(first, yaml.ScalarEvent):
        field = _string_field(source, key, key_start, _item(first), _separator(first.value, key, program))
    else:
        is_list = isinstance(first, yaml.SequenceStartEvent)
        items = tuple(_item(event) for event in inner if is_list and isinstance(event, yaml.ScalarEvent))
        is_block = bool(items) and not first.flow_style
        end = items[-1].end if is_block else node[-1].end_mark.index
        shape = TagShape.BLOCK if is_block else TagShape.FLOW
        field = TagField(key, shape, key_start, first.start_mark.index, end, items)
        if not is_list or len(items) != len(inner):
            field = field._replace(obstacle=Message("files.tags_not_list", key=key))
    if any(getattr(event, "anchor", None) for event in node):
        return field._replace(obstacle=Message("files.yaml_anchor", key=key))
    return field


def _read_toml(source: str, program: Program) -> FrontMatter:
    """tomllib gives no positions, so they are found here. tomlkit would move tables and comments."""
    try:
        values = tomllib.loads(source)
    except ValueError:
        raise NoteError("files.bad_matter", language="TOML") from None
    except RecursionError:
        raise NoteError("files.deep_matter", most=MOST_NESTING) from None
    key = _tag_key(values, program)
    if key in values:
        field = _toml_field(source, key, values.pop(key), program)
    else:
        field = _absent_toml_field(source, key)
        if "taxonomies" in values:
            field = field._replace(obstacle=Message("files.toml_taxonomies"))
    title = next((value for name, value in values.items() if name.lower() == "title"), "")
    try:
        rest = repr(values)  # as nan is not equal to itself
    except RecursionError:
        raise NoteError("files.deep_matter", most=MOST_NESTING) from None
    return FrontMatter(field, title if isinstance(title, str) else "", False, rest)


def _statement(pattern: re.Pattern[str], source: str) -> re.Match[str] | None:
    """The first match that is not inside a string or an array: what precedes it is whole."""
    for match in islice(pattern.finditer(source), _MOST_TOML_TRIES):
        try:
            tomllib.loads(source[: match.start()])
        except ValueError:
            continue
        return match
    return None


def _absent_toml_field(source: str, key: str) -> TagField:
    """Above the first table and its comments, or the key would belong to that table."""
    end = len(source)
    if table := _statement(_TOML_TABLE, source):
        lines = source[: table.start()].splitlines(keepends=True)
        while lines and lines[-1].strip()[:1] in ("", "#"):
            lines.pop()
        end = sum(map(len, lines))
    return TagField(key, TagShape.ABSENT, end, end, end)


def _toml_field(source: str, key: str, value: object, program: Program) -> TagField:
    unusual = TagField(key, TagShape.FLOW, 0, 0, 0, (), Message("files.tags_not_list", key=key))
    match = _statement(re.compile(rf"""^[ \t]*["']?{key}["']?[ \t]*=[ \t]*""", re.MULTILINE), source)
    if not match:
        return unusual
    tokens = (token for token in _TOML_TOKEN.finditer(source, match.end()) if token[0][0] != "#")
    first = next(tokens)
    if isinstance(value, str):
        return _string_field(
            source,
            key,
            match.start(),
            Item(value, *first.span()),
            _separator(value, key, program, is_yaml=False),
        )
    if not isinstance(value, list) or any(isinstance(part, list | dict) for part in value):
        return unusual
    items = tuple(Item(str(part), *token.span()) for part, token in zip(value, tokens, strict=False))
    closing = next(tokens, None)
    if not closing or closing[0] != "]":
        return unusual._replace(items=items)
    return TagField(key, TagShape.FLOW, match.start(), first.start(), closing.end(), items)
