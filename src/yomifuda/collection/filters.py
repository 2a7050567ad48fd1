"""Narrow a collection by tag, topic and column."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from yomifuda.collection.columns import column_of, standard
from yomifuda.collection.summary_counts import tag_index
from yomifuda.collection.view import View
from yomifuda.core.arrays import Bools, locate
from yomifuda.core.errors import OptionError
from yomifuda.core.names import folded
from yomifuda.core.results import Filter
from yomifuda.text.listed import term_keys


def matching(view: View, conditions: Filter) -> Bools:
    """By slot."""
    if unknown := conditions.keys() - Filter.__annotations__.keys():
        raise OptionError(
            f"there is no option {min(unknown)!r}; documents are filtered by tags, about, topic and where"
        )
    kept = view.alive.copy()
    tags = conditions.get("tags") or ()
    for tag in [tags] if isinstance(tags, str) else tags:
        kept &= _with_tag(view, tag)
    if about := conditions.get("about"):
        found = _with_tag(view, about)
        found[tag_index(view).mentioning(tag_number(view, about))] = True
        kept &= found
    if (topic := conditions.get("topic")) is not None:
        kept &= view.topics == topic_index(view, topic)
    where = conditions.get("where") or {}
    if not isinstance(where, Mapping):
        raise OptionError('where maps columns to values, as in {"rating": [1, 2]}')
    for name, wanted in where.items():
        kept &= _with_value(view, name, wanted)
    return kept


def topic_index(view: View, topic: int | str) -> int:
    labels = [folded(label) for label in view.topic_labels[:-1]]
    if isinstance(topic, str) and folded(topic) in labels:
        return labels.index(folded(topic))
    if (number := folded(str(topic))).isdecimal() and len(number) < 9 and 1 <= int(number) <= len(labels):
        return int(number) - 1
    raise OptionError(f'there is no topic "{topic}"; give its label, or its number from 1 to {len(labels)}')


def tag_number(view: View, name: str) -> int:
    """Under any of its spellings, or any name that was merged into it. -1 if there is no such tag."""
    for number, merged in view.fact("merged_names"):
        if folded(merged) == folded(name):
            return int(number)
    term = locate(view.array("model/keys"), term_keys([name]))[0]
    if term < 0:  # out of context, a compound may be split otherwise than it was in the text
        term = view.tag_names.index(name) if name in view.tag_names else -1
    return -1 if term < 0 else int(view.array("tags/of_terms")[term])


def _with_tag(view: View, name: str) -> Bools:
    found, given, own = np.zeros(len(view.alive), np.bool_), view.tags, view.lists("own_tags", "keys")
    found[given.slots[given.values == tag_number(view, name)]] = True
    found[own.slots[own.values == term_keys([name])[0]]] = True
    return found


def _with_value(view: View, name: str, wanted: Any) -> Bools:
    column = column_of(view, name)
    choices = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    values = {standard("" if choice is None else str(choice), column.kind).casefold() for choice in choices}
    # A year or a month holds its days.
    periods = tuple(f"{value}-" for value in values if value and column.kind == "date")
    is_wanted = [value.casefold() in values or value.startswith(periods) for value in column.values]
    found = np.array([*is_wanted, "" in values])
    for low, high in filter(None, map(_range_of, values)) if column.kind == "number" else ():
        numbers = view.remember(
            ("numbers", column.name), lambda: np.array([*map(_number, column.values), np.nan])
        )
        found |= (low <= numbers) & (numbers <= high)
    return found[column.groups]


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _range_of(value: str) -> tuple[float, float] | None:
    """1..3 takes in both ends."""
    low, dots, high = value.partition("..")
    return (_number(low), _number(high)) if dots else None
