"""The columns of a dict or a frame, each able to turn a run of its cells into state indices."""

import re
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from operator import getitem
from typing import Any, NamedTuple

import numpy as np

from ..engine.arrays import MISSING, Floats, Ints
from ..engine.errors import InvalidArgument

Encode = Callable[[Any], int]

_MOST_VALUES_COMPARED = 64
_CELLS_SAMPLED = 100


class Columns(NamedTuple):
    """Columns that can be sliced by position, and what to do with such a slice.

    numbers: its plain numbers in bulk, with NaN for other cells; None where that is not quick.
    take: the cells at these positions.
    lines: its cells that are text, each on a line.
    """

    by_name: dict[Any, Any]
    encode: Callable[[Any, Encode], Ints]
    cells: Callable[[Any], list[Any]]
    numbers: Callable[[Any], Floats | None]
    take: Callable[[Any, Ints], Any]
    lines: Callable[[Any], str]

    @property
    def rows(self) -> int:
        lengths = {name: len(column) for name, column in self.by_name.items()}
        if len(set(lengths.values())) > 1:
            by_length = sorted(lengths, key=lengths.__getitem__)
            ends = [f"{name!r} has {lengths[name]}" for name in (by_length[0], by_length[-1])]
            raise InvalidArgument(f"The columns differ in length: {' and '.join(ends)} rows.")
        return max(lengths.values(), default=0)


def columns_of(table: Any) -> Columns:
    """The named levels of a pandas index are columns too."""
    if isinstance(table, Mapping):
        return Columns(
            {name: _by_position(name, column) for name, column in table.items()},
            lambda cells, encode: _encode_cells(_listed(cells), encode),
            _listed,
            _array_numbers,
            getitem,
            _text_lines,
        )
    if is_arrow(table):
        from . import arrow

        _refuse_repeats(table.column_names)
        return Columns(
            dict(zip(table.column_names, table.columns, strict=True)),
            _encode_arrow,
            _arrow_cells,
            arrow.plain_numbers,
            lambda column, rows: column.take(arrow.numbers(rows)),
            arrow.lines,
        )
    if is_instance(table, "pandas", "DataFrame") and any(table.index.names):
        table = table.reset_index([it for it in table.index.names if it and it not in table])
    frame = as_narwhals(table)
    return Columns(
        {name: frame.get_column(name) for name in frame.columns},
        _encode_series,
        _series_cells,
        _series_numbers,
        getitem,
        _series_lines,
    )


def declared_order(table: Any, name: Any) -> list[Any]:
    """The categories of a column that ranks them, whether or not each occurs."""
    column: Any = table[name] if name in getattr(table, "column_names", table) else None
    kind = getattr(column, "dtype", None)
    if is_instance(kind, "polars", "Enum") or getattr(kind, "ordered", False):
        return list(column.dtype.categories)
    if getattr(getattr(column, "type", None), "ordered", False):
        chunks = getattr(column, "chunks", [column])
        return [cell for chunk in chunks for cell in chunk.dictionary.to_pylist()]
    return []


def holds_text(columns: Columns, column: Any) -> bool:
    """By its type where that tells, so that an empty chunk gets the same answer as a full one."""
    native = column.to_native() if hasattr(column, "to_native") else column
    kind = str(getattr(native, "type", getattr(native, "dtype", "object"))).lower()
    if kind == "category":
        kind = str(native.dtype.categories.dtype)
    if kind == "object":
        return any(isinstance(cell, str) for cell in columns.cells(column[:_CELLS_SAMPLED]))
    return bool(re.search("str|categorical|enum|<u", kind))


def is_instance(value: Any, module: str, kind: str) -> bool:
    """`isinstance` for a class of a library that may be neither imported nor installed."""
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))


def is_arrow(table: Any) -> bool:
    return any(is_instance(table, "pyarrow", kind) for kind in ("Table", "RecordBatch"))


def as_narwhals(table: Any) -> Any:
    import narwhals  # frames are the only input that needs more than NumPy

    if is_instance(table, "pandas", "DataFrame"):
        _refuse_repeats(list(table.columns))
    try:
        return narwhals.from_native(table, eager_only=True)
    except TypeError:
        raise InvalidArgument(
            "Cases must be an array of state indices, a data frame or a dict of columns, "
            f"not {type(table).__name__}."
        ) from None


def _refuse_repeats(names: list[Any]) -> None:
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise InvalidArgument(f"The table repeats a column: {repeated!r}.")


