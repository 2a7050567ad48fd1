"""The user's choices for one run. This module imports nothing heavy, so `--help` can use it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from yomifuda.core.errors import OptionError

METHODS = ("default", "term-score", "probability", "tf-idf")
MOST_TAGS = 100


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
    ban: Sequence[str] = ()  # tags never to give
    merge: Mapping[str, Sequence[str]] = field(default_factory=dict)  # tag -> tags that it stands in for
    want: Sequence[str] = ()  # tags to prefer wherever a document mentions them
    glossary: Mapping[str, str] = field(default_factory=dict)  # term -> its definition
    only_listed_terms: bool = False  # ask readers only about those of `terms` and `glossary`
    why: bool = False  # give each tag's score and reasons

    @property
    def technical_terms(self) -> Mapping[str, Sequence[str]]:
        """Those that the user listed, each with its other spellings."""
        return {term: self.terms.get(term, ()) for term in (*self.terms, *self.glossary)}

    def __post_init__(self) -> None:
        if self.only_listed_terms and not self.technical_terms:
            raise OptionError(
                "only listed terms are to be asked about, but neither terms nor a glossary is given"
            )
        if self.method not in METHODS:
            raise OptionError(f"method must be one of {', '.join(METHODS)}, not {self.method!r}")
        if not 1 <= self.n <= MOST_TAGS:
            raise OptionError(f"n, the number of tags, must be from 1 to {MOST_TAGS}, not {self.n}")
