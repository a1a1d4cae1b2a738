"""The junction tree algorithm, as in Hugin: three steps to build it, then a message a step."""

from collections import defaultdict
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from ..model.beliefs import Beliefs
from ..model.evidence import Evidence, Findings, resolve
from ..model.network import Network
from ..oversight import check_in
from ..text.figures import factor as figure
from ..text.phrases import counted, listed
from ..text.tables import Label, Table, Working
from ..textbook.cliques import CliqueTree, clique_tree
from ..textbook.elimination import Order, finding_factor, order_and_heuristic, require_some
from ..textbook.factor import Factor, product
from ..textbook.outline import count
from .elimination import (
    HEURISTIC,
    MOST_LINKS,
    ORDER,
    cost_table,
    links_in_words,
    moral_links,
    only_observed,
)
from .exact import MEMORY_LIMIT, checked_memory_limit
from .factor_tables import divided, multiplied, summed, table_name
from .protocol import Facts, Highlights, Method, Snapshot, Standing, Stepper

NAME = "junction"
MORALISED, TRIANGULATED, BUILT = 1, 2, 3


class Passed(NamedTuple):
    """A message. before: the receiver's table. old: the separator's, if it had one."""

    sender: int
    receiver: int
    before: Factor
    old: Factor | None
    new: Factor


def clique_name(clique: int) -> str:
    return f"C{clique + 1}"


