"""Forward and backward through the slices. Messages are logs over the interface."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, combinations, log_sum_exp
from ..errors import ImpossibleEvidence, Remedy, TooLarge
from ..exact.job import Job, in_units
from ..exact.propagation import (
    BEST_LOGS,
    LOGS,
    PROBABILITIES,
    SAFE_TOTAL,
    Algebra,
    best_assignment,
)
from ..oversight import check_in
from .chain import chained, scaled
from .slices import Slices, Stretch

MOST_STATES_IN_A_MATRIX = 256
BYTES_AT_ONCE = 16_000_000
MOST_SLICES_AT_ONCE = 32_768

Place = Callable[[int], str]


class Passes:
    """For findings on the nodes in `seen`.

    A small interface has a matrix for each distinct slice. A large one goes a slice at a time.
    """

    def __init__(self, slices: Slices, seen: Sequence[int], memory_limit: float) -> None:
        self.slices, self._seen, self._limit = slices, tuple(seen), memory_limit
        self.require(32 * slices.size)
        kinds = range(len(slices.networks))
        self._has_matrices = slices.size <= MOST_STATES_IN_A_MATRIX and all(
            self._transfer(kind).bytes < BYTES_AT_ONCE for kind in kinds
        )
        for kind in kinds:
            self.require(self.job(kind, (True, True), families=True).bytes)
        needed = max(self.job(kind, (True, True), families=True).plan.row_bytes for kind in kinds)
        if self._has_matrices:
            needed = max(needed, *(self._transfer(kind).plan.row_bytes for kind in kinds))
            needed = max(needed, 8 * slices.size**2)
        self.block = int(np.clip(BYTES_AT_ONCE // max(needed, 1), 1, MOST_SLICES_AT_ONCE))

    def require(self, nbytes: float) -> None:
        if nbytes > self._limit:
            raise TooLarge(
                f"Tracking this network needs about {in_units(min(nbytes, 1e30))} of memory, and "
                f"the limit is {in_units(self._limit)}. {len(self.slices.after)} of its nodes "
                "carry news from one slice to the next."
            ).advising(Remedy("method", "particles", "to filter by sampling"))
        check_in(nbytes)

    def job(self, kind: int, sides: tuple[bool, bool], **wanted: Any) -> Job:
        return self.slices.job(kind, self._seen, sides, **wanted)

    def blocks(self, stretch: Stretch) -> list[slice]:
        return [slice(it, it + self.block) for it in range(0, len(stretch.ages), self.block)]

    def forward(
        self, stretch: Stretch, first: Floats, place: Place, algebra: Algebra = LOGS
    ) -> Floats:
        """(interface, slices + 1): what comes into each slice, and then what leaves the last."""
        self.require(16 * self.slices.size * len(stretch.ages))
        messages = np.empty((self.slices.size, len(stretch.ages) + 1))
        messages[:, 0] = first
        for block in self.blocks(stretch):
            found = self._passed(stretch.part(block), messages[:, block.start], False, algebra)
            for column in np.flatnonzero(found.max(axis=0) == -np.inf)[:1].tolist():
                raise ImpossibleEvidence(
                    f"{place(block.start + column)}: The findings here cannot be true, given those "
                    "before."
                )
            messages[:, 1:][:, block] = found
        return messages

    def backward(self, stretch: Stretch) -> Floats:
        """(interface, slices): what comes into each slice from all later ones."""
        messages = np.zeros((self.slices.size, len(stretch.ages) + 1))
        for block in self.blocks(stretch)[::-1]:
            last = messages[:, 1:][:, block][:, -1]
            messages[:, :-1][:, block] = self._passed(stretch.part(block), last, True, LOGS)
        return messages[:, 1:]

    def joints(
        self, stretch: Stretch, past: Floats, future: Floats | None, **wanted: Any
    ) -> Iterator[tuple[int, Ints, dict[int, Floats], Floats]]:
        """In groups of slices: their kind and columns, what is `wanted`, and their log totals."""
        columns = np.arange(len(stretch.ages))
        for block in self.blocks(stretch):
            check_in()
            for kind, own in self.slices.kinds(stretch.part(block)):
                group = columns[block][own]
                picked = block if isinstance(own, slice) else group
                messages = [it[:, picked] for it in (past, future) if it is not None]
                job = self.job(kind, (True, future is not None), **wanted)
                yield kind, group, *self._read(job, kind, stretch.part(picked), messages)

    def best_states(self, stretch: Stretch, place: Place) -> Ints:
        """The most probable states of all slices together, as (nodes, slices)."""
        slices, count = self.slices, len(stretch.ages)
        past = self.forward(stretch, slices.start, place, BEST_LOGS)
        path = [int(past[:, -1].argmax())]
        if not self._has_matrices:
            found = []
            for column in reversed(range(count)):
                path[0], states = self._best(stretch, column, past[:, column], path[0])
                found.append(states)
            return np.array(found[::-1]).T
        for block in self.blocks(stretch)[::-1]:
            matrices, picks = self._matrices(stretch.part(block), BEST_LOGS)
            pointers = (past[:, None, :-1][..., block] + matrices.take(picks, -1)).argmax(axis=0)
            for column in reversed(range(len(picks))):
                path.append(pointers.item(path[-1], column))
        ends = np.array(path[::-1])
        examples, picks = self._distinct(stretch, [ends[:-1], ends[1:]])
        only = np.where(np.eye(slices.size, dtype=bool), 0, -np.inf)
        found = [self._best(stretch, it, only[ends[it]], ends[it + 1])[1] for it in examples]
        return np.array(found)[picks].T

    def _best(self, stretch: Stretch, column: int, past: Floats, end: int) -> tuple[int, list[int]]:
        """The best way into a slice that leaves it as `end`, and its nodes' states on that way."""
        check_in()
        slices, one = self.slices, stretch.part(slice(column, column + 1))
        kind = slices.kinds(one)[0][0]
        job = self.job(kind, (True, True), keeps_messages=True)
        future = np.where(np.arange(slices.size) == end, 0, -np.inf)
        slots = slices.propagated(job, kind, one, [past, future], BEST_LOGS)
        plain = [
            it[..., 0] if rows else it for it, rows in zip(slots, job.plan.per_row, strict=True)
        ]
        chosen = best_assignment(job.plan, plain)
        start = np.ravel_multi_index([chosen[it] for it in slices.before], slices.shape)
        return int(start), [chosen[node] for node in range(len(slices.graph))]

    def _read(
        self, job: Job, kind: int, stretch: Stretch, messages: list[Floats]
    ) -> tuple[dict[int, Floats], Floats]:
        plan, count = job.plan, len(stretch.ages)
        slots = self.slices.propagated(job, kind, stretch, [*map(np.exp, messages)], PROBABILITIES)
        totals = [slots[total] for total in plan.totals]
        is_plain = all(np.min(total) >= SAFE_TOTAL for total in totals)
        if not is_plain:
            slots = self.slices.propagated(job, kind, stretch, messages, LOGS)
        logs = (np.log(slots[it]) if is_plain else slots[it] for it in plan.totals)
        found = {}
        for key, slot in (plan.marginals or plan.families).items():
            joint = slots[slot].reshape(plan.entries[slot], -1)
            joint = joint if is_plain else np.exp(scaled(joint))
            found[key] = np.broadcast_to(joint / joint.sum(axis=0), (len(joint), count))
        return found, sum(logs, np.zeros(count))

    def _passed(self, stretch: Stretch, first: Floats, is_back: bool, algebra: Algebra) -> Floats:
        slices, count, order = (
            self.slices,
            len(stretch.ages),
            slice(None, None, -1 if is_back else 1),
        )
        if self._has_matrices:
            matrices, picks = self._matrices(stretch, algebra)
            reduce: Any = log_sum_exp if algebra is LOGS else np.maximum.reduce
            turned = matrices.swapaxes(0, 1) if is_back else matrices
            return chained(first, turned, picks[order], reduce)[:, order]
        messages = np.empty((slices.size, count))
        for column in range(count)[order]:
            check_in()
            kind = slices.kinds(one := stretch.part(slice(column, column + 1)))[0][0]
            job = self._message_job(kind, is_back)
            sides = [np.zeros(slices.size), first] if is_back else [first]
            slots = slices.propagated(job, kind, one, sides, algebra)
            first = messages[:, column] = scaled(_kept(job, slots, 1)[:, 0])
        return messages

    def _message_job(self, kind: int, is_back: bool) -> Job:
        keep = self.slices.before if is_back else self.slices.after
        return self.job(kind, (True, is_back), keep=keep)

    def _transfer(self, kind: int) -> Job:
        return self.job(kind, (True, False), keep=self.slices.before + self.slices.after)

    def _matrices(self, stretch: Stretch, algebra: Algebra) -> tuple[Floats, Ints]:
        slices, size = self.slices, self.slices.size
        examples, picks = self._distinct(stretch, [])
        distinct, matrices = stretch.part(examples), np.empty((size * size, len(examples)))
        for kind, columns in slices.kinds(distinct):
            job, own = self._transfer(kind), distinct.part(columns)
            slots = slices.propagated(job, kind, own, [np.zeros((size, 1))], algebra)
            matrices[:, columns] = _kept(job, slots, len(own.ages))
        return matrices.reshape(size, size, -1), picks

    def _distinct(self, stretch: Stretch, ends: list[Ints]) -> tuple[Ints, Ints]:
        """A column for each distinct slice, and which of those each slice is."""
        slices, count = self.slices, len(stretch.ages)
        if stretch.likelihoods:
            return np.arange(count), np.arange(count)
        keys, span = np.minimum(stretch.ages, len(slices.networks) - 1), len(slices.networks)
        sizes = slices.graph.structure.sizes
        digits = [(stretch.states[node] + 1, sizes[node] + 1) for node in self._seen]
        for digit, size in digits + [(it, slices.size) for it in ends]:
            if span * size > 2**30:
                keys, span = np.unique(keys, return_inverse=True)[1], count
            keys, span = combinations([keys, digit], [span, size]), span * size
        _, examples, picks = np.unique(keys, return_index=True, return_inverse=True)
        return examples, picks


def _kept(job: Job, slots: list[Floats], count: int) -> Floats:
    """The logs of the kept variables' joint with the findings, as (combinations, slices)."""
    plan = job.plan
    joint = 0.0 if plan.joint is None else slots[plan.joint].reshape(plan.entries[plan.joint], -1)
    return sum((slots[total] for total in plan.totals), joint + np.zeros((1, count)))