def _by_position(name: Any, column: Any) -> Any:
    if isinstance(column, str | Mapping | set) or not hasattr(column, "__len__"):
        raise InvalidArgument(f"Column {name!r} must be a list of cells, not {column!r}.")
    if hasattr(column, "to_pylist"):
        return _arrow_cells(column)
    if str(getattr(column, "dtype", "")).lower() == "float32":
        return _as_typed(column.tolist() if isinstance(column, np.ndarray) else list(column))
    if isinstance(getattr(column, "dtype", None), np.dtype) and column.dtype.kind in "iuf":
        return np.asanyarray(column)
    return column if isinstance(column, list | tuple | np.ndarray) else list(column)


def _as_typed(singles: list[Any]) -> list[Any]:
    """Widened, the float32 0.7 is 0.699999988, which names no state and may be in another bin."""
    return [float(str(np.float32(it))) if isinstance(it, float) else it for it in singles]


def _arrow_cells(column: Any) -> list[Any]:
    return _as_typed(column.to_pylist()) if column.type == "float32" else column.to_pylist()


def _series_cells(series: Any) -> list[Any]:
    import narwhals

    return _as_typed(series.to_list()) if series.dtype == narwhals.Float32 else series.to_list()


def _array_numbers(cells: Any) -> Floats | None:
    is_numeric = isinstance(cells, np.ndarray) and cells.ndim == 1 and cells.dtype.kind in "iuf"
    return np.ma.filled(cells.astype(float), np.nan) if is_numeric else None


def _series_numbers(series: Any) -> Floats | None:
    import narwhals

    if series.dtype.is_integer() or series.dtype == narwhals.Float64:
        return np.array(series.cast(narwhals.Float64).to_numpy(), dtype=float)
    return None


def _series_lines(series: Any) -> str:
    if coded := _factorised(series):
        return _text_lines(coded[1])
    return "" if series.dtype.is_numeric() else _text_lines(series.to_list())


def _factorised(series: Any) -> tuple[Ints, list[Any]] | None:
    """A pandas column of text, as each cell's place among the distinct ones or -1."""
    if not is_instance(native := series.to_native(), "pandas", "Series"):
        return None
    pandas, cells = sys.modules["pandas"], native.array
    is_coded = isinstance(cells, pandas.Categorical)
    if pandas.api.types.infer_dtype(cells.categories if is_coded else native) != "string":
        return None
    if not is_coded:
        codes, texts = cells.factorize()
        return codes, texts.tolist()
    # In the order of the rows, as the first spelling of a state names it.
    met, texts = pandas.unique(cells.codes), cells.categories.tolist()
    places = np.full(len(texts) + 1, MISSING)
    places[met[met >= 0]] = np.arange(np.count_nonzero(met >= 0))
    return places.take(cells.codes), [texts[it] for it in met.tolist() if it >= 0]


def _text_lines(cells: Any) -> str:
    return "\n".join(dict.fromkeys(cell for cell in _listed(cells) if isinstance(cell, str)))


def _listed(cells: Any) -> list[Any]:
    return cells.tolist() if isinstance(cells, np.ndarray) else cells


def _encode_cells(cells: list[Any], encode: Encode) -> Ints:
    # Typed, because True and 1 are equal, yet name different states.
    remembering = lru_cache(maxsize=None, typed=True)(encode)
    try:
        return np.fromiter(map(remembering, cells), np.intp, len(cells))
    except TypeError:  # a cell that cannot be hashed, such as a list
        return np.array([encode(cell) for cell in cells])


def _encode_arrow(column: Any, encode: Encode) -> Ints:
    import pyarrow as pa

    from .arrow import distinct_values

    try:
        values, positions = distinct_values(column)
    except pa.ArrowNotImplementedError:  # a type that Arrow cannot hash, such as a list
        return _encode_cells(column.to_pylist(), encode)
    return _encode_cells(_arrow_cells(values), encode).take(positions)


def _encode_series(series: Any, encode: Encode) -> Ints:
    import narwhals

    if coded := _factorised(series):
        return np.array([*map(encode, coded[1]), MISSING]).take(coded[0])
    if series.dtype == narwhals.Float32:
        return _encode_cells(_series_cells(series), encode)
    if not (
        series.dtype.is_numeric()
        or series.dtype in (narwhals.String, narwhals.Boolean, narwhals.Categorical, narwhals.Enum)
    ) or (is_instance(series.to_native(), "pandas", "Series") and series.to_native().dtype == "O"):
        # A pandas column of objects passes for text if its first cells are, yet may hold anything.
        return _encode_cells(series.to_list(), encode)
    values = series.drop_nulls().unique().to_list()
    if len(values) > _MOST_VALUES_COMPARED:
        return _encode_cells(series.to_list(), encode)
    codes = np.full(len(series), MISSING)
    for value in values:
        if (code := encode(value)) != MISSING:
            codes += (code - MISSING) * (series == value).fill_null(False).to_numpy().astype(bool)
    return codes
