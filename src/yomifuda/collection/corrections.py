"""People's corrections of a theme and of one document. Each returns how many documents it changed."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from yomifuda.collection.codebook import coding_of, completed
from yomifuda.collection.query import is_other, stored_document, theme_name
from yomifuda.core.arrays import Ints
from yomifuda.core.errors import OptionError
from yomifuda.core.findings import MOST_THEMES, TONES, Correction
from yomifuda.core.names import checked_name, find_name
from yomifuda.core.settings import require_choice
from yomifuda.messages import Message
from yomifuda.store.clauses import unused_words
from yomifuda.store.snapshot import Snapshot
from yomifuda.store.values import set_fact
from yomifuda.tagging.rules import TagNames
from yomifuda.themes.words import phrase_keys, word_keys

Names = str | Iterable[str]


def _checked(names: Names, what: str) -> list[str]:
    return [
        checked_name(name, Message(what))
        for name in (names if isinstance(names, Iterable) and not isinstance(names, str) else [names])
    ]


def edit_theme(snapshot: Snapshot, name: str, add: Names, drop: Names, rename: str | None) -> int:
    codebook, added = dict(snapshot.codebook), _checked(add, "themes.a_word")
    dropped, typed = _checked(drop, "themes.a_word"), added.copy()
    if dropped or rename is not None or find_name(_usable(name), codebook):
        name = theme_name(snapshot, name)
    elif len(codebook) >= MOST_THEMES:
        raise OptionError("themes.codebook_size", most=MOST_THEMES, count=len(codebook) + 1)
    elif added:
        added.insert(0, name := name.strip())
    else:
        name = name.strip()
        added = list(completed(snapshot, {**codebook, name: ()})[name])

    words = _by_identity(snapshot, codebook.get(name, ()))
    for identity, word in _by_identity(snapshot, dropped).items():
        if words.pop(identity, None) is None:
            raise OptionError("themes.no_word", theme=name, word=word, words=codebook[name] or "-")
    words = words | _by_identity(snapshot, added) | words
    codebook[name] = tuple(words.values())

    new_name = name
    if rename is not None:
        others = {other: words for other, words in codebook.items() if other != name}
        new_name = find_name(_usable(rename), others) or rename.strip()
        joined = tuple(_by_identity(snapshot, others.get(new_name, ()) + codebook[name]).values())
        codebook = {new_name if old == name else old: words for old, words in codebook.items()} | {
            new_name: joined
        }
    if dropped:
        reject_words(snapshot, name, dropped)
    if new_name not in snapshot.codebook:
        typed.append(new_name)
    set_fact(snapshot.connection, "typed_words", sorted({*snapshot.fact("typed_words"), *typed}))
    return _put_theme(snapshot, codebook, name, new_name)


def reject_words(snapshot: Snapshot, name: str, words: Names) -> None:
    name, rejected = theme_name(snapshot, name), snapshot.fact("rejected_words")
    rejected[name] = list(dict.fromkeys([*rejected.get(name, ()), *_checked(words, "themes.a_word")]))
    set_fact(snapshot.connection, "rejected_words", rejected)


def drop_lost_words(snapshot: Snapshot) -> None:
    """Take from the themes the found words that only removed documents had. A name goes the same way."""
    typed = set(snapshot.fact("typed_words"))
    found = list({word for name, words in snapshot.codebook.items() for word in (name, *words)} - typed)
    keys = word_keys(found, snapshot.whole_terms)
    lost = set(compress(found, unused_words(snapshot.connection, keys, snapshot.alive)))
    for name, words in snapshot.codebook.items():
        if lost.isdisjoint((name, *words)):
            continue
        current, kept = snapshot.afresh(), tuple(word for word in words if word not in lost)
        free = (word for word in kept if not find_name(word, current.codebook))
        new_name = next(free, None) if name in lost else name
        codebook = dict(current.codebook)
        del codebook[name]
        if new_name is not None:
            codebook[new_name] = kept
        _put_theme(current, codebook, name, new_name)


def delete_theme(snapshot: Snapshot, name: str) -> int:
    name = theme_name(snapshot, name)
    return _put_theme(
        snapshot, {other: words for other, words in snapshot.codebook.items() if other != name}, name, None
    )


def _usable(name: str) -> str:
    if is_other(name := checked_name(name, Message("themes.a_name"))):
        raise OptionError("themes.reserved", name=name)
    return name


def _by_identity(snapshot: Snapshot, words: Iterable[str]) -> dict[bytes, str]:
    """Spellings of one word, such as 届く and 届いた, share an entry, which the first one names."""
    found: dict[bytes, str] = {}
    if words := list(words):
        for word, keys in zip(words, phrase_keys(words, snapshot.whole_terms), strict=True):
            found.setdefault(keys.tobytes(), word)
    return found


def _put_theme(
    snapshot: Snapshot, codebook: dict[str, tuple[str, ...]], name: str, new_name: str | None
) -> int:
    """Corrections and rejections follow its name. Returns how many documents' standing in it changed."""
    rejected = snapshot.fact("rejected_words")
    if (words := rejected.pop(name, None)) and new_name is not None:
        rejected[new_name] = rejected.get(new_name, []) + words
    set_fact(snapshot.connection, "rejected_words", rejected)
    corrections = snapshot.fact("corrections")
    for _, themes, _ in corrections.values():
        if name in themes:
            change = themes.pop(name)
            if new_name is not None:
                themes.setdefault(new_name, change)
    before = _states(snapshot, new_name if new_name in snapshot.codebook else name)
    set_fact(snapshot.connection, "themes", list(codebook.items()))
    set_fact(snapshot.connection, "corrections", corrections)
    return int(np.count_nonzero((before != _states(snapshot.afresh(), new_name)) & snapshot.alive))


