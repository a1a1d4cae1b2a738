"""Variable elimination. A step sums out one variable, and the last one normalises."""

from copy import copy
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

import numpy as np

from ..errors import InvalidArgument
from ..exact.ordering import HEURISTICS
from ..model.beliefs import Beliefs
from ..model.evidence import Evidence, Findings, resolve
from ..model.network import Network
from ..text.figures import factor as figure
from ..text.phrases import counted, listed
from ..text.tables import Label, Table, Working, table_of
from ..textbook.elimination import Elimination, Order, joint_title
from ..textbook.outline import Cost, Link, Outline, count
from .exact import MEMORY_LIMIT
from .factor_tables import MOST_TERMS, divided, multiplied, summed, table_name
from .protocol import Facts, Highlights, Method, Parameter, Snapshot, Standing, Stepper

NAME = "elimination"
MOST_LINKS = 300

ORDER = Parameter("order", (), "nodes to eliminate first, with commas between", in_scenes=True)
HEURISTIC = Parameter("heuristic", HEURISTICS[0], "orders the rest", HEURISTICS, in_scenes=True)

_COSTS = "Width", "Largest table", "Multiplications", "Additions"


@dataclass(frozen=True, eq=False)
class EliminationSnapshot(Snapshot):
    run: Elimination
    taken: int

    why_exact = "Exact."

    @property
    def _is_over(self) -> bool:
        return self.taken > len(self.run.outline.buckets)

    def status(self, standing: Standing, label: Label) -> str:
        if self._is_over:
            return ": normalised"
        if self.taken:
            return f": summed out {label(self.run.order[self.taken - 1])}"
        return f": {counted(len(self.run.order), 'node')} to sum out, width {self.run.cost.width}"

    def highlights(self) -> Highlights:
        run, taken = self.run, self.taken
        order = [bucket.variable for bucket in run.outline.buckets]
        pruned, gone = run.network.indices(run.pruned), order[: max(taken - 1, 0)]
        active = order[taken - 1 : taken] if taken else []
        tags = [(node, "query", True) for node in run.targets]
        tags += [(node, "irrelevant", False) for node in pruned]
        tags += [(node, "gone", False) for node in gone]
        tags += [(node, "summed out", True) for node in active]
        tags += [(node, f"{place}", False) for place, node in enumerate(order[taken:], taken + 1)]
        fill_ins = [link for added in islice(run.outline.fill_ins(), taken) for link in added]
        links = moral_links(run.network, run.outline), fill_ins[-MOST_LINKS:]
        return Highlights(active, pruned + gone, tags, (), *links)

    def facts(self) -> Facts:
        run, names = self.run, self.run.network.names
        buckets = run.outline.buckets[self.taken - 1 : self.taken] if self.taken else []
        return {
            **run.cost._asdict(),
            "fill_ins": 0 if run.refusal else sum(map(len, run.outline.fill_ins())),
            "new_factor": [names[node] for bucket in buckets for node in bucket.scope],
            "pruned": run.pruned,
        }

    def working(self, label: Label) -> Working:
        if self._is_over:
            return self._ending(label)
        return self._elimination(label) if self.taken else self._beginning(label)

    def _beginning(self, label: Label) -> Working:
        run, pruned = self.run, [*map(label, self.run.pruned)]
        working: Working = [cost_table(run.cost, run.best_cost)]
        if run.refusal:
            return [*working, run.refusal.cause]
        if pruned:
            working.append(
                f"Pruned as irrelevant: {listed(pruned)}. No query node or finding lies below "
                "them, so their tables would sum to 1."
            )
        rows = Table(
            "Factors to start with", ["factor"], run.outline.given, lambda n: [self._name(n, label)]
        )
        return [*working, rows]

    def _elimination(self, label: Label) -> Working:
        run, number = self.run, self.taken - 1
        step, joined = run.step(number), run.outline.buckets[number].joined
        variable, new = label(step.variable), self._name(run.outline.given + number, label)
        nodes = [*step.factor.nodes, run.network[step.variable]]
        names = [self._name(it, label) for it in joined[:MOST_TERMS]]
        terms = " × ".join(names + ["…"] * (len(joined) > MOST_TERMS))
        working: Working = [f"{new} = the sum over {variable} of {terms}"]
        if added := next(islice(run.outline.fill_ins(), number, None)):
            working.append(f"It needs new links: {links_in_words(run.network, added, label)}.")
        for name, factor in zip(names, step.joined, strict=False):
            working.append(factor.written(name, label)._replace(folded=len(joined) > 1))
        if len(joined) > 1:
            working.append(multiplied("Multiply them", nodes, step.joined, label))
        return [
            *working,
            summed(f"Sum out {variable}, which gives {new}", step.factor, step.joined, label),
        ]

    def _ending(self, label: Label) -> Working:
        run, left = self.run, sorted(self.run.outline.left)
        total, factors = run.joint.onto([]), [run.factors[number] for number in left]
        title = joint_title([*map(label, run.joint.variables)], run.findings)
        names = listed([self._name(number, label) for number in left])
        return [
            f"Only the query is left, in {names}.",
            *[multiplied("Multiply them", run.joint.nodes, factors, label)] * (len(left) > 1),
            f"The rows sum to {figure(total.log_total)}"
            + (", which is P(evidence)." if run.findings.nodes else "."),
            divided(f"Divide by that, which gives {title}", [run.joint], total, label),
        ]

    def _name(self, number: int, label: Label) -> str:
        run = self.run
        if number < len(run.relevant):
            return table_name(run.network, run.relevant[number], Findings(run.sliced), label)
        scope = listed([label(run.network.names[it]) for it in run.outline.scopes[number]])
        made = number - run.outline.given + 1
        return f"f{made}({scope})" if made > 0 else f"finding({scope})"


