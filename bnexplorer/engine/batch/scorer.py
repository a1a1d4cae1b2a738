"""From a table of state indices to scores, a bounded chunk at a time."""

from collections.abc import Callable, Iterable, Sequence
from math import prod
from typing import Any

import numpy as np

from ..arrays import MISSING, Ints
from ..errors import InvalidArgument
from ..methods import EXACT, method_named
from ..model.network import Network
from ..threads import in_parallel, thread_count
from .blocks import Answers, RowSolver
from .scores import Scores

CHUNK_BYTES = 64_000_000
_TRANSPOSED_CELLS = 100_000


class Scorer:
    """Scores cases for some targets, or for all nodes if `targets` is None.

    No target's own column is evidence; with `targets=None` every column is.
    """

    def __init__(
        self,
        network: Network,
        targets: str | Iterable[str] | None = None,
        method: str = EXACT.name,
        **settings: Any,
    ) -> None:
        self.network = network
        self.hidden = [] if targets is None else list(dict.fromkeys(network.indices(targets)))
        """The nodes whose columns are not read."""
        self._targets = list(range(len(network))) if targets is None else self.hidden
        self._sizes = np.array(network.structure.sizes, dtype=int)
        chosen = method_named(method, settings)
        self._solve: RowSolver = chosen.row_solver(network, self._targets, settings)
        self.exact = chosen is EXACT
        self.approximate = getattr(self._solve, "approximate", not self.exact)

    def score(self, rows: int, read: Callable[[slice], Ints]) -> Scores:
        """`read` gives some rows' state indices, as (rows, nodes) with -1 for a blank."""
        widths = self._sizes[self._targets]
        out = Answers.blank(widths.sum(), rows)
        chunk_rows = max(CHUNK_BYTES // (2 * len(self._sizes) + 8 * widths.sum() + 64), 1)
        for first in range(0, rows, chunk_rows):
            chunk = slice(first, min(first + chunk_rows, rows))
            if len(self.network):
                states = scored_states(self.network, read(chunk), first, self.hidden)
                self._distinct_rows(states, out.part(chunk))
            else:
                out.log_evidence[chunk] = 0
        impossible, unsettled = out.log_evidence == -np.inf, np.isnan(out.log_evidence)
        out.beliefs[:, impossible | unsettled] = np.nan
        tables = np.split(out.beliefs, np.cumsum(widths))
        probabilities = {self.network.names[t]: tables[i].T for i, t in enumerate(self._targets)}
        log_evidence = out.log_evidence if self.exact else None
        names = {name: self.network[name].states for name in probabilities}
        return Scores(probabilities, log_evidence, impossible, unsettled, names, self.approximate)

    def _distinct_rows(self, states: Ints, out: Answers) -> None:
        """Solve equal rows once. They are common where few columns are filled."""
        varying = np.flatnonzero(states.min(axis=1) < states.max(axis=1)).tolist()
        radices = (self._sizes[varying] + 1).tolist()
        if len(varying) < 64 and prod(radices) < 2**63:
            keys = np.zeros(states.shape[1], dtype=np.int64)
            for node, radix in zip(varying, radices, strict=True):
                keys *= radix
                keys += states[node]
            distinct, inverse = np.unique(keys, return_inverse=True)
            if len(distinct) < 0.7 * len(keys):
                examples = np.empty_like(distinct)
                examples[inverse] = np.arange(len(keys))
                found = Answers.blank(len(out.beliefs), len(distinct))
                self._solve(states.take(examples, axis=1), found)
                for source, copy in zip(
                    [*found.beliefs, found.log_evidence],
                    [*out.beliefs, out.log_evidence],
                    strict=True,
                ):
                    source.take(inverse, out=copy, mode="wrap")
                return
        self._solve(states, out)


def scored_states(
    network: Network, cases: Ints, first_row: int = 0, unread: Sequence[int] = ()
) -> Ints:
    """As `checked_states`, with defaults in and the unread columns out."""
    states = checked_states(network, cases, first_row, unread)
    for node, default in network.defaults.items():
        states[node, states[node] < 0] = default
    states[list(unread)] = MISSING
    return states


def checked_states(
    network: Network, cases: Ints, first_row: int = 0, unread: Iterable[int] = ()
) -> Ints:
    """(rows, nodes) state indices checked, and turned to (nodes, rows) in the smallest type."""
    sizes = np.array(network.structure.sizes)
    states = np.empty(cases.shape[::-1], dtype=np.min_scalar_type(-1 - sizes.max()))
    step = max(_TRANSPOSED_CELLS // len(states), 64)
    threads = thread_count() if cases.size > 20 * _TRANSPOSED_CELLS else 1
    extremes: list[Any] = [0]

    def turn(share: int) -> None:
        # A block at a time, so that it is still in the cache for the second and third look.
        for first in range(share * step, len(cases), threads * step):
            block = cases[first : first + step]
            extremes.extend((block.min(), block.max()))
            states[:, first : first + step] = block.astype(states.dtype, copy=False).T

    in_parallel(turn, threads, threads)
    fits = min(extremes) >= MISSING and max(extremes) < sizes.max()
    if fits and (states.max(axis=1, initial=0) < sizes).all():
        return states
    faulty = (cases < MISSING) | (cases >= sizes)
    faulty[:, list(unread)] = False
    for row, column in np.argwhere(faulty)[:1]:
        raise InvalidArgument(
            f"Row {first_row + row} (counting from 0), column {network.names[column]!r}: "
            f"{cases[row, column]} is not a state index. Use 0 to {sizes[column] - 1}, "
            "or -1 for a blank."
        )
    return states
