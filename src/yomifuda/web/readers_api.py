"""The API for the quiz, glosses and the team."""

from typing import Annotated, NamedTuple

from fastapi import APIRouter, Body

from yomifuda.collection import Collection
from yomifuda.core.results import Gap, Gloss
from yomifuda.readers.model import TopicKnowledge
from yomifuda.web.access import Editable, Readable, Reader
from yomifuda.web.replies import route

router = APIRouter(prefix="/api", tags=["readers"])

LONGEST_TEXT, _TO_LEARN = 100_000, 10


class Answer(NamedTuple):
    term: str
    known: bool


class Quiz(NamedTuple):
    question: str | None  # null when no term is left to ask about
    answers: list[Answer]  # oldest first


class ReaderProfile(NamedTuple):
    answers: int
    topics: list[TopicKnowledge]
    to_learn: list[str]


class Member(NamedTuple):
    name: str
    answers: int
    known: int
    token: str  # their link is /#token=...


class Readership(NamedTuple):
    readers: list[Member]
    gaps: list[Gap]


def _quiz(collection: Collection, reader: str) -> Quiz:
    model, answers = collection.knowledge(reader, may_be_new=True)
    return Quiz(model.next_question(answers), [Answer(*answer) for answer in answers.items()])


@route(router, "GET", "/quiz")
def quiz(collection: Readable, reader: Reader) -> Quiz:
    """The reader's answers so far, and the next term to ask about."""
    return _quiz(collection, reader)


@route(router, "POST", "/answer")
def answer(
    collection: Readable,
    reader: Reader,
    term: Annotated[str, Body()],
    known: Annotated[bool | None, Body()] = None,
) -> Quiz:
    """Record an answer about any term. Null takes one back."""
    collection.answer(reader, {term: known})
    return _quiz(collection, reader)


@route(router, "GET", "/profile")
def profile(collection: Readable, reader: Reader) -> ReaderProfile:
    """What the reader knows of each topic, and the terms to learn next."""
    model, answers = collection.knowledge(reader)
    return ReaderProfile(len(answers), model.profile(answers), model.to_learn(answers, _TO_LEARN))


@route(router, "POST", "/explain")
def explain(
    collection: Readable,
    reader: Reader,
    text: Annotated[str, Body(max_length=LONGEST_TEXT)],
    page: Annotated[str | None, Body()] = None,
) -> list[Gloss]:
    """Each use of a term that the reader probably does not know. Offsets count code points.

    `page` is the id of the document that the text is from, which is then never quoted.
    """
    return collection.explain(text, reader, page=page)


@route(router, "GET", "/team")
def team(collection: Editable) -> Readership:
    """Every reader with their own token, and the terms that most of them lack."""
    tokens = collection.reader_tokens()
    everyone = ((name, answers) for name, answers in collection.readers().items() if name in tokens)
    members = [Member(name, len(answers), sum(answers.values()), tokens[name]) for name, answers in everyone]
    return Readership(members, collection.team_gaps())


@router.post("/readers/add", status_code=204)
def add_reader(collection: Editable, name: Annotated[str, Body(embed=True)]) -> None:
    collection.answer(name, {})


@router.post("/readers/delete", status_code=204)
def delete_reader(collection: Editable, name: Annotated[str, Body(embed=True)]) -> None:
    """Their answers go, and their link stops working."""
    collection.delete_reader(name)


@route(router, "GET", "/columns")
def shared_columns(collection: Editable) -> list[str]:
    """Those that readers' links show, besides ids, titles, texts and tags."""
    return collection.shared_columns()


@router.post("/columns/share", status_code=204)
def share_columns(collection: Editable, columns: Annotated[list[str], Body(embed=True)]) -> None:
    """Readers' links then show these columns, and no others."""
    collection.share_columns(*columns)
