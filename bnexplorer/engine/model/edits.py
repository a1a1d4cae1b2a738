"""Changes to a network. Each returns a new one, with every probability that still has a meaning.

A node whose table changes loses its counts. Each state keeps the numbers that it stands for.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, log, log_sum_exp
from ..errors import InvalidArgument, InvalidNetwork, TooLarge
from ..exact import JunctionTree
from ..text.numerals import parse_number
from .composite import of_a_plain_network
from .network import Network
from .node import Node
from .noisy import NoisyMax
from .scales import Interval, Scale, between_levels, settled, spelled_interval

MOST_ENTRIES = 5_000_000
"""In an edited table. Each arc multiplies the size, so a few clicks could fill memory."""

_MARGINAL_BYTES = 100_000_000


@of_a_plain_network
def add_node(
    network: Network, name: str, states: Iterable[object] = ("yes", "no"), **details: Any
) -> Network:
    """With equally likely states and no arcs."""
    names = states if isinstance(states, str) else list(states)
    return network.replace(nodes=[*network, Node(name, names, np.ones(len(names)), **details)])


@of_a_plain_network
def remove_node(network: Network, name: str) -> Network:
    """Its children's tables are averaged over it, as for `remove_arc`."""
    weights = _marginal(network, name)
    nodes = [_averaged(n, name, weights) if name in n.parents else n for n in network]
    return network.replace(nodes=[node for node in nodes if node.name != name])


@of_a_plain_network
def rename_node(network: Network, name: str, new_name: str) -> Network:
    if new_name != name and new_name in network:
        raise InvalidNetwork(f"Two nodes cannot both be named {new_name!r}.")
    nodes = [
        node.replace(
            parents=[new_name if it == name else it for it in node.parents],
            arc_descriptions=[(new_name if a == name else a, b) for a, b in node.arc_descriptions],
        )
        if name in node.parents
        else node
        for node in network
    ]
    nodes[network.index(name)] = network[name].replace(name=new_name)
    return network.replace(
        nodes=nodes, recipe=network.recipe and network.recipe.renamed(name, new_name)
    )


@of_a_plain_network
def add_arc(network: Network, parent: str, child: str) -> Network:
    """Every state of the parent gets a copy of the child's rows, so no belief changes yet."""
    node, count = network[child], len(network[parent].states)
    if parent in node.parents:
        raise InvalidNetwork(f"There is an arc from {parent!r} to {child!r} already.")
    _require_room(node, count)
    if noisy := node.noisy:
        wider = noisy.with_draws(len(node.parents), [noisy.off] * count)
        return network.with_node(_from_noisy(node, wider, parents=[*node.parents, parent]))
    table = np.repeat(_weights(node)[..., None], count, axis=-1)
    return network.with_node(_with_weights(node, table, parents=[*node.parents, parent]))


@of_a_plain_network
def remove_arc(network: Network, parent: str, child: str) -> Network:
    """The child's rows are averaged, weighted by the parent's prior marginal."""
    if network[parent].name not in network[child].parents:
        raise InvalidArgument(f"There is no arc from {parent!r} to {child!r}.")
    return network.with_node(_averaged(network[child], parent, _marginal(network, parent)))


@of_a_plain_network
def add_state(network: Network, name: str, state: str) -> Network:
    """The new state has probability zero, and its rows in the children are uniform.

    In a noisy-MAX child it has no effect.
    """
    node = network[name]

    def grown(owner: Node, axis: int, fill: float, **changes: Any) -> Node:
        _require_room(owner, 1 + 1 / len(node.states))
        if noisy := owner.noisy:
            rows = (*noisy.draws[axis - 1], noisy.off) if axis else ()
            return _from_noisy(
                owner, noisy.with_draws(axis - 1, rows) if axis else noisy.with_state(), **changes
            )
        weights = _weights(owner)
        new = np.full_like(
            weights.take([0], axis), log(np.array(fill)) if owner.underflows else fill
        )
        return _with_weights(owner, np.concatenate([weights, new], axis), **changes)

    children = [grown(n, 1 + n.parents.index(name), 1) for n in network if name in n.parents]
    numbers = _kept_numbers(node, [*range(len(node.states)), None])
    own = grown(node, 0, 0, states=[*node.states, state], **numbers)
    return network.with_node(
        _relabelled(own, len(node.states), state) if own.intervals else own, *children
    )


