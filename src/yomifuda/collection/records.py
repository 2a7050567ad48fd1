"""Rows on their way into a store, each with an id of its own."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from yomifuda.core.documents import Document
from yomifuda.files.rows import cell_text
from yomifuda.files.tables import Table
from yomifuda.store.documents import storable

_SHINGLE, _COMPARED = 5, 20_000
_MOSTLY_SAME, _MOSTLY_WITHIN = 0.7, 0.8
_DISTINCTIVE_START, _DISTINCTIVE = 15, 40  # characters; shorter texts recur by chance


class Record(NamedTuple):
    id: str
    document: Document
    row: bytes
    cells: dict[str, str]  # of the columns that documents can be filtered and grouped by


def content_id(row: bytes) -> str:
    return hashlib.blake2b(row, digest_size=8).hexdigest()


class Records:
    """A row with no id gets one from its content. A repeated id gets #2, #3, so that no row is lost."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.repeated_ids = 0

    def __iter__(self) -> Iterator[Record]:
        uses: Counter[str] = Counter()
        for part in self._table.parts:
            for given_id, row, document in map(part.record, part.read_rows()):
                fields = row.as_json()
                id_ = first_choice = storable(given_id.strip()) or content_id(fields)
                self.repeated_ids += bool(given_id and uses[id_])
                while uses[id_]:
                    uses[first_choice] += 1
                    id_ = f"{first_choice}#{uses[first_choice]}"
                uses[id_] += 1
                others = part.headings.keys() - {name for role in part.roles for name in role}
                cells = {
                    name: cell_text(value).strip() for name, value in row.fields().items() if name in others
                }
                yield Record(id_, document, fields, cells)


def chosen_columns(table: Table) -> dict[str, object]:
    """The options that would pick the same columns in another file."""
    roles = table.parts[0].roles
    chosen = {"text_column": roles.text, "title_column": roles.title[:1], "id_column": roles.id[:1]}
    return {
        option: names if option == "text_column" else names[0] for option, names in chosen.items() if names
    }


def are_related(old: Document, new: Document) -> bool:
    """Whether one may be an edit of the other. A shared title or stock phrase is no sign of that."""
    shorter, longer = sorted((_compared(old), _compared(new)), key=len)
    if not _compared(old) or shorter == longer:
        return True
    if len(shorter) >= _DISTINCTIVE_START and longer.startswith(shorter):
        return True
    size = min(_SHINGLE, max(len(shorter) // 12, 2))
    first, second = (
        {text[start : start + size] for start in range(len(text) - size + 1)} for text in (shorter, longer)
    )
    shared = len(first & second)
    return shared > _MOSTLY_SAME * max(len(first), len(second)) or (
        len(first) >= _DISTINCTIVE and shared > _MOSTLY_WITHIN * len(first)
    )


def _compared(document: Document) -> str:
    return " ".join(storable((document.text.strip() or document.title)[:_COMPARED]).split())