def _states(snapshot: Snapshot, name: str | None) -> Ints | int:
    return coding_of(snapshot).states[list(snapshot.codebook).index(name)] if name in snapshot.codebook else 0


def edit_document(
    snapshot: Snapshot,
    id_: object,
    tags: tuple[Names, Names],
    themes: tuple[Names, Names],
    tone: str | None,
    reset: bool,
) -> int:
    """`tags` and `themes` each hold those to add, and those to drop."""
    stored, corrections = stored_document(snapshot, id_), snapshot.fact("corrections")
    slot, empty = int(snapshot.slots[stored.position]), Correction({}, {}, None)
    earlier = empty if reset else snapshot.corrections.get(slot, empty)
    before = _shown(snapshot, slot)
    correction = _with_themes(snapshot, earlier, *themes, tone)._replace(
        tags=_with_tags(snapshot, slot, earlier, *tags)
    )
    corrections[stored.id] = correction
    if correction == empty:
        del corrections[stored.id]
    set_fact(snapshot.connection, "corrections", corrections)
    return int(_shown(snapshot.afresh(), slot) != before)


def _shown(snapshot: Snapshot, slot: int) -> object:
    return (
        snapshot.tags_at(slot),
        snapshot.named(snapshot.own_tags.at(slot)),
        coding_of(snapshot).of_document(slot),
    )


def _with_tags(
    snapshot: Snapshot, slot: int, earlier: Correction, add: Names, drop: Names
) -> dict[str, bool]:
    added, dropped = _checked(add, "collection.a_tag"), _checked(drop, "collection.a_tag")
    names = TagNames(snapshot.vocabulary, snapshot.settings.rules, [*earlier.tags, *added, *dropped])
    has = {*snapshot.tags.at(slot).tolist(), *snapshot.own_tags.at(slot).tolist()} - {-1}
    for name, tag in zip(dropped, snapshot.tag_names.find(dropped).tolist(), strict=True):
        if tag not in has:
            raise OptionError("themes.lacks_tag", tag=name, tags=snapshot.tags_at(slot) or "-")
    for name, tag in zip(added, names.find(added).tolist(), strict=True):
        if tag < 0:
            raise OptionError("themes.banned_tag", tag=name)
    changes = [*earlier.tags.items(), *((name, False) for name in dropped), *((name, True) for name in added)]
    tags = names.merged[names.identities([name for name, _ in changes])].tolist()
    return dict(dict(zip(tags, changes, strict=True)).values())  # the latest word on each tag


def _with_themes(
    snapshot: Snapshot, earlier: Correction, add: Names, drop: Names, tone: str | None
) -> Correction:
    if tone is not None:
        require_choice("tone", tone, TONES)
    added, dropped = (
        [theme_name(snapshot, name) for name in _checked(names, "themes.a_name")] for names in (add, drop)
    )
    themes = dict(earlier.themes) | dict.fromkeys(dropped, False)
    themes |= {name: tone or themes.get(name) or True for name in added}
    if added or tone is None:
        return earlier._replace(themes=themes)
    for name, change in themes.items():  # the document's tone overrules those given to its themes before
        if isinstance(change, str):
            themes[name] = TONES[TONES.index(change) & TONES.index(tone)]
    return earlier._replace(themes=themes, tone=tone)
