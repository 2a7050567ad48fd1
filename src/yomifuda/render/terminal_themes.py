"""Themes on a terminal. The detail comes first and the findings last, where the screen comes to rest."""

from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.table import Table
from rich.text import Text

from yomifuda.core.findings import MEASURES, Themes, ThemeSuggestions, ThemeSummary
from yomifuda.messages import Message, percent
from yomifuda.render.terminal import Terminal
from yomifuda.render.text import headlines, said

_MARKS = {"negative": ("-", "red"), "positive": ("+", "green"), "neutral": ("·", "dim")}
_BAR_CELLS, _NAME_CELLS, _MOST_GROUPS, _MOST_FINDINGS = 8, 16, 40, 15
_LEADERS = 8


def _leading(themes: Themes) -> list[ThemeSummary]:
    """The largest, the most complained of, and those of the clearest findings."""
    complained_of = sorted(themes.themes, key=lambda theme: -theme.complaints)[:_LEADERS]
    names = {theme.name for theme in (*themes.themes[:_LEADERS], *complained_of, themes.other)}
    names |= {finding.theme for finding in themes.findings[:_MOST_FINDINGS]}
    return [theme for theme in themes.rows if theme.name in names]


class ThemeTerminal(Terminal):
    def themes(self, themes: Themes, only: ThemeSummary | None) -> None:
        """With `only`, all that is known of that theme, and none of the rest."""
        leading = _leading(themes)
        for theme in [only] if only else leading:
            self._voices(theme, is_whole=only is not None or theme is themes.other)
        if only is None:
            self._counts(themes)
            if len(leading) < len(themes.rows):
                self._line(Message("themes.only_leading"), "dim")
                self._line("")
        if only and themes.groups:
            self._groups(themes, only)
        elif len(themes.groups) > _MOST_GROUPS:
            self._line(Message("themes.many_groups", count=len(themes.groups)))
        elif themes.groups and themes.rows:
            self._cross_table(themes, leading)
        if themes.groups_left_out:
            self._line(Message("report.left_out", count=themes.groups_left_out))
        for line in headlines(themes) if only is None else ():
            self._line(line)
        if themes.by is not None:
            self._findings(themes)

    def _indented(self, *parts: Text | str) -> None:
        self._console.print(Text.assemble("  ", *parts), soft_wrap=True)

    def _voices(self, theme: ThemeSummary, is_whole: bool) -> None:
        if not theme.documents:
            return
        figures = {measure: getattr(theme, measure) for measure in MEASURES}
        self._console.print(
            self._text(theme.name, "bold"), self._text(Message("themes.figures", **figures), "dim")
        )
        if is_whole and theme.words:
            self._indented(self._text(", ".join(theme.words), "dim"))
        for tone, (mark, colour) in _MARKS.items():
            quotes = [quote for quote in theme.quotes if quote.tone == tone][: None if is_whole else 1]
            if quotes and (phrases := said(theme, tone)):
                self._indented(self._text(f"{mark} {phrases}", colour))
            for quote in quotes:
                quoted = self._text(Message("themes.quoted", text=quote.text))
                self._indented(self._text(f"{mark} ", colour), quoted, self._text(f" [{quote.id}]", "dim"))
        self._line("")

    def _grid(self, headings: Sequence[object]) -> Table:
        """The first column is of names, and the rest are of figures."""
        table = Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=(0, 0, 0, 1)
        )
        table.add_column(self._text(headings[0]), max_width=_NAME_CELLS, overflow="fold")
        for heading in headings[1:]:
            table.add_column(self._text(heading), justify="right")
        return table

    def _counts(self, themes: Themes) -> None:
        if not themes.themes:
            self._line(Message("themes.none"))
            return
        table = self._grid([Message(f"themes.{name}") for name in ("theme", *MEASURES, "words")])
        largest = max(1, *(max(theme.praise, theme.complaints) for theme in themes.rows))
        digits = len(f"{largest:,} ")
        for theme in themes.rows:
            praise, complaints = (
                Text.assemble(
                    f"{count:,} ".rjust(digits), (("█" * round(_BAR_CELLS * count / largest)), colour)
                )
                for count, colour in ((theme.praise, "green"), (theme.complaints, "red"))
            )
            words = self._text(", ".join(theme.words), "dim")
            words.no_wrap, words.overflow = True, "ellipsis"
            share = f"{theme.documents:,} {percent(theme.documents / themes.documents):>4}"
            table.add_row(self._text(theme.name), share, praise, complaints, words)
        table.expand, table.columns[-1].ratio = True, 1
        for column in table.columns[2:]:
            column.justify = "left"
        self._console.print(table, "")

    def _cross_table(self, themes: Themes, rows: Sequence[ThemeSummary]) -> None:
        """In as many pieces as the width needs. The groups of a finding stand out."""
        measure, groups = themes.main_measure, list(enumerate(themes.groups))
        self._line(Message(f"themes.share_of_{measure}", column=themes.by), "bold")
        marked = {
            (finding.theme, value)
            for finding in themes.findings
            for values in finding.where.values()
            for value in values
            if finding.tone == MEASURES[measure]
        }
        width = 2 + max(
            5, *(min(cell_len(self._text(group.label).plain), _NAME_CELLS) for _, group in groups)
        )
        pieces = -(-len(groups) // max((self._console.width - _NAME_CELLS) // width, 1))
        step = -(-len(groups) // pieces)
        for shown in (groups[first : first + step] for first in range(0, len(groups), step)):
            table = self._grid(["", *(group.label for _, group in shown)])
            for theme in rows:
                cells = []
                for place, group in shown:
                    share, is_marked = (
                        getattr(theme.cells[place], measure),
                        (theme.name, group.values[0]) in marked,
                    )
                    text = percent(share.share) if share.documents else "-"
                    cells.append(Text(f"*{text}", "bold red") if is_marked else Text(text))
                table.add_row(self._text(theme.name), *cells)
            table.add_section()
            table.add_row(
                self._text(Message("themes.documents"), "dim"),
                *(f"{g.documents:,}" for _, g in shown),
                style="dim",
            )
            self._console.print(table, "")
        self._line(Message("themes.cross_note"), "dim")
        self._line("")

    def _groups(self, themes: Themes, theme: ThemeSummary) -> None:
        table = self._grid([themes.by, *(Message(f"themes.{measure}") for measure in MEASURES)])
        for group, (documents, *toned) in zip(themes.groups, theme.cells, strict=True):
            shares = (
                f"{n:,} {percent(share):>4} {f'({low:.0%}–{high:.0%})':>11}" for n, share, low, high in toned
            )
            table.add_row(
                self._text(group.label), f"{documents.documents:,}", *(shares if group.documents else ())
            )
        self._console.print(table, "")
        self._line(Message("themes.within_theme", theme=theme.name), "dim")

    def _findings(self, themes: Themes) -> None:
        self._line("")
        self._line(Message("themes.findings_by", column=themes.by), "bold")
        for finding in themes.findings[:_MOST_FINDINGS]:
            mark, colour = _MARKS[finding.tone or "neutral"]
            self._indented(self._text(f"{mark} ", colour), self._text(finding.text))
        if not themes.findings:
            self._indented(self._text(Message("themes.no_findings")))
        elif (more := len(themes.findings) - _MOST_FINDINGS) > 0:
            self._indented(self._text(Message("themes.more_findings", count=more), "dim"))

    def suggestions(self, suggestions: ThemeSuggestions) -> None:
        for title, found in (("further_words", suggestions.words), ("missed", suggestions.missed)):
            if any(found.values()):
                self._line("")
                self._line(Message(f"themes.{title}"), "bold")
            for name, words in found.items():
                if words:
                    self._indented(self._text(Message("report.labelled", label=name, text=words[:10])))
