"""Exact beliefs, from a junction tree."""

from typing import Any

from ..exact.job import DEFAULT_MEMORY_LIMIT, checked_memory_limit
from ..exact.junction_tree import JunctionTree
from ..model.beliefs import Beliefs
from ..model.evidence import Evidence
from ..model.network import Network
from .protocol import Method, Parameter

MEMORY_LIMIT = Parameter("memory_limit", DEFAULT_MEMORY_LIMIT, "refuse a query that needs more")


def _infer(network: Network, evidence: Evidence | None, memory_limit: float) -> Beliefs:
    return JunctionTree(network, memory_limit).beliefs(evidence)


def _rows(network: Network, targets: list[int], memory_limit: float) -> Any:
    from ..batch.exact import ExactRows  # a single query need not import it

    return ExactRows(network, targets, checked_memory_limit(memory_limit))


METHOD = Method(
    "exact",
    "Exact",
    _infer,
    (MEMORY_LIMIT,),
    rows=_rows,
)