@dataclass(frozen=True, eq=False)
class JunctionSnapshot(Snapshot):
    """tables: by clique, once the tree is built."""

    network: Network
    findings: Findings
    tree: CliqueTree
    taken: int
    tables: list[Factor]
    passed: Passed | None

    why_exact = "Exact."

    @property
    def sent(self) -> list[tuple[int, int]]:
        return self.tree.messages[: max(self.taken - BUILT, 0)]

    def status(self, standing: Standing, label: Label) -> str:
        if passed := self.passed:
            phase = "collect" if passed.sender > passed.receiver else "distribute"
            return f": {phase}, {clique_name(passed.sender)} to {clique_name(passed.receiver)}"
        cliques = counted(len(self.tree.cliques), "clique")
        return ": " + ["the network", "moralised", "triangulated", cliques][self.taken]

    def highlights(self) -> Highlights:
        outline = self.tree.outline
        moral = moral_links(self.network, outline) if self.taken >= MORALISED else []
        fill_ins = self._fill_ins()[:MOST_LINKS] if self.taken >= TRIANGULATED else []
        order = enumerate(outline.buckets if self.taken == TRIANGULATED else [], 1)
        tags = [(bucket.variable, f"{place}", False) for place, bucket in order]
        active = self.tree.cliques[self.passed.receiver] if self.passed else ()
        return Highlights(active, (), tags, (), moral, fill_ins)

    def facts(self) -> Facts:
        tree = self.tree
        return {
            "width": tree.outline.cost().width,
            "fill_ins": len(self._fill_ins()),
            "cliques": len(tree.cliques),
            "messages": len(tree.messages),
            "separator": [*self.passed.new.variables] if self.passed else [],
        }

    def working(self, label: Label) -> Working:
        if self.passed:
            return self._message(self.passed, label)
        network, tree = self.network, self.tree
        if self.taken == MORALISED:
            links = links_in_words(network, moral_links(network, tree.outline), label)
            return [
                "Moralise: link the parents of each node, and forget which way the arcs point. "
                "Each table's nodes are then all linked to one another.",
                f"New links: {links or 'none'}.",
            ]
        if self.taken == TRIANGULATED:
            return [
                "Triangulate: take the nodes away in the order shown, each time linking its "
                "neighbours. No loop of four or more is then left without a short cut.",
                f"Fill-ins: {links_in_words(network, self._fill_ins(), label) or 'none'}.",
            ]
        if self.taken == BUILT:
            return [
                "The largest fully linked sets are the cliques. They are joined so that those "
                "which hold any one node hang together. Each table and finding goes into one.",
                Table(
                    "Cliques",
                    ["", "nodes", "entries"],
                    len(tree.cliques),
                    lambda n: self._row(n, label),
                    2,
                ),
            ]
        best = clique_tree(network.structure).outline.cost()
        return [
            "A junction tree groups the nodes into cliques that form a tree, on which messages "
            "are exact. An elimination order decides the cliques.",
            cost_table(tree.outline.cost(), best),
        ]

    def clique_working(self, clique: int, label: Label) -> Working:
        """What it began with, and its table as it stands."""
        network, table = self.network, self.tables[clique]
        own = [node for node, home in enumerate(self.tree.homes) if home == clique]
        names = [table_name(network, node, Findings(), label) for node in own]
        names += [
            f"the finding on {label(network.names[n])}" for n in self.findings.nodes if n in own
        ]
        heard = [clique_name(sender) for sender, receiver in self.sent if receiver == clique]
        words = f"{clique_name(clique)} began with {listed(names) or 'ones'}"
        words += f", and has heard from {listed(heard)}." if heard else "."
        title = f"The table of {clique_name(clique)}"
        if self.taken > BUILT:
            return [words, table.written(title, label)]
        factors = [it for node in own for it in _own_factors(network, self.findings, node)]
        return [words, multiplied(title, table.nodes, factors, label)]

    def _message(self, passed: Passed, label: Label) -> Working:
        sender, receiver = clique_name(passed.sender), clique_name(passed.receiver)
        shared = listed([*map(label, passed.new.variables)]) or "no node"
        message = summed(
            f"Sum {sender} down to the separator", passed.new, [self.tables[passed.sender]], label
        )
        if passed.old is None:
            words = f"Collect: {sender} tells {receiver} what it knows of {shared}."
            title = f"Multiply {receiver} by it"
            taken_in = multiplied(title, passed.before.nodes, [passed.before, passed.new], label)
        else:
            words = (
                f"Distribute: {sender} tells {receiver} of {shared}. What {receiver} sent before "
                "is divided out, so that it is not counted twice."
            )
            title = f"Multiply {receiver} by new / old"
            taken_in = divided(title, [passed.before, passed.new], passed.old, label)
        working: Working = [words, message, taken_in]
        if len(self.sent) in (len(self.tree.messages), len(self.tree.messages) // 2):
            which = "Every clique" if passed.old else f"The root {receiver}"
            total = figure(self.tables[0].log_total)
            working.insert(1, f"{which} has now heard from all, and sums to P(evidence) = {total}.")
        return working

    def _row(self, clique: int, label: Label) -> list[str]:
        members = self.tree.cliques[clique]
        names = listed([label(self.network.names[node]) for node in members])
        return [clique_name(clique), names, count(self.tree.outline.entries(members))]

    def _fill_ins(self) -> list[tuple[int, int]]:
        return [link for added in self.tree.outline.fill_ins() for link in added]


class JunctionStepper(Stepper):
    """A node's belief is read from its own clique, and is right once that has heard from all."""

    def __init__(
        self,
        network: Network,
        evidence: Evidence | None,
        order: Order,
        heuristic: str,
        memory_limit: float,
    ) -> None:
        self._network, self._findings = network, resolve(network, evidence)
        first, heuristic = order_and_heuristic(network, order, heuristic)
        self._tree = tree = clique_tree(network.structure, tuple(first), heuristic)
        self._limit = checked_memory_limit(memory_limit)
        entries = sum(map(tree.outline.entries, tree.cliques))
        # The timeline holds a few copies.
        if refusal := tree.outline.refusal("This junction tree", 4 * entries, memory_limit):
            raise refusal
        self._residents: dict[int, list[int]] = defaultdict(list)
        for node, home in enumerate(tree.homes):
            self._residents[home].append(node)
        self.length = self._last = BUILT + len(tree.messages)
        self.nbytes = 8 * entries
        self._taken, self._flat = 0, only_observed(network, self._findings)
        self._tables: list[Factor] = []
        self._separators: dict[int, Factor] = {}
        self._passed: Passed | None = None

    def step(self) -> None:
        if self._taken == self._last:
            return
        self._taken += 1
        if self._taken == BUILT:
            self._tables = [*map(self._first_table, range(len(self._tree.cliques)))]
            self._read(*range(len(self._tables)))
        elif self._taken > BUILT:
            self._send(*self._tree.messages[self._taken - BUILT - 1])
        if self._taken == self._last and self._tables:
            require_some(self._tables[0], self._network, self._findings, self._limit)

    def copy(self) -> Self:
        twin = copy(self)
        twin._tables, twin._separators = [*self._tables], {**self._separators}
        return twin

    def beliefs(self) -> Beliefs:
        if self._taken < self._last:
            return Beliefs(self._network, self._flat, None, NAME, True, "A junction tree, midway")
        log_evidence = self._tables[0].log_total if self._findings.nodes else 0.0
        return Beliefs(self._network, self._flat, log_evidence, NAME)

    def standing(self) -> Standing:
        return Standing(self._taken == self._last, np.inf)

    def snapshot(self) -> JunctionSnapshot:
        return JunctionSnapshot(
            self._network, self._findings, self._tree, self._taken, [*self._tables], self._passed
        )

    def _first_table(self, clique: int) -> Factor:
        network, findings = self._network, self._findings
        nodes = tuple(network.nodes[node] for node in self._tree.cliques[clique])
        ones = Factor(nodes, np.zeros([len(node.states) for node in nodes]))
        own = (
            it for node in self._residents[clique] for it in _own_factors(network, findings, node)
        )
        return product([ones, *own])

    def _send(self, sender: int, receiver: int) -> None:
        check_in()
        edge, before = max(sender, receiver), self._tables[receiver]
        shared = [self._network.names[node] for node in self._tree.separator(edge)]
        old, new = self._separators.get(edge), self._tables[sender].onto(shared)
        self._tables[receiver] = before * (new if old is None else new / old)
        self._separators[edge] = new
        self._passed = Passed(sender, receiver, before, old, new)
        self._read(receiver)

    def _read(self, *cliques: int) -> None:
        network, self._flat = self._network, self._flat.copy()
        for clique in cliques:
            for node in self._residents[clique]:
                belief = self._tables[clique].onto([network.names[node]]).normalised()
                self._flat[network.structure.spans[node]] = belief


def _own_factors(network: Network, findings: Findings, node: int) -> list[Factor]:
    is_known = node in findings.observed or node in findings.likelihoods
    finding = [finding_factor(network, findings, node)] if is_known else []
    return [Factor.of(network, network.names[node]), *finding]


def _infer(network: Network, evidence: Evidence | None, **settings: Any) -> Beliefs:
    stepper = JunctionStepper(network, evidence, **settings)
    while not stepper.standing().finished:
        stepper.step()
    return stepper.beliefs()


METHOD = Method(
    NAME,
    "Junction tree",
    _infer,
    (ORDER, HEURISTIC, MEMORY_LIMIT),
    JunctionStepper,
    facts=dict.fromkeys(["width", "fill_ins", "cliques", "messages"], int) | {"separator": list},
    is_exact=True,
)
