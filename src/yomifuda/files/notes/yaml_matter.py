"""Read YAML front matter as parser events. No value is built, so aliases never expand."""

import re
from typing import Any

import yaml

from yomifuda.files.notes.fields import (
    MOST_NESTING,
    TOO_DEEP,
    Item,
    Matter,
    NoteError,
    Shape,
    TagField,
    is_zenn,
    string_field,
    tag_key,
)

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_PLAIN = re.compile(r"[^\W\d_][\w/+-]*(?:[ .]\w[\w/+-]*)*")
_KEYWORDS = frozenset("y n yes no on off true false null".split())

_Node = list[Any]  # the events of one key or value


def is_plain(tag: str) -> bool:
    """Whether every version of YAML reads it as this string without quotes."""
    return bool(_PLAIN.fullmatch(tag)) and tag.lower() not in _KEYWORDS


def read_yaml(source: str) -> Matter:
    try:
        nodes = _top_nodes(source)
    except (yaml.YAMLError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f" (line {mark.line + 2})" if mark else ""
        raise NoteError(f"its front matter is not valid YAML{line}") from None
    pairs = [(_text(key), key, value) for key, value in zip(nodes[::2], nodes[1::2], strict=True)]
    values = {name: value for name, _, value in pairs}
    key = tag_key(values)
    found = [
        _field(source, key, node[0].start_mark.index, value) for name, node, value in pairs if name == key
    ]
    if len(found) > 1:
        raise NoteError(f"its front matter has {key} twice")
    end = len(source)
    obstacle = f"it may inherit {key} through a YAML merge" if "<<" in values else ""
    field = found[0] if found else TagField(key, Shape.ABSENT, end, end, end, (), obstacle)
    title = next((_text(value) for name, value in values.items() if name.lower() == "title"), "")
    rest = [_meaning(event) for name, node, value in pairs if name != key for event in node + value]
    return Matter(field, title, is_zenn(values), rest)


def _top_nodes(source: str) -> list[_Node]:
    """Keys and values by turns."""
    nodes: list[_Node] = []
    anchors, depth, roots = set(), 0, 0
    for event in yaml.parse(source, _LOADER):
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
                raise NoteError("its front matter is not a set of keys and values")
            else:
                roots = 1
            depth += isinstance(event, yaml.CollectionStartEvent)
            if depth > MOST_NESTING:
                raise NoteError(TOO_DEEP)
    return nodes


def _text(node: _Node) -> str:
    event = node[0]
    is_text = isinstance(event, yaml.ScalarEvent) and (event.style or event.value not in _NULLS)
    return str(event.value) if is_text else ""


def _meaning(event: Any) -> tuple[object, ...]:
    return (type(event), *(getattr(event, name, None) for name in ("anchor", "tag", "value", "style")))


def _item(event: Any) -> Item:
    return Item(_text([event]), event.start_mark.index, event.end_mark.index)


def _field(source: str, key: str, key_start: int, node: _Node) -> TagField:
    first, inner = node[0], node[1:-1]
    if isinstance(first, yaml.ScalarEvent):
        # Jekyll and Obsidian split `tags: a b`; Jekyll's `tag` is always one.
        field = string_field(source, key, key_start, _item(first), splits_at_spaces=key != "tag")
    else:
        is_list = isinstance(first, yaml.SequenceStartEvent)
        items = tuple(_item(event) for event in inner if is_list and isinstance(event, yaml.ScalarEvent))
        is_block = bool(items) and not first.flow_style
        end = items[-1].end if is_block else node[-1].end_mark.index
        shape = Shape.BLOCK if is_block else Shape.FLOW
        field = TagField(key, shape, key_start, first.start_mark.index, end, items)
        if not is_list or len(items) != len(inner):
            field = field._replace(obstacle=f"its {key} are not a simple list")
    if any(getattr(event, "anchor", None) for event in node):
        return field._replace(obstacle=f"its {key} are shared through a YAML anchor")
    return field
