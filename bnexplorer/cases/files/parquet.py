"""Parquet files, alone or as a folder. Their rows are all cases, like a frame's."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...engine.errors import FormatError
from ...formats.files import PARQUET_SUFFIXES, counting_order
from ..arrow import labels, numbers
from .source import Chunk, Reading, Source

CHUNK_CELLS = 2_000_000

_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(stream: BinaryIO, name: str = "") -> Source:
    """`name` goes into errors, to tell the files of a folder apart."""
    with _as_format_errors(name):
        file = pq.ParquetFile(stream, buffer_size=1 << 16, pre_buffer=False)
        schema, index = file.schema_arrow.remove_metadata(), _range_index(file)
    has_notes = bool(set(file.schema_arrow.metadata or ()) - {b"pandas"})
    schema = schema.append(pa.field(index["name"], pa.int64())) if index else schema
    return Source(schema, _chunks(file, schema, index, name), Reading(has_notes=has_notes))


class Folder(NamedTuple):
    """Parquet files that make one table. A subfolder named `key=value` adds a column."""

    path: Path
    files: list[Path]
    schema: pa.Schema

    def source(self) -> Source:
        return Source(self.schema, self._chunks())

    def parts(self) -> list["Folder"]:
        return [self._replace(files=[file]) for file in self.files]

    def _chunks(self) -> Iterator[Chunk]:
        for done, file in enumerate(self.files):
            with (self.path / file).open("rb") as stream:
                for cells, place, share in read_parquet(stream, str(file)).chunks:
                    for key, value in _partitions(file, cells.schema).items():
                        codes = np.full(len(cells), -1 if value == _NO_PARTITION else 0)
                        cells = cells.append_column(key, labels([value], codes))
                    with _as_format_errors(str(file)):
                        cells = cells.select(self.schema.names).cast(self.schema)
                    yield Chunk(cells, place, (done + (share or 0)) / len(self.files))


def find_folder(path: Path) -> Folder:
    files = [file.relative_to(path) for file in path.rglob("*") if file.is_file()]
    files = sorted(filter(_is_part, files), key=counting_order)
    if not files:
        raise FormatError("The folder holds no Parquet files.")
    schemas = [_schema(path, file) for file in files]
    for file, schema in zip(files, schemas, strict=True):
        if odd := set(schema.names) ^ set(schemas[0].names):
            raise FormatError(f"Only one of {files[0]} and {file} has the column {min(odd)!r}.")
    try:
        return Folder(
            path.resolve(), files, pa.unify_schemas(schemas, promote_options="permissive")
        )
    except pa.ArrowException as error:
        raise FormatError(f"The files do not make one table ({error}).") from None


def _range_index(file: pq.ParquetFile) -> dict[str, Any] | None:
    """pandas stores an index of evenly spaced numbers as a rule, and not as a column."""
    stored = file.schema_arrow
    with suppress(ValueError, TypeError, LookupError, OverflowError):
        for index in stored.pandas_metadata["index_columns"]:
            if isinstance(index, dict) and index["name"] not in (None, *stored.names):
                rows = len(range(index["start"], index["stop"], index["step"]))
                # Another program may have dropped rows and kept the note.
                return (
                    index | {"name": str(index["name"])} if rows == file.metadata.num_rows else None
                )
    return None


def _chunks(
    file: pq.ParquetFile, schema: pa.Schema, index: dict[str, Any] | None, name: str
) -> Iterator[Chunk]:
    first, rows = 0, max(CHUNK_CELLS // max(len(schema), 8), 1)
    with _as_format_errors(name):
        for batch in file.iter_batches(rows, use_threads=False):
            batch.validate(full=True)  # Arrow takes a file's word that its text is UTF-8
            columns = batch.columns
            if index:
                positions = np.arange(first, first + len(batch), dtype=np.int64)
                columns.append(numbers(index["start"] + index["step"] * positions))
            cells = pa.Table.from_arrays(columns, schema=schema)
            share = (first + len(cells)) / max(file.metadata.num_rows, 1)
            yield Chunk(cells, partial(_place, name, first), share)
            first += len(cells)


def _place(name: str, first: int, row: int) -> str:
    return f"{f'{name}, row' if name else 'Row'} {first + row + 1} (counting from 1)"


def _schema(folder: Path, file: Path) -> pa.Schema:
    with (folder / file).open("rb") as stream:
        schema = read_parquet(stream, str(file)).schema
    return pa.schema([*schema, *((key, pa.string()) for key in _partitions(file, schema))])


def _partitions(file: Path, stored: pa.Schema) -> dict[str, str]:
    pairs = [map(unquote, part.split("=", 1)) for part in file.parent.parts if "=" in part]
    return {key: value for key, value in pairs if key not in stored.names}


def _is_part(file: Path) -> bool:
    hidden = any(part.startswith((".", "_")) and "=" not in part for part in file.parts)
    return not hidden and file.suffix.lower() in (*PARQUET_SUFFIXES, "")


@contextmanager
def _as_format_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        cause = " ".join(str(error).split())
        raise FormatError(f"{name or 'This'} is not Parquet, or is damaged ({cause}).") from None
