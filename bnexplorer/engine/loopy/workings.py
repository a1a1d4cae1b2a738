"""Pearl's equations for one node, written out term by term for a reader. All numbers are logs."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, log, log_sum_exp
from ..model.evidence import Findings
from .arithmetic import LOGS
from .equations import damped
from .messages import Messages
from .segments import Runs


class Term(NamedTuple):
    """states: of the node and then of each parent. Its value is the product of its factors."""

    states: tuple[int, ...]
    factors: tuple[float, ...]


class Sum(NamedTuple):
    """The largest terms of a sum, largest first, and how many others add up to `rest`."""

    terms: list[Term]
    others: int
    rest: float
    total: float


class Product(NamedTuple):
    """A product state by state: the factors that say most, by child, and the others as one."""

    factors: dict[str, Floats]
    others: int
    rest: Floats
    total: Floats


class Workings:
    """What a node X makes of the messages that it holds; see `equations` for the formulas."""

    def __init__(self, messages: Messages, findings: Findings, name: str, shown: int = 6) -> None:
        self._messages, self._shown = messages, shown
        network = messages.wiring.network
        self.node, number = network[name], network.index(name)
        self.children = [network.names[child] for child in network.structure.children[number]]
        weights = findings.likelihoods.get(number, np.ones(len(self.node.states)))
        if number in findings.observed:
            weights = np.where(np.arange(len(weights)) == findings.observed[number], 1.0, 0.0)
        self.evidence = log(weights)

    @cached_property
    def pi_sums(self) -> list[Sum]:
        """For each x: the sum over u of P(x | u) * product of pi_{U_i -> X}(u_i)."""
        return self._sums(0, None)

    @cached_property
    def pi(self) -> Floats:
        return np.array([each.total for each in self.pi_sums])

    def lam(self, without: str | None = None) -> Product:
        """e_X(x) * the product of the children's lambda messages, leaving one child out."""
        name = self.node.name
        news = {child: self._messages.lam(child, name) for child in self.children}
        news.pop(without or "", None)
        telling = sorted(news, key=lambda child: news[child].min() - news[child].max())
        listed, others = set(telling[: self._shown]), telling[self._shown :]
        factors = {child: logs for child, logs in news.items() if child in listed}
        rest = sum((news[child] for child in others), np.zeros_like(self.evidence))
        return Product(factors, len(others), rest, sum(factors.values(), self.evidence + rest))

    def lambda_sums(self, parent: str) -> list[Sum]:
        """For each u_i: the sum of P(x | u) * lambda(x) * the other parents' pi messages."""
        return self._sums(1 + self.node.parents.index(parent), self.lam().total)

    def _sums(self, kept_axis: int, lam: Floats | None) -> list[Sum]:
        node = self.node
        along = [lam, *(self._messages.pi(parent, node.name) for parent in node.parents)]
        factors = [node.log_table] + [
            np.expand_dims(logs, [other for other in range(len(along)) if other != axis])
            for axis, logs in enumerate(along)
            if axis != kept_axis and logs is not None
        ]
        factors = list(np.broadcast_arrays(*factors))
        terms = np.moveaxis(sum(factors[1:], factors[0]), kept_axis, 0)
        sums = []
        for state, values in enumerate(terms.reshape(len(terms), -1)):
            order = np.argsort(-values, kind="stable")
            listed = []
            for place in order[: self._shown]:
                states = [*map(int, np.unravel_index(place, terms.shape[1:]))]
                states.insert(kept_axis, state)
                listed.append(Term(tuple(states), tuple(float(f[*states]) for f in factors)))
            others = values[order[self._shown :]]
            rest, total = (float(log_sum_exp(logs, 0)) for logs in (others, values))
            sums.append(Sum(listed, len(others), rest, total))
        return sums


def normalised(logs: Floats) -> Floats:
    total = log_sum_exp(logs, 0)
    return logs - total if total > -np.inf else logs


def with_damping(old: Floats, new: Floats, damping: float) -> Floats:
    return (
        damped(old, new, damping, Runs(np.array([len(new)])), LOGS) if new.max() > -np.inf else new
    )
