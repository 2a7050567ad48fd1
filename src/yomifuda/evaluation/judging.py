"""The published test: a person judges whether each tag fits its document, not knowing whose tag it is."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from yomifuda.core.documents import Document
from yomifuda.core.errors import InputError
from yomifuda.core.progress import Progress
from yomifuda.core.settings import METHODS, Settings
from yomifuda.evaluation.intervals import grouped_interval
from yomifuda.evaluation.runs import tags_by_method
from yomifuda.sources.table import Table
from yomifuda.sources.tag_rules import fold_tag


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
        raise InputError(f"no method found a tag in {table.name}, so there is nothing to judge")
    random = Random(settings.seed)
    sample = random.sample(tagged, min(size, len(tagged)))
    documents = table.documents_at(set(sample))
    questions = []
    for number, position in enumerate(sample, 1):
        pool = _pooled({method: tags[position] for method, tags in given.items()})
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


def _pooled(given: Mapping[str, Sequence[str]]) -> list[tuple[str, frozenset[str]]]:
    pool: dict[str, tuple[str, set[str]]] = {}
    for method, tags in given.items():
        for tag in tags:
            pool.setdefault(fold_tag(tag), (tag, set()))[1].add(method)
    return [(tag, frozenset(methods)) for tag, methods in pool.values()]