class EliminationStepper(Stepper):
    """Copies share the run, which keeps each step that it has made."""

    def __init__(
        self,
        network: Network,
        evidence: Evidence | None,
        targets: Order,
        order: Order,
        **settings: Any,
    ) -> None:
        findings = resolve(network, evidence)
        targets = targets or _deepest(network, [*findings.observed, *network.indices(order)])
        first = [name for name in order if name not in targets]
        self._run = Elimination(network, targets, findings, first, **settings)
        self._taken, self._last = 0, len(self._run.outline.buckets)
        self.length = self._last + 1

    def step(self) -> None:
        _ = self._run.step(self._taken) if self._taken < self._last else self._run.result
        self._taken = min(self._taken + 1, self._last + 1)

    def copy(self) -> Self:
        return copy(self)

    def beliefs(self) -> Beliefs:
        """Only the query's are ever known."""
        network = self._run.network
        flat = only_observed(network, self._run.findings)
        for number in self._run.targets if self.standing().finished else ():
            flat[network.structure.spans[number]] = self._run.result.onto([network.names[number]])
        return Beliefs(network, flat, None, NAME)

    def standing(self) -> Standing:
        return Standing(self._taken > self._last, np.inf)

    def snapshot(self) -> EliminationSnapshot:
        return EliminationSnapshot(self._run, self._taken)


def only_observed(network: Network, findings: Findings) -> Any:
    """Flat beliefs that are NaN wherever no finding gives them."""
    structure = network.structure
    flat = np.full(structure.offsets[-1], np.nan)
    for node, state in findings.observed.items():
        flat[structure.spans[node]] = np.arange(structure.sizes[node]) == state
    return flat


def moral_links(network: Network, outline: Outline) -> list[Link]:
    arcs = {(min(arc), max(arc)) for arc in network.structure.arcs}
    return sorted(outline.links() - arcs)[:MOST_LINKS]


def links_in_words(network: Network, links: list[Link], label: Label) -> str:
    return listed([" with ".join(label(network.names[end]) for end in link) for link in links])


def cost_table(own: Cost, best: Cost) -> Table:
    rows = [*zip(_COSTS, map(count, own), map(count, best), strict=True)]
    return table_of("Cost", ["", "This order", "Our best"], rows)


def _deepest(network: Network, unwanted: list[int]) -> list[str]:
    """A query to begin with: the last node, which has much above it."""
    free = [node for node in network.structure.order if node not in set(unwanted)]
    return [network.names[node] for node in free[-1:]]


def _infer(
    network: Network, evidence: Evidence | None, targets: Order, order: Order, **settings: Any
) -> Beliefs:
    """One elimination for each node, which is the work that a junction tree shares."""
    if targets:
        raise InvalidArgument("infer answers for every node. For some of them, use eliminate.")
    findings = resolve(network, evidence)
    flat = only_observed(network, findings)
    log_evidence = Elimination(network, [], findings, order, **settings).log_evidence
    for number, name in enumerate(network.names):
        if number not in findings.observed:
            others = order if isinstance(order, str) else [it for it in order if it != name]
            run = Elimination(network, name, findings, others, **settings)
            flat[network.structure.spans[number]] = run.result
    return Beliefs(network, flat, log_evidence, NAME)


METHOD = Method(
    NAME,
    "Variable elimination",
    _infer,
    (Parameter("targets", (), in_scenes=True), ORDER, HEURISTIC, MEMORY_LIMIT),
    EliminationStepper,
    facts=dict.fromkeys([*Cost._fields, "fill_ins"], int) | {"new_factor": list, "pruned": list},
    is_exact=True,
)
