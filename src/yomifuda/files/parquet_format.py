"""Parquet. From Parquet to Parquet the columns keep their types; from other formats they are text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import IO, Any

from yomifuda.core.errors import InputError
from yomifuda.files.columns import distinct_names
from yomifuda.files.rows import RESULT_COLUMNS, Layout, Row, TaggedRows
from yomifuda.files.source import LARGEST_ROW_GROUP, Source, Span, unreadable

READ_ROWS, READ_BYTES = 256, 1 << 20
WRITTEN_ROWS = 8192
MOST_SPANS_IN_GROUP = 32  # to reach a span, all that precedes it in its row group is unpacked


def read(source: Source) -> Iterator[Row]:
    number = 0
    for batch in _batches(source, READ_ROWS):
        names = distinct_names(batch.schema.names)
        try:
            columns = [_python_values(column) for column in batch.columns]
        except (ValueError, OverflowError) as error:
            raise unreadable(source.name, error) from None
        for values in zip(*columns, strict=True):
            number += 1
            yield Row(partial(source.place, number), dict(zip(names, values, strict=True)))
    source.found.length = number


@contextmanager
def _opened(source: Source) -> Iterator[tuple[Any, list[Any]]]:
    """A reader, and what is recorded of each row group."""
    import pyarrow as pa
    from pyarrow import parquet

    with source.open() as file:
        try:
            # Spark's and Hive's old timestamps would wrap round outside 1677 to 2262 as nanoseconds.
            # Reading ahead would keep the whole file in memory.
            reader = parquet.ParquetFile(
                file, coerce_int96_timestamp_unit="us", pre_buffer=False, buffer_size=READ_BYTES
            )
            groups = list(map(reader.metadata.row_group, range(reader.num_row_groups)))
            if any(group.total_byte_size > LARGEST_ROW_GROUP for group in groups):
                raise InputError("files.large_row_group", name=source.name, most=LARGEST_ROW_GROUP >> 30)
            yield reader, groups
        except pa.ArrowException as error:
            raise unreadable(source.name, error) from None


def _batches(source: Source, size: int) -> Iterator[Any]:
    with _opened(source) as (reader, groups):
        starts = [0, *accumulate(group.num_rows for group in groups)]
        start, stop, _ = source.span or Span(0, starts[-1])
        first = bisect_right(starts, start) - 1
        at = starts[first]
        for batch in reader.iter_batches(size, range(first, bisect_left(starts, stop)), use_threads=False):
            if at + len(batch) > start:
                yield batch[max(0, start - at) : stop - at]
            if (at := at + len(batch)) >= stop:
                return


def cut(source: Source, size: int) -> list[Span]:
    """Of about `size` bytes each, unpacked. Small row groups share a span, and large ones are divided."""
    ends, at, held = [0], 0, 0
    with _opened(source) as (_, groups):
        for group in groups:
            held += group.total_byte_size
            if held >= size:
                count = min(held // size, MOST_SPANS_IN_GROUP)
                ends += [at + group.num_rows * (done + 1) // count for done in range(count)]
                held = 0
            at += group.num_rows
    return [Span(start, stop) for start, stop in pairwise([*ends, at]) if start < stop]


def join(file: IO[bytes], parts: Sequence[Path]) -> None:
    from pyarrow import parquet

    with parquet.ParquetWriter(file, parquet.read_schema(parts[0])) as writer:
        for path in parts:
            with parquet.ParquetFile(path) as part:
                for group in range(part.num_row_groups):
                    writer.write_table(part.read_row_group(group))


def _python_values(column: Any) -> Any:
    # Python's times stop at microseconds, and its floats would spell a 32-bit 0.1 as 0.10000000149.
    if getattr(column.type, "unit", None) == "ns" and "duration" not in str(column.type):
        column = column.cast("string")
    elif column.type == "float32":
        column = column.cast("string").cast("float64")
    return column.to_pylist()


def write(file: IO[bytes], layout: Layout, rows: TaggedRows) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    texts = pa.list_(pa.string())
    reason = pa.struct([("tag", pa.string()), ("score", pa.float64()), ("reasons", texts)])
    types = texts, pa.string(), *(texts, texts, texts, pa.string()) * layout.themes, pa.list_(reason)
    result_schema = pa.schema(zip(layout.result_columns, types, strict=False))

    def tables() -> Iterator[Any]:
        remaining = iter(rows)
        originals = layout.origin and _batches(layout.origin, WRITTEN_ROWS)
        while True:
            original = next(originals, None) if originals else None
            chunk = list(islice(remaining, WRITTEN_ROWS if original is None else len(original)))
            if not chunk:
                return
            kept = (
                _as_text(layout, [row for row, _ in chunk]) if original is None else _less_results(original)
            )
            results = pa.Table.from_pylist([layout.result_values(r) for _, r in chunk], result_schema)
            schema = pa.schema([*kept.schema, *result_schema], kept.schema.metadata)
            yield pa.Table.from_arrays([*kept.columns, *results.columns], schema=schema)

    remaining = tables()
    first = next(remaining, None)
    schema = pa.schema([*_as_text(layout, []).schema, *result_schema]) if first is None else first.schema
    with parquet.ParquetWriter(file, schema) as writer:
        if first is not None:
            writer.write_table(first)
        for table in remaining:
            writer.write_table(table)


def _less_results(batch: Any) -> Any:
    return batch.select(
        [place for place, name in enumerate(batch.schema.names) if name not in RESULT_COLUMNS]
    )


def _as_text(layout: Layout, rows: list[Row]) -> Any:
    import pyarrow as pa

    cells = [row.as_cells() for row in rows]
    return pa.table(
        {name: pa.array([_utf8(row.get(name)) for row in cells], pa.string()) for name in layout.headings}
    )


def _utf8(cell: str | None) -> bytes | None:
    return None if cell is None else cell.encode("utf-8", "backslashreplace")
