"""A whole table matched to a network, with its weights, for learning and judging."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.batch.scorer import checked_states
from ...engine.errors import InvalidArgument
from ...engine.learning import Observations
from ...engine.model.composite import require_plain
from ...engine.model.network import Network
from ...engine.model.recipe import GIVEN
from ..names import find_column
from ..rows import Conventions, Place, Rows, counted_from_zero, joined_places, warn_of
from .nodes import ColumnMatch
from .tables import CellReader, MatchedTable, as_rows, is_lenient
from .weights import (
    MOST_CROSSED,
    candidates,
    checked_weights,
    doubts_of_choice,
    is_netica_weight,
    refuse_subtotals,
    unnamed_weights,
)


@dataclass(frozen=True, eq=False)
class Matched:
    """weights: the column that they came from. `match` and `reader` are None for an array."""

    seen: Observations
    place: Place = counted_from_zero
    weights: str | None = None
    match: ColumnMatch | None = None
    reader: CellReader | None = None


def matched(network: Network, cases: Any, unknown: str = "error", weights: Any = None) -> Matched:
    """`weights` is a column's name, a number for each row, False for none, or None to look."""
    lenient = is_lenient(unknown)
    require_plain(network)
    if not isinstance(network, Network) or not len(network):
        raise InvalidArgument(f"Give a network with nodes and then cases, not {network!r} first.")
    if isinstance(cases, Matched):
        return cases
    if isinstance(cases, Rows) or not isinstance(cases, np.ndarray | list | tuple):
        rows = as_rows(cases, network)
        found = matched_chunks(network, [rows], rows.conventions, lenient, weights)
        warn_of(doubts_of_choice(found.weights, weights))
        return found
    states = checked_states(network, state_indices(network, cases))
    if weights is None or weights is False:
        return Matched(Observations(states))
    return Matched(Observations(states, checked_weights(weights, len(cases), counted_from_zero)))


def matched_chunks(
    network: Network, chunks: Iterable[Any], conventions: Conventions, lenient: bool, weights: Any
) -> Matched:
    """There is at least one chunk. Each has `cells` and a `place`, and none is held on to."""
    reader, places = CellReader(conventions, lenient), []
    states: list[Ints] = []
    possible: dict[Any, list[Floats]] = {}
    raw: dict[int, list[Floats]] = {number: [] for number in _binned_by_recipe(network)}
    for chunk in chunks:
        table = MatchedTable(network, chunk.cells, (), reader, chunk.place)
        if not states:
            named, names = _columns_to_weigh(network, table, weights)
            possible = {name: [] for name in names}
        states.append(table.read(slice(0, table.rows)).T)
        places.append((table.rows, chunk.place))
        if possible:
            reader.decimals.look_at(table.columns)
        for name, parts in possible.items():
            parts.append(reader.numbers(table.columns, name))
        for number, parts in raw.items():
            node = network.nodes[number]
            if node.scale and node.name in table.match.used:
                column = table.match.used[node.name]
                parts.append(reader.numbers(table.columns, column, node.scale.number))
    whole = states[0] if len(states) == 1 else np.concatenate(states, axis=1)
    place, numbers = joined_places(places), {k: np.concatenate(it) for k, it in possible.items()}
    column = unnamed_weights(numbers, lambda _: [*whole]) if named is None else named
    if column is not None:
        weights = numbers[column]
    has_weights = weights is not None and weights is not False
    values = checked_weights(weights, whole.shape[1], place, column) if has_weights else None
    if values is not None and column is not None and not conventions.rows_are_cases:
        refuse_subtotals(values, whole, place)
    cut = {number: np.concatenate(parts) for number, parts in raw.items() if parts}
    cut = {n: it for n, it in cut.items() if np.array_equal(np.isnan(it), whole[n] < 0)}
    name = None if column is None else str(column)
    return Matched(Observations(whole, values, cut), place, name, table.match, reader)


def under_interventions(cases: Matched, network: Network, forced: Mapping[str, str]) -> Matched:
    """With each forced node in its state in every row. A row that says otherwise is an error."""
    states = cases.seen.states.copy() if forced else cases.seen.states
    for name, state in forced.items():
        column, own = states[network.index(name)], network[name].index(state)
        for row in np.flatnonzero((column >= 0) & (column != own))[:1].tolist():
            raise InvalidArgument(
                f"{cases.place(row)}: {name} is {network[name].states[column[row]]}, but do() "
                f"forces it to {state}. To learn from such cases, take the do() back."
            )
        column[:] = own
    return replace(cases, seen=replace(cases.seen, states=states))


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


def _columns_to_weigh(network: Network, table: MatchedTable, weights: Any) -> tuple[Any, list[Any]]:
    """The one that is known to be the weight, if any, and those whose numbers are needed."""
    spare = [name for name in table.columns.by_name if str(name) in table.match.ignored]
    if isinstance(weights, str):
        name = find_column(table.columns.by_name, weights)
        if name not in spare:
            raise InvalidArgument(f"The column {name!r} cannot be both a node and the weights.")
        return name, [name]
    if weights is not None:
        return None, []
    recorded = network.recipe and network.recipe.weights
    known = [*filter(is_netica_weight, spare), *(it for it in spare if str(it) == recorded)]
    last = spare[-1:] * (table.rows <= MOST_CROSSED)
    return (known[0], known[:1]) if known else (None, [*candidates(spare), *last])


def _binned_by_recipe(network: Network) -> list[int]:
    """Holding rows out cuts these nodes' numbers afresh."""
    if network.recipe is None or network.recipe.structure == GIVEN:
        return []
    return [number for number, node in enumerate(network) if node.bins is not None]
