"""Which names are one tag, and what the user's bans and merges make of each.

A name is the term that the collection spells that way, or else the one with its `term_keys`. Rules are kept
as the user gave them and replayed in order, so leaving one out gives the state before it.
"""

from collections.abc import Sequence

import numpy as np

from yomifuda.core.arrays import Ints
from yomifuda.core.errors import OptionError
from yomifuda.core.results import Rules
from yomifuda.core.settings import Rule
from yomifuda.text.listed import term_keys
from yomifuda.text.vocabulary import Vocabulary

NO_VOCABULARY = Vocabulary(np.empty(0, np.uint64), [])


class TagNames:
    """A term keeps its number. Other names in the rules come after the terms, and then `further` ones."""

    def __init__(self, vocabulary: Vocabulary, rules: Sequence[Rule], further: Sequence[str] = ()) -> None:
        self._vocabulary, self.rules = vocabulary, tuple(rules)
        self.names = list(vocabulary.spellings)
        self._by_spelling = dict(vocabulary.by_spelling)
        is_first = np.zeros(len(vocabulary), np.bool_)
        is_first[np.fromiter(self._by_spelling.values(), np.intp)] = True
        twins = np.flatnonzero(~is_first)  # context can give one spelling two keys
        self._by_key: dict[int, int] = {}  # of the names that are no term
        self._register([*(name for rule in rules for name in (rule.tag, *rule.others)), *further])

        self._parents: dict[int, tuple[int, str]] = {}  # what each was merged into, and its own name then
        self._banned: dict[int, str] = {}
        merged = np.arange(len(self.names), dtype=np.int32)
        merged[twins] = self.identities([self.names[twin] for twin in twins])
        for rule in rules:
            self._replay(rule)
        ends, is_banned = np.arange(len(merged), dtype=np.int32), np.zeros(len(merged), np.bool_)
        for number in {*self._parents, *self._banned}:
            chain = [number]
            while chain[-1] in self._parents:
                chain.append(self._parents[chain[-1]][0])
            ends[number], is_banned[number] = chain[-1], not self._banned.keys().isdisjoint(chain)
        self.merged: Ints = ends[merged]  # by number: its tag, if nothing were banned
        self.tags: Ints = np.where(is_banned[merged], np.int32(-1), self.merged)  # by number: its tag, or -1

    def _register(self, names: Sequence[str]) -> None:
        new = [name for name in dict.fromkeys(names) if name not in self._by_spelling]
        for name, (key, number) in zip(new, self._look_up(new), strict=True):
            if number < 0 and (number := self._by_key.setdefault(key, len(self.names))) == len(self.names):
                self.names.append(name.strip())
            self._by_spelling[name] = number

    def _look_up(self, names: Sequence[str]) -> list[tuple[int, int]]:
        if not names:
            return []
        keys, spellings = term_keys(names), self._vocabulary.spellings
        return [
            (key, self._by_spelling[spellings[term]] if term >= 0 else self._by_key.get(key, -1))
            for key, term in zip(keys.tolist(), self._vocabulary.find(keys).tolist(), strict=True)
        ]

    def _replay(self, rule: Rule) -> None:
        tag = self._by_spelling[rule.tag]
        if rule.kind == "ban":
            self._banned[tag] = rule.tag
            return
        self.names[tag] = rule.tag
        self._parents |= {self._by_spelling[other]: (tag, other) for other in rule.others}
        self._parents.pop(tag, None)  # the later merge wins, so there is never a circle

    def identities(self, names: Sequence[str]) -> list[int]:
        """One number for all spellings of a name, whatever the rules say. -1 for an unknown name."""
        new = [name for name in names if name not in self._by_spelling]
        found = {name: number for name, (_, number) in zip(new, self._look_up(new), strict=True)}
        return [found[name] if name in found else self._by_spelling[name] for name in names]

    def find(self, names: Sequence[str]) -> Ints:
        """The tag that each name stands for. -1 if it is banned or unknown."""
        tags: Ints = np.append(self.tags, -1)[self.identities(names)]
        return tags

    def in_force(self) -> Rules:
        merged: dict[str, list[str]] = {}
        for number, (parent, name) in self._parents.items():
            if number not in self._banned:
                merged.setdefault(self.names[parent], []).append(name)
        return Rules(list(self._banned.values()), merged)

    def with_rules(self, new: Sequence[Rule]) -> tuple[Rule, ...]:
        """The rules, and after them what the new ones add. A merge never lifts a ban."""
        named = [name for rule in new for name in (rule.tag, *rule.others)]
        known = TagNames(self._vocabulary, self.rules, named)
        rules = list(self.rules)
        for rule in new:
            if (added := known._new_part(rule)) is not None:
                rules.append(added)
                known._replay(added)
        return tuple(rules)

    def _new_part(self, rule: Rule) -> Rule | None:
        [tag] = self.identities([rule.tag])
        if rule.kind == "ban":
            return None if tag in self._banned else rule
        others = tuple(
            other
            for other, number in zip(rule.others, self.identities(rule.others), strict=True)
            if number != tag and self._parents.get(number, (-1,))[0] != tag
        )
        if not others and self.names[tag] == rule.tag and tag not in self._parents:
            return None
        for name in (rule.tag, *others):
            if self.tags[self._by_spelling[name]] < 0:
                raise OptionError("tagging.merge_of_banned", tag=name)
        return rule._replace(others=others)

    def without_latest(self, names: Sequence[str]) -> tuple[Rule, ...]:
        """The rules, less the latest one about each name. A merge's other tags stay merged."""
        rules = list(self.rules)
        latest = {}
        for name, number in zip(names, self.identities(names), strict=True):
            places = [
                at for at, rule in enumerate(rules) if number in self.identities([rule.tag, *rule.others])
            ]
            if not places:
                raise OptionError("tagging.no_rule", tag=name)
            latest[number] = places[-1]
        for place in sorted(set(latest.values()), reverse=True):
            rule = rules[place]
            others = tuple(other for other in rule.others if latest.get(self._by_spelling[other]) != place)
            is_spent = latest.get(self._by_spelling[rule.tag]) == place or not others
            rules[place : place + 1] = [] if is_spent else [rule._replace(others=others)]
        return tuple(rules)


def combined_rules(
    earlier: Sequence[Rule], new: Sequence[Rule], wanted: Sequence[str], vocabulary: Vocabulary | None
) -> tuple[Rule, ...]:
    """The new rules and wanted tags were given together, so no order settles a contradiction among them."""
    vocabulary = vocabulary or NO_VOCABULARY
    names = TagNames(vocabulary, new)
    targets: dict[int, str] = {}
    for _, tag, others in (rule for rule in new if rule.kind == "merge"):
        for name, number in zip((tag, *others), names.identities([tag, *others]), strict=True):
            if targets.setdefault(number, tag) != tag:
                raise OptionError("tagging.merged_twice", tag=name, first=targets[number], second=tag)
        if names.find([tag])[0] < 0:
            raise OptionError("tagging.banned_and_merged", tag=tag)
    rules = TagNames(vocabulary, earlier).with_rules(new)
    for tag, number in zip(wanted, TagNames(vocabulary, rules, wanted).find(wanted), strict=True):
        if number < 0:
            raise OptionError("tagging.banned_and_wanted", tag=tag)
    return rules
