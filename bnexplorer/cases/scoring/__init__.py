"""Score cases, whether they come as state indices or as a table of names."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.arrays import Ints
from ...engine.batch import Scorer, Scores
from ...engine.errors import InvalidArgument
from ...engine.exact import DEFAULT_MEMORY_LIMIT
from ...engine.loopy.convergence import DEFAULT_MAX_STEPS, DEFAULT_TOLERANCE
from ...engine.network import Network
from ..columns import is_instance
from ..matching.tables import MatchedTable, Place, UnknownCell, counted_from_zero, is_lenient
from .results import with_results


def score(
    network: Network,
    cases: Any,
    targets: str | Iterable[str] | None = None,
    method: str = "exact",
    *,
    as_frame: bool = False,
    unknown: str = "error",
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    damping: float = 0.0,
    max_steps: int = DEFAULT_MAX_STEPS,
    tolerance: float = DEFAULT_TOLERANCE,
) -> Any:
    """P(target | case) for every case, exact unless `method="loopy"`.

    `cases` is a 2-D array of state indices (columns in the network's order, -1 for a blank), or
    a data frame or dict of columns that hold state names. No target's column is evidence for any
    target; `targets=None` gives all marginals from all columns. With `unknown="missing"`, a name
    that is no state counts as a blank.

    The answer is a `Scores` or, with `as_frame`, a table of the kind given with the results added
    as columns. A Dask frame always gives such a table, lazily.
    """
    lenient = is_lenient(unknown)
    scorer = Scorer(
        network,
        targets,
        method,
        memory_limit=memory_limit,
        damping=damping,
        max_steps=max_steps,
        tolerance=tolerance,
    )
    if isinstance(cases, np.ndarray | list | tuple):
        indices = state_indices(network, cases)
        scores = scorer.score(len(indices), indices.__getitem__)
        return with_results({}, network, scores) if as_frame else scores
    if is_instance(cases, "dask.dataframe", "DataFrame"):
        # Scoring no rows gives Dask the columns, and refuses a table that matches nothing at once.
        columns = _score_partition(cases._meta, scorer, lenient)
        return cases.map_partitions(_score_partition, scorer, lenient, meta=columns)
    scores = _score_table(cases, scorer, lenient)
    return with_results(cases, network, scores) if as_frame else scores


def _score_table(
    cases: Any, scorer: Scorer, lenient: bool, place: Place = counted_from_zero
) -> Scores:
    table = MatchedTable(scorer.network, cases, scorer.hidden, lenient, place)
    try:
        return replace(scorer.score(table.rows, table.read), ignored_columns=table.match.ignored)
    except UnknownCell as error:
        raise UnknownCell(f'{error} Pass unknown="missing" to count such cells as blank.') from None


def _score_partition(
    frame: Any, scorer: Scorer, lenient: bool, partition_info: dict[str, Any] | None = None
) -> Any:
    """Dask fills in `partition_info`, by that name."""
    number = partition_info["number"] if partition_info else 0
    scores = _score_table(
        frame, scorer, lenient, lambda row: f"Partition {number}, row {row} (counting from 0)"
    )
    return with_results(frame, scorer.network, scores)


def state_indices(network: Network, cases: Any) -> Ints:
    wanted = (
        f"An array of cases needs a row for each case and {len(network)} columns of integer state "
        "indices, with -1 for a blank. Give state names as a data frame or a dict of columns."
    )
    try:
        indices = np.ma.filled(cases, -1) if np.ma.isMaskedArray(cases) else np.asarray(cases)
    except (ValueError, TypeError):
        raise InvalidArgument(f"The rows are not all alike. {wanted}") from None
    if indices.shape[1:] != (len(network),) or (indices.size and indices.dtype.kind not in "iu"):
        raise InvalidArgument(
            f"The cases have shape {indices.shape} and type {indices.dtype}. {wanted}"
        )
    return indices
