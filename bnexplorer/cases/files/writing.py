"""Write a table chunk by chunk, as CSV or Parquet. A file appears only when it is complete."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...engine.errors import InvalidArgument
from ...formats.files import PARQUET_SUFFIXES, FilePath, replacing
from ...formats.spreadsheets import FORMULA, HARMLESS, INNER_FORMULA, TEXT_MARK
from ..arrow import decoded, texts, whole

CSV_SUFFIXES = (".csv", ".txt", "")

Write = Callable[[pa.Table], object]

_FORMULA_BYTES = b"=+-@\t\r"
_QUOTED_BYTES = b',"\r\n'


def is_parquet(destination: FilePath | BinaryIO) -> bool:
    """Whether a name asks for Parquet or for CSV. A stream gets CSV."""
    if not isinstance(destination, str | os.PathLike):
        return False
    suffix = Path(destination).suffix.lower()
    if suffix not in PARQUET_SUFFIXES + CSV_SUFFIXES:
        raise InvalidArgument(f"Tables are written as .csv or .parquet, not as {suffix}.")
    return suffix in PARQUET_SUFFIXES


@contextmanager
def table_writer(destination: FilePath | BinaryIO, schema: pa.Schema) -> Iterator[Write]:
    """Gives a function that writes rows in a second thread, while the caller makes the next."""
    with _writer(destination, schema) as write, ThreadPoolExecutor(1) as thread:
        last: Future[object] = thread.submit(lambda: None)

        def write_behind(table: pa.Table) -> None:
            nonlocal last
            last.result()
            last = thread.submit(write, table)

        yield write_behind
        last.result()


@contextmanager
def _writer(destination: FilePath | BinaryIO, schema: pa.Schema) -> Iterator[Write]:
    parquet = is_parquet(destination)
    with _opened(destination) as file:
        if parquet:
            import pyarrow.parquet as pq

            with pq.ParquetWriter(file, schema) as writer:
                yield writer.write_table
        else:
            _check_flat(schema)
            # The header waits for the first rows, so that an early error leaves a pipe empty.
            waiting = [_header(schema.names)]

            def write(table: pa.Table) -> None:
                file.writelines([*waiting, _csv_rows(table)])
                waiting.clear()

            yield write
            file.writelines(waiting)


def _opened(destination: FilePath | BinaryIO) -> AbstractContextManager[BinaryIO]:
    if not isinstance(destination, str | os.PathLike):
        return nullcontext(destination)
    path = Path(destination)
    # A pipe or a device such as /dev/null must be written to, not replaced.
    return path.open("wb") if path.exists() and not path.is_file() else replacing(path)


def _check_flat(schema: pa.Schema) -> None:
    for field in schema:
        if pa.types.is_nested(field.type):
            raise _not_for_csv(field.name, field.type)


def _not_for_csv(name: str, kind: pa.DataType) -> InvalidArgument:
    return InvalidArgument(f"CSV cannot hold the column {name!r} ({kind}). Write Parquet.")


def _header(names: list[str]) -> bytes:
    return ",".join(_quoted(_defused(texts(names), True)).to_pylist()).encode() + b"\n"


def _csv_rows(table: pa.Table) -> bytes | pa.Buffer:
    columns, has_quotes = [], False
    for name, column in zip(table.column_names, table.columns, strict=True):
        try:
            cells = whole(decoded(column).cast(pa.string()))
        except pa.ArrowException:
            raise _not_for_csv(name, column.type) from None
        if not pa.types.is_floating(column.type):
            # Searching all of a column's text for one byte is far quicker than testing each cell.
            text = _all_text(cells)
            if any(byte in text for byte in _FORMULA_BYTES):
                cells = _defused(cells, any(byte in text for byte in b";\t\r\n"))
            if any(byte in text for byte in _QUOTED_BYTES):
                cells, has_quotes = _quoted(cells), True
        columns.append(cells)
    if has_quotes:  # Arrow's writer, twice as quick as this, quotes either every cell or none
        comma, line_end, nothing = texts([",", "\n", ""])
        lines = pc.binary_join_element_wise(*columns, comma, null_handling="replace")
        return _all_text(pc.binary_join_element_wise(lines, nothing, line_end))
    output = pa.BufferOutputStream()
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
    pyarrow.csv.write_csv(pa.Table.from_arrays(columns, table.column_names), output, options)
    return output.getvalue()


def _quoted(column: pa.Array) -> pa.Array:
    quote, nothing = texts(['"', ""])
    inside = pc.replace_substring(column, '"', '""')
    needed = pc.match_substring_regex(column, f"[{_QUOTED_BYTES.decode()}]")
    return pc.if_else(needed, pc.binary_join_element_wise(quote, inside, quote, nothing), column)


def _all_text(column: pa.StringArray) -> bytes:
    _, offsets, data = column.buffers()
    if not len(column) or data is None:
        return b""
    bounds = memoryview(offsets).cast("B").cast("i")
    return data[bounds[column.offset] : bounds[column.offset + len(column)]].to_pybytes()


def _defused(column: pa.Array, may_split: bool) -> pa.Array:
    """As `marked`, for a whole column."""
    risky = pc.match_substring_regex(column, FORMULA)
    if pc.any(risky).as_py():
        risky = pc.and_not(risky, pc.match_substring_regex(column, HARMLESS))
        column = pc.if_else(risky, pc.utf8_replace_slice(column, 0, 0, TEXT_MARK), column)
    if may_split:
        return pc.replace_substring_regex(column, INNER_FORMULA, rf"\1{TEXT_MARK}\2")
    return column
