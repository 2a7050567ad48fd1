"""The user's edits, worked out against the settings and labels that a collection has."""

from dataclasses import replace

from yomifuda.collection.filters import topic_index
from yomifuda.collection.view import View
from yomifuda.core.errors import OptionError
from yomifuda.core.names import folded
from yomifuda.core.settings import Settings
from yomifuda.files.wordlists import fold_tag
from yomifuda.store.values import set_fact

LONGEST_NAME = 200


def _checked(name: object, what: str) -> str:
    if not isinstance(name, str) or not name.strip() or len(name) > LONGEST_NAME:
        raise OptionError(f"{what} must be text of 1 to {LONGEST_NAME} characters")
    return name.strip()


def rename_topic(view: View, topic: int | str, label: str | None) -> None:
    index, topics = topic_index(view, topic), view.fact("topics")
    label = "" if label is None else _checked(label, "a topic's label")
    others = [folded(other) for place, other in enumerate(view.topic_labels[:-1]) if place != index]
    if folded(label or topics[index]["label"]) in others:
        raise OptionError(f'another topic is called "{label or topics[index]["label"]}"')
    topics[index]["given_label"] = label
    set_fact(view.connection, "topics", topics)


def with_ban(settings: Settings, tags: tuple[str, ...]) -> Settings:
    """Banning the result of a merge bans all that it stood for."""
    banned = [_checked(tag, "a tag") for tag in tags]
    folds = set(map(fold_tag, banned))
    banned += [other for tag, others in settings.merge.items() if fold_tag(tag) in folds for other in others]
    return replace(
        settings,
        ban=list(dict.fromkeys([*settings.ban, *banned])),
        want=[tag for tag in settings.want if fold_tag(tag) not in folds],
        merge=_merges_without(settings, folds),
    )


def with_merge(settings: Settings, tag: str, others: tuple[str, ...]) -> Settings:
    """What was merged into any of these goes along with it."""
    tag, merged = _checked(tag, "a tag"), [_checked(other, "a tag") for other in others]
    if not merged:
        raise OptionError(f'name at least one tag to merge into "{tag}"')
    folds, merges = set(map(fold_tag, [tag, *merged])), {}
    for target, sources in settings.merge.items():
        if fold_tag(target) in folds:
            merged += sources
        else:
            merges[target] = [source for source in sources if fold_tag(source) not in folds]
    ban = [banned for banned in settings.ban if fold_tag(banned) not in folds]
    return replace(settings, ban=ban, merge=merges | {tag: list(dict.fromkeys(merged))})


def without_rules(settings: Settings, tags: tuple[str, ...]) -> Settings:
    """Take back the bans and merges that name these tags."""
    ruled = {
        fold_tag(tag) for tags_ in (settings.ban, settings.merge, *settings.merge.values()) for tag in tags_
    }
    for tag in tags:
        if fold_tag(_checked(tag, "a tag")) not in ruled:
            raise OptionError(f'"{tag}" is neither banned nor merged')
    folds = set(map(fold_tag, tags))
    ban = [tag for tag in settings.ban if fold_tag(tag) not in folds]
    return replace(settings, ban=ban, merge=_merges_without(settings, folds))


def _merges_without(settings: Settings, folds: set[str]) -> dict[str, list[str]]:
    return {
        target: kept
        for target, sources in settings.merge.items()
        if fold_tag(target) not in folds
        and (kept := [source for source in sources if fold_tag(source) not in folds])
    }


def with_earlier_rules(settings: Settings, earlier: Settings) -> Settings:
    """Bans and merges that are given at a refit add to those already made."""
    combined = replace(settings, ban=earlier.ban, merge=earlier.merge)
    for tag, others in settings.merge.items():
        if others and earlier.merge.get(tag) != others:
            combined = with_merge(combined, tag, tuple(others))
    return with_ban(combined, tuple(tag for tag in settings.ban if tag not in earlier.ban))
