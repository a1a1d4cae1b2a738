"""Models to and from their entries in a scene."""

from math import prod
from typing import Any

import numpy as np
from msgspec import convert
from msgspec.structs import astuple

from ...engine.arrays import Floats
from ...engine.classifier import Counts, NaiveBayes
from ...engine.decisions.model import AnyNode, Decision, Utility, simplest
from ...engine.decisions.model import details as details_of
from ...engine.errors import FormatError, unknown_name
from ...engine.model.composite import graph_of
from ...engine.model.network import Network
from ...engine.model.node import Node
from ...engine.temporal.model import DynamicNetwork
from ...scene import Model
from .. import limits
from ..parsing.learned import scale_details
from .schema import CountsEntry, ModelEntry, NetworkEntry, NodeEntry, NoisyEntry

_DETAILS = ("title", "description", "position", "default")


def model_entry(model: Model) -> ModelEntry:
    if isinstance(model, Counts):
        tables = {name: table.T.tolist() for name, table in model.tables.items()}
        counts = CountsEntry(id=model.id, classes=model.classes.tolist(), tables=tables)
        return ModelEntry(counts=counts)
    if isinstance(model, NaiveBayes):
        return ModelEntry(classifier=model_entry(model.to_network()).network)
    nodes = [_node_entry(node) for node in model]
    network = NetworkEntry(
        name=model.name, description=model.description, nodes=nodes, recipe=graph_of(model).recipe
    )
    if isinstance(model, DynamicNetwork):
        network.slices, network.static = model.slices, [*model.static]
        network.transitions = [*map(_node_entry, model.transitions)]
    return ModelEntry(network=network)


def model_from(entry: ModelEntry) -> Model:
    if entry.classifier:
        return NaiveBayes.from_network(_network_from(entry.classifier))
    if entry.counts:
        for name, rows in entry.counts.tables.items():
            if len(set(map(len, rows))) != 1:
                raise FormatError(f"The counts of {name!r} need rows of equal length.")
        tables = {name: np.transpose(rows) for name, rows in entry.counts.tables.items()}
        return Counts(entry.counts.id, entry.counts.classes, tables)
    assert entry.network is not None
    return _network_from(entry.network)


def _network_from(entry: NetworkEntry) -> Any:
    sizes = {node.name: len(node.states) or 1 for node in entry.nodes}
    nodes = [_node_from(node, sizes) for node in entry.nodes]
    if entry.slices is not None:
        later = [_node_from(it, _with_earlier(sizes, it.parents)) for it in entry.transitions]
        return DynamicNetwork(
            nodes, later, entry.static, entry.slices, entry.name, entry.description
        )
    if entry.transitions or entry.static:
        raise FormatError('A network with "transitions" or "static" nodes needs "slices".')
    model = simplest(nodes, entry.name, entry.description)
    return (
        model.replace(recipe=entry.recipe) if entry.recipe and isinstance(model, Network) else model
    )


def _with_earlier(sizes: dict[str, int], parents: list[str]) -> dict[str, int]:
    stems = {parent: parent.rpartition("[-")[0] for parent in parents}
    return {parent: sizes[stem] for parent, stem in stems.items() if stem in sizes} | sizes


def _node_entry(node: AnyNode) -> NodeEntry:
    if not isinstance(node, Node):
        own: dict[str, Any] = {"kind": "decision", "states": [*node.states]}
        if isinstance(node, Utility):
            own = {"kind": "utility", "table": node.table.ravel().tolist(), "weight": node.weight}
        return NodeEntry(name=node.name, parents=[*node.parents], **own, **details_of(node))
    details = {key: getattr(node, key) for key in _DETAILS} | scale_details(node)
    entry = NodeEntry(name=node.name, states=[*node.states], parents=[*node.parents], **details)
    if node.underflows:
        logs = np.moveaxis(node.log_table, 0, -1).ravel().tolist()
        entry.log_table = [None if log == -np.inf else log for log in logs]
    else:
        entry.table = np.moveaxis(node.table, 0, -1).ravel().tolist()
    if node.counts is not None:
        entry.counts = np.moveaxis(node.counts, 0, -1).ravel().tolist()
    if node.prior is not None:
        entry.prior = np.moveaxis(node.prior, 0, -1).ravel().tolist()
    entry.experience = None if node.experience is None else node.experience.ravel().tolist()
    entry.noisy = convert(node.noisy._asdict(), NoisyEntry) if node.noisy else None
    entry.arc_descriptions = dict(node.arc_descriptions)
    return entry


def _node_from(entry: NodeEntry, sizes: dict[str, int]) -> AnyNode:
    name = entry.name
    if len(entry.parents) > limits.MAX_PARENTS:
        raise FormatError(f"Node {name!r} has over the limit of {limits.MAX_PARENTS} parents.")
    for parent in entry.parents:
        if parent not in sizes:
            raise unknown_name(f"Node {name!r} has the unknown parent {parent!r}", parent, sizes)
    looks = {key: getattr(entry, key) for key in _DETAILS[:3]}
    if entry.kind == "utility":
        return Utility(name, entry.table or [], entry.parents, weight=entry.weight, **looks)
    if not entry.states:
        raise FormatError(f"Node {name!r} needs its states.")
    if entry.kind == "decision":
        return Decision(name, entry.states, entry.parents, **looks)
    if (entry.table is None) == (entry.log_table is None):
        raise FormatError(f"Node {name!r} needs a table or a log_table, and not both.")
    numbers = entry.table or [-np.inf if log is None else log for log in entry.log_table or ()]
    shape = [*(sizes[parent] for parent in entry.parents), len(entry.states)]

    def table(numbers: list[float], what: str) -> Floats:
        if len(numbers) != prod(shape):
            raise FormatError(
                f"The {what} of {name!r} must be {prod(shape):,} numbers, not {len(numbers):,}."
            )
        return np.moveaxis(np.reshape(numbers, shape), -1, 0)

    make = Node if entry.table else Node.from_log_table
    details = {key: getattr(entry, key) for key in (*_DETAILS, "bins", "intervals", "values")}
    details |= {
        key: table(it, key)
        for key in ("counts", "prior")
        if (it := getattr(entry, key)) is not None
    }
    details |= {"experience": entry.experience, "arc_descriptions": entry.arc_descriptions}
    details["noisy"] = entry.noisy and astuple(entry.noisy)
    return make(
        name, entry.states, table(numbers, "table"), entry.parents, _as_typed=False, **details
    )
