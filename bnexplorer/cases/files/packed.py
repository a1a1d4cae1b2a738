"""A classifier's packed rows as a source of cases."""

from collections.abc import Iterator
from typing import BinaryIO

import pyarrow as pa

from ...engine.classifier import NaiveBayes, unpack
from ...engine.classifier.packed import packed_rows
from ...engine.errors import InvalidArgument
from ..arrow import labels
from ..rows import counted_from_zero
from .source import Chunk, Source

CHUNK_CELLS = 4_000_000


def read_packed(stream: BinaryIO, model: NaiveBayes) -> Source:
    """A column for each data node. A value out of range is spelled so that it names no state."""
    names = model.names
    if not names:
        raise InvalidArgument("This classifier has no data nodes, so its rows have no bytes.")
    model.evaluate_packed(b"")  # refuses nodes with too many values
    nodes = model.to_network().nodes[1:]
    spellings = [
        [*n.states, *(f"{v} (out of range)" for v in range(len(n.states), 15))] for n in nodes
    ]
    width, step = (len(names) + 1) // 2, max(CHUNK_CELLS // len(names), 1)

    def chunks() -> Iterator[Chunk]:
        first = 0
        while data := stream.read(step * width):
            codes = unpack(packed_rows(data, names, first), len(names))
            columns = [labels(*pair) for pair in zip(spellings, codes.T, strict=True)]
            table = pa.Table.from_arrays(columns, names=list(names))
            yield Chunk(table, lambda row, first=first: counted_from_zero(first + row))  # type: ignore[misc]
            first += len(codes)

    return Source(pa.schema([(name, pa.string()) for name in names]), chunks())
