"""Between NumPy and Arrow by way of buffers.

`pyarrow.array` and `to_numpy` import pandas, which takes longer than scoring 100,000 rows.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..engine.arrays import Bools, Floats, Ints
from ..engine.text.numerals import PLAIN


def numbers(values: NDArray[Any], present: Bools | None = None) -> pa.Array:
    """Integers or floats, null where not `present`."""
    validity = None if present is None or present.all() else _bits(present)
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [validity, data])


def texts(values: Sequence[str]) -> pa.Array:
    encoded = [value.encode() for value in values]
    offsets = pa.py_buffer(np.cumsum([0, *map(len, encoded)], dtype=np.int32))
    return pa.StringArray.from_buffers(len(values), offsets, pa.py_buffer(b"".join(encoded)))


def labels(names: Sequence[str], codes: Ints) -> pa.Array:
    """The text `names[code]` for each code; null for a negative one."""
    return texts(names).take(numbers(codes, codes >= 0))


def flags(column: pa.Array | pa.ChunkedArray) -> Bools:
    """Booleans without nulls."""
    return np.from_dlpack(whole(column.cast(pa.uint8()))).astype(bool)


def distinct_values(column: pa.Array | pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    """The distinct cells, null among them, and the position of each cell among those."""
    coded = whole(pc.dictionary_encode(decoded(column), null_encoding="encode"))
    if coded.indices.null_count:  # a column whose type is null
        return pa.nulls(1), np.zeros(len(column), dtype=np.intp)
    return coded.dictionary, np.from_dlpack(coded.indices).astype(np.intp)


def plain_numbers(column: pa.Array | pa.ChunkedArray) -> Floats | None:
    """NaN for a cell that is no plain number; None for a type that holds none."""
    cells = whole(decoded(column))
    if is_text(cells.type):
        plain = pc.and_kleene(cells.is_valid(), pc.match_substring_regex(cells, f"^{PLAIN}$"))
    elif pa.types.is_integer(cells.type) or pa.types.is_float64(cells.type):
        plain = cells.is_valid()
    else:
        return None
    values = np.full(len(cells), np.nan)
    values[flags(plain)] = np.from_dlpack(cells.filter(plain).cast(pa.float64(), safe=False))
    return values


def lines(column: pa.Array | pa.ChunkedArray) -> str:
    """The cells that are text, each on a line."""
    cells = whole(decoded(column)).drop_null()
    if not is_text(cells.type):
        return ""
    all_in_one = pa.ListArray.from_arrays(numbers(np.array([0, len(cells)], np.int32)), cells)
    return pc.binary_join(all_in_one, texts(["\n"]).cast(cells.type)[0])[0].as_py()


def text_counts(column: pa.Array | pa.ChunkedArray, wanted: Sequence[float]) -> dict[str, int]:
    """How often each text occurs. Of plain numbers, which may be very many, only those given."""
    cells, values = whole(decoded(column)), plain_numbers(column)
    if values is None or not is_text(cells.type):
        return {}
    kept = np.flatnonzero(np.isnan(values) | np.isin(values, wanted))
    found = pc.value_counts(cells.take(numbers(kept)).drop_null())
    return dict(zip(*(it.to_pylist() for it in found.flatten()), strict=True))


def is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def decoded(column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """A column with its values spelled out, where they were held as codes or views."""
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if pa.types.is_string_view(kind):
        if pa.types.is_dictionary(column.type):
            column = column.cast(pa.dictionary(column.type.index_type, pa.large_string()))
        kind = pa.large_string()
    return column if kind == column.type else column.cast(kind)


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(column, pa.Array):
        return column
    if not column.num_chunks:
        return pa.nulls(0, column.type)
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def empty_table(schema: pa.Schema) -> pa.Table:
    return pa.Table.from_batches([], schema)


def _bits(values: Bools) -> pa.Buffer:
    return pa.py_buffer(np.packbits(values, bitorder="little"))
