"""A search over orders of the nodes, in which each node takes its best parents from those before.

Moving one node to its best place, with parents grown and shrunk, is Andrews and others' BOSS.
Where no such move gains, each node is forced to the front and each arc turned round, one at a time,
and the moves go on from there.
Sets of nodes are the bits of whole numbers.
"""

from collections.abc import Iterable
from itertools import accumulate
from operator import or_
from typing import NamedTuple

import numpy as np

from ..oversight import check_in
from .climbing import OnParents, climbed, topological
from .constraints import Constraints
from .scores import LEAST_GAIN, Columns, FamilyScores, Parents

DEEPEST_DIP = 0.005
"""In nats a case. A node that has lost this much on its way seldom wins it back further on."""


class _Choice(NamedTuple):
    """sensitive: the nodes whose coming or going could change it."""

    score: float
    parents: Columns
    sensitive: int


class _Families:
    """Each node's best parents among given nodes. `known` are tried beside the grown ones."""

    def __init__(self, scores: FamilyScores, rules: Constraints, known: Parents) -> None:
        self._scores, self._rules = scores, rules
        self._known = [
            _Choice(scores.family(node, own), own, _bits(own)) for node, own in enumerate(known)
        ]
        self._helpers: list[dict[Columns, list[int]]] = [{} for _ in known]
        self._shrunk: list[dict[Columns, tuple[float, Columns]]] = [{} for _ in known]

    def best(self, child: int, before: int) -> _Choice:
        parents, helpers, known = (
            self._rules.required[child],
            self._helpers[child],
            self._known[child],
        )
        sensitive = known.sensitive
        while True:
            if parents not in helpers:
                helpers[parents] = self._ranked(child, parents)
            for node in helpers[parents]:
                sensitive |= 1 << node
                if before >> node & 1:
                    parents = parents | {node}
                    break
            else:
                break
        if (found := self._shrunk[child].get(parents)) is None:
            found = self._shrunk[child][parents] = self._shrink(child, parents)
        if known.score > found[0] and not known.sensitive & ~before:
            found = known[:2]
        return _Choice(*found, sensitive)

    def _ranked(self, child: int, parents: Columns) -> list[int]:
        """The nodes that would help as one more parent, best first."""
        if len(parents) >= self._rules.most_parents:
            return []
        gains = self._scores.gains(child, parents)
        helpful = np.flatnonzero((gains > LEAST_GAIN) & self._rules.allowed[child])
        return helpful[np.argsort(-gains[helpful].round(5), kind="stable")].tolist()  # type: ignore[no-any-return]

    def _shrink(self, child: int, parents: Columns) -> tuple[float, Columns]:
        score, best = self._scores.family(child, parents), parents
        for parent in sorted(parents - self._rules.required[child]):
            if (fewer := self._scores.family(child, parents - {parent})) > score + LEAST_GAIN:
                score, best = fewer, parents - {parent}
        return (score, parents) if best is parents else self._shrink(child, best)


class _Order:
    def __init__(
        self, families: _Families, required: Parents, nodes: Iterable[int], dip: float
    ) -> None:
        self._dip = dip
        self._families, self._required, self.nodes = families, required, [*nodes]
        self._prefixes = _prefixes(self.nodes)
        self._before = dict(zip(self.nodes, self._prefixes, strict=False))
        self.choices = [families.best(it, self._before[it]) for it in range(len(self.nodes))]

    @property
    def score(self) -> float:
        return sum(choice.score for choice in self.choices)

    @property
    def parents(self) -> Parents:
        return [choice.parents for choice in self.choices]

    def become(self, nodes: list[int]) -> set[int]:
        """Returns the nodes whose parents changed, and those parents."""
        self.nodes, self._prefixes, touched = nodes, _prefixes(nodes), set[int]()
        for node, before in zip(nodes, self._prefixes, strict=False):
            old = self.choices[node]
            if (before ^ self._before[node]) & old.sensitive:
                new = self.choices[node] = self._families.best(node, before)
                if new.parents != old.parents:
                    touched.update(new.parents, old.parents, [node])
            self._before[node] = before
        return touched

    def settle(self, waiting: Iterable[int]) -> None:
        """Move these nodes to their best places, and any that this disturbs."""
        queue = dict.fromkeys(waiting)
        while queue:
            check_in()
            del queue[node := next(iter(queue))]
            if (place := self._best_place(node)) is not None:
                nodes = [it for it in self.nodes if it != node]
                nodes.insert(place, node)
                queue |= dict.fromkeys(sorted(self.become(nodes) - {node}))

    def turned(self, parent: int, child: int) -> list[int] | None:
        """With the child and its ancestors ahead of the parent, unless that breaks a rule."""
        first, last = self.nodes.index(parent), self.nodes.index(child)
        above = {child}
        for node in self.nodes[last:first:-1]:
            if node in above:
                if parent in self._required[node]:
                    return None
                above |= self.choices[node].parents - {parent}
        span = sorted(self.nodes[first : last + 1], key=lambda it: it not in above)
        return [*self.nodes[:first], *span, *self.nodes[last + 1 :]]

    def _best_place(self, node: int) -> int | None:
        nodes, choices, best_of = self.nodes, self.choices, self._families.best
        here, bit, most, found = nodes.index(node), 1 << node, LEAST_GAIN, None
        for places in range(here - 1, -1, -1), range(here + 1, len(nodes)):
            own, gain = choices[node], 0.0
            for place in places:
                other = nodes[place]
                theirs = choices[other]
                if other in self._required[node] or node in self._required[other]:
                    break
                if theirs.sensitive & bit:
                    gain += best_of(other, self._prefixes[place] ^ bit).score - theirs.score
                if own.sensitive >> other & 1:
                    new = best_of(node, self._prefixes[place + (place > here)] & ~bit)
                    gain, own = gain + new.score - own.score, new
                if gain > most + LEAST_GAIN:
                    most, found = gain, place
                elif gain < -self._dip:
                    break
        return found


def reordered(
    scores: FamilyScores, rules: Constraints, start: Parents, watch: OnParents, forces: bool = True
) -> Parents:
    """Never worse than `start`. Unless it `forces`, it makes only moves that gain at once."""
    dip = DEEPEST_DIP * max(scores.cases, 5000)
    order = _Order(_Families(scores, rules, start), rules.required, topological(start), dip)
    order.settle(order.nodes)
    watch(order.parents)

    def attempt(nodes: list[int] | None, moved: list[int]) -> None:
        """Those that were moved by force settle last, or they would go straight back."""
        before, score = order.nodes, order.score
        order.settle([*sorted(order.become(nodes) - {*moved}), *moved] if nodes else [])
        if order.score < score - LEAST_GAIN:
            order.become(before)
        elif order.score > score + LEAST_GAIN:
            watch(order.parents)

    for child in order.nodes if forces else ():
        if order.choices[child].parents and not rules.required[child]:
            attempt([child, *(it for it in order.nodes if it != child)], [child])
    for child in order.nodes if forces else ():
        for parent in sorted(order.choices[child].parents):
            if parent in order.choices[child].parents:
                attempt(order.turned(parent, child), [parent, child])
    return climbed(scores, rules, order.parents, watch)


def _bits(nodes: Iterable[int]) -> int:
    return sum(1 << node for node in nodes)


def _prefixes(nodes: list[int]) -> list[int]:
    return [*accumulate((1 << node for node in nodes), or_, initial=0)]
