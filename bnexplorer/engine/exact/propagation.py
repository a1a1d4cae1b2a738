"""The arithmetic of exact inference: one loop over a plan, in any of four algebras."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, log, log_sum_exp
from ..model.node import Node
from .contraction import add_and_reduce, sum_product
from .plan import Plan

SAFE_TOTAL = 1e-200
"""The smallest total for which plain probabilities are trusted.

Tables, messages and outsides are all at most 1, so an underflow costs any result less than
1e-307. Beside a total of 1e-200 that is nothing, and no message needs rescaling. Below it, the
same plan runs again on logs.
"""


class Algebra(NamedTuple):
    """How tables and weights are represented, and how two factors combine."""

    table: Callable[[Node], Floats]
    weights: Callable[[Floats], Floats]
    multiply: Callable[[Floats, Floats], Floats]
    contract: Callable[[str, Floats, Floats], Floats]


PROBABILITIES = Algebra(attrgetter("table"), np.asarray, np.multiply, sum_product)
LOGS = Algebra(attrgetter("log_table"), log, np.add, partial(add_and_reduce, reduce=log_sum_exp))
BEST_LOGS = LOGS._replace(contract=partial(add_and_reduce, reduce=np.maximum.reduce))
"""Max-product: the log probability of the best assignment in place of the sum over all."""
POSSIBILITIES = Algebra(
    lambda node: (node.log_table > -np.inf).astype(float),
    np.sign,
    np.multiply,
    lambda spec, left, right: np.sign(sum_product(spec, left, right)),
)
"""1 for possible and 0 for impossible, which cannot underflow."""


def propagate(plan: Plan, factors: Sequence[Floats], algebra: Algebra) -> list[Any]:
    """Every slot of the plan. A step is message(s) = sum over the rest of left * right."""
    contract = algebra.contract
    slots: list[Any] = [*factors, algebra.weights(np.array(1.0))]
    for left, right, spec, spent in plan.steps:
        slots.append(contract(spec, slots[left], slots[right]))
        for slot in spent:
            slots[slot] = None
    return slots


def best_assignment(plan: Plan, slots: Sequence[Floats]) -> dict[int, int]:
    """Walk back from the roots of a max-product pass, fixing what each step removed."""
    chosen: dict[int, int] = {}
    for left, right, _, _ in reversed(plan.steps):
        free = list(dict.fromkeys(v for v in plan.axes[left] + plan.axes[right] if v not in chosen))
        if not free:
            continue
        # A step removes only variables that both operands hold, unless the right one is a number.
        scores = _given(slots[left], plan.axes[left], chosen, free)
        scores = scores + _given(slots[right], plan.axes[right], chosen, free)
        best = np.unravel_index(scores.argmax(), scores.shape)
        chosen.update(zip(free, map(int, best), strict=True))
    return chosen


def _given(
    factor: Floats, axes: tuple[int, ...], chosen: dict[int, int], free: list[int]
) -> Floats:
    rest = [variable for variable in axes if variable not in chosen]
    section = factor[tuple(chosen.get(variable, slice(None)) for variable in axes)]
    return section.transpose([rest.index(variable) for variable in free if variable in rest])
