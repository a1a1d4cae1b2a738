"""Track a dynamic network through findings by slice, or through a table with a row a slice."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.arrays import MISSING, Floats
from ...engine.errors import InvalidArgument
from ...engine.exact import DEFAULT_MEMORY_LIMIT
from ...engine.temporal.model import DynamicNetwork
from ...engine.temporal.slices import Stretch
from ...engine.temporal.tracking import Tracked, Tracker, in_slice, stretch_of
from ..matching.sequences import IdColumn, SequenceReader, Sorted, sequence_rows
from ..matching.tables import is_lenient
from .results import Labels

MOST_AHEAD = 10_000_000


def track(
    model: DynamicNetwork,
    findings: Any,
    smooth: bool = False,
    *,
    ahead: int = 0,
    sequence: IdColumn = None,
    method: str = "exact",
    samples: int = 10_000,
    seed: int | None = 0,
    unknown: str = "error",
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Tracked:
    """Each node's beliefs in each slice, given the findings so far, or with `smooth` given all.

    `findings` is a list with a dict for each slice, or a table as `score` takes it, in which the
    column named by `sequence` tells sequences apart. `ahead` adds that many slices to predict.
    The method "particles" filters with `samples` particles.
    """
    tracker = Tracker(model, None, method, samples, seed, memory_limit)
    if isinstance(findings, list | tuple):
        found = Sorted(stretch_of(tracker.graph, findings), in_slice, None)
    else:
        if isinstance(findings, Mapping) and any(isinstance(it, str) for it in findings.values()):
            raise InvalidArgument("Give a list with a dict of findings for each slice, or a table.")
        rows = sequence_rows(findings, tracker.graph, sequence)
        reader = SequenceReader(tracker.graph, rows.conventions, is_lenient(unknown), sequence)
        found = reader.read(rows.cells, rows.place, is_whole=True)
    return tracked(tracker, extended(found, ahead), smooth)


def extended(found: Sorted, ahead: int) -> Sorted:
    """With more slices, in which nothing is seen."""
    if not isinstance(ahead, int | np.integer) or not 0 <= ahead <= MOST_AHEAD:
        raise InvalidArgument(f"ahead must be a number of slices, not {ahead!r}.")
    states, soft, ages = found.stretch
    if not ahead:
        return found
    if not ages[1:].all():
        raise InvalidArgument("To look ahead in several sequences, add rows without findings.")
    more = (0, 0), (0, ahead)
    soft = {node: np.pad(it, more, constant_values=1) for node, it in soft.items()}
    ages = np.append(ages, np.arange(ahead) + (ages[-1] + 1 if len(ages) else 0))
    return found._replace(
        stretch=Stretch(np.pad(states, more, constant_values=MISSING), soft, ages)
    )


def tracked(tracker: Tracker, found: Sorted, smooth: bool) -> Tracked:
    """In the order of the table's rows."""
    result = tracker.track(found.stretch, smooth, found.place)
    if found.rows is None:
        return result
    back = np.argsort(found.rows)
    return replace(
        result,
        beliefs={name: it[back] for name, it in result.items()},
        errors=result.errors and {name: it[back] for name, it in result.errors.items()},
        log_chances=result.log_chances[back],
        find_best=lambda: {name: it[back] for name, it in result.find_best().items()},
    )


def tracked_columns(found: Tracked, most_probable: bool) -> Sequence[tuple[str, Floats | Labels]]:
    columns: list[tuple[str, Floats | Labels]] = []
    paths = found.find_best() if most_probable else {}
    for name, states in found.states.items():
        columns += zip([f"P({name}={state})" for state in states], found[name].T, strict=True)
        if found.errors:
            columns.append((f"standard_error({name})", found.errors[name].max(axis=1)))
        if name in paths:
            columns.append((f"most_probable({name})", Labels(states, paths[name])))
    return [*columns, ("log_evidence", found.log_chances)]
