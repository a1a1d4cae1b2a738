"""Elimination on the variables alone: which factors meet, and what that costs. No table is made."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations
from math import log, prod
from typing import NamedTuple

from ..errors import Remedy, TooLarge
from ..exact.job import in_units
from ..exact.ordering import named_ordering
from ..oversight import check_in
from ..text.figures import from_log

MOST_AXES = 60
COPIES_OF_A_PRODUCT = 4

Link = tuple[int, int]


class Bucket(NamedTuple):
    """joined: the factors that hold the variable, by number. scope: that of the new factor."""

    variable: int
    joined: tuple[int, ...]
    scope: tuple[int, ...]


class Cost(NamedTuple):
    """width: the most variables in a new factor. largest: the most entries in a product.

    Joining m factors takes m - 1 multiplications for each entry of their product.
    """

    width: int
    largest: int
    multiplications: int
    additions: int


class Outline:
    """Factors go by number: those given, and then the new one of each bucket."""

    def __init__(self, scopes: Iterable[Collection[int]], sizes: Sequence[int]) -> None:
        self.sizes = sizes
        self.scopes = [tuple(scope) for scope in scopes]
        self.given = len(self.scopes)
        self.buckets: list[Bucket] = []
        self.left = set(range(self.given))
        self._holders: dict[int, set[int]] = {}
        for number, scope in enumerate(self.scopes):
            for variable in scope:
                self._holders.setdefault(variable, set()).add(number)

    def eliminate(self, variable: int) -> None:
        joined = self._holders.pop(variable)
        scope = tuple(sorted({v for number in joined for v in self.scopes[number]} - {variable}))
        for other in scope:
            self._holders[other] -= joined
            self._holders[other].add(len(self.scopes))
        self.left -= joined
        self.left.add(len(self.scopes))
        self.buckets.append(Bucket(variable, tuple(sorted(joined)), scope))
        self.scopes.append(scope)

    def complete(self, heuristic: str, keep: Collection[int] = ()) -> "Outline":
        """Eliminate all that is left, but for `keep`."""
        scopes = [self.scopes[number] for number in sorted(self.left)]
        for variable in named_ordering(heuristic, scopes, self.sizes, keep):
            self.eliminate(variable)
        return self

    def entries(self, variables: Iterable[int]) -> int:
        return prod(map(self.sizes.__getitem__, variables))

    def cost(self) -> Cost:
        last = self.entries(self._holders)
        width, largest = max(len(self._holders) - 1, 0), last
        multiplications, additions = max(len(self.left) - 1, 0) * last, 0
        for variable, joined, scope in self.buckets:
            kept = self.entries(scope)
            joint = kept * self.sizes[variable]
            width, largest = max(width, len(scope)), max(largest, joint)
            multiplications += (len(joined) - 1) * joint
            additions += joint - kept
        return Cost(width, largest, multiplications, additions)

    def refusal(self, subject: str, kept_entries: int, limit: float) -> TooLarge | None:
        """If its products, beside the entries that are kept, would not fit."""
        cost = self.cost()
        needed = 8 * (kept_entries + COPIES_OF_A_PRODUCT * cost.largest)
        if needed <= limit and cost.width < MOST_AXES:
            check_in(needed)
            return None
        memory = f"about {in_units(needed)}" if needed < 1e18 else "more than 1,000 PB"
        return TooLarge(
            f"{subject} has width {cost.width:,} and makes a table of {count(cost.largest)} "
            f"entries. That needs {memory} of memory, and the limit is {in_units(limit)}."
        ).advising(Remedy("method", "weighting", "for an estimate"))

    def links(self) -> set[Link]:
        """Between variables that share one of the given factors."""
        return {pair for scope in self.scopes[: self.given] for pair in _pairs(scope)}

    def fill_ins(self) -> Iterator[list[Link]]:
        """For each bucket, the links that its new factor adds."""
        linked = self.links()
        for bucket in self.buckets:
            added = [pair for pair in _pairs(bucket.scope) if pair not in linked]
            linked.update(added)
            yield added


def count(number: int) -> str:
    """
    >>> count(1200), count(2**2000)
    ('1,200', '1.15e602')
    """
    return f"{number:,}" if number < 10**9 else from_log(log(number))


def _pairs(scope: Iterable[int]) -> Iterator[Link]:
    return combinations(sorted(scope), 2)
