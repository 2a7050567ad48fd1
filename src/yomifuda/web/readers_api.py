"""The API for the quiz, glosses and the team."""

from typing import Annotated, NamedTuple

from fastapi import APIRouter, Body, Request

from yomifuda.collection import Collection
from yomifuda.core.errors import OptionError
from yomifuda.core.names import find_name
from yomifuda.core.results import Gap, Gloss, ReadingStep, UndefinedTerm
from yomifuda.readers.model import TopicKnowledge
from yomifuda.web.access import Editable, Readable, Reader
from yomifuda.web.replies import route

router = APIRouter(prefix="/api", tags=["readers"])

LONGEST_TEXT, _TO_LEARN, _TO_DEFINE = 100_000, 10, 20


class Answer(NamedTuple):
    term: str
    known: bool


class Quiz(NamedTuple):
    question: str | None  # null when no term is left to ask about
    answers: list[Answer]  # oldest first
    reader: str | None  # the name as it is stored; null if there is no such reader yet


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
    has_token: bool  # without one, whoever reaches the server can act as its owner


class Definition(NamedTuple):
    term: str
    definition: str


class Glossary(NamedTuple):
    missing: list[UndefinedTerm]  # the most needed first
    written: list[Definition]  # oldest first


def _quiz(collection: Collection, reader: str) -> Quiz:
    model, answers = collection.knowledge(reader, may_be_new=True)
    given = [Answer(*answer) for answer in answers.items()]
    return Quiz(model.next_question(answers), given, find_name(reader, collection.reader_tokens()))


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


@route(router, "GET", "/prepare")
def prepare(collection: Readable, reader: Reader, id: str) -> list[ReadingStep]:
    """The pages to read before this document, the most basic first."""
    return collection.reading_order(id, reader)


@route(router, "GET", "/team")
def team(request: Request, collection: Editable) -> Readership:
    """Every reader with their own token, and the terms that most of them lack."""
    tokens = collection.reader_tokens()
    everyone = ((name, answers) for name, answers in collection.readers().items() if name in tokens)
    members = [Member(name, len(answers), sum(answers.values()), tokens[name]) for name, answers in everyone]
    return Readership(members, collection.team_gaps(), request.app.state.token is not None)


@router.post("/readers/add", status_code=204)
def add_reader(collection: Editable, name: Annotated[str, Body(embed=True)]) -> None:
    """Names that differ only in case or width are one name."""
    collection.add_reader(name)


@router.post("/readers/delete", status_code=204)
def delete_reader(collection: Editable, name: Annotated[str, Body(embed=True)]) -> None:
    """Their answers go, and their link stops working."""
    collection.delete_reader(name)


@route(router, "GET", "/columns")
def shared_columns(collection: Editable) -> list[str]:
    """Those that readers' links show, besides ids, titles, texts and tags."""
    return collection.shared_columns()


@route(router, "GET", "/columns/shareable")
def shareable_columns(collection: Editable) -> list[str]:
    """Those that readers' links show only if they are shared."""
    return collection.shareable_columns()


@router.post("/columns/share", status_code=204)
def share_columns(collection: Editable, columns: Annotated[list[str], Body(embed=True)]) -> None:
    """Readers' links then show these columns, and no others."""
    collection.share_columns(*columns)


def _written(collection: Collection) -> list[Definition]:
    return [Definition(*entry) for entry in collection.definitions().items()]


@route(router, "GET", "/glossary")
def glossary(collection: Editable) -> Glossary:
    """The terms most in need of a definition, and the definitions written so far."""
    return Glossary(collection.undefined_terms(_TO_DEFINE), _written(collection))


@route(router, "POST", "/glossary/define")
def define(
    collection: Editable, term: Annotated[str, Body()], definition: Annotated[str | None, Body()]
) -> list[Definition]:
    """Write a term's definition, or with null delete it. Returns those written so far."""
    if not collection.define({term: definition}):
        raise OptionError("web.blank_definition")
    return _written(collection)
