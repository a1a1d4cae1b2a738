"""Exact answers for one case at a time."""

from collections.abc import Sequence
from math import fsum, log
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats, log_sum_exp
from ..errors import InvalidArgument
from ..model.beliefs import Beliefs
from ..model.display import Displayed
from ..model.evidence import Evidence, Findings, impossible, resolve
from ..model.network import Network
from ..text.phrases import counted
from .conflicts import require_possible
from .job import DEFAULT_MEMORY_LIMIT, Job, checked_memory_limit
from .planner import compiled, marginal_jobs
from .propagation import BEST_LOGS, LOGS, PROBABILITIES, SAFE_TOTAL, best_assignment, propagate

if TYPE_CHECKING:
    from ..textbook import Factor
    from ..textbook.cliques import CliqueTree


class JunctionTree(Displayed):
    """A network compiled for exact queries. It keeps no findings, so threads can share it.

    A query that would need more than `memory_limit` bytes raises TooLarge before taking them.
    Findings that cannot all hold raise ImpossibleEvidence.
    """

    def __init__(self, network: Network, memory_limit: float = DEFAULT_MEMORY_LIMIT) -> None:
        self.network = network
        self.memory_limit = checked_memory_limit(memory_limit)
        self._whole = compiled(network.structure)
        self.bytes_needed = self._whole.bytes
        """Memory for one pass over the whole tree. Findings and pruning can only lower it."""

    @property
    def shape(self) -> "CliqueTree":
        from ..textbook.cliques import clique_tree  # which builds on this package

        return clique_tree(self.network.structure)

    @property
    def cliques(self) -> list[tuple[str, ...]]:
        """The maximal cliques of the triangulated moral graph. The first is the tree's root."""
        return [*map(self._names, self.shape.cliques)]

    @property
    def separators(self) -> dict[tuple[int, int], tuple[str, ...]]:
        """The tree's edges, as two places in `cliques`, each with the nodes that its ends share."""
        shape = self.shape
        edges = list(enumerate(shape.above))[1:]
        return {(upper, lower): self._names(shape.separator(lower)) for lower, upper in edges}

    def __repr__(self) -> str:
        sizes = [*map(len, self.shape.cliques)]
        cliques, width = counted(len(sizes), "clique"), max(sizes, default=1) - 1
        return f"<JunctionTree of {self.network.name!r}: {cliques}, width {width}>"

    def beliefs(self, evidence: Evidence | None = None) -> Beliefs:
        """P(node | evidence) for every node, and log P(evidence)."""
        findings = self._resolve(evidence)
        structure = self.network.structure
        jobs = marginal_jobs(self._whole, findings, self.memory_limit)
        weights: list[Any] = [None] * len(structure)
        for job in jobs:
            job.require_memory(self.memory_limit)
            marginals = job.plan.marginals
            results, log_evidence = self._solve(job, findings, list(marginals.values()))
            for node, result in zip(marginals, results, strict=True):
                weights[node] = result
        for node, state in findings.observed.items():
            weights[node] = np.zeros(structure.sizes[node])
            weights[node][state] = 1
        flat = np.concatenate(weights) if weights else np.empty(0)
        flat /= np.add.reduceat(flat, structure.offsets[:-1]).repeat(structure.sizes)
        return Beliefs(self.network, flat, log_evidence)

    def joint(self, nodes: Sequence[str], evidence: Evidence | None = None) -> Floats:
        """P(nodes | evidence), with one axis for each node in the order given."""
        numbers = self.network.indices(nodes)
        if len(set(numbers)) < len(numbers):
            raise InvalidArgument(f"A joint distribution names each node once, not {nodes!r}.")
        findings = self._resolve(evidence)
        structure = self.network.structure
        free = tuple(number for number in numbers if number not in findings.observed)
        job = Job(
            structure, structure.ancestors([*free, *findings.nodes]), findings.observed, keep=free
        )
        job.require_memory(self.memory_limit)
        results, _ = self._solve(job, findings, [] if job.plan.joint is None else [job.plan.joint])
        joint = np.zeros([structure.sizes[number] for number in numbers])
        section = tuple(findings.observed.get(number, slice(None)) for number in numbers)
        joint[section] = results[0] / results[0].sum() if results else 1
        return joint

    def joint_table(self, nodes: Sequence[str], evidence: Evidence | None = None) -> "Factor":
        """`joint`, labelled with the names of its nodes and states."""
        from ..textbook.elimination import Factor, joint_title

        network, names = self.network, self._names(self.network.indices(nodes))
        title = joint_title(names, resolve(network, evidence))
        return Factor.over([network[name] for name in names], self.joint(names, evidence), title)

    def log_evidence(self, evidence: Evidence | None = None) -> float:
        """log P(evidence) alone, which is cheaper than all beliefs."""
        findings = self._resolve(evidence)
        structure = self.network.structure
        job = Job(structure, structure.ancestors(findings.nodes), findings.observed)
        job.require_memory(self.memory_limit)
        return self._solve(job, findings, [])[1]

    def most_probable(
        self, evidence: Evidence | None = None, nodes: Sequence[str] | None = None
    ) -> dict[str, str]:
        """The single most probable state of the whole network, observed nodes included.

        With `nodes`, that of these alone, with the others summed out (marginal MAP).
        """
        findings = self._resolve(evidence)
        network = self.network
        if nodes is not None:
            from ..textbook.elimination import most_probable_of

            return most_probable_of(network, nodes, findings, self.memory_limit)
        job = Job(network.structure, range(len(network)), findings.observed, keeps_messages=True)
        job.require_memory(self.memory_limit)
        factors = job.factors(network, findings, BEST_LOGS)
        slots = propagate(job.plan, factors, BEST_LOGS)
        self._sum_of_logs([slots[total] for total in job.plan.totals], findings)
        states = best_assignment(job.plan, slots) | findings.observed
        return {node.name: node.states[states[number]] for number, node in enumerate(network)}

    def _names(self, numbers: Sequence[int]) -> tuple[str, ...]:
        return tuple(self.network.names[number] for number in numbers)

    def _resolve(self, evidence: Evidence | None) -> Findings:
        """The findings, with one-state nodes among the observed so that they take up no axis."""
        findings = resolve(self.network, evidence)
        findings.observed.update(dict.fromkeys(self._whole.observed, 0))
        return findings

    def _solve(self, job: Job, findings: Findings, wanted: list[int]) -> tuple[list[Floats], float]:
        """The wanted slots, each up to a factor, and log P(evidence)."""
        plan = job.plan
        # SAFE_TOTAL holds for factors of at most 1, so likelihoods are scaled down to that.
        scales = {node: weights.max() or 1.0 for node, weights in findings.likelihoods.items()}
        scaled = {node: findings.likelihoods[node] / scale for node, scale in scales.items()}
        factors = job.factors(self.network, Findings(findings.observed, scaled), PROBABILITIES)
        slots = propagate(plan, factors, PROBABILITIES)
        totals = [slots[total] for total in plan.totals]
        if plan.joint is not None:
            totals.append(slots[plan.joint].sum())
        if min(totals, default=1) >= SAFE_TOTAL:
            log_evidence = fsum(map(log, [*totals, *scales.values()])) if findings.nodes else 0.0
            return [slots[slot] for slot in wanted], log_evidence

        del slots
        if 0 in totals:
            require_possible(self.network, findings, self.memory_limit)
        slots = propagate(plan, job.factors(self.network, findings, LOGS), LOGS)
        totals = [slots[total] for total in plan.totals]
        if plan.joint is not None:
            totals.append(log_sum_exp(slots[plan.joint].ravel(), 0))
        log_evidence = self._sum_of_logs(totals, findings)
        return [np.exp(slots[slot] - slots[slot].max()) for slot in wanted], log_evidence

    def _sum_of_logs(self, totals: list[Floats], findings: Findings) -> float:
        total = fsum(totals)
        if total == -np.inf:
            require_possible(self.network, findings, self.memory_limit)
            raise impossible(self.network, findings)
        return total
