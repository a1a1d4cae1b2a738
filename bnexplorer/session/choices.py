"""A decision network solved for the page, with the figures that its cards and tabs show."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from ..engine.arrays import Floats
from ..engine.decisions import DecisionNetwork, Solution
from ..engine.errors import TooLarge
from ..engine.exact import JunctionTree
from ..engine.model.network import Network
from ..engine.model.node import Node

MOST_VALUED = 60
"""Of the cards on show. Each takes a query, or one for each option."""


class Outlook:
    """options, expected: by decision and by utility, for those that have been `prepared`."""

    def __init__(self, best: Solution) -> None:
        self.best, self.model = best, best.model
        self.options: dict[str, dict[str, float]] = {}
        self.expected: dict[str, float] = {}

    def network(self) -> Network:
        """With the policies as tables. Utilities keep their places, but take no part."""
        return with_idle_utilities(self.model, self.best.policy)

    def prepare(self, names: Iterable[str]) -> None:
        own = [name for name in dict.fromkeys(names) if not isinstance(self.model[name], Node)]
        for name in own[:MOST_VALUED]:
            if name in self.model.decisions:
                self.options[name] = self.best.options(name)
            elif name not in self.expected:
                with suppress(TooLarge):
                    self.expected[name] = float(np.sum(np.multiply(*terms(self.best, name))))


def with_idle_utilities(model: DecisionNetwork, policies: dict[str, Node]) -> Network:
    cards = (model.graph[name] for name in model.utilities)
    idle = (card.replace(table=[1], parents=()) for card in cards)
    return model.graph.with_node(*policies.values(), *idle)


def terms(best: Solution, utility: str) -> tuple[Floats, Floats]:
    """For each combination of its parents' states, the probability and the weighted gain."""
    node = best.model[utility]
    chances = JunctionTree(best.network, best.memory_limit).joint(node.parents, best.evidence)
    return chances, node.weight * node.table
