"""Gibbs sampling: redraw each node from its Markov blanket, in many chains side by side."""

from itertools import count, groupby
from math import prod
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, log, starts
from ..model.evidence import Findings
from ..model.network import Network
from ..model.node import Node
from ..oversight import check_in
from ..text.figures import percent
from .forward import FEWEST_EFFECTIVE, Weighting
from .sampler import UNSEEN, Estimate, Sampler, Walk

CHAINS = {0: 10, 2500: 25, 40_000: 50, 100_000: 100, 500_000: 250}
"""By the number of samples. More of those also make each chain longer."""
WARM_UP_SHARE = 0.5
SHORTEST_WARM_UP = 50
LARGEST_R_HAT = 1.1
PILOT_SAMPLES = 4096
NODES_AT_ONCE = 48

_NEVER = -1e6
"""In place of log 0, so that a chain with an impossible start can find its way out."""


class _Group(NamedTuple):
    """Nodes that share no table, and so can be redrawn at once. A term is a node in one table.

    owners, tables, strides: by term. members: which terms are each node's.
    shifts: by state and term, from the entry for state 0. extra: by state and node, a log weight.
    """

    nodes: Ints
    owners: Ints
    tables: Ints
    strides: Ints
    members: Floats
    shifts: Ints
    extra: Floats


