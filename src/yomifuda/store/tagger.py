"""What was learned from a collection, to and from a store."""

from dataclasses import fields
from sqlite3 import Connection
from typing import Any

from yomifuda.core.settings import Settings
from yomifuda.store.values import (
    append_array,
    delete_arrays,
    get_array,
    get_fact,
    get_strings,
    put_strings,
    set_fact,
)
from yomifuda.tagging.own_tags import OwnTags
from yomifuda.tagging.profile import Profile
from yomifuda.tagging.tagger import Tagger
from yomifuda.text.vocabulary import Vocabulary

_ARRAYS = ("spread", "topical", "term_topic_counts")
_NUMBERS = ("document_count", "alpha", "beta", "floor")
_GROUPS: dict[str, Any] = {"profile": Profile, "own_tags": OwnTags}


def put_tagger(connection: Connection, tagger: Tagger) -> None:
    delete_arrays(connection, "model/")
    put_strings(connection, "model/spellings", tagger.vocabulary.spellings)
    arrays = {"keys": tagger.vocabulary.keys} | {
        name: getattr(tagger, name) for name in (*_ARRAYS, "sharing")
    }
    for name in _GROUPS:
        if (group := getattr(tagger, name)) is not None:
            arrays |= {f"{name}/{field.name}": getattr(group, field.name) for field in fields(group)}
    for name, values in arrays.items():
        if values is not None:
            append_array(connection, f"model/{name}", values)
    present = [name for name in (*_GROUPS, "sharing") if getattr(tagger, name) is not None]
    set_fact(connection, "model", {name: getattr(tagger, name) for name in _NUMBERS} | {"has": present})


def get_tagger(connection: Connection, settings: Settings) -> Tagger:
    def array(name: str) -> Any:
        return get_array(connection, f"model/{name}")

    values = get_fact(connection, "model")
    for name in values.pop("has"):
        group = _GROUPS.get(name)
        values[name] = (
            group(*(array(f"{name}/{field.name}") for field in fields(group))) if group else array(name)
        )
    vocabulary = Vocabulary(array("keys"), get_strings(connection, "model/spellings"))
    return Tagger(settings, vocabulary, **values, **{name: array(name) for name in _ARRAYS})