@of_a_plain_network
def remove_state(network: Network, name: str, state: str) -> Network:
    """The other states share its probability in proportion; equally, where it had all of it."""
    node = network[name]
    at = node.index(state)
    if len(node.states) == 1:
        raise InvalidNetwork(f"Node {name!r} needs at least one state.")
    rest = np.delete(_weights(node), at, axis=0)
    rest = np.where(np.delete(node.log_table, at, axis=0).max(axis=0) > -np.inf, rest, 1)
    states = node.states[:at] + node.states[at + 1 :]
    default = node.default if node.default in states else None

    def shrunk(child: Node, axis: int) -> Node:
        if noisy := child.noisy:
            rows = noisy.draws[axis]
            return _from_noisy(child, noisy.with_draws(axis, rows[:at] + rows[at + 1 :]))
        return _with_weights(child, np.delete(_weights(child), at, 1 + axis))

    children = [shrunk(it, it.parents.index(name)) for it in network if name in it.parents]
    changes = _kept_numbers(node, [n for n in range(len(node.states)) if n != at])
    changes |= {"states": states, "default": default}
    if node.noisy:
        return network.with_node(
            _from_noisy(node, node.noisy.without_state(at), **changes), *children
        )
    return network.with_node(_with_weights(node, rest, **changes), *children)


@of_a_plain_network
def rename_state(network: Network, name: str, state: str, new_state: str) -> Network:
    """A state keeps its numbers, unless the new name spells others. Its neighbours then follow."""
    node = network[name]
    return network.with_node(_relabelled(node, node.index(state), new_state))


@of_a_plain_network
def set_rows(network: Network, name: str, rows: Mapping[int, ArrayLike]) -> Network:
    """Rows of weights by number, counting the parents' states with the last parent fastest."""
    node = network[name]
    table = _weights(node).reshape(len(node.states), -1).copy()
    for row, weights in rows.items():
        if not 0 <= row < table.shape[1] or np.shape(weights) != (len(table),):
            raise InvalidArgument(
                f"Node {name!r} has rows 0 to {table.shape[1] - 1}, each of {len(table)} numbers."
            )
        checked = Node(name, node.states, weights)
        table[:, row] = checked.log_table if node.underflows else checked.table
    return network.with_node(_with_weights(node, table.reshape(node.table.shape)))


@of_a_plain_network
def set_probability(
    network: Network, name: str, state: str, probability: float, given: Sequence[object] = ()
) -> Network:
    """P(state | a state of each parent). The rest of the row keeps its proportions."""
    node = network[name]
    if len(given) != len(node.parents):
        raise InvalidArgument(f"Give a state for each parent of {name!r}: {node.parents}.")
    place = [network[parent].index(it) for parent, it in zip(node.parents, given, strict=True)]
    row = int(np.ravel_multi_index(place, node.table.shape[1:])) if place else 0
    return set_entry(network, name, row, node.index(state), probability)


@of_a_plain_network
def set_entry(network: Network, name: str, row: int, state: int, probability: float) -> Network:
    """As `set_probability`, with the row numbered as in `set_rows` and the state by position."""
    node = network[name]
    if not 0 <= probability <= 1 or (len(node.states) == 1 and probability != 1):
        raise InvalidArgument(f"{probability!r} cannot be a probability in the table of {name!r}.")
    values = node.table.reshape(len(node.states), -1)[:, row].copy()
    others = np.arange(len(values)) != state
    shares = values[others] if values[others].any() else np.ones(others.sum())
    values[others], values[state] = (1 - probability) * (shares / shares.sum()), probability
    return set_rows(network, name, {row: values})


