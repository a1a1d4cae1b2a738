"""The best strategy for a decision network, and what follows from it."""

from collections.abc import Mapping
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InvalidArgument, Remedy, TooLarge, unknown_name
from ..exact import DEFAULT_MEMORY_LIMIT, JunctionTree
from ..exact.conflicts import require_possible
from ..exact.job import checked_memory_limit, in_units
from ..model.beliefs import Beliefs
from ..model.evidence import Evidence, checked_evidence, impossible, resolve
from ..model.network import Network
from ..model.node import Node
from ..model.structure import Structure
from ..oversight import check_in
from ..text.figures import utility
from ..text.phrases import counted
from .expectation import expectation
from .model import DecisionNetwork, details
from .stages import Problem, Stage, stages_of

TIE = 1e-12
"""As a share of the larger expected utility."""
COPIES_OF_A_TABLE = 3


class Solution:
    """Each decision knows its parents, and all that earlier ones knew or chose.

    A finding on a decision takes it. Findings on chance nodes are known from the start.
    `sees` gives decisions one more node each to know.
    """

    def __init__(
        self,
        model: DecisionNetwork,
        evidence: Evidence | None = None,
        do: Mapping[str, Any] | None = None,
        memory_limit: float = DEFAULT_MEMORY_LIMIT,
        sees: Mapping[str, str] | None = None,
    ) -> None:
        self.model, self.memory_limit = model, checked_memory_limit(memory_limit)
        forced = dict(checked_evidence(do))
        self.evidence = {**checked_evidence(evidence)}
        self.evidence |= {name: forced.pop(name) for name in model.decisions if name in forced}
        self.forced = forced
        for name in model.utilities:
            if name in self.evidence or name in forced:
                raise InvalidArgument(f"{name!r} is a utility, so it cannot be observed or forced.")
        graph = self._graph = model.graph.do(forced) if forced else model.graph
        self.findings = resolve(graph, self.evidence)
        self._decisions = graph.indices(model.decisions)
        self._problem = self._posed(sees or {})
        self._check_findings()
        self._stages = stages_of(self._problem)
        self._require_memory()
        self._utilities = {
            graph.index(name): model[name].weight * model[name].table for name in model.utilities
        }
        self._worths = [self._solved(stage, self._utilities) for stage in self._stages]
        self.expected_utility = float(self._worths[-1])
        self._options: dict[str, dict[str, float]] = {}

    def options(self, decision: str) -> dict[str, float]:
        """The expected utility of always taking each option, with the other decisions taken best.

        Options that are ruled out are left out. So are those not taken, once a finding follows
        from the one that was.
        """
        if decision not in self._options:
            self._options[decision] = self._worth_of_options(decision)
        return dict(self._options[decision])

    def best_now(self, decision: str) -> list[str]:
        """The options that are best if it must be taken on the findings alone."""
        options = self.options(decision)
        flags = is_best(np.array([*options.values()]))
        return [option for option, flag in zip(options, flags, strict=True) if flag]

    def always_best(self, decision: str) -> list[str]:
        """The options that lose nothing, whatever is seen before it is taken."""
        options = self.options(decision)
        flags = is_best(np.array([*options.values(), self.expected_utility]))
        return [option for option, flag in zip(options, flags, strict=False) if flag]

    def _worth_of_options(self, decision: str) -> dict[str, float]:
        number = self._decision(decision)
        states = self._graph.nodes[number].states
        if number in self.findings.observed:
            rest = {name: it for name, it in self.evidence.items() if name != decision}
            if self._finding_below([number]) is None:
                return Solution(self.model, rest, self.forced, self.memory_limit).options(decision)
            return {states[self.findings.observed[number]]: self.expected_utility}
        place = [stage.decision for stage in self._stages].index(number)
        worth, found = self._worths[place], {}
        for option in np.flatnonzero(worth.reshape(-1, len(states))[0] > -np.inf).tolist():
            utilities = self._utilities | {self._stages[place].value: worth[..., option]}
            altered = {self._stages[place].value}
            for stage in self._stages[place + 1 :]:
                if not altered.isdisjoint(stage.utilities):
                    self._solved(stage, utilities)
                    altered.add(stage.value)
            found[states[option]] = float(utilities[self._stages[-1].value])
        return found

    @cached_property
    def policy(self) -> dict[str, Node]:
        """By decision, a table of ones and zeros over only what matters. A tie takes the first."""
        nodes, chosen = self._graph.nodes, {}
        for stage, worth in zip(self._stages[:-1], self._worths, strict=False):
            chosen[stage.decision] = stage.known, is_best(worth).argmax(axis=-1)
        policies = {}
        for number in self._decisions:
            known, best = chosen.get(number) or ((), np.array(self.findings.observed[number]))
            node = nodes[number]
            table = np.equal.outer(np.arange(len(node.states)), best).astype(float)
            table.flags.writeable = False
            parents = tuple(nodes[it].name for it in known)
            policies[node.name] = Node.unchecked(
                node.name, node.states, table, parents, **details(node)
            )
        return policies

    def tied(self, decision: str) -> Any:
        """Shaped as its policy's table: whether each option is as good as the best."""
        number = self._decision(decision)
        for stage, worth in zip(self._stages, self._worths, strict=True):
            if stage.decision == number:
                return np.moveaxis(is_best(worth), -1, 0)
        return self.policy[decision].table > 0

    @cached_property
    def network(self) -> Network:
        """A plain network, with each policy as a table and without the utilities."""
        graph, utilities = self._graph, {*self.model.utilities}
        nodes = (self.policy.get(it.name, it) for it in graph if it.name not in utilities)
        return Network(nodes, graph.name, graph.description)

    @cached_property
    def beliefs(self) -> Beliefs:
        """Given the findings, if the policies are followed."""
        return JunctionTree(self.network, self.memory_limit).beliefs(self.evidence)

    def value_of_seeing(self, node: str, decision: str) -> float:
        number, turn = self._graph.index(node), self._decisions.index(self._decision(decision))
        if node in self.model.utilities or node in self.model.decisions:
            raise InvalidArgument(f"Only a chance node can be observed, and {node!r} is none.")
        above = self._problem.structure.ancestors([number])
        for later in self._decisions[turn:]:
            if later in above:
                raise InvalidArgument(
                    f"{node!r} follows from {self._graph.names[later]!r}, so it cannot be "
                    f"observed before {decision!r} is taken."
                )
        given = self.model, self.evidence, self.forced, self.memory_limit
        informed = Solution(*given, {decision: node}).expected_utility
        gain = informed - self.expected_utility
        return gain if gain > TIE * abs(informed) else 0.0

    def __repr__(self) -> str:
        decisions = counted(len(self._decisions), "decision")
        return f"<Solution: {decisions}, expected utility {utility(self.expected_utility)}>"

    def _decision(self, name: str) -> int:
        if name not in self.model.decisions:
            raise unknown_name(f"There is no decision {name!r}", name, self.model.decisions)
        return self._graph.index(name)

    def _posed(self, sees: Mapping[str, str]) -> Problem:
        graph, findings = self._graph, self.findings
        parents, turns = [*graph.structure.parents], []
        for name, number in zip(self.model.decisions, self._decisions, strict=True):
            turns.append((number, (*parents[number], *graph.indices(sees.get(name, ())))))
            parents[number] = ()
        return Problem(
            Structure(graph.structure.sizes, tuple(parents)),
            tuple(turns),
            tuple(graph.indices(self.model.utilities)),
            frozenset(findings.observed),
            frozenset(findings.likelihoods).difference(self._decisions),
        )

    def _check_findings(self) -> None:
        graph, findings = self._graph, self.findings
        if not findings.nodes:
            return
        for number in findings.likelihoods.keys() & {*self._decisions}:
            if len({*findings.likelihoods[number].tolist()} - {0}) != 1:
                raise InvalidArgument(
                    f"{graph.names[number]!r} is a decision. Take one option, or rule out some "
                    "but not all."
                )
        if pair := self._finding_below([n for n in self._decisions if n not in findings.observed]):
            found, decision = (graph.nodes[it].title or graph.names[it] for it in pair)
            raise InvalidArgument(
                f"“{found}” follows from the decision “{decision}”, so it can have a finding only "
                "while that is taken."
            )
        if chance := {*findings.nodes} - {*self._decisions}:
            taken = findings.observed.keys() & {*self._decisions}
            # Any option could have been taken, so that a clash names the one that was.
            free = (graph.nodes[number] for number in taken)
            cut = graph.with_node(*(Node(it.name, it.states, [1] * len(it.states)) for it in free))
            require_possible(cut, findings.only([*taken, *chance]), self.memory_limit)
            for number in chance & findings.likelihoods.keys():
                if not findings.likelihoods[number].any():
                    raise impossible(graph, findings.only([number]))

    def _finding_below(self, decisions: list[int]) -> tuple[int, int] | None:
        """A chance node with a finding, and one of these decisions that it follows from."""
        ancestors = self._problem.structure.ancestors
        chance = [node for node in self.findings.nodes if node not in self._decisions]
        for decision in sorted(ancestors(chance).intersection(decisions)):
            return next(node for node in chance if decision in ancestors([node])), decision
        return None

    def _require_memory(self) -> None:
        kept = 0
        for stage in self._stages:
            kept += 8 * COPIES_OF_A_TABLE * prod(stage.shape)
            needed = float(min(kept, 10**30))
            if stage.job and needed <= self.memory_limit:
                needed += COPIES_OF_A_TABLE * stage.job.bytes
            if needed > self.memory_limit or (stage.utilities and not stage.job):
                subject = "The expected utility"
                if stage.decision is not None:
                    name, known = self._graph.names[stage.decision], len(stage.known)
                    subject = f"The policy of {name!r}, which depends on {counted(known, 'node')},"
                raise TooLarge(
                    f"{subject} needs about {in_units(needed)} of memory, and the limit is "
                    f"{in_units(self.memory_limit)}."
                ).advising(Remedy("memory_limit", None, "to raise the limit"))
            check_in(needed)

    def _solved(self, stage: Stage, utilities: dict[int, Floats]) -> Floats:
        """Each option's worth for all that is known. The best of them joins the `utilities`."""
        check_in()
        if stage.job is None:
            worth = np.zeros(stage.shape)
        else:
            worth = expectation(stage.job, self._graph, self.findings, utilities)
            worth = np.reshape(worth, stage.shape)
        if stage.decision in self.findings.likelihoods:
            worth = np.where(self.findings.likelihoods[stage.decision] > 0, worth, -np.inf)
        utilities[stage.value] = worth if stage.decision is None else np.asarray(worth.max(-1))
        return worth


def is_best(worth: Floats) -> Any:
    """Along the last axis, allowing for rounding."""
    scale = abs(worth).max(-1, keepdims=True, where=worth > -np.inf, initial=0)
    return worth >= worth.max(-1, keepdims=True) - TIE * scale


def decide(
    model: Any,
    evidence: Evidence | None = None,
    *,
    do: Mapping[str, Any] | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Solution:
    """The strategy with the highest expected utility. A dynamic network is unrolled first."""
    flat = model.unroll() if hasattr(model, "unroll") else model
    if not isinstance(flat, DecisionNetwork):
        raise InvalidArgument(
            f"Deciding needs a model with decision or utility nodes, and {model!r} has none. "
            "For beliefs, call infer or run `bnexplorer query`."
        )
    return Solution(flat, evidence, do, memory_limit)


def value_of_information(
    model: Any,
    node: str,
    decision: str,
    evidence: Evidence | None = None,
    *,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> float:
    """How much the expected utility rises if `node` is seen before `decision` is taken."""
    return decide(model, evidence, memory_limit=memory_limit).value_of_seeing(node, decision)
