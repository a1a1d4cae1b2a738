"""Networks to and from the objects of pgmpy and pyAgrum, and to networkx.

Each library is imported by the function that needs it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..engine.errors import InvalidArgument, InvalidNetwork
from ..engine.model.composite import require_plain
from ..engine.model.network import Network
from ..engine.model.node import Node
from .parsing.families import far_from_one, row_name, wrong_sum
from .parsing.learned import scale_details
from .parsing.runs import point, refuse_underflow

_DETAILS = ("title", "description", "position", "default")


def to_networkx(network: Network) -> Any:
    """A `DiGraph` whose nodes have their states, parents, table and details as attributes.

    >>> from bnexplorer import sample_model
    >>> graph = to_networkx(sample_model("asia"))
    >>> list(graph.successors("smoke")), graph.nodes["smoke"]["states"]
    (['lung', 'bronc'], ('yes', 'no'))
    """
    import networkx

    require_plain(network)
    graph: Any = networkx.DiGraph(name=network.name, description=network.description)
    for node in network:
        keys = ("states", "parents", "table", *_DETAILS)
        graph.add_node(
            node.name, **{key: getattr(node, key) for key in keys}, **scale_details(node)
        )
    graph.add_edges_from(_arcs(network))
    return graph


def to_pgmpy(network: Network) -> Any:
    """A `DiscreteBayesianNetwork`, with the nodes' details as attributes of its graph."""
    from pgmpy.factors.discrete import TabularCPD  # type: ignore[import]
    from pgmpy.models import DiscreteBayesianNetwork  # type: ignore[import]

    require_plain(network)
    refuse_underflow(network, "pgmpy")
    model = DiscreteBayesianNetwork()
    model.graph.update(name=network.name, description=network.description)
    model.add_nodes_from(network.names)
    model.add_edges_from(_arcs(network))
    for node in network:
        details = {key: getattr(node, key) for key in _DETAILS} | scale_details(node)
        model.nodes[node.name].update({k: v for k, v in details.items() if v not in (None, "")})
        size, *sizes = node.table.shape
        states = {name: list(network[name].states) for name in (node.name, *node.parents)}
        rows = node.table.reshape(size, -1).copy()
        model.add_cpds(
            TabularCPD(node.name, size, rows, [*node.parents] or None, sizes or None, states)
        )
    return model


def from_pgmpy(model: Any) -> Network:
    """From a `DiscreteBayesianNetwork` with all its tables. Names of any type become text."""
    if not hasattr(model, "get_cpds") or "Dynamic" in type(model).__name__:
        raise InvalidArgument(f"Give a discrete Bayesian network, not a {type(model).__name__}.")
    cpds = {cpd.variable: cpd for cpd in model.get_cpds()}
    for name in model.nodes:
        if not hasattr(cpds.get(name), "state_names"):
            raise InvalidNetwork(f"Node {name!r} has no discrete table.")
    states = {name: list(cpds[name].state_names[name]) for name in model.nodes}
    nodes = []
    for name, attributes in model.nodes.items():
        cpd = cpds[name]
        parents = cpd.variables[1:]
        if set(parents) != set(model.predecessors(name)):
            raise InvalidNetwork(f"Node {name!r}: its table and the graph give different parents.")
        table = np.asarray(cpd.values, dtype=float)
        for axis, parent in enumerate(parents, 1):
            table = table.take(_places(name, parent, cpd.state_names[parent], states), axis)
        details = {key: attributes[key] for key in _DETAILS if key in attributes}
        if isinstance(details.get("position"), str):  # as pgmpy's readers leave it
            details["position"] = point([details["position"]])
        details |= {k: attributes[k] for k in ("bins", "intervals", "values") if k in attributes}
        nodes.append(_node(name, table, parents, states, details))
    return Network(nodes, str(model.name or ""), model.graph.get("description", ""))


def to_pyagrum(network: Network) -> Any:
    """A `BayesNet`. It has one text for a node, which takes the description or else the title."""
    import pyagrum  # type: ignore[import]

    require_plain(network)
    refuse_underflow(network, "pyAgrum")
    model = pyagrum.BayesNet(network.name)
    for node in network:
        variable = pyagrum.LabelizedVariable(node.name, node.description or node.title, 0)
        for state in node.states:
            variable.addLabel(state)
        model.add(variable)
    for node in network:
        for parent in node.parents:
            model.addArc(parent, node.name)
        # pyAgrum's first variable is the fastest, and it has the parents in the order added.
        model.cpt(node.name).fillWith(node.table.ravel("F").tolist())
    return model


def from_pyagrum(model: Any) -> Network:
    """From a `BayesNet`."""
    if not hasattr(model, "cpt") or hasattr(model, "utility"):
        raise InvalidArgument(f"Give a BayesNet, not a {type(model).__name__}.")
    variables = [model.variable(number) for number in sorted(model.nodes())]
    states = {variable.name(): variable.labels() for variable in variables}
    nodes = []
    for variable in variables:
        name, text = variable.name(), variable.description()
        cpt = model.cpt(name)
        details = {"description": "" if text == name else text}
        nodes.append(_node(name, cpt.toarray().T, cpt.names[1:], states, details))
    return Network(nodes, model.propertyWithDefault("name", ""))


def _arcs(network: Network) -> list[tuple[str, str]]:
    return [(parent, node.name) for node in network for parent in node.parents]


def _places(name: Any, parent: Any, listed: Sequence[Any], states: dict[Any, Any]) -> list[int]:
    """Each of pgmpy's tables has its own list of a parent's states, which may be in any order."""
    places = {state: place for place, state in enumerate(listed)}
    if places.keys() != set(states[parent]):
        raise InvalidNetwork(
            f"Node {name!r} gives its parent {parent!r} the states {list(listed)}, "
            f"but the parent has {states[parent]}."
        )
    return [places[state] for state in states[parent]]


def _node(
    name: Any,
    table: ArrayLike,
    parents: Sequence[Any],
    states: dict[Any, Any],
    details: dict[str, Any],
) -> Node:
    totals = np.asarray(table, dtype=float).sum(axis=0).ravel()
    for row in np.flatnonzero(far_from_one(totals))[:1].tolist():
        which = row_name(row, [(parent, states[parent]) for parent in parents])
        raise InvalidNetwork(f"Node {name!r}: {wrong_sum(which, totals[row])}.")
    return Node(str(name), states[name], table, map(str, parents), _as_typed=False, **details)
