"""Decide whether findings are possible, and if not, which of them are at fault."""

from collections.abc import Callable

import numpy as np

from ..model.evidence import Findings, impossible
from ..model.network import Network
from .job import Job
from .propagation import POSSIBILITIES, propagate


def require_possible(network: Network, findings: Findings, memory_limit: float) -> None:
    """Raise ImpossibleEvidence, naming a minimal set, if the findings have probability zero.

    A set of findings that cannot be judged within the limit counts as possible.
    """

    def clash(nodes: list[int]) -> bool:
        return _shown_impossible(network, findings.only(nodes), memory_limit)

    if findings.nodes and clash(findings.nodes):
        raise impossible(network, findings.only(minimal_conflict(findings.nodes, clash)))


def minimal_conflict(suspects: list[int], clash: Callable[[list[int]], bool]) -> list[int]:
    """A part of the clashing `suspects` that needs all its members (Junker's QuickXplain)."""

    def search(assumed: list[int], candidates: list[int], assumed_grew: bool) -> list[int]:
        if assumed_grew and clash(assumed):
            return []
        if len(candidates) <= 1:
            return candidates
        first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        from_second = search(assumed + first, second, True)
        return search(assumed + from_second, first, bool(from_second)) + from_second

    return search([], suspects, False)


def _shown_impossible(network: Network, findings: Findings, memory_limit: float) -> bool:
    structure = network.structure
    # A table without zeros allows anything, so it puts no demand on the nodes above it.
    reached = set(findings.nodes)
    unvisited, constraining = list(reached), []
    while unvisited:
        node = unvisited.pop()
        has_zeros = not network.nodes[node].table.all()
        if has_zeros or (node in findings.likelihoods and not findings.likelihoods[node].all()):
            constraining.append(node)
        if has_zeros:
            unvisited.extend(set(structure.parents[node]) - reached)
            reached.update(structure.parents[node])
    job = Job(structure, constraining, findings.observed)
    if job.bytes > memory_limit:
        return False
    slots = propagate(job.plan, job.factors(network, findings, POSSIBILITIES), POSSIBILITIES)
    return not np.all([slots[total] for total in job.plan.totals])
