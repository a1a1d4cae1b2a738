"""Draw synthetic cases from a network."""

from collections.abc import Iterator

import numpy as np

from ..arrays import MISSING, Ints
from ..errors import InvalidArgument
from ..model.network import Network

BLOCK_ROWS = 16_384


def simulate(network: Network, rows: int, seed: int | None = 0, blanks: float = 0.0) -> Ints:
    """State indices of shape (rows, nodes), drawn parents first from a seeded generator.

    Each cell is then made -1 with probability `blanks`. The others are the same as without it.
    """
    blocks = simulate_in_blocks(network, rows, seed, blanks)
    cases = np.empty((len(network), rows), dtype=np.int32).T
    for first, block in zip(range(0, rows, BLOCK_ROWS), blocks, strict=True):
        cases[first : first + BLOCK_ROWS] = block
    return cases


def simulate_in_blocks(
    network: Network, rows: int, seed: int | None = 0, blanks: float = 0.0
) -> Iterator[Ints]:
    """The rows of `simulate`, a block at a time."""
    if not isinstance(rows, int | np.integer) or rows < 0:
        raise InvalidArgument(f"rows must be a whole number, 0 or more, not {rows!r}.")
    if not isinstance(blanks, int | float | np.number) or not 0 <= blanks <= 1:
        raise InvalidArgument(f"blanks must be a share from 0 to 1, such as 0.2, not {blanks!r}.")
    try:
        random = np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InvalidArgument(f"seed must be a whole number, 0 or more, not {seed!r}.") from None
    return _blocks(network, rows, random, float(blanks))


def _blocks(
    network: Network, rows: int, random: "np.random.Generator", blanks: float
) -> Iterator[Ints]:
    structure = network.structure
    (blanking,) = random.spawn(1)
    thresholds = []
    for table in (node.table for node in network):
        cumulative = table.reshape(len(table), -1).cumsum(axis=0)
        # Dividing makes the sum exactly 1, so a last state of probability 0 is never drawn.
        thresholds.append(cumulative[:-1] / cumulative[-1])

    for first in range(0, rows, BLOCK_ROWS):
        block = np.zeros((len(network), min(BLOCK_ROWS, rows - first)), dtype=np.int32)
        for node in structure.order:
            combination = np.zeros(block.shape[1], dtype=np.intp)
            for parent in structure.parents[node]:
                combination *= structure.sizes[parent]
                combination += block[parent]
            draws = random.random(block.shape[1])
            for threshold in thresholds[node]:
                block[node] += draws >= threshold.take(combination)
        if blanks:
            for states in block:
                states[blanking.random(len(states)) < blanks] = MISSING
        yield block.T
