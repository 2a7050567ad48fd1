"""Compare the tagging methods: against the user's own tags, or by the user's blind judgement."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from yomifuda.core.documents import Document
from yomifuda.core.errors import InputError
from yomifuda.core.executor import Progress
from yomifuda.core.settings import METHODS, Settings
from yomifuda.files.tables import Table
from yomifuda.messages import Message


def grouped_interval(groups: Sequence[Sequence[bool]]) -> tuple[float, float, float]:
    """The share of true values, and the ends of its Wilson interval. No group may be empty.

    Tags of one document tend to be right or wrong together, so they count as fewer independent trials.
    """
    from yomifuda.analytics.differences import wilson_interval  # brings in NumPy, which `--help` lacks

    total = sum(map(len, groups))
    share = sum(map(sum, groups)) / total
    trials: float = len(groups)  # the cautious count, for when the answers show no variance to measure
    if len(groups) > 1 and 0 < share < 1:
        squares = sum((sum(group) - share * len(group)) ** 2 for group in groups)
        variance = squares / total**2 * len(groups) / (len(groups) - 1)
        trials = min(total, share * (1 - share) / variance) if variance else total
    return share, *wilson_interval(share, trials)


def tags_by_method(
    table: Table, settings: Settings, progress: Progress
) -> Iterator[tuple[str, list[list[str]]]]:
    from yomifuda import pipeline  # slow to import, and this module is loaded for every `--help`

    for method in METHODS:
        hidden = (document._replace(tags=()) for document in table.documents())
        results = pipeline.tag_documents(hidden, replace(settings, method=method), _named(method, progress))
        yield method, [result.tags for result in results]


def _named(method: str, progress: Progress) -> Progress:
    return lambda stage, done, total: progress(
        Message("tagging.stage_of", method=method, stage=stage), done, total
    )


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
    references = {position: each.tags for position, each in enumerate(table.documents()) if each.tags}
    if not references:
        raise InputError("tagging.no_reference_tags", name=table.name)
    runs = tags_by_method(table, settings, progress)
    return [score(method, given, references, settings) for method, given in runs]


def score(
    method: str, given: Sequence[Sequence[str]], references: Mapping[int, Sequence[str]], settings: Settings
) -> MethodScore:
    """`references` holds the user's tags by the position of their document."""
    tags = _identities([*given, *references.values()], settings)
    pairs = [(set(tags[at]), set(own)) for at, own in zip(references, tags[len(given) :], strict=True)]
    matches = sum(len(ours & theirs) for ours, theirs in pairs)
    uses = Counter(tag for row in tags[: len(given)] for tag in row)
    return MethodScore(
        method,
        precision=_share(matches, sum(len(ours) for ours, _ in pairs)),
        precision_at_n=_share(matches, settings.n * len(pairs)),
        recall=_share(matches, sum(len(theirs) for _, theirs in pairs)),
        distinct_tags=len(uses),
        alone=_share(sum(count == 1 for count in uses.values()), uses.total()),
        coverage=_share(sum(map(bool, given)), len(given)),
        tagged_documents=len(pairs),
        documents=len(given),
    )


def _identities(rows: Sequence[Sequence[str]], settings: Settings) -> list[dict[int, str]]:
    """Each row's tags by one number for all their spellings, as the user's rules leave them."""
    from yomifuda.tagging.rules import NO_VOCABULARY, TagNames

    names = list({name: None for row in rows for name in row})
    tags = dict(zip(names, TagNames(NO_VOCABULARY, settings.rules, names).find(names).tolist(), strict=True))
    return [{tags[name]: name for name in row if tags[name] >= 0} for row in rows]


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


class Question(NamedTuple):
    number: int  # of the document in the sample, from 1
    document: Document
    tag: str
    methods: frozenset[str]  # those that gave the tag


class JudgedScore(NamedTuple):
    """The precision and its 95% interval are None if none of the method's tags was judged."""

    method: str
    precision: float | None
    low: float | None
    high: float | None
    fitting_tags: int
    judged_tags: int
    documents: int


def draw_questions(table: Table, settings: Settings, size: int, progress: Progress) -> list[Question]:
    """The pooled tags of up to `size` random documents. A tag that several methods gave is asked once."""
    given = dict(tags_by_method(table, settings, progress))
    tagged = [position for position, tags in enumerate(zip(*given.values(), strict=True)) if any(tags)]
    if not tagged:
        raise InputError("tagging.nothing_to_judge", name=table.name)
    random = Random(settings.seed)
    sample = random.sample(tagged, min(size, len(tagged)))
    documents = table.documents_at(set(sample))
    questions = []
    for number, position in enumerate(sample, 1):
        pool = _pooled({method: tags[position] for method, tags in given.items()}, settings)
        random.shuffle(pool)
        _, document = documents[position]
        questions += [Question(number, document, tag, methods) for tag, methods in pool]
    return questions


def score_answers(questions: Sequence[Question], answers: Sequence[bool]) -> list[JudgedScore]:
    """`answers` may stop short of the questions."""
    scores = []
    for method in METHODS:
        by_document: dict[int, list[bool]] = {}
        for question, fits in zip(questions, answers, strict=False):
            if method in question.methods:
                by_document.setdefault(question.number, []).append(fits)
        groups = list(by_document.values())
        precision, low, high = grouped_interval(groups) if groups else (None, None, None)
        fitting, judged = sum(map(sum, groups)), sum(map(len, groups))
        scores.append(JudgedScore(method, precision, low, high, fitting, judged, len(groups)))
    return scores


def _pooled(given: Mapping[str, Sequence[str]], settings: Settings) -> list[tuple[str, frozenset[str]]]:
    pool: dict[int, tuple[str, set[str]]] = {}
    for method, tags in zip(given, _identities(list(given.values()), settings), strict=True):
        for number, tag in tags.items():
            pool.setdefault(number, (tag, set()))[1].add(method)
    return [(tag, frozenset(methods)) for tag, methods in pool.values()]
