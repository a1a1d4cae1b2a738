"""Sleipnir's binary models, alone or as Counter writes them: a global one, then its contexts.

Little-endian: the ID's length and bytes; the prior as a matrix; the number of data nodes; then for
each a default byte and a matrix. A matrix is its rows, its columns and float32 numbers.
"""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Floats
from ...engine.classifier import NaiveBayes
from ...engine.errors import FormatError, InvalidArgument, unknown_name

NO_DEFAULT = 255
FURTHEST_SUM = 0.03


class _Stored(NamedTuple):
    id: str
    prior: Floats
    tables: list[Floats]
    defaults: list[int]


def read(data: bytes, names: Sequence[str] | None = None, context: str | None = None) -> NaiveBayes:
    """The file's one model, or the one whose ID is `context`."""
    stored = _read_stored(data)
    ids = [model.id for model in stored]
    if context is None and len(stored) > 1:
        shown = ", ".join(map(repr, ids[:5])) + ", ..." * (len(ids) > 5)
        raise FormatError(
            f"The file holds {len(ids)} models ({shown}). Name one as the context, which on the "
            "command line is --context."
        )
    if context is not None and context not in ids:
        raise unknown_name(f"The file has no context {context!r}", context, ids)
    return _named(stored[0 if context is None else ids.index(context)], names)


def read_all(data: bytes, names: Sequence[str] | None = None) -> list[NaiveBayes]:
    return [_named(model, names) for model in _read_stored(data)]


def write_models(models: NaiveBayes | Sequence[NaiveBayes]) -> bytes:
    if isinstance(models, NaiveBayes):
        return _write_one(models)
    if not (isinstance(models, Sequence) and {type(model) for model in models} == {NaiveBayes}):
        raise InvalidArgument(f"Give a NaiveBayes or a list of them, then a path, not {models!r}.")
    first, *contexts = map(_write_one, models)
    return b"".join([first, struct.pack("<I", len(contexts)), *contexts])


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data = memoryview(data)
        self.place = 0

    @property
    def left(self) -> int:
        return len(self._data) - self.place

    def take(self, size: int, what: str) -> memoryview:
        if size > self.left:
            raise self.error(f"The file ends in {what}, which needs {size:,} bytes")
        self.place += size
        return self._data[self.place - size : self.place]

    def number(self, what: str, size: int = 4) -> int:
        return int.from_bytes(self.take(size, what), "little")

    def matrix(self, what: str, columns: int) -> Floats:
        place, shape = self.place, (self.number(what), self.number(what))
        if not shape[0] or shape[1] != columns:
            raise self.error(
                f"The shape of {what} is {shape}, but it needs {columns} columns", place
            )
        with np.errstate(invalid="ignore"):
            table = np.frombuffer(self.take(4 * shape[0] * columns, what), "<f4").astype(float)
            table = table.reshape(shape)
            if not (table.min() >= 0 and abs(table.sum(axis=0) - 1).max() <= FURTHEST_SUM):
                raise self.error(
                    f"The numbers of {what} are not probabilities that sum to 1", place
                )
        return table

    def model(self) -> _Stored:
        text = self.take(self.number("the length of the ID"), "the ID")
        prior = self.matrix("the prior", 1)[:, 0]
        stored = _Stored(str(text, "utf-8", "surrogateescape"), prior, [], [])
        for node in range(self.number("the number of nodes")):
            place = self.place
            stored.defaults.append(default := self.number(f"the default of node {node}", size=1))
            stored.tables.append(table := self.matrix(f"the table of node {node}", len(prior)))
            if default != NO_DEFAULT and default >= len(table):
                raise self.error(
                    f"Node {node} has {len(table)} values but default {default}", place
                )
        return stored

    def error(self, cause: str, place: int | None = None) -> FormatError:
        return FormatError(f"Byte {self.place if place is None else place}: {cause}.")


def _read_stored(data: bytes) -> list[_Stored]:
    reader = _Reader(data)
    models = [reader.model()]
    if reader.left:
        models += [reader.model() for _ in range(reader.number("the number of contexts"))]
    if reader.left:
        raise reader.error(f"There are {reader.left:,} more bytes after the last model")
    return models


def _named(stored: _Stored, names: Sequence[str] | None) -> NaiveBayes:
    count = len(stored.tables)
    names = [f"x{node}" for node in range(count)] if names is None else names
    if isinstance(names, str) or not count == len(names := list(names)) == len(set(names)):
        raise InvalidArgument(f"The model has {count} data nodes, so give {count} different names.")
    defaults = {n: it for n, it in zip(names, stored.defaults, strict=True) if it != NO_DEFAULT}
    tables = dict(zip(names, stored.tables, strict=True))
    return NaiveBayes(stored.id, stored.prior, tables, defaults)


def _write_one(model: NaiveBayes) -> bytes:
    identifier = model.id.encode("utf-8", "surrogateescape")
    parts = [struct.pack("<I", len(identifier)), identifier]
    for node, weights in zip(model.to_network(), model.weights, strict=True):
        # Numbers that came from a file go back as they were, and not scaled by their rounding.
        table = weights if abs(weights.sum(axis=0) - 1).max() < FURTHEST_SUM else node.table
        single = table.astype("<f4").reshape(len(table), -1)
        if np.count_nonzero(single) < np.count_nonzero(node.log_table > -np.inf):
            raise FormatError(f"A probability of {node.name!r} is too small for this format.")
        matrix = struct.pack("<II", *single.shape) + single.tobytes()
        default = NO_DEFAULT if node.default is None else node.index(node.default)
        if node.default is not None and (default >= NO_DEFAULT or not node.parents):
            raise FormatError(f"This format cannot hold the default of {node.name!r}.")
        count = struct.pack("<I", len(model.tables))
        parts += [bytes([default]), matrix] if node.parents else [matrix, count]
    return b"".join(parts)
