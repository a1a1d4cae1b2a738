"""Particle filtering: likelihood weighting a slice at a time, resampling in between."""

from copy import copy
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Floats, Ints, log, log_sum_exp
from ..errors import InvalidArgument
from ..oversight import check_in
from ..sampling.sampler import UNSEEN, checked_seed
from ..sampling.wheels import Wheel
from .chain import scaled
from .slices import Slices, Stretch

ISLANDS = 20
FEWEST_EFFECTIVE = 2.5
BYTES_A_PARTICLE_AND_NODE = 16


class Cloud(NamedTuple):
    """One slice's estimate, for all states end to end. problem: why it is none, if it is not."""

    flat: Floats
    errors: Floats
    effective: float
    log_chance: float
    problem: str = ""


class Particles:
    """Islands of particles that never mix, so that their spread gives the standard errors."""

    def __init__(self, slices: Slices, samples: int, seed: int | None) -> None:
        if isinstance(samples, bool) or not isinstance(samples, int | np.integer) or samples < 1:
            raise InvalidArgument(f"samples must be a whole number, 1 or more, not {samples!r}.")
        self._slices, self._seed, self._taken = slices, checked_seed(seed).entropy, 0
        self._each = -(-int(samples) // ISLANDS)
        self.count = ISLANDS * self._each
        check_in(BYTES_A_PARTICLE_AND_NODE * self.count * len(slices.networks[0]))
        self._wheels = [[Wheel(node.table) for node in it] for it in slices.networks]
        self._carried: Ints = np.zeros((len(slices.after), self.count), np.intp)
        self._problem = ""

    def copy(self) -> Self:
        return copy(self)

    def step(self, one: Stretch) -> Cloud:
        check_in()
        seed = np.random.SeedSequence(self._seed, spawn_key=(self._taken,))
        random, self._taken = np.random.default_rng(seed), self._taken + 1
        states, logs = self._drawn(one, random)
        totals = log_sum_exp(logs, 1)
        weights = np.exp(scaled(logs.T)).T
        weights[totals == -np.inf] = 1
        weights /= weights.sum(axis=1, keepdims=True)
        effective = np.where(totals > -np.inf, 1 / (weights * weights).sum(axis=1), 0)
        if effective.min() < min(FEWEST_EFFECTIVE, self._each / 2):
            self._problem = self._problem or (
                f"In slice {int(one.ages[0]):,} hardly any particle fitted the findings, so the "
                "rest have lost track of them."
            )
        flat, errors = self._shares(states, weights, max(effective.sum(), 1), one)
        self._carried = states[[*self._slices.after]][:, self._resampled(weights, random)]
        chance = float(log_sum_exp(totals, 0) - np.log(self.count))
        return Cloud(flat, errors, float(effective.sum()), chance, self._problem)

    def _drawn(self, one: Stretch, random: "np.random.Generator") -> tuple[Ints, Floats]:
        slices, kind = self._slices, self._slices.kinds(one)[0][0]
        network, logs = slices.networks[kind], np.zeros(self.count)
        states = np.empty((len(network), self.count), np.intp)
        states[[*slices.before]] = self._carried
        for node in network.structure.order:
            if node >= len(network) - len(slices.before):
                continue
            wheel = self._wheels[kind][node]
            parents = [states[parent] for parent in network.structure.parents[node]]
            if node < len(one.states) and (state := int(one.states[node, 0])) >= 0:
                states[node] = state
                logs += network.nodes[node].log_table[state].take(wheel.rows(parents, self.count))
            else:
                states[node] = wheel.draw(parents, self.count, random)
            if node in one.likelihoods:
                logs += log(one.likelihoods[node][:, 0]).take(states[node])
        return states, logs.reshape(ISLANDS, -1)

    def _shares(
        self, states: Ints, weights: Floats, effective: float, one: Stretch
    ) -> tuple[Floats, Floats]:
        sizes = self._slices.graph.structure.sizes
        islands = np.arange(ISLANDS).repeat(self._each)
        shares = np.vstack(
            [
                np.bincount(own * ISLANDS + islands, weights.ravel(), size * ISLANDS).reshape(
                    size, -1
                )
                for own, size in zip(states, sizes, strict=False)
            ]
        )
        # The variance of Student's t, as the spread is itself estimated from a few islands.
        variance = shares.var(axis=1, ddof=1) / ISLANDS * (ISLANDS - 1) / (ISLANDS - 3)
        errors = np.hypot(np.sqrt(variance), UNSEEN / effective)
        is_seen = np.repeat(one.states[:, 0] >= 0, sizes)
        flat = np.minimum(shares.mean(axis=1), 1)
        return np.where(is_seen, flat.round(), flat), np.where(is_seen, 0, errors)

    def _resampled(self, weights: Floats, random: "np.random.Generator") -> Ints:
        """Systematically: evenly spaced pointers, so that each particle gets its due."""
        ends = weights.cumsum(axis=1)
        reached = np.ceil(ends / ends[:, -1:] * self._each - random.random((ISLANDS, 1)))
        copies = np.diff(reached.astype(np.intp), axis=1, prepend=0)
        return np.arange(self.count).repeat(copies.ravel())
