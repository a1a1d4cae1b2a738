"""Open a path or a stream as a source of cases. Its first bytes tell its format."""

import gzip
import io
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, cast

import pyarrow as pa

from ...engine.errors import FormatError, InvalidArgument
from ...engine.model.network import Network
from ...engine.text.numerals import MARKS, Mark
from ...formats.files import FilePath, plain_name
from ..arrow import decoded
from ..rows import warn_of
from .header import HeaderFinder
from .source import Choices, Source, line_numbers
from .text import read_text

_PARQUET, _ZIP, _GZIP = b"PAR1", b"PK\x03\x04", b"\x1f\x8b"
_UNREAD = {
    b"\xd0\xcf\x11\xe0": "an xls workbook, or has a password. Save it as xlsx or CSV",
    b"ARROW1\0": "a Feather file. Save it as Parquet",
    b"\xfd7zXZ": "packed with xz. Unpack it, or pack it with gzip",
    b"\x28\xb5\x2f\xfd": "packed with Zstandard. Unpack it, or pack it with gzip",
    b"BZh91AY": "packed with bzip2. Unpack it, or pack it with gzip",
}


@contextmanager
def open_table(
    source: FilePath | BinaryIO,
    filename: str | None = None,
    *,
    network: Network | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header_line: int | None = None,
    skip_lines: Collection[int] | str | None = None,
    decimal: Mark | None = None,
    blank: Sequence[str] | str = (),
) -> Iterator[Source]:
    """CSV, TSV, Netica's cases, ARFF, xlsx or Parquet, or a folder of Parquet files.

    `filename` is for errors. With a `network`, the names of its nodes tell the header from a
    title, and the sheet with the cases from the others. `Choices` and `Conventions` describe the
    other options.
    """
    if decimal not in (None, *MARKS):
        raise InvalidArgument(f"The decimal mark must be '.' or ',', not {decimal!r}.")
    if header_line is not None and not (isinstance(header_line, int) and header_line >= 0):
        raise InvalidArgument(
            f"The header's line must be 1 or more, or 0 for none, not {header_line!r}."
        )
    lines = line_numbers(skip_lines) if isinstance(skip_lines, str) else skip_lines
    choices = Choices(encoding, sheet, header_line, None if lines is None else frozenset(lines))
    finder = HeaderFinder(network, choices)
    if isinstance(source, str | os.PathLike):
        filename = filename or os.fspath(source)
    with naming_errors(filename), ExitStack() as stack:
        if isinstance(source, str | os.PathLike) and Path(source).is_dir():
            from .parquet import find_folder

            opened = find_folder(Path(source)).source()
        else:
            if isinstance(source, str | os.PathLike):
                source = stack.enter_context(Path(source).open("rb"))
            opened = _read_stream(source, plain_name(filename or ""), finder, stack)
        if opened.reading.kind in ("", "ARFF") and header_line is not None:
            raise InvalidArgument(
                "This file names its columns, so it has no header line to choose."
            )
        if not opened.reading.kind and lines:
            raise InvalidArgument("Parquet has no lines to skip.")
        opened.conventions = replace(
            opened.conventions,
            decimal=decimal or opened.conventions.decimal,
            blank=(blank,) if isinstance(blank, str) else tuple(map(str, blank)),
            rows_are_cases=opened.conventions.rows_are_cases or choices.skip_lines == frozenset(),
        )
        yield opened


def read_table(
    source: FilePath | BinaryIO, filename: str | None = None, **options: Any
) -> pa.Table:
    """A whole table, with the options of `open_table`. Cells are text, and null where empty.

    Of Parquet's columns, floats, ranked categories and those without plain text, such as lists,
    keep their type. The table remembers how its cells are meant, such as its decimal mark.
    """
    with open_table(source, filename, **options) as opened:
        table = opened.whole()
    warn_of(opened.reading.doubts)
    texts = pa.Table.from_arrays(list(map(_as_text, table.columns)), names=table.column_names)
    return opened.conventions.attached_to(texts)


@contextmanager
def naming_errors(filename: str | None) -> Iterator[None]:
    prefix = f"{filename}: " if filename else ""
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError(f"{prefix}The gzip data is damaged or cut short ({error}).") from None
    except FormatError as error:
        raise FormatError(f"{prefix}{error.cause}").advising(*error.remedies) from None


def _read_stream(stream: BinaryIO, filename: str, finder: HeaderFinder, stack: ExitStack) -> Source:
    progress = _progress_of(stream)
    start = stream.read(8)
    if stream.seekable():
        stream.seek(-len(start), os.SEEK_CUR)
    else:
        stream = cast(BinaryIO, io.BufferedReader(_Resumed(start, stream)))
    for mark, what in _UNREAD.items():
        if start.startswith(mark):
            raise FormatError(f"This is {what}.")
    if start.startswith(_ZIP):
        from .workbook import read_workbook

        return read_workbook(_seekable(stream, stack), finder)
    if (sheet := finder.choices.sheet) is not None:
        raise InvalidArgument(f"The sheet {sheet!r} was asked for, but this is not a workbook.")
    # PAR1 is also a name for a column. In Parquet a control character follows.
    if start.startswith(_PARQUET) and start[4:5] < b" " and start[4:5] not in b"\t\r\n":
        from .parquet import read_parquet

        return read_parquet(_seekable(stream, stack))
    if start.startswith(_GZIP):
        stream = cast(BinaryIO, stack.enter_context(gzip.open(stream)))  # noqa: SIM115
    return read_text(stream, filename, finder, progress)


class _Resumed(io.RawIOBase):
    """A pipe with the bytes that were read from it put back."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _seekable(stream: BinaryIO, stack: ExitStack) -> BinaryIO:
    """Parquet and xlsx keep their index at the end, so a pipe is first copied to disk."""
    if stream.seekable():
        return stream
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return copy


def _progress_of(stream: BinaryIO) -> Callable[[], float | None]:
    if not stream.seekable():
        return lambda: None
    position = stream.tell()
    size = stream.seek(0, os.SEEK_END)
    stream.seek(position)
    return lambda: stream.tell() / size if size else None


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    # As text, NaN would be a word, and categories would lose their order.
    if pa.types.is_floating(column.type) or getattr(column.type, "ordered", False):
        return column
    try:
        return decoded(column).cast(pa.string())
    except pa.ArrowException:
        return column
