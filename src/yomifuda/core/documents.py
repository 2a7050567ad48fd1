"""What goes into tagging and what comes out, as plain values."""

from typing import NamedTuple

from yomifuda.messages import Message

NO_TEXT, NO_TERMS = Message("core.no_text"), Message("core.no_terms")


class Document(NamedTuple):
    text: str
    title: str = ""
    tags: tuple[str, ...] = ()  # the user's own


class TagReason(NamedTuple):
    tag: str
    score: float  # 0 to 1 under the default method; the published methods have scales of their own
    reasons: list[str]  # short phrases, such as "in the title"


class DocumentThemes(NamedTuple):
    themes: list[str]
    praise: list[str]  # those of them that it praises
    complaints: list[str]  # and that it complains of; one can be in both
    tone: str  # positive, negative, mixed or neutral, from all that it says


class DocumentTags(NamedTuple):
    tags: list[str]  # best first
    topic: str  # the label of the document's main topic; empty if it has none
    why_untagged: str  # empty if there are tags
    details: tuple[TagReason, ...] = ()  # one for each tag, if they were asked for
    themes: DocumentThemes | None = None  # of a collection's own documents


class Topic(NamedTuple):
    number: int  # from 1
    label: str
    size: int  # documents whose main topic this is
    terms: list[str]  # most telling first
    examples: list[int]  # positions of its most typical documents


def why_untagged(tag_count: int, is_blank: bool) -> str:
    return "" if tag_count else NO_TEXT if is_blank else NO_TERMS
