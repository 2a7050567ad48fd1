"""How often a term is met in language at large, from wordfreq's lists."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from yomifuda.core.arrays import Floats
from yomifuda.text.commonness import bands

UNSEEN = 1.0  # where the lists end
_JOIN, _LONE_CHARACTER, _COMMON_CHARACTER = 0.7, 0.7, 4.6
_LATIN_WORD = re.compile(r"[A-Za-z][0-9]+[a-z]|[A-Z]+(?![a-z])|[A-Z]?[a-zß-ɏ]+")  # i18n is one word
_POLITE = re.compile("^[おご](?=[一-鿿])")  # the lists have お店 as 店
_RUN = re.compile(r"[!-ɏ]+|[^ -ɏ・]+")


def familiarity(terms: Sequence[str], language: str) -> Floats:
    """In Zipf units: 3 is once in a million words. An English word may be rare in Japanese."""
    table = _table(language)
    return np.array([_of_term(_POLITE.sub("", term), table) for term in terms], np.float32)


@cache
def _table(language: str) -> dict[str, float]:
    table: dict[str, float] = {}
    for words, value in bands(language, "large"):
        table.update(dict.fromkeys(words, value / 100))
    return table


def _of_term(term: str, table: dict[str, float]) -> float:
    """A compound is rarer than its rarest part, by a like amount for each join."""
    if whole := table.get(term.casefold().rstrip("ー")):
        return whole
    parts = [
        value
        for run in _RUN.findall(term)
        for value in (
            [table.get(word.casefold(), UNSEEN) for word in _LATIN_WORD.findall(run)]
            if run[0] <= "ɏ"
            else [_of_japanese(run, table)]
        )
    ]
    # Letters run together, as in ConfigMap or kube-proxy, make a name and not a phrase.
    is_name = term.isascii() and " " not in term
    return max(min(parts, default=UNSEEN) - _JOIN * (len(parts) - 1) * (1 + is_name), UNSEEN)


def _of_japanese(run: str, table: dict[str, float]) -> float:
    """The lists split words as another dictionary does, so the best of all splits is taken."""
    best = [9.0] + [UNSEEN] * len(run)
    for end in range(1, len(run) + 1):
        for start in range(max(end - 12, 0), end):
            value, cost = table.get(run[start:end].rstrip("ー"), UNSEEN), _JOIN * (start > 0)
            # Nearly any character is a common word alone. That says little, unless it is a suffix: 可能|性.
            if end - start == 1 and not (end == len(run) > 2):
                value, cost = min(value, _COMMON_CHARACTER), cost + _LONE_CHARACTER
            best[end] = max(best[end], min(best[start], value) - cost)
    return best[-1]
