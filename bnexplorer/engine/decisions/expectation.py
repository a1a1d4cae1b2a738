"""Expected utilities from the one propagation, on pairs: probability, and that times utility."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats, log
from ..exact.job import Job
from ..exact.propagation import LOGS, PROBABILITIES, SAFE_TOTAL, Algebra, propagate
from ..model.evidence import Findings
from ..model.network import Network

Pair = tuple[Floats, Floats | None]
"""The second is None where no utility has been met yet."""

_EVERY_STATE = slice(None)


def expectation(
    job: Job, network: Network, findings: Findings, utilities: Mapping[int, Floats]
) -> Floats:
    """E[the job's utilities | its kept variables, findings]; 0 where those are impossible."""
    cuts = dict.fromkeys(job.observed, 0) | findings.observed

    def cut(node: int, table: Floats, first: int = 0) -> Floats:
        family = job.structure.families[node][first:]
        return table[*[cuts.get(member, _EVERY_STATE) for member in family], ...]

    def factors(algebra: Algebra, part: Callable[[Floats], Floats]) -> list[Pair]:
        pairs: list[Pair] = []
        for node in job.nodes:
            if node in utilities:
                gains = cut(node, utilities[node], 1)
                pairs.append((algebra.weights(np.ones(gains.shape)), part(gains)))
                continue
            table = algebra.table(network.nodes[node])
            if (weights := findings.likelihoods.get(node)) is not None:
                scaled = algebra.weights(weights / weights.max())
                table = algebra.multiply(table, scaled.reshape(-1, *[1] * (table.ndim - 1)))
            pairs.append((cut(node, table), None))
        return pairs

    results = _propagated(job, plain := factors(PROBABILITIES, np.asarray), _PLAIN)
    is_safe = min(chance.min() for chance, _ in results) >= SAFE_TOTAL
    if is_safe or _cannot_underflow(plain, job, network):
        return _total(results, lambda gain, chance: gain / np.where(chance > 0, chance, 1))

    def in_logs(sign: int) -> Floats:
        pairs = factors(LOGS, lambda gains: log(np.maximum(sign * gains, 0)))
        return _total(
            _propagated(job, pairs, _LOGS),
            lambda gain, chance: np.exp(gain - np.where(chance > -np.inf, chance, 0)),
        )

    return in_logs(1) - in_logs(-1)


def _propagated(job: Job, factors: list[Any], algebra: Algebra) -> list[Pair]:
    plan, slots = job.plan, propagate(job.plan, factors, algebra)
    return [slots[it] for it in plan.totals + ([] if plan.joint is None else [plan.joint])]


def _total(results: list[Pair], ratio: Callable[[Floats, Floats], Floats]) -> Floats:
    """Parts that share no variable each add their own expectation."""
    gains = (ratio(gain, chance) for chance, gain in results if gain is not None)
    return sum(gains, np.zeros(np.shape(results[-1][0])))


def _cannot_underflow(factors: list[Pair], job: Job, network: Network) -> bool:
    """Then a probability of 0 is a true one."""
    least = [table.min(where=table > 0, initial=1) for table, _ in factors]
    nodes = (network.nodes[node] for node in job.nodes if node < len(network))
    return bool(np.prod(least) >= SAFE_TOTAL) and not any(node.underflows for node in nodes)


def _contracted(base: Algebra, plus: np.ufunc, spec: str, left: Pair, right: Pair) -> Pair:
    contract, gain = base.contract, None
    if left[1] is not None:
        gain = contract(spec, left[1], right[0])
    if right[1] is not None:
        other = contract(spec, left[0], right[1])
        gain = other if gain is None else plus(gain, other)
    return contract(spec, left[0], right[0]), gain


def _paired(base: Algebra, plus: np.ufunc) -> Algebra:
    changes: dict[str, Any] = {
        "weights": lambda one: (base.weights(one), None),
        "contract": partial(_contracted, base, plus),
    }
    return base._replace(**changes)


_PLAIN, _LOGS = _paired(PROBABILITIES, np.add), _paired(LOGS, np.logaddexp)
