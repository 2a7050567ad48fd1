"""Results on a terminal: tables, search hits and a glossed text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.console import Group as Stack
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from yomifuda.core.documents import Document, DocumentTags, Topic
from yomifuda.core.results import (
    Count,
    Gloss,
    Hit,
    Opinion,
    ReadingStep,
    Summary,
    TopicSummary,
    UndefinedTerm,
)
from yomifuda.messages import Message, percent
from yomifuda.render.text import clauses, explained, printable, split_at_glosses, unexplained_note

if TYPE_CHECKING:
    from yomifuda.evaluation.readers import ReaderScore
    from yomifuda.evaluation.tags import JudgedScore, MethodScore
    from yomifuda.readers.model import TopicKnowledge

EXAMPLES_PER_TOPIC = 3
TERMS_PER_TOPIC = 6
EXCERPT_CHARACTERS = 200
FIRST_DOCUMENTS = 20
OPINIONS_PER_TAG = 3
BAR_CELLS = 10
TERM_STYLE = "bold magenta"


class Terminal:
    """Prints to standard output, in one language."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._console = Console()

    def _text(self, text: object, style: str = "") -> Text:
        """Rich reads markup in a string, but none in a `Text`."""
        return Text(printable(text, self._language), style, overflow="fold")

    def _line(self, text: str, style: str = "") -> None:
        self._console.print(self._text(text, style), soft_wrap=True)

    def _table(self, columns: str, *sections: Iterable[Sequence[object]], **parameters: object) -> None:
        """`columns` names the headings' entries in messages/report.toml; > marks a column of figures.

        A cell is text, a count, or a stack of lines. A table of stacks fills the width, and has rules.
        """
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for column in columns.split():
            heading = self._text(Message(f"report.{column.lstrip('>')}", **parameters))
            table.add_column(heading, justify="right" if column[0] == ">" else "left", overflow="fold")
        for rows in sections:
            table.add_section()
            for row in rows:
                cells = (f"{cell:,}" if isinstance(cell, int) else cell for cell in row)
                table.add_row(*(cell if isinstance(cell, Stack) else self._text(cell) for cell in cells))
                if isinstance(row[-1], Stack):
                    table.box, table.expand = box.HORIZONTALS, True
                    table.columns[0].ratio, table.columns[-1].ratio = 1, 2
        self._console.print(table)

    def examples(
        self,
        topics: Sequence[Topic],
        results: Iterable[DocumentTags],
        documents_at: Callable[[set[int]], Mapping[int, tuple[str, Document]]],
    ) -> None:
        """Each topic beside its typical documents and their tags. Without topics, the first documents."""
        sections = [(self._about(t), t.examples[:EXAMPLES_PER_TOPIC]) for t in topics if t.size]
        sections = sections or [(Stack(self._text(Message("report.first"))), list(range(FIRST_DOCUMENTS)))]
        wanted = {position for _, positions in sections for position in positions}
        found = documents_at(wanted)
        shown = {at: self._example(*found[at], result) for at, result in enumerate(results) if at in found}
        rows = [[(about, Stack(*(shown[at] for at in ats if at in shown)))] for about, ats in sections]
        self._table("topic tagged_examples", *rows)

    def _about(self, topic: Topic) -> Stack:
        return Stack(
            self._text(topic.label, "bold"),
            self._text(Message("report.document_count", count=topic.size)),
            self._text(", ".join(topic.terms[:TERMS_PER_TOPIC]), "dim"),
        )

    def _example(self, identifier: str, document: Document, result: DocumentTags) -> Stack:
        parts = (identifier and f"[{identifier}]", document.title, document.text[:EXCERPT_CHARACTERS])
        excerpt = self._text(" ".join(" ".join(parts).split())[:EXCERPT_CHARACTERS])
        excerpt.no_wrap, excerpt.overflow = True, "ellipsis"
        tags = self._text(", ".join(result.tags) or Message("report.no_tags_given"))
        lines = Stack(excerpt, Text.assemble("  → ", tags, style="cyan"))
        for detail in result.details:
            line = f"{detail.tag} ({detail.score:.3g})"
            if detail.reasons:
                line = Message("report.labelled", label=line, text=clauses(detail.reasons))
            lines.renderables.append(Padding.indent(self._text(line, "dim"), 4))
        return lines

    def topics(self, topics: Iterable[TopicSummary]) -> None:
        rows = ((topic.number, topic.label, topic.size, ", ".join(topic.terms)) for topic in topics)
        self._table(">number topic >documents topic_terms", rows)

    def hits(self, hits: Iterable[Hit]) -> None:
        for rank, hit in enumerate(hits, 1):
            title = self._text(f"[{hit.id}] ", "dim"), self._text(hit.title, "bold")
            self._console.print(Text.assemble(f"{rank}. ", *title))
            snippet, reached = Text(), 0
            for start, end in hit.highlights:
                snippet += self._text(hit.snippet[reached:start])
                snippet += self._text(hit.snippet[start:end], "bold yellow")
                reached = end
            lines = [
                snippet + self._text(hit.snippet[reached:]),
                self._text(f"→ {', '.join(hit.tags)}", "cyan"),
            ]
            if hit.unknown_terms:
                lines.append(self._text(f"? {', '.join(hit.unknown_terms)}", "magenta"))
            self._console.print(Padding.indent(Stack(*lines), 3))

    def related(self, words: Iterable[Count]) -> None:
        self._table("related_word >documents", words)

    def tag_counts(self, summary: Summary) -> None:
        self._line(Message("report.document_count", count=summary.documents), "bold")
        rows = [
            (
                t.tag,
                _share(t.tagged, t.tagged_share),
                _share(t.mentioned, t.mentioned_share),
                _said(t.remarks),
            )
            for t in summary.tags
        ]
        if rows:
            self._table("tag >tagged >mentioned said", rows)
        else:
            self._line(Message("report.no_tags"))

    def groups(self, summary: Summary) -> None:
        for group in summary.groups:
            self._line(
                Message("report.group", column=summary.by, value=group.label, count=group.size), "bold"
            )
            if not group.size:
                continue
            rows = []
            for tag in group.tags:
                shares = (
                    _share(tag.documents, tag.share),
                    _share(tag.documents_elsewhere, tag.share_elsewhere),
                )
                rows.append((tag.tag, tag.tagged, *shares, f"{tag.score:.1f}", _said(tag.remarks)))
            if rows:
                self._table("tag >tagged >in_group >outside_group >score said", rows)
            else:
                self._line(
                    Message("report.only_group" if len(summary.groups) == 1 else "report.nothing_apart")
                )
            self._line("")
        self._line(Message("report.in_group_note"))
        self._line(Message("report.score_note"))
        if groups := summary.groups_left_out:
            self._line(Message("report.left_out_documents", groups=groups, count=summary.documents_left_out))

    def readers(self, rows: Iterable[tuple[str, int, int]]) -> None:
        self._table("reader >answers >known", rows)

    def terms(self, rows: Iterable[tuple[str, float, int, bool]]) -> None:
        """Each term, the chance that it is known, its documents, and whether the reader was asked."""
        answers = Message("report.no"), Message("report.yes")
        cells = ((term, answers[p > 0] if asked else percent(p), count) for term, p, count, asked in rows)
        self._table("term >known >documents", cells)

    def profile(self, topics: Sequence["TopicKnowledge"], to_learn: Sequence[str]) -> None:
        rows = []
        for topic in topics:
            bar = ("█" * round(BAR_CELLS * topic.known)).ljust(BAR_CELLS, "░")
            likely = Message("report.range", low=percent(topic.low), high=percent(topic.high))
            rows.append((topic.topic, f"{bar} {percent(topic.known):>4}", likely))
        if rows:
            self._table("topic terms_known >likely_range", rows)
        if to_learn:
            self._line(Message("report.learn_next", terms=to_learn))

    def glosses(self, text: str, glosses: Sequence[Gloss]) -> None:
        """A term's first use is numbered as well as coloured, since a pipe drops colour."""
        shown = Text()
        for piece, number in split_at_glosses(text, glosses):
            if number:
                shown.append(self._text(piece, TERM_STYLE)).append(f"[{number}]", "dim")
            else:
                shown.append(self._paragraphs(piece))
        shown.rstrip()
        for line in shown.split():
            self._console.print(line, soft_wrap=True)
        for gloss in explained(glosses):
            credit = self._text(Message("report.aside", text=gloss.credit), "dim")
            self._console.print(
                Text.assemble(f"\n[{gloss.rank}] ", self._text(gloss.term, TERM_STYLE), credit)
            )
            self._console.print(Padding.indent(self._paragraphs(gloss.definition), 4))
        if note := unexplained_note(glosses):
            self._console.print(Text("\n") + self._text(note))

    def reading_order(self, steps: Iterable[ReadingStep]) -> None:
        for number, step in enumerate(steps, 1):
            title = self._text(f"[{step.id}] ", "dim"), self._text(step.title, "bold")
            self._console.print(Text.assemble(f"{number}. ", *title))
            self._console.print(Padding.indent(self._text(Message("glosses.teaches", terms=step.terms)), 3))

    def undefined_terms(self, terms: Iterable[UndefinedTerm]) -> None:
        rows = (
            (t.term, percent(t.share_lacking), t.documents, t.sentences[0].text if t.sentences else "")
            for t in terms
        )
        self._table("term >lacking >documents sentence", rows)

    def definitions(self, rows: Iterable[tuple[str, str]]) -> None:
        self._table("term definition", rows)

    def _paragraphs(self, text: str) -> Text:
        lines = text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", "    ").split("\n")
        return Text("\n", overflow="fold").join(map(self._text, lines))

    def method_scores(self, scores: Iterable["MethodScore"], n: int) -> None:
        rows = []
        for score in scores:
            matching = (f"{figure:.3f}" for figure in (score.precision, score.precision_at_n, score.recall))
            rows.append(
                (score.method, *matching, score.distinct_tags, *map(percent, (score.alone, score.coverage)))
            )
        self._table("method >precision >precision_at >recall >distinct_tags >alone >coverage", rows, n=n)

    def judged_scores(self, scores: Iterable["JudgedScore"]) -> None:
        rows = []
        for score in scores:
            estimate = "-", "-"
            if score.judged_tags:
                interval = Message("report.range", low=f"{score.low:.2f}", high=f"{score.high:.2f}")
                estimate = f"{score.precision:.2f}", interval
            fitting = Message("report.part", part=score.fitting_tags, whole=score.judged_tags)
            rows.append((score.method, *estimate, fitting, score.documents))
        self._table("method >precision >interval >fitting >documents", rows)

    def reader_scores(self, scores: Iterable["ReaderScore"]) -> None:
        groups: dict[str, list[Sequence[str]]] = {}
        for score in scores:
            rows = groups.setdefault(score.group, [])
            people = Message("report.people_group", group=score.group, count=score.people, known=score.known)
            auc = "-" if score.auc is None else f"{score.auc:.3f}"
            rows.append(("" if rows else people, score.method, f"{score.accuracy:.3f}", auc))
        self._table("people method >accuracy >auc", *groups.values())


def _share(count: int, share: float) -> str:
    return f"{count:,} {percent(share):>4}"


def _said(opinions: Sequence[Opinion]) -> str:
    return ", ".join(f"{opinion.phrase} {opinion.documents:,}" for opinion in opinions[:OPINIONS_PER_TAG])
