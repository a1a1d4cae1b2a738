"""Score cases, whether they come as state indices or as a table of names."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.batch import Scorer, Scores
from ...engine.model.network import Network
from ..columns import is_instance
from ..matching.cases import state_indices
from ..matching.tables import CellReader, MatchedTable, as_rows, is_lenient
from ..rows import Rows
from .results import with_results


def score(
    network: Network,
    cases: Any,
    targets: str | Iterable[str] | None = None,
    method: str = "exact",
    *,
    as_frame: bool = False,
    unknown: str = "error",
    **settings: Any,
) -> Any:
    """P(target | case) for every case, by a `method` with `settings` as for `infer`.

    `cases` is a 2-D array of state indices (columns in the network's order, -1 for a blank), or
    a data frame, a dict of columns or a file that holds state names and numbers. No target's column
    is evidence for any target; `targets=None` gives all marginals from all columns. With
    `unknown="missing"`, a name that is no state counts as a blank.

    The answer is a `Scores` or, with `as_frame`, a table of the kind given with the results added
    as columns. A Dask frame always gives such a table, lazily.
    """
    lenient = is_lenient(unknown)
    scorer = Scorer(network, targets, method, **settings)
    if isinstance(cases, np.ndarray | list | tuple):
        indices = state_indices(network, cases)
        scores = scorer.score(len(indices), indices.__getitem__)
        return with_results({}, network, scores) if as_frame else scores
    if is_instance(cases, "dask.dataframe", "DataFrame"):
        # Scoring no rows gives Dask the columns, and refuses a table that matches nothing at once.
        columns = _score_partition(cases._meta, scorer, lenient)
        return cases.map_partitions(_score_partition, scorer, lenient, meta=columns)
    rows = as_rows(cases, network)
    scores = _score_rows(rows, scorer, lenient)
    return with_results(rows.cells, network, scores) if as_frame else scores


def _score_rows(rows: Rows, scorer: Scorer, lenient: bool) -> Scores:
    reader = CellReader(rows.conventions, lenient)
    table = MatchedTable(scorer.network, rows.cells, scorer.hidden, reader, rows.place)
    return replace(scorer.score(table.rows, table.read), ignored_columns=table.match.ignored)


def _score_partition(
    frame: Any, scorer: Scorer, lenient: bool, partition_info: dict[str, Any] | None = None
) -> Any:
    """Dask fills in `partition_info`, by that name."""
    number = partition_info["number"] if partition_info else 0
    rows = Rows(frame, lambda row: f"Partition {number}, row {row} (counting from 0)")
    return with_results(frame, scorer.network, _score_rows(rows, scorer, lenient))
