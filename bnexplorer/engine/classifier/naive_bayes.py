"""The classifier as an immutable value, and how counts become one."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InvalidArgument, InvalidNetwork
from ..model.composite import require_plain
from ..model.display import Displayed
from ..model.network import Network
from ..model.node import Node
from ..smoothing import Rule, checked_counts, checked_weight, class_prior, smooth, sparse_rows
from .counts import CLASS_NODE, Counts, check_known, check_layout
from .packed import PackedTables
from .posterior import LogTables
from .redundancy import suggested_alphas


@dataclass(frozen=True, init=False, eq=False, repr=False)
class NaiveBayes(Displayed):
    """P(class) and, for each data node, P(value | class). States are named "0", "1", ...

    prior: one probability a class.
    tables: for each data node, in order, probabilities with axes (value, class).
    defaults: for some data nodes, the state that stands in for a missing value.
    weights: the prior and the tables as they were given, before any scaling.

    >>> counts = Counts("spam", [90, 10], {"link": [[80, 1], [20, 9]]})
    >>> NaiveBayes.from_counts(counts).predict_proba([[1], [-1]]).round(3).tolist()
    [[0.667, 0.333], [0.9, 0.1]]
    """

    id: str
    prior: Floats
    tables: Mapping[str, Floats]
    defaults: Mapping[str, str]
    weights: tuple[Floats, ...]
    _network: Network

    def __init__(
        self,
        id: str,
        prior: ArrayLike,
        tables: Mapping[str, ArrayLike],
        defaults: Mapping[str, object] | None = None,
    ) -> None:
        weights = checked_counts(prior, "The prior")
        columns = {name: checked_counts(t, f"The table of {name!r}") for name, t in tables.items()}
        check_layout(weights, columns)
        defaults = defaults or {}
        check_known(defaults, columns, "defaults")
        root = Node(CLASS_NODE, range(len(weights)), weights)
        nodes = [
            Node(name, range(len(table)), table, [CLASS_NODE], default=defaults.get(name))
            for name, table in columns.items()
        ]
        self._adopt(Network([root, *nodes], name=id), (weights, *columns.values()))

    @classmethod
    def from_counts(
        cls,
        counts: Counts,
        alpha: float | Mapping[str, float] = 0.0,
        pseudocounts: float | None = None,
        defaults: Mapping[str, object] | None = None,
        fallback: "NaiveBayes | None" = None,
        rule: Rule = "blend",
    ) -> "NaiveBayes":
        """Smooth each data node's counts; see `smoothing.smooth` for the rules.

        `alpha` is one number, or a number by node with 0 for the rest. With a `fallback`, each
        sparse row is copied from that model as it is. The prior is never smoothed or copied.
        """
        if not isinstance(counts, Counts):
            raise InvalidArgument(f"Give Counts, as load_counts returns them, not {counts!r}.")
        if not isinstance(alpha, Mapping):
            alpha = dict.fromkeys(counts.tables, checked_weight(alpha, "alpha"))
        check_known(alpha, counts.tables, "alpha")
        tables = {}
        for name, cells in counts.tables.items():
            weight = checked_weight(alpha.get(name, 0), f"The alpha of {name!r}")
            tables[name] = node_table(name, cells, weight, pseudocounts, fallback, rule)
        return cls(counts.id, class_prior(counts.classes, rule), tables, defaults)

    @classmethod
    def from_network(cls, network: Network) -> "NaiveBayes":
        """A network in which one node is the only parent of all others. Its names are kept."""
        require_plain(network)
        if not isinstance(network, Network) or not len(network):
            raise InvalidArgument(f"Give a Network with a class node, not {network!r}.")
        children = network.structure.children
        roots = [node for node in network if not node.parents]
        root = max(roots, key=lambda node: len(children[network.index(node.name)]))
        nodes = [node for node in network if node is not root]
        for node in nodes:
            if node.parents != (root.name,):
                found = ", ".join(map(repr, node.parents)) or "none"
                raise InvalidNetwork(
                    f"This is not a naive Bayes network: the only parent of {node.name!r} must be "
                    f"the class node {root.name!r}, but its parents are {found}."
                )
        model = object.__new__(cls)
        ordered = Network([root, *nodes], network.name, network.description)
        model._adopt(ordered, tuple(node.table for node in ordered))
        return model

    @property
    def names(self) -> tuple[str, ...]:
        """The data nodes, in the order of the columns that `predict_proba` takes."""
        return tuple(self.tables)

    def predict_proba(self, codes: ArrayLike) -> Floats:
        """P(class | row) with axes (row, class), from values with axes (row, data node).

        A missing value, -1, takes the node's default or is left out. An impossible row is NaN.
        """
        return self._log_tables.posteriors(codes)

    def evaluate_packed(self, packed: Any, start: int = 0, out: Floats | None = None) -> Floats:
        """P(last class | row) for each row of bytes, a uint8 array or a memory map; see `pack`.

        Rows before `start` are not read. They are NaN in a new array, and untouched in `out`.
        """
        return self._packed_tables.evaluate(packed, start, out)

    def suggest_alphas(self, codes: ArrayLike) -> dict[str, float]:
        """From cases as `predict_proba` takes them: larger for nodes that repeat others."""
        alphas = suggested_alphas(codes, self._log_tables.sizes, self.names)
        return dict(zip(self.names, alphas.tolist(), strict=True))

    def with_defaults(self, defaults: Mapping[str, object]) -> "NaiveBayes":
        """With these nodes' defaults set, or taken away by None."""
        check_known(defaults, self.tables, "defaults")
        nodes = [self._network[name].replace(default=state) for name, state in defaults.items()]
        model = object.__new__(NaiveBayes)
        model._adopt(self._network.with_node(*nodes), self.weights)
        return model

    def to_network(self) -> Network:
        """The same model as a network: the class node, then the data nodes with defaults."""
        return self._network

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NaiveBayes) and self._network == other._network

    def __hash__(self) -> int:
        return hash(self._network)

    def __repr__(self) -> str:
        return f"<NaiveBayes {self.id!r}: {len(self.prior)} classes, {len(self.tables)} data nodes>"

    def _adopt(self, network: Network, weights: tuple[Floats, ...]) -> None:
        root, *nodes = network
        vars(self).update(
            id=network.name,
            prior=root.table,
            tables={node.name: node.table for node in nodes},
            defaults={node.name: node.default for node in nodes if node.default is not None},
            weights=weights,
            _network=network,
        )

    @cached_property
    def _log_tables(self) -> LogTables:
        root, *nodes = self._network
        return LogTables(root, nodes)

    @cached_property
    def _packed_tables(self) -> PackedTables:
        return PackedTables(self._log_tables)


def node_table(
    name: str,
    cells: Floats,
    alpha: float | Floats,
    pseudocounts: float | None,
    fallback: NaiveBayes | None,
    rule: Rule,
) -> Floats:
    """One node's counts smoothed, with its sparse rows taken from the fallback."""
    table = smooth(cells, alpha, pseudocounts, rule)
    if fallback is None:
        return table
    if not isinstance(fallback, NaiveBayes):
        raise InvalidArgument(f"The fallback must be a NaiveBayes model, not {fallback!r}.")
    if name not in fallback.tables:
        raise InvalidArgument(f"The fallback model has no node {name!r}.")
    if fallback.tables[name].shape != cells.shape[:2]:
        raise InvalidArgument(
            f"Node {name!r} has (values, classes) = {cells.shape[:2]} in the counts, "
            f"but {fallback.tables[name].shape} in the fallback model."
        )
    return np.where(sparse_rows(cells, rule), fallback.tables[name].reshape(cells.shape), table)
