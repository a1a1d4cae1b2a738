"""Samplers that go from parents to children: rejection sampling and likelihood weighting."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from ..arrays import MISSING, Bools, Floats, Ints, log, log_sum_exp
from ..model.evidence import Findings
from ..model.network import Network
from ..oversight import check_in
from ..text.figures import percent
from ..text.phrases import counted
from .sampler import UNSEEN, Estimate, Sampler, Walk
from .tally import Tally
from .wheels import Wheel

BLOCK_SAMPLES = 50_000
BLOCK_CELLS = 32_000_000

FEWEST_EFFECTIVE = 50
SELDOM = 5
MOST_MISSED = 0.05
PROBES = 4096

Choose = Callable[[int, list[Ints]], Ints]
"""Gives a node's states, from those of its parents."""


class Forward(Sampler):
    def __init__(
        self, network: Network, findings: Findings, samples: int, seed: int | None
    ) -> None:
        super().__init__(network, findings, samples, seed)
        self.wheels = [Wheel(node.table) for node in network]
        self.block = int(np.clip(BLOCK_CELLS // max(len(network), 1), 100, BLOCK_SAMPLES))
        self._tally = Tally.empty(network.structure)
        self._dtype = np.min_scalar_type(max(network.structure.sizes, default=1))

    def advance(self, total: int) -> None:
        while self.drawn < total:
            self._add(*self.draw(min(total - self.drawn, self.block), self._random()))

    def draw(self, count: int, random: "np.random.Generator") -> tuple[Ints, Floats]:
        """States, with a row for each node, and the samples' log weights."""
        check_in()
        return self._pass(
            count, partial(self._choose, count, random), lambda _: random.random(count)
        )

    def walk(self) -> Walk:
        draws, chances = self._random().random((2, len(self.network), 1))

        def choose(node: int, parents: list[Ints]) -> Ints:
            return self.wheels[node].spin(self.wheels[node].rows(parents, 1), draws[node])

        states, log_weight = self._pass(1, choose, chances.__getitem__)
        self._add(states, log_weight)
        after, order = states[:, 0].astype(int), [*self.network.structure.order]
        return Walk(order, np.full_like(after, MISSING), after, draws[:, 0], chances[:, 0])

    def estimate(self) -> Estimate:
        tally = self._tally
        if not tally.kept:
            return self._nothing(self._none_survived())
        (weights, squares), (total, all_squares) = tally.sums[:, :-1], tally.sums[:, -1]
        flat = np.minimum(weights / total, 1)
        spread = squares * (1 - flat) ** 2 + np.maximum(all_squares - squares, 0) * flat**2
        errors = np.hypot(np.sqrt(spread) / total, UNSEEN / tally.effective)
        return Estimate(*self._settled(flat, errors), self.drawn, tally.kept, tally.effective)

    def _choose(
        self, count: int, random: "np.random.Generator", node: int, parents: list[Ints]
    ) -> Ints:
        return self.wheels[node].draw(parents, count, random)

    def _add(self, states: Ints, log_weights: Floats) -> None:
        self._tally = self._tally.plus(states, log_weights)
        self.drawn += len(log_weights)

    @abstractmethod
    def _pass(
        self, count: int, choose: Choose, chance: Callable[[int], Floats]
    ) -> tuple[Ints, Floats]: ...

    @abstractmethod
    def _none_survived(self) -> str: ...


class Rejection(Forward):
    """Draws every node, and keeps the samples that agree with the findings."""

    def _pass(
        self, count: int, choose: Choose, chance: Callable[[int], Floats]
    ) -> tuple[Ints, Floats]:
        structure = self.network.structure
        states, kept = np.empty((len(structure), count), self._dtype), np.ones(count, bool)
        for node in structure.order:
            states[node] = choose(node, [states[parent] for parent in structure.parents[node]])
        for node in self.findings.nodes:
            kept &= self._passes(node, states[node], chance)
        return states, np.where(kept, 0.0, -np.inf)

    def walk(self) -> Walk:
        """It ends at the first node that disagrees."""
        walk, known = super().walk(), set(self.findings.nodes)
        chances = walk.chances
        assert chances is not None
        for place, node in enumerate(walk.nodes, 1):
            if node in known and not self._passes(node, walk.after[node], chances.__getitem__):
                return walk._replace(nodes=walk.nodes[:place], rejected=True)
        return walk

    def _passes(self, node: int, states: Ints, chance: Callable[[int], Floats]) -> Bools:
        if node in self.findings.observed:
            return states == self.findings.observed[node]
        likelihood = self.findings.likelihoods[node]
        return chance(node) * likelihood.max() < likelihood[states]

    def _none_survived(self) -> str:
        return (
            f"No sample agreed with the findings, out of {self.drawn:,}. "
            "Rejection sampling needs findings that are not rare."
        )


class Weighting(Forward):
    """Fixes the observed nodes, and weighs each sample by how likely it makes them."""

    def estimate(self) -> Estimate:
        found = super().estimate()
        if found.problem or not self.findings.nodes:
            return found
        if found.effective < min(FEWEST_EFFECTIVE, found.kept / 2):
            return found._replace(
                problem=f"The weights have collapsed: {counted(found.drawn, 'sample')} are worth "
                f"only {found.effective:.1f}. A few carry nearly all the weight, because the "
                "findings are far from what their parents usually give."
            )
        missed, place = self._missed(found)
        if missed <= MOST_MISSED:
            return found._replace(errors=np.hypot(found.errors, missed * (found.errors > 0)))
        node, words = self._owner(place)
        return found._replace(
            problem=f"The samples miss the cases with {words}. These are seldom drawn, but explain "
            f"the findings so well that {percent(round(missed, 2))} of the weight is lacking.",
            culprit=node,
        )

    def _pass(
        self,
        count: int,
        choose: Choose,
        chance: object = None,
        nodes: Iterable[int] | None = None,
    ) -> tuple[Ints, Floats]:
        structure, findings = self.network.structure, self.findings
        states, logs = np.empty((len(structure), count), self._dtype), np.zeros(count)
        for node in structure.order if nodes is None else nodes:
            parents = [states[parent] for parent in structure.parents[node]]
            if node in findings.observed:
                states[node] = state = findings.observed[node]
                logs += self._log_chances(node, state, parents, count)
            else:
                states[node] = choose(node, parents)
                if node in findings.likelihoods:
                    logs += log(findings.likelihoods[node]).take(states[node])
        return states, logs

    def _log_chances(self, node: int, state: int, parents: list[Ints], count: int) -> Floats:
        rows = self.wheels[node].rows(parents, count)
        return self.network.nodes[node].log_table[state].take(rows)

    def _missed(self, found: Estimate) -> tuple[float, int]:
        """The largest share of the weight that the samples lack for one state, and that state.

        A rare cause that was never drawn leaves no trace in the weights. So each state that few
        samples speak for is forced in a few more, which tell what it should weigh.
        """
        structure, (weights, squares) = self.network.structure, self._tally.sums[:, :-1]
        upstream = structure.ancestors(self.findings.nodes)
        is_free = np.zeros(len(structure), bool)
        is_free[[*(upstream - self.findings.observed.keys())]] = True
        is_seldom = is_free.repeat(structure.sizes) & (weights**2 <= SELDOM * squares)
        if not len(places := np.flatnonzero(is_seldom)[: self.block // 8]):
            return 0, 0
        each = int(np.clip(PROBES // len(places), 8, 256))
        count, random = each * len(places), self._random(purpose=1)
        firsts, priors = np.searchsorted(places, structure.offsets), np.zeros(count)

        def choose(node: int, parents: list[Ints]) -> Ints:
            states = self._choose(count, random, node, parents)
            for at in range(firsts[node], firsts[node + 1]):
                own, state = slice(at * each, (at + 1) * each), places[at] - structure.offsets[node]
                states[own] = state
                priors[own] = self._log_chances(node, state, [it[own] for it in parents], each)
            return states

        _, logs = self._pass(count, choose, nodes=[n for n in structure.order if n in upstream])
        means = log_sum_exp((logs + priors).reshape(-1, each), 1) - np.log(each)
        overall = self._tally.shift + np.log(self._tally.sums[0, -1] / self.drawn)
        shares = np.exp(np.minimum(means - overall, 50))
        lacking = np.maximum(shares - found.flat[places] - found.errors[places], 0)
        return float(lacking.max() / (1 + lacking.max())), int(places[lacking.argmax()])

    def _none_survived(self) -> str:
        return (
            f"No sample had a weight above 0, out of {self.drawn:,}. In each of them the states "
            "that were drawn made some finding impossible."
        )
