"""A workbook to hand over: findings with charts, the themes, their cross-table, quotes and coded rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from typing import IO, Any

from xlsxwriter import Workbook

from yomifuda.core.findings import MEASURES, Themes
from yomifuda.core.names import shortened
from yomifuda.files.rows import THEME_COLUMNS, TaggedRows
from yomifuda.files.xlsx.writing import Flags, write_with_sheet
from yomifuda.messages import Message
from yomifuda.render.text import headlines, printable, said

_COLOURS = {"documents": "#8a96a8", "praise": "#2f6296", "complaints": "#c4532a"}
_SHADES = {"documents": "#b4bbc6", "praise": "#8fb4dc", "complaints": "#f0a283"}
_THEME_COLOURS = "#7a56a3", "#1f2733", "#c3951c", "#b4bbc6"  # none is that of praise or of complaints
_CHARTED_THEMES = 15
_LONGEST_CELL = 16_000  # a cell holds twice this, but counts an emoji as two
_CHART_WIDTH, _ROW_PIXELS = 900, 20


def write_findings(
    file: IO[bytes], name: str, themes: Themes, headings: Mapping[str, str], rows: TaggedRows, language: str
) -> None:
    draft = BytesIO()
    with Workbook(draft, {"in_memory": True}) as book:
        sheets = _Sheets(book, themes, language)
        sheets.fill(name)
    names = [theme.name for theme in themes.themes]
    flags = [
        printable(Message(f"themes.flag_{each}", theme=name), language) for each in MEASURES for name in names
    ]
    header = [*headings.values(), THEME_COLUMNS[-1], *flags]
    write_with_sheet(file, draft, len(book.worksheets()), header, _coded(rows, headings, names))


def _coded(rows: TaggedRows, columns: Iterable[str], names: Sequence[str]) -> Iterator[list[object]]:
    places = {name: place for place, name in enumerate(names)}
    for row, result in rows:
        assert result.themes
        flags = bytearray(len(MEASURES) * len(names))
        for block, found in enumerate(result.themes[: len(MEASURES)]):
            for name in found:
                flags[block * len(names) + places[name]] = 1
        values = map(row.as_values().get, columns)
        cells = (shortened(value, _LONGEST_CELL) if isinstance(value, str) else value for value in values)
        yield [*cells, result.themes.tone, Flags(flags)]


class _Sheets:
    def __init__(self, book: Any, themes: Themes, language: str) -> None:
        self._book, self._themes, self._language = book, themes, language
        self._bold, self._title = (
            book.add_format({"bold": True}),
            book.add_format({"bold": True, "font_size": 16}),
        )
        self._heading = book.add_format({"bold": True, "bottom": 1, "bg_color": "#eef1f5", "align": "center"})
        self._share = book.add_format({"num_format": "0.0%", "valign": "top"})
        self._count = book.add_format({"num_format": "#,##0", "valign": "top"})
        self._text = book.add_format({"text_wrap": True, "valign": "top", "indent": 1})
        self._note = book.add_format({"font_color": "#5d6877"})

    def fill(self, name: str) -> None:
        front = self._sheet("findings", [120])
        front.hide_gridlines(2)
        front.freeze_panes(0, 0)
        front.set_portrait()
        row = self._findings(front, name)
        for column, code in enumerate(("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss"), 1):
            front.write_blank(
                0, column, None, self._book.add_format({"num_format": code})
            )  # see `write_with_sheet`
        charts = [self._theme_table()]
        if self._themes.groups:
            charts = self._cross_table() + charts
            self._intervals()
        self._quotes()
        self._sheet("rows", [])
        for chart in charts if self._themes.rows else ():
            front.insert_chart(row + 1, 0, chart)
            row += chart.height // _ROW_PIXELS + 2

    def _worded(self, code: str, **parameters: object) -> str:
        return printable(Message(f"themes.{code}", **parameters), self._language)

    def _sheet(self, name: str, widths: Sequence[int]) -> Any:
        sheet = self._book.add_worksheet(self._worded(f"sheet_{name}"))
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        sheet.freeze_panes(1, 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet

    def _write(self, sheet: Any, row: int, values: Iterable[object], style: Any = None) -> None:
        """Text is never taken for a formula, a link or a number. A float is a share."""
        for column, value in enumerate(values):
            if isinstance(value, str):
                sheet.write_string(row, column, printable(value, self._language), style or self._text)
            elif value is not None:
                sheet.write_number(
                    row, column, value, self._share if isinstance(value, float) else self._count
                )

    def _table(self, name: str, columns: Mapping[str, int], rows: Sequence[Sequence[object]]) -> Any:
        """`columns` holds each heading's width."""
        sheet = self._sheet(name, list(columns.values()))
        self._write(sheet, 0, map(self._worded, columns), self._heading)
        for number, row in enumerate(rows, 1):
            self._write(sheet, number, row)
        sheet.autofilter(0, 0, len(rows), len(columns) - 1)
        return sheet

    def _findings(self, sheet: Any, name: str) -> int:
        """Returns the number of rows."""
        themes = self._themes
        lines = [(Message("themes.title"), self._bold), (name, self._title)]
        lines += [(line, self._text) for line in headlines(themes)]
        if themes.by is not None:
            lines += [("", self._text), (Message("themes.findings_by", column=themes.by), self._bold)]
            texts = [finding.text for finding in themes.findings] or [Message("themes.no_findings")]
            lines += [(text, self._text) for text in texts]
            lines.append((Message("themes.findings_note"), self._note))
        lines.append((Message("themes.caution"), self._note))
        for row, (line, style) in enumerate(lines):
            self._write(sheet, row, [line], style)
        return len(lines)

    def _theme_table(self) -> Any:
        """Returns its chart."""
        rows, total = self._themes.rows, max(self._themes.documents, 1)
        columns = {"theme": 22} | dict.fromkeys([*MEASURES, "share"], 16)
        sheet = self._table(
            "themes",
            columns | {"said_against": 36, "said_for": 36, "words": 60},
            [
                (
                    t.name,
                    t.documents,
                    t.praise,
                    t.complaints,
                    t.documents / total,
                    said(t, "negative"),
                    said(t, "positive"),
                    " | ".join(t.words),
                )
                for t in rows
            ],
        )
        count = min(len(rows), _CHARTED_THEMES)
        chart = self._chart("bar", self._worded("chart_themes"), 140 + 34 * count)
        for column, measure in enumerate(MEASURES, 1):
            places = {
                "categories": [sheet.name, 1, 0, count, 0],
                "values": [sheet.name, 1, column, count, column],
            }
            chart.add_series(
                {"name": [sheet.name, 0, column], "fill": {"color": _COLOURS[measure]}, "gap": 60, **places}
            )
        chart.set_y_axis({"reverse": True})
        chart.set_x_axis({"major_gridlines": {"visible": True, "line": {"color": "#e0e3e8"}}})
        return chart

    def _chart(self, kind: str, title: str, height: int) -> Any:
        chart = self._book.add_chart({"type": kind})
        chart.set_title({"name": title, "name_font": {"size": 12}})
        chart.set_size({"width": _CHART_WIDTH, "height": height})
        chart.set_legend({"position": "bottom"})
        return chart

    def _cross_table(self) -> list[Any]:
        """A block of shares for each measure. Returns charts of those that matter most."""
        themes, charts = self._themes, []
        sheet, last = self._sheet("cross", [26, *[14] * len(themes.groups)]), len(themes.groups)
        self._write(sheet, 0, [themes.by, *(group.label for group in themes.groups)], self._heading)
        self._write(sheet, 1, [Message("themes.documents"), *(group.documents for group in themes.groups)])
        for block, (measure, tone) in enumerate(reversed(MEASURES.items())):
            top = 3 + block * (len(themes.rows) + 2)
            self._write(
                sheet, top, [title := self._worded(f"share_of_{measure}", column=themes.by)], self._bold
            )
            for row, theme in enumerate(themes.rows, top + 1):
                cells = zip(themes.groups, theme.cells, strict=True)
                shares = (getattr(cell, measure).share if group.documents else None for group, cell in cells)
                self._write(sheet, row, [theme.name, *shares])
            scale = {"type": "2_color_scale", "min_color": "#ffffff", "max_color": _SHADES[measure]}
            sheet.conditional_format(top + 1, 1, top + len(themes.rows), last, scale)

            names = [finding.theme for finding in themes.findings if finding.tone == tone]
            if measure == themes.main_measure:
                names += [t.name for t in sorted(themes.themes, key=lambda t: -getattr(t, measure))[:3]]
            if names:
                chart = self._chart("line" if themes.is_over_time else "column", title, 340)
                for name, colour in zip(dict.fromkeys(names), _THEME_COLOURS, strict=False):
                    row = top + 1 + [theme.name for theme in themes.rows].index(name)
                    places = {
                        "categories": [sheet.name, 0, 1, 0, last],
                        "values": [sheet.name, row, 1, row, last],
                    }
                    paint = {"line" if themes.is_over_time else "fill": {"color": colour}}
                    chart.add_series({"name": [sheet.name, row, 0], **paint, **places})
                chart.set_y_axis(
                    {"num_format": "0%", "major_gridlines": {"visible": True, "line": {"color": "#e0e3e8"}}}
                )
                charts.append(chart)
        return charts

    def _intervals(self) -> None:
        columns = {"theme": 22, "group": 16, "group_size": 20, "measure": 14, "documents": 16, "share": 12}
        rows = [
            (theme.name, group.label, group.documents, Message(f"themes.measure_{measure}"), *share)
            for theme in self._themes.rows
            for group, cell in zip(self._themes.groups, theme.cells, strict=True)
            for measure, share in zip(MEASURES, cell, strict=True)
            if group.documents
        ]
        self._table("intervals", columns | {"low": 18, "high": 18}, rows)

    def _quotes(self) -> None:
        rows = [
            (theme.name, Message(f"themes.{quote.tone}"), quote.text, quote.id)
            for theme in self._themes.rows
            for quote in theme.quotes
        ]
        self._table("quotes", {"theme": 22, "tone": 12, "quote": 100, "id": 20}, rows)
