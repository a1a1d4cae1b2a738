"""Variable elimination: multiply the factors that hold a variable, sum it out, and repeat."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import InvalidArgument, Remedy, TooLarge
from ..exact.conflicts import require_possible
from ..exact.job import DEFAULT_MEMORY_LIMIT, checked_memory_limit
from ..exact.ordering import BEST, HEURISTICS
from ..model.display import Displayed
from ..model.evidence import Evidence, Findings, impossible, resolve
from ..model.network import Network
from ..oversight import check_in
from ..text.phrases import listed
from .factor import Factor, product
from .outline import Cost, Outline, count

Order = str | Sequence[str]


@dataclass(frozen=True, eq=False)
class EliminationStep:
    """joined: the factors that held the variable. factor: the one that takes their place."""

    variable: str
    joined: tuple[Factor, ...]
    factor: Factor

    @property
    def product(self) -> Factor:
        return product(self.joined).onto([*self.factor.variables, self.variable])


class Elimination(Displayed):
    """One query and one order. Its cost is known at once, and its tables are made when asked for.

    Only the ancestors of the query, the findings and the nodes named in the order take part.
    The others would sum to 1, and are `pruned`.
    """

    def __init__(
        self,
        network: Network,
        query: str | Sequence[str],
        findings: Findings,
        order: Order = (),
        heuristic: str = HEURISTICS[0],
        memory_limit: float = DEFAULT_MEMORY_LIMIT,
    ) -> None:
        self.network, self.findings = network, findings
        self.memory_limit = checked_memory_limit(memory_limit)
        self.targets = network.distinct(query, "query")
        named, heuristic = order_and_heuristic(network, order, heuristic)
        first = [n for n in named if n not in findings.observed]
        if both := [network.names[number] for number in first if number in self.targets]:
            raise InvalidArgument(f"{both[0]!r} is in the query, so it cannot be eliminated.")
        self.relevant = sorted(
            network.structure.ancestors([*self.targets, *findings.nodes, *first])
        )
        self.sliced = {n: state for n, state in findings.observed.items() if n not in self.targets}
        self.weighed = [number for number in findings.nodes if number not in self.sliced]
        self.outline = self._blank_outline()
        for variable in first:
            self.outline.eliminate(variable)
        self.outline.complete(heuristic, self.targets)
        self._steps: list[EliminationStep] = []

    @property
    def order(self) -> list[str]:
        return [self.network.names[bucket.variable] for bucket in self.outline.buckets]

    @property
    def pruned(self) -> list[str]:
        relevant = set(self.relevant)
        return [name for number, name in enumerate(self.network.names) if number not in relevant]

    @cached_property
    def cost(self) -> Cost:
        return self.outline.cost()

    @cached_property
    def best_cost(self) -> Cost:
        """That of the order which the fast engine would take."""
        return self._blank_outline().complete(BEST, self.targets).cost()

    @cached_property
    def refusal(self) -> TooLarge | None:
        kept = sum(self.outline.entries(bucket.scope) for bucket in self.outline.buckets)
        error = self.outline.refusal("This order", kept, self.memory_limit)
        if error and self.best_cost.largest < self.cost.largest:
            better = f"for one whose largest table has {count(self.best_cost.largest)} entries"
            error.advising(Remedy("order", BEST, better), *error.remedies)
        return error

    @cached_property
    def factors(self) -> list[Factor]:
        """Numbered as in the outline. Each step adds its own."""
        if self.refusal:
            raise self.refusal
        network = self.network
        seen = {network.names[number]: state for number, state in self.sliced.items()}
        tables = [Factor.of(network, network.names[number]).given(seen) for number in self.relevant]
        return tables + [finding_factor(network, self.findings, n) for n in self.weighed]

    def step(self, number: int) -> EliminationStep:
        factors, names = self.factors, self.network.names
        for variable, numbers, scope in self.outline.buckets[len(self._steps) : number + 1]:
            check_in()
            joined = tuple(factors[it] for it in numbers)
            factors.append(product(joined).onto([names[other] for other in scope]))
            self._steps.append(EliminationStep(names[variable], joined, factors[-1]))
        return self._steps[number]

    @property
    def steps(self) -> list[EliminationStep]:
        return [*map(self.step, range(len(self.outline.buckets)))]

    @cached_property
    def joint(self) -> Factor:
        """P(query, evidence): the product of the factors that are left."""
        left = [*self.factors[: self.outline.given], *(step.factor for step in self.steps)]
        joint = product(left[number] for number in sorted(self.outline.left))
        require_some(joint, self.network, self.findings, self.memory_limit)
        return joint.onto([self.network.names[number] for number in self.targets])

    @property
    def log_evidence(self) -> float:
        return self.joint.log_total if self.findings.nodes else 0.0

    @cached_property
    def result(self) -> Factor:
        """P(query | evidence)."""
        return self.joint.normalised().titled(joint_title(self.joint.variables, self.findings))

    def __repr__(self) -> str:
        return f"<Elimination of {listed(self.order) or 'nothing'}: width {self.cost.width}>"

    def _blank_outline(self) -> Outline:
        structure = self.network.structure
        families = (structure.families[number] for number in self.relevant)
        scopes = [[it for it in family if it not in self.sliced] for family in families]
        return Outline(scopes + [[number] for number in self.weighed], structure.sizes)


def eliminate(
    network: Network,
    query: str | Sequence[str],
    evidence: Evidence | None = None,
    order: Order = HEURISTICS[0],
    *,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Elimination:
    """P(query | evidence) by variable elimination, with every step kept.

    `order` is "min-fill", "min-degree", "min-weight" or "best", or a list of nodes, which min-fill
    completes. One that would pass `memory_limit` raises TooLarge before any table is made.
    """
    run = Elimination(network, query, resolve(network, evidence), order, memory_limit=memory_limit)
    _ = run.result  # so that errors are raised here
    return run


def most_probable_of(
    network: Network, nodes: Sequence[str], findings: Findings, memory_limit: float
) -> dict[str, str]:
    """Marginal MAP: sum the other nodes out, then maximise over these, one at a time."""
    run = Elimination(network, nodes, findings, BEST, memory_limit=memory_limit)
    sums = len(run.outline.buckets)
    run.outline.complete(BEST)
    if run.refusal:
        raise TooLarge(run.refusal.cause.replace("This order", "Marginal MAP for these nodes"))
    factors, choices = run.factors, []
    if sums:
        run.step(sums - 1)
    for variable, numbers, _ in run.outline.buckets[sums:]:
        choices.append((name := network.names[variable], joined := [factors[n] for n in numbers]))
        factors.append(product(joined).max_out(name))
    require_some(product(factors[n] for n in run.outline.left), network, findings, memory_limit)
    best: dict[str, int] = {}
    for name, joined in reversed(choices):
        best[name] = int(product(factor.given(best) for factor in joined).logs.argmax())
    return {
        node.name: node.states[best[node.name]] for node in (network.nodes[n] for n in run.targets)
    }


def order_and_heuristic(network: Network, order: Order, heuristic: str) -> tuple[list[int], str]:
    """An order is a list of the nodes that go first, or else a heuristic's name."""
    return ([], order) if isinstance(order, str) else (network.distinct(order, "order"), heuristic)


def finding_factor(network: Network, findings: Findings, number: int) -> Factor:
    node = network.nodes[number]
    if number in findings.likelihoods:
        return Factor.over([node], findings.likelihoods[number])
    return Factor.over([node], 1.0 * (np.arange(len(node.states)) == findings.observed[number]))


def require_some(total: Factor, network: Network, findings: Findings, memory_limit: float) -> None:
    if total.logs.max() == -np.inf:
        require_possible(network, findings, memory_limit)
        raise impossible(network, findings)


def joint_title(variables: Sequence[str], findings: Findings) -> str:
    return f"P({', '.join(variables)}{' | evidence' * bool(findings.nodes)})"
