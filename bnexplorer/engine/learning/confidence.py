"""How often each arc is learned again from resampled cases."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from ..errors import InvalidArgument
from ..model.frames import frame
from ..model.network import Network
from ..model.recipe import LISTED, Arc, Recipe
from ..model.structure import Structure
from .observations import Observations
from .recipes import arbitrary_arcs, follow, learned_parents, recorded
from .tasks import OnShare, Runner, gathered

MOST_RESAMPLES = 100_000
MOST_TASKS = 40


@dataclass(frozen=True, eq=False, repr=False)
class ArcConfidence:
    """votes: the resamples that had each arc. One without a direction counts half each way."""

    votes: Mapping[Arc, float]
    resamples: int
    _nodes: Network
    _seen: Observations
    _recipe: Recipe

    def link(self, one: str, other: str) -> float:
        """The share of resamples that join the two, whichever way."""
        self._nodes.indices([one, other])
        return (self.votes.get((one, other), 0) + self.votes.get((other, one), 0)) / self.resamples

    def direction(self, parent: str, child: str) -> float:
        """The share of those that point this way. A half says nothing."""
        both = self.link(parent, child) * self.resamples
        return self.votes.get((parent, child), 0) / both if both else 0.5

    @property
    def arcs(self) -> list[tuple[str, str, float, float]]:
        """Each link that was ever found, its likelier way round and strongest first."""
        rows = [(*arc, self.link(*arc), self.direction(*arc)) for arc in self.votes]
        likelier = (it for it in rows if it[3] > 0.5 or (it[3] == 0.5 and it[0] < it[1]))
        return sorted(likelier, key=lambda it: (-it[2], -it[3], it[:2]))

    def to_frame(self) -> Any:
        return frame(self.arcs, ["parent", "child", "link", "direction"])

    def averaged(self, threshold: float = 0.5) -> Network:
        """With the links that at least this share of resamples has, fitted to all the cases."""
        if not 0 < threshold <= 1:
            raise InvalidArgument(
                f"The threshold is a share above 0 and up to 1, not {threshold!r}."
            )
        recipe, nodes = self._recipe, self._nodes
        parents: list[tuple[int, ...]] = [() for _ in nodes]
        most, arcs = len(nodes) if recipe.max_parents is None else recipe.max_parents, list[Arc]()
        strong = [it for it in self.arcs if it[2] >= threshold]
        # Links that lack a direction come last, and take one that makes no new collider.
        waiting = [*recipe.required, *(it[:2] for it in strong if it[3] != 0.5)]
        free = [it[:2] for it in strong if it[3] == 0.5]
        while waiting or free:
            reached = {child for _, child in arcs}
            ends = waiting[0] if waiting else max(free, key=lambda it: not reached.isdisjoint(it))
            ways = [ends, ends[::-1]]
            if waiting:
                del waiting[0]
            else:
                free.remove(ends)
                ways.sort(key=lambda it: it[1] in reached)
            for arc in ways if {*ways}.isdisjoint(arcs) else ():
                parent, child = nodes.indices(arc)
                above = Structure(nodes.structure.sizes, (*parents,)).ancestors([parent])
                if arc in self.votes and child not in above and len(parents[child]) < most:
                    parents[child] += (parent,)
                    arcs.append(arc)
                    break
        learned = follow(replace(recipe, structure=LISTED, required=(*arcs,)), nodes, self._seen)
        # No recipe repeats the averaging, so none of its figures may pass for held-out ones.
        network = recorded(learned.network, recipe, self._seen)
        assert network.recipe is not None
        return self.noted(network.replace(recipe=replace(network.recipe, structure="averaged")))

    def noted(self, network: Network) -> Network:
        """With the confidence of its arcs in its recipe, from which the page draws their weight."""
        rows = tuple((*arc, self.link(*arc), self.direction(*arc)) for arc in network.arcs)
        return network.replace(recipe=replace(network.recipe or self._recipe, confidence=rows))

    def __repr__(self) -> str:
        strong = sum(it[2] >= 0.5 for it in self.arcs)
        return f"<ArcConfidence: {strong} links are in half or more of {self.resamples} resamples>"


def bootstrapped(
    recipe: Recipe,
    nodes: Network,
    seen: Observations,
    resamples: int,
    run: Runner,
    progress: OnShare | None,
) -> ArcConfidence:
    """Each resample has its own seed, so it does not matter where it runs."""
    if not isinstance(resamples, Integral) or not 1 <= resamples <= MOST_RESAMPLES:
        raise InvalidArgument(f"resamples must be from 1 to {MOST_RESAMPLES:,}, not {resamples!r}.")
    bare = Observations(seen.states, seen.weights)
    groups = np.array_split(np.arange(resamples), min(resamples, MOST_TASKS))
    tasks = [partial(_votes, recipe, nodes, bare, group.tolist()) for group in groups]
    votes = sum(gathered(tasks, run, progress), Counter[Arc]())
    return ArcConfidence({arc: it / 2 for arc, it in votes.items()}, resamples, nodes, seen, recipe)


def _votes(recipe: Recipe, nodes: Network, seen: Observations, numbers: list[int]) -> Counter[Arc]:
    """Two for each arc."""
    votes, names = Counter[Arc](), nodes.names
    for number in numbers:
        random, weights = np.random.default_rng([recipe.seed, number]), seen.weights
        if weights is None or (weights % 1).any():
            drawn = seen.only(np.sort(random.integers(seen.rows, size=seen.rows)))
        else:
            drawn = replace(
                seen, weights=1.0 * random.multinomial(int(seen.cases), weights / seen.cases)
            )
        parents = learned_parents(recipe, nodes, drawn)[0]
        arcs = [(names[it], name) for name, own in zip(names, parents, strict=True) for it in own]
        free = arbitrary_arcs(arcs, recipe)
        votes.update([*arcs, *({*arcs} - {*free}), *((child, parent) for parent, child in free)])
    return votes
