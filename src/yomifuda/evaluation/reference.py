"""Score each method against the tags that the user's documents already have."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from yomifuda.core.errors import InputError
from yomifuda.core.progress import Progress
from yomifuda.core.settings import Settings
from yomifuda.evaluation.runs import tags_by_method
from yomifuda.sources.table import Table
from yomifuda.sources.tag_rules import fold_tag, merge_targets


class MethodScore(NamedTuple):
    """The precisions and the recall are over the tagged documents; the other figures are over all."""

    method: str
    precision: float  # matches over tags given
    precision_at_n: float  # matches over n for each document, so that giving fewer tags gains nothing
    recall: float  # matches over the user's tags
    distinct_tags: int
    alone: float  # the share of given tags that no other document was given
    coverage: float  # the share of documents given any tag
    tagged_documents: int
    documents: int


def score_methods(table: Table, settings: Settings, progress: Progress) -> list[MethodScore]:
    targets = merge_targets(settings.merge)
    references = {
        position: [targets.get(fold_tag(tag), tag) for tag in document.tags]
        for position, document in enumerate(table.documents())
        if document.tags
    }
    if not references:
        raise InputError(
            f'no document in {table.name} has "tags" to compare with; '
            "judge the tags yourself with yomifuda evaluate tags INPUT --judge 25"
        )
    runs = tags_by_method(table, settings, progress)
    return [score(method, given, references, settings.n) for method, given in runs]


def score(
    method: str, given: Sequence[Sequence[str]], references: Mapping[int, Sequence[str]], n: int
) -> MethodScore:
    """`references` holds the user's tags by the position of their document."""
    pairs = [(_folded(given[position]), _folded(tags)) for position, tags in references.items()]
    matches = sum(len(ours & theirs) for ours, theirs in pairs)
    uses = Counter(tag for tags in given for tag in _folded(tags))
    return MethodScore(
        method,
        precision=_share(matches, sum(len(ours) for ours, _ in pairs)),
        precision_at_n=_share(matches, n * len(pairs)),
        recall=_share(matches, sum(len(theirs) for _, theirs in pairs)),
        distinct_tags=len(uses),
        alone=_share(sum(count == 1 for count in uses.values()), uses.total()),
        coverage=_share(sum(map(bool, given)), len(given)),
        tagged_documents=len(pairs),
        documents=len(given),
    )


def _folded(tags: Iterable[str]) -> set[str]:
    return set(map(fold_tag, tags))


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