class Gibbs(Sampler):
    """A sample is one chain after one sweep. Errors come from how far the chains differ."""

    def __init__(
        self, network: Network, findings: Findings, samples: int, seed: int | None
    ) -> None:
        super().__init__(network, findings, samples, seed)
        self.unit = max(chains for least, chains in CHAINS.items() if least <= samples)
        self.warm_up = max(int(WARM_UP_SHARE * samples / self.unit), SHORTEST_WARM_UP)
        structure, pilot = network.structure, Weighting(network, findings, PILOT_SAMPLES, seed)
        logs = [node.log_table.ravel() for node in network]
        self._logs = np.maximum(np.concatenate([[], *logs]), _NEVER)
        self._groups = _groups(network, findings)
        self._states = self._starts(pilot)
        pilot.advance(PILOT_SAMPLES)
        self._pilot = pilot.estimate()
        # For each table and chain, where its present entry lies in `_logs`.
        self._entries = (
            np.zeros_like(self._states) + starts(np.array([*map(len, logs)], int))[:, None]
        )
        for entries, node, family in zip(self._entries, network, structure.families, strict=True):
            entries += np.ravel_multi_index(tuple(self._states[[*family]]), node.table.shape)
        self._counts = np.zeros((structure.offsets[-1], self.unit))
        random = self._random(purpose=2)
        for _ in range(self.warm_up):
            self._sweep(random)
        is_ruled_out = [not it[self._states[n]].all() for n, it in findings.likelihoods.items()]
        self._is_lost = any(is_ruled_out) or bool((self._logs[self._entries] == _NEVER).any())

    def advance(self, total: int) -> None:
        self._sweeps(-((self.drawn - total) // self.unit))

    def walk(self) -> Walk:
        """It follows the first chain."""
        before, draws = self._states[:, 0], self._sweeps(1)
        nodes = [node for group in self._groups for node in group.nodes.tolist()]
        return Walk(nodes, before, self._states[:, 0], draws[:, 0])

    def estimate(self) -> Estimate:
        if self._is_lost:
            return self._nothing(
                "Some chains found no state of the network that fits the findings. Zeros in the "
                "tables leave too few, and a chain changes only one node at a time."
            )
        if not self.drawn:
            return self._nothing("There is no sample yet.")
        chains, shares = self.unit, self._counts / (self.drawn // self.unit)
        flat, between = shares.mean(axis=1), shares.var(axis=1, ddof=1)
        within, varies = (shares * (1 - shares)).mean(axis=1), between > 1e-20
        worth = chains * (flat * (1 - flat))[varies] / between[varies]
        effective = float(worth.min(initial=self.drawn))
        # The variance of Student's t, as the spread is itself estimated from a few chains.
        variance = between / chains * (chains - 1) / (chains - 3)
        flat, errors = self._settled(flat, np.hypot(np.sqrt(variance), UNSEEN / effective))
        found = Estimate(flat, errors, self.drawn, self.drawn, effective)

        excess = np.where(varies, between - (LARGEST_R_HAT**2 - 1) * within, 0)
        if excess.max(initial=0) > 0:
            place = int(excess.argmax())
            low, high = (percent(round(it, 3)) for it in (shares[place].min(), shares[place].max()))
            return self._trapped(
                found, place, "The chains disagree about {}", f", from {low} to {high}"
            )
        if not self._pilot.problem and self._pilot.effective >= FEWEST_EFFECTIVE:
            gaps = self._pilot.flat - flat - 5 * np.hypot(errors, self._pilot.errors)
            if gaps.max(initial=0) > 0:
                return self._trapped(found, int(gaps.argmax()), "The chains fail to reach {}")
        return found

    def _trapped(self, found: Estimate, place: int, symptom: str, figures: str = "") -> Estimate:
        number, words = self._owner(place)
        near = [self.network.nodes[n] for n in (number, *self.network.structure.children[number])]
        rigid = [node.title or node.name for node in near if not node.table.all()]
        cause = (
            f"The table of {rigid[0]} has zeros, which can shut a chain in for ever"
            if rigid
            else "Strong links make a chain slow to leave where it is"
        )
        problem = f"{symptom.format(words)}{figures}. {cause}, as it changes one node at a time."
        return found._replace(problem=problem, culprit=number)

    def _starts(self, pilot: Weighting) -> Ints:
        """Half begin near the answer, and half anywhere possible, so that a trap shows."""
        random, network = self._random(purpose=1), self.network
        flattened = network.replace(
            nodes=(
                Node(it.name, it.states, it.log_table > -np.inf, it.parents, _as_typed=False)
                for it in network
            )
        )
        chosen: list[Ints] = []
        for sampler in pilot, Weighting(flattened, self.findings, 1, 0):
            states, logs = sampler.draw(min(PILOT_SAMPLES, sampler.block), random)
            if logs.max() > -np.inf or not chosen:
                weights = np.exp(np.maximum(logs, 1e3 * _NEVER) - max(logs.max(), 1e3 * _NEVER))
                picks = random.choice(len(logs), self.unit, p=weights / weights.sum())
                chosen.append(states[:, picks].astype(np.intp))
        return np.where(np.arange(self.unit) % 2, chosen[-1], chosen[0])

    def _sweeps(self, sweeps: int) -> Floats:
        """Gives the last one's random numbers."""
        random, draws = self._random(), np.empty(0)
        self._states, self._entries = self._states.copy(), self._entries.copy()
        counts = self._counts.flatten()
        firsts = self.unit * self.network.structure.offsets[:-1, None] + np.arange(self.unit)
        for _ in range(sweeps):
            draws = self._sweep(random)
            counts[firsts + self.unit * self._states] += 1
            self.drawn += self.unit
        self._counts = counts.reshape(-1, self.unit)
        return draws

    def _sweep(self, random: "np.random.Generator") -> Floats:
        check_in()
        states, entries, draws = self._states, self._entries, random.random(self._states.shape)
        for nodes, owners, tables, strides, members, shifts, extra in self._groups:
            first = entries.take(tables, 0) - strides * states.take(owners, 0)
            logs = members @ self._logs.take(first + shifts) + extra
            edges = np.exp(logs - np.maximum.reduce(logs))
            for state in range(1, len(edges)):
                edges[state] += edges[state - 1]
            states[nodes] = np.add.reduce(edges[:-1] <= draws.take(nodes, 0) * edges[-1])
            entries[tables] = first + strides * states.take(owners, 0)
        return draws


def _groups(network: Network, findings: Findings) -> list[_Group]:
    """By colouring the moral graph, and then by size, since a group is as wide as its widest."""
    structure = network.structure
    taken: list[set[int]] = [set() for _ in network]
    kinds = {}
    for node in structure.order:
        if node not in findings.observed:
            tables = [taken[table] for table in (node, *structure.children[node])]
            colour = next(it for it in count() if not any(it in colours for colours in tables))
            for colours in tables:
                colours.add(colour)
            kinds[node] = colour, max((structure.sizes[node] - 1).bit_length(), 2)
    alike = [[*nodes] for _, nodes in groupby(sorted(kinds, key=kinds.__getitem__), kinds.get)]
    return [
        _group(network, findings, nodes[first : first + NODES_AT_ONCE])
        for nodes in alike
        for first in range(0, len(nodes), NODES_AT_ONCE)
    ]


def _group(network: Network, findings: Findings, nodes: list[int]) -> _Group:
    structure = network.structure
    sizes = np.array(structure.sizes)
    terms = [
        (node, table, prod(network.nodes[table].table.shape[place + 1 :]))
        for node in nodes
        for table in (node, *structure.children[node])
        for place in [structure.families[table].index(node)]
    ]
    owners, tables, strides = np.array(terms).T.copy()
    states = np.arange(sizes[nodes].max())[:, None]
    extra = np.where(states < sizes[nodes], 0.0, -np.inf)
    for place, node in enumerate(nodes):
        if node in findings.likelihoods:
            extra[: sizes[node], place] = np.maximum(log(findings.likelihoods[node]), _NEVER)
    members = 1.0 * (np.array(nodes)[:, None] == owners)
    shifts = np.minimum(states, sizes[owners] - 1) * strides
    return _Group(
        np.array(nodes),
        owners,
        tables,
        strides[:, None],
        members,
        shifts[..., None],
        extra[..., None],
    )
