"""What a report shows. Ids and cells may be customers' names, so only those asked for get this far."""

from collections.abc import Sequence

from yomifuda.collection.filters import matching
from yomifuda.collection.overview import overview
from yomifuda.collection.reading import entry_of
from yomifuda.collection.searching import run_query, stored_document
from yomifuda.collection.summary import summarise
from yomifuda.collection.view import View
from yomifuda.core.errors import OptionError
from yomifuda.core.names import folded
from yomifuda.core.results import Comparison, Example, Group, Report, ReportTopic
from yomifuda.files.rows import cell_text
from yomifuda.store.documents import StoredDocument

_TAGS, _GROUP_TAGS, _EXAMPLES = 20, 5, 3
_LONGEST_TEXT, _LONGEST_CELL = 280, 100


def gather(view: View, by: Sequence[str], columns: Sequence[str]) -> Report:
    shown, whole = list(dict.fromkeys(_column(view, name) for name in columns)), overview(view)
    topics = []
    for topic in whole.topics:
        examples = [_example(view, stored_document(view, id_), shown) for id_ in topic.examples[:_EXAMPLES]]
        topics.append(ReportTopic(topic.label, topic.size, topic.terms, topic.x, topic.y, examples))
    comparisons = [_comparison(view, name, shown) for name in dict.fromkeys(by)]
    tags = summarise(view, view.alive, None, _TAGS).tags
    return Report(whole.documents, whole.untagged, topics, tags, comparisons)


def _column(view: View, name: str) -> str:
    names: list[str] = list(view.fact("headings"))
    found = name if name in names else next((other for other in names if folded(other) == folded(name)), None)
    if found is None:
        raise OptionError(f'there is no column "{name}"; there are: {", ".join(names) or "none"}')
    return found


def _comparison(view: View, name: str, shown: Sequence[str]) -> Comparison:
    def example_of(group: Group) -> Example | None:
        """The group's best match for the tag that most sets it apart."""
        if not group.tags:
            return None
        kept = matching(view, {"where": group.where, "tags": [group.tags[0].tag]})
        scores = (run_query(view, group.tags[0].tag).scores + 1) * kept
        return _example(view, view.document(int(scores.argmax())), shown) if kept.any() else None

    summary = summarise(view, view.alive, name, _GROUP_TAGS)
    groups = [(group, example_of(group)) for group in summary.groups]
    return Comparison(summary.by or name, groups, summary.groups_left_out)


def _example(view: View, stored: StoredDocument, shown: Sequence[str]) -> Example:
    entry = entry_of(view, stored)
    cells = [(name, cell_text(entry.fields[name])) for name in shown if name in entry.fields]
    return Example(
        _cut(entry.title, _LONGEST_CELL),
        _cut(entry.text, _LONGEST_TEXT),
        entry.tags,
        [(name, _cut(cell, _LONGEST_CELL)) for name, cell in cells if cell],
    )


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest].rstrip()}…"
