"""The columns of an output, and how results are spelled in them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from yomifuda.core.documents import DocumentTags
from yomifuda.sources.rows import RESULT_COLUMNS, Row, TaggedRows, reason_text
from yomifuda.sources.source import Source

TAG_SEPARATOR = ", "
REASON_SEPARATOR = " | "


@dataclass
class Layout:
    headings: Mapping[str, str]  # column -> heading
    why: bool = False
    origin: Source | None = None  # a file of the output's format that holds exactly these rows
    losses: list[str] = field(default_factory=list)  # the writer adds what it could not keep

    @property
    def result_columns(self) -> tuple[str, ...]:
        return RESULT_COLUMNS if self.why else RESULT_COLUMNS[:-1]

    @property
    def header(self) -> list[str]:
        return [*self.headings.values(), *self.result_columns]

    def result_cells(self, result: DocumentTags) -> list[str]:
        reasons = [REASON_SEPARATOR.join(map(reason_text, result.details))] if self.why else []
        return [TAG_SEPARATOR.join(result.tags), result.topic, *reasons]

    def result_values(self, result: DocumentTags) -> dict[str, object]:
        """For formats that hold lists."""
        reasons = [
            {"tag": tag, "score": float(f"{score:.4g}"), "reasons": reasons}
            for tag, score, reasons in result.details
        ]
        return dict(zip(self.result_columns, (result.tags, result.topic, reasons), strict=False))


def one_row_per_tag(rows: TaggedRows) -> Iterator[tuple[Row, DocumentTags]]:
    """A row with no tags stays, once."""
    for row, result in rows:
        for place in range(max(1, len(result.tags))):
            one = slice(place, place + 1)
            yield row, result._replace(tags=result.tags[one], details=result.details[one])
