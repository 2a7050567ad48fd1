"""The user's choices for one run. This module imports nothing heavy, so `--help` can use it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from yomifuda.core.errors import OptionError

METHODS = ("default", "term-score", "probability", "tf-idf")
MOST_TAGS = 100


class Rule(NamedTuple):
    """One correction of tags: never give `tag`, or give it in place of `others`."""

    kind: Literal["ban", "merge"]
    tag: str
    others: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A setting left as None takes the method's own value."""

    n: int = 3
    method: str = "default"
    topics: int | None = None
    alpha: float | None = None
    beta: float | None = None
    iterations: int | None = None
    seed: int = 1
    workers: int | None = None
    cluster: object = None  # a Dask scheduler's address, or a client
    stopwords: Sequence[str] = ()
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)  # term -> its other spellings
    rules: Sequence[Rule] = ()  # oldest first
    want: Sequence[str] = ()  # tags to prefer wherever a document mentions them
    glossary: Mapping[str, str] = field(default_factory=dict)  # term -> its definition
    only_listed_terms: bool = False  # ask readers only about those of `terms` and `glossary`
    codebook: Mapping[str, Sequence[str]] | None = None  # theme -> its words, in place of found themes
    why: bool = False  # give each tag's score and reasons
    files: Sequence[Path] = ()  # those that the lists above were read from

    @property
    def technical_terms(self) -> Mapping[str, Sequence[str]]:
        """Those that the user listed, each with its other spellings."""
        return {term: self.terms.get(term, ()) for term in (*self.terms, *self.glossary)}

    @property
    def whole_terms(self) -> Mapping[str, Sequence[str]]:
        """All that the analysis keeps whole."""
        return {**dict.fromkeys(self.want, ()), **self.technical_terms}

    def __post_init__(self) -> None:
        if self.only_listed_terms and not self.technical_terms:
            raise OptionError("core.nothing_listed")
        require_choice("method", self.method, METHODS)
        if not 1 <= self.n <= MOST_TAGS:
            raise OptionError("core.bad_tag_count", most=MOST_TAGS, given=self.n)


def require_choice(option: str, given: object, choices: Sequence[str]) -> None:
    if given not in choices:
        raise OptionError("core.bad_choice", option=option, choices=choices, given=repr(given))
