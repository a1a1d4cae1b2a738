"""One call from a network and evidence to beliefs."""

from dataclasses import replace

from ..errors import NotConverged, Remedy, unknown_name
from ..exact import DEFAULT_MEMORY_LIMIT, JunctionTree
from ..loopy import LoopyBP
from ..loopy.convergence import DEFAULT_MAX_STEPS, DEFAULT_TOLERANCE
from ..model.beliefs import Beliefs
from ..model.evidence import Evidence
from ..model.network import Network

METHODS = ("exact", "loopy")


def infer(
    network: Network,
    evidence: Evidence | None = None,
    method: str = "exact",
    *,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    damping: float = 0.0,
    schedule: str = "synchronous",
    max_steps: int = DEFAULT_MAX_STEPS,
    tolerance: float = DEFAULT_TOLERANCE,
) -> Beliefs:
    """P(node | evidence) for every node.

    `memory_limit` (bytes) applies to the exact method and the other settings to "loopy". That is
    approximate around loops, and raises NotConverged rather than return unsettled beliefs.
    """
    if checked_method(method) == "exact":
        return JunctionTree(network, memory_limit).beliefs(evidence)
    loopy = LoopyBP(network, evidence, damping, schedule)
    outcome = loopy.run(max_steps, tolerance)
    if outcome.status != "converged":
        raise NotConverged(f"Loopy BP is {outcome}.").advising(
            *[Remedy("damping", 0.5, "to calm the messages")] * (not damping),
            Remedy("schedule", None, "to send them in another order"),
            *[Remedy("max_steps", None, "to go on for longer")] * (not outcome.period),
            Remedy("method", "exact", "for exact beliefs"),
        )
    return replace(loopy.beliefs(), approximate=network.structure.has_loop)


def checked_method(method: str) -> str:
    if method not in METHODS:
        raise unknown_name(f"There is no method {method!r}", method, METHODS)
    return method