def noisy_or(
    network: Network,
    name: str,
    effect: str,
    causes: Mapping[str, tuple[str, float]],
    leak: float = 0.0,
) -> Network:
    """P(effect) = 1 - (1 - leak) * the product of (1 - strength) over the causes present.

    `causes` gives some parents' causing state and strength. The node must have two states.
    """
    node = network[name]
    if len(node.states) != 2 or not set(causes) <= set(node.parents):
        raise InvalidArgument(
            f"A noisy-OR needs two states in {name!r}, and its parents as causes."
        )
    if not all(0 <= chance <= 1 for chance in [leak, *(it for _, it in causes.values())]):
        raise InvalidArgument("The strengths and the leak of a noisy-OR must be from 0 to 1.")
    order = node.index(effect), 1 - node.index(effect)
    draws = [np.zeros(size) for size in node.table.shape[1:]]
    for parent, (state, strength) in causes.items():
        draws[node.parents.index(parent)][network[parent].index(state)] = strength
    rows = [np.stack([it, 1 - it], -1)[..., order] for it in (*draws, np.array(leak))]
    return noisy_max(network, name, NoisyMax.of(rows[:-1], rows[-1], order))


@of_a_plain_network
def noisy_max(network: Network, name: str, parameters: NoisyMax) -> Network:
    """The node keeps the parameters, until an entry of its table is set."""
    if not parameters.fits(network[name].table.shape):
        raise InvalidArgument(
            f"A noisy-MAX needs a distribution over the states of {name!r} for each state of each "
            "parent, and for the leak."
        )
    return network.with_node(_from_noisy(network[name], parameters))


@of_a_plain_network
def set_numbers(network: Network, name: str, levels: Sequence[float]) -> Network:
    """A value for each state, or the edges of their intervals, which are one more; or none."""
    node = network[name]
    if len(levels) not in (0, count := len(node.states), count + 1):
        raise InvalidArgument(
            f"{name!r} takes {count} values or {count + 1} edges, not {len(levels)}."
        )
    if len(levels) > count:
        percent = bool(node.scale and node.scale.percent)
        numbered = node.replace(intervals=between_levels([*map(float, levels)], percent))
    else:
        numbered = node.replace(values=levels if len(levels) else None)
    if len(levels) and numbered.scale is None:
        raise InvalidArgument(f"The names of the states of {name!r} spell other numbers.")
    return network.with_node(numbered)


@of_a_plain_network
def describe_arc(network: Network, parent: str, child: str, text: str) -> Network:
    node = network[child]
    if parent not in node.parents:
        raise InvalidArgument(f"There is no arc from {parent!r} to {child!r}.")
    return network.with_node(
        node.replace(arc_descriptions=(*node.arc_descriptions, (parent, text)))
    )


def _from_noisy(node: Node, noisy: NoisyMax, **changes: Any) -> Node:
    return node.replace(table=noisy.table(), noisy=noisy, **changes)


