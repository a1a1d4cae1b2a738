"""Synthetic cases as a source of chunks."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ...engine.arrays import MISSING, Ints
from ...engine.errors import InvalidArgument
from ...engine.model.evidence import Evidence
from ...engine.model.network import Network
from ...engine.sampling.simulation import simulate_in_blocks
from ..arrow import labels
from ..cells import BLANKS, MARKED, StateCodes
from ..rows import counted_from_zero
from .source import Chunk, Source

CHUNK_CELLS = 4_000_000


def simulated(
    network: Network,
    rows: int,
    seed: int = 0,
    blanks: float = 0.0,
    as_lines: bool = False,
    evidence: Evidence | None = None,
) -> Source:
    """The cases of `simulate`, by name.

    With `as_lines`, a case of blanks only gets a mark such as "?", or it would be an empty line.
    """
    if not len(network):
        raise InvalidArgument("The network has no nodes, so a table of cases has no columns.")
    schema = pa.schema([(name, pa.string()) for name in network.names])
    blocks = simulate_in_blocks(network, rows, seed, blanks, evidence)
    return Source(schema, _chunks(network, schema, blocks, rows, as_lines))


def _chunks(
    network: Network, schema: pa.Schema, blocks: Iterator[Ints], rows: int, as_lines: bool
) -> Iterator[Chunk]:
    names = [list(node.states) for node in network]
    marked = _add_blank_mark(network, names) if as_lines else None
    done, step = 0, max(CHUNK_CELLS // len(network), 1)
    for block in blocks:
        if marked is not None:
            block[block.max(axis=1) == MISSING, marked] = len(names[marked]) - 1
        for cases in np.split(block, range(step, len(block), step)):
            columns = [labels(states, codes) for states, codes in zip(names, cases.T, strict=True)]
            done += len(cases)
            yield Chunk(
                pa.Table.from_arrays(columns, schema=schema), counted_from_zero, done / rows
            )


def _add_blank_mark(network: Network, names: list[list[str]]) -> int | None:
    """Give the first node that can have one a last name that means missing; return its number."""
    for number, node in enumerate(network):
        for mark in filter(None, BLANKS):
            if StateCodes(node)(mark) == MARKED:
                names[number].append(mark)
                return number
    return None
