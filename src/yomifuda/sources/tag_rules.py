"""The user's rules for tags, and when two spellings are the same tag."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from yomifuda.core.errors import OptionError
from yomifuda.core.settings import Settings
from yomifuda.sources.wordlists import ALIAS_SEPARATOR, Terms, is_table, load_terms, load_words

_SEPARATORS = re.compile(r"[\s\-‐_.・]")
_EQUALS = re.compile("[=＝]")  # a Japanese keyboard gives the full-width signs


def fold_tag(tag: str) -> str:
    """Equal for spellings that differ only in width, case or separators."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", tag).casefold())


def load_merges(*given: Terms | None) -> dict[str, list[str]]:
    """Each tag with those that it stands in for, from mappings, files or lists of TAG=OTHER|OTHER."""
    merges: dict[str, list[str]] = {}
    for rules in given:
        for tag, others in _merge_entries(rules):
            merges.setdefault(tag, []).extend(others)
    return merges


def merge_targets(merges: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The tag that is given in place of each folded spelling."""
    targets: dict[str, str] = {}
    for tag, others in merges.items():
        for spelling in (tag, *others):
            if (target := targets.setdefault(fold_tag(spelling), tag)) != tag:
                raise OptionError(f'merge turns "{spelling}" into both "{target}" and "{tag}"; keep one')
    return targets


def check_rules(settings: Settings) -> None:
    """Refuse rules that contradict each other."""
    merge_targets(settings.merge)
    banned = set(map(fold_tag, settings.ban))
    for role, tags in (("wanted", settings.want), ("the result of a merge", settings.merge)):
        for tag in tags:
            if fold_tag(tag) in banned:
                raise OptionError(f'"{tag}" is both banned and {role}; keep one')


def _merge_entries(given: Terms | None) -> Iterator[tuple[str, list[str]]]:
    is_file = isinstance(given, str | os.PathLike)
    if isinstance(given, Mapping) or (isinstance(given, str | os.PathLike) and is_table(Path(given))):
        yield from load_terms(given, "merge").items()
        return
    for rule in load_words(given, "merge"):
        tag, *rest = _EQUALS.split(rule, maxsplit=1)
        others = load_words("".join(rest).replace("｜", ALIAS_SEPARATOR).split(ALIAS_SEPARATOR), "merge")
        if not (tag and others):
            place = f"{given}: " if is_file else ""
            raise OptionError(f'{place}write a merge as TAG=OTHER|OTHER, not "{rule}"')
        yield tag.strip(), others