def _relabelled(node: Node, at: int, name: str) -> Node:
    states = [*node.states[:at], name, *node.states[at + 1 :]]
    default = name if node.default == node.states[at] else node.default
    renamed = node.replace(states=states, default=default)
    if not (before := _intervals(node)):
        return renamed
    old, new, intervals = before[at], spelled_interval(name), list(before)
    if old and new and new.low == new.high and old.low < old.high:
        new = None  # a rank or a code
    if old and not new and _hints_at_other_edges(name, old):
        raise InvalidArgument(
            f"This state of {node.name!r} stands for {old.label}, so it cannot be named {name!r}. "
            "To move an edge, give the range alone, such as '<5' or '5 to 9'."
        )
    if new is None or (old and new.agrees_with(old)):
        # The names may no longer tell the edges.
        is_told = node.values or _intervals(renamed) == before
        return renamed if is_told else renamed.replace(intervals=intervals)
    if old and node.counts is not None:
        raise InvalidArgument(
            f"The table of {node.name!r} was learned with this state as {old.label}, so it cannot "
            f"be named {name!r}. Give it a name without numbers, or learn again with other bins."
        )
    is_by_names = not (node.intervals or node.values)
    if is_by_names and (old is None or all(_intervals(renamed) or [None])):
        return renamed
    if node.values and new.low == new.high:
        return renamed.replace(values=[*node.values[:at], new.low, *node.values[at + 1 :]])
    if old is None:
        new = settled([new])[0]
    elif None in new:
        new = new._replace(holds_low=old.holds_low, holds_high=old.holds_high)
    intervals[at], old = new, old or new
    for other, it in enumerate(before):
        if it and other != at and it.low < it.high:
            if it.low == old.high:
                it = it._replace(low=new.high, holds_low=not new.holds_high)
            if it.high == old.low:
                it = it._replace(high=new.low, holds_high=not new.holds_low)
            if it != intervals[other] and _hints_at_other_edges(states[other], it):
                states[other] = it.label
            intervals[other] = it
    known = [*filter(None, intervals)]
    if any(it.is_empty or it.percent != new.percent for it in known) or Scale(known).overlaps:
        raise InvalidArgument(
            f"The range {name!r} does not fit among the other states of {node.name!r}, which "
            f"are {', '.join(it.label for it in before if it and it != old)}."
        )
    default = None if node.default is None else states[node.index(node.default)]
    return node.replace(states=states, default=default, intervals=intervals)


def _intervals(node: Node) -> tuple[Interval | None, ...] | None:
    return node.intervals or (node.scale.intervals if node.scale else None)


def _hints_at_other_edges(name: str, interval: Interval) -> bool:
    """Also where words keep a name from spelling a range, as in "<3 days"."""
    if spelled := spelled_interval(name):
        return spelled.low < spelled.high and not spelled.agrees_with(interval)
    is_range = re.search(r"[<>≤≥]|\d *(\+|(-|to) *\d)", name)
    numbers = {parse_number(it, ".") for it in re.findall(r"\d+(?:[.,]\d+)*", name)}
    return bool(is_range and numbers - {abs(interval.low), abs(interval.high)})


def _kept_numbers(node: Node, kept: Sequence[int | None]) -> dict[str, Any]:
    """For these states, by their old positions. A new one stands for no number."""
    if node.values and None not in kept:
        return {"values": [node.values[at] for at in kept if at is not None]}
    if None in kept and not (node.intervals or node.values):
        return {}  # the names go on telling them
    old = None if node.scale and node.scale.overlaps else _intervals(node)
    intervals = [None if at is None else old[at] for at in kept] if old else []
    return {"intervals": intervals if any(intervals) else None}


def _weights(node: Node) -> Floats:
    """Logs only where they are needed, since they would change the last digits of the rest."""
    return node.log_table if node.underflows else node.table


def _with_weights(node: Node, weights: Floats, **changes: Any) -> Node:
    return node.replace(**{"log_table" if node.underflows else "table": weights}, **changes)


def _marginal(network: Network, name: str) -> Floats:
    try:
        return JunctionTree(network, _MARGINAL_BYTES).joint([name])
    except TooLarge:
        return np.ones(len(network[name].states))


def _averaged(node: Node, parent: str, shares: Floats) -> Node:
    if node.noisy:
        fewer = node.noisy.averaged(node.parents.index(parent), shares)
        return _from_noisy(node, fewer, parents=[it for it in node.parents if it != parent])
    weights = np.moveaxis(_weights(node), 1 + node.parents.index(parent), -1)
    if (weights == weights[..., :1]).all():
        table = weights[..., 0]
    else:
        table = log_sum_exp(weights + log(shares), -1) if node.underflows else weights @ shares
    return _with_weights(node, table, parents=[it for it in node.parents if it != parent])


def _require_room(node: Node, growth: float) -> None:
    if node.table.size * growth > MOST_ENTRIES:
        raise TooLarge(
            f"The table of {node.name!r} would have {node.table.size * growth:,.0f} entries, and "
            f"the limit for an edit is {MOST_ENTRIES:,}."
        )
