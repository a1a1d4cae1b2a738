"""A method's steps as a line of moments that can be visited in any order, in bounded memory."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property
from time import monotonic
from typing import NamedTuple

import numpy as np

from ..engine.arrays import Floats
from ..engine.errors import TooLarge
from ..engine.methods.protocol import Snapshot, Standing, Stepper
from ..engine.model.beliefs import Beliefs
from ..engine.oversight import check_in
from ..scene import MOST_STEPS

HISTORY_BYTES = 32_000_000
"""For saved steppers, and as much again for the beliefs in the chart."""

STEPS_PER_RUN = 1000
SECONDS_PER_RUN = 3
SECONDS_TO_REACH = 20
STEPS_TO_SEE_A_SWING = 8
SECONDS_TO_LOOK_AHEAD = 0.5
CHARTED_STEPS = 200
CHARTED_PERIODS = 8


class Record(NamedTuple):
    """error: the furthest that any belief is from the exact one, where that is known."""

    standing: Standing
    error: float | None


@dataclass(frozen=True, eq=False)
class Moment:
    """`step` whole steps and `sent` of the next one's `parts` from the start.

    standing: as of the last whole step.
    reached: the furthest step visited. length: the last step, if that is known.
    records, past: by step, for the steps around this one; the second holds all the beliefs.
    """

    step: int
    sent: int
    parts: int
    beliefs: Beliefs
    snapshot: Snapshot
    standing: Standing
    reached: int
    length: int | None
    records: dict[int, Record]
    past: dict[int, Floats]


def furthest(flat: Floats, exact: Floats) -> float:
    """Among the beliefs that are known."""
    return float(np.fmax.reduce(abs(flat - exact), initial=0))


class Timeline:
    """A step that is no longer saved is replayed from the nearest one that is."""

    def __init__(self, stepper: Stepper, exact: Beliefs | None) -> None:
        self._frontier, self._exact = stepper, exact
        self._records: list[Record] = []
        belief_bytes = 4 * len(stepper.beliefs().flat) + 1
        self._past: deque[Floats] = deque(maxlen=max(HISTORY_BYTES // belief_bytes, 1))
        self._most_saved = int(np.clip(HISTORY_BYTES // (stepper.nbytes + 1), 2, 256))
        self._saved: dict[int, Stepper] = {}
        self._spacing = 1
        self._visited = 0, stepper.copy()
        self._partway = 0, 0, stepper.copy()
        self._record()

    def settled_step(self, start: int) -> int:
        """The first step from `start` on at which the method has finished or is seen to repeat."""
        if (length := self._frontier.length) is not None:
            return length
        deadline = monotonic() + SECONDS_PER_RUN
        last = min(start + STEPS_PER_RUN, MOST_STEPS)
        for step in range(start, last):
            self._reach(step)
            standing = self._records[step].standing
            if standing.finished or (standing.period and step > start):
                return step
            if monotonic() > deadline:
                return step
        return last

    def moment(self, step: int, sent: int, by_part: bool) -> Moment:
        """`by_part`: a whole step is shown as its last part."""
        parts, length = self._frontier.parts, self._frontier.length
        self._reach(step := step if length is None else min(step, length))
        if sent or (by_part and step and parts > 1):
            whole, earlier = divmod(step * parts + sent - 1, parts)
            snapshot = (partway := self._within_step(whole, earlier + 1)).snapshot()
        else:
            snapshot = self._at(step).snapshot()
        beliefs = (partway if sent else self._at(step)).beliefs()

        reached = len(self._records) - 1
        period = self._records[step].standing.period
        shown = min(CHARTED_PERIODS * period, CHARTED_STEPS) if period else CHARTED_STEPS
        last = min(reached, max(step + shown // 4, shown))
        charted = range(max(last - shown, 0), last + 1)
        oldest = reached + 1 - len(self._past)
        return Moment(
            *(step, sent, parts, beliefs, snapshot),
            self._standing(step),
            reached,
            self._frontier.length,
            {at: self._records[at] for at in charted},
            {at: self._past[at - oldest] for at in charted if at >= oldest},
        )

    def _standing(self, step: int) -> Standing:
        """A swing takes hundreds of steps to repeat exactly, but is plain to see long before."""
        standing = self._records[step].standing
        if step < STEPS_TO_SEE_A_SWING or standing.finished or standing.period:
            return standing
        is_steady = standing.change > self._records[step // 2].standing.change / 4
        if is_steady and (period := self._period_to_come) and step >= 2 * period:
            return standing._replace(period=period)
        return standing

    @cached_property
    def _period_to_come(self) -> int | None:
        ahead, deadline = self._saved[0].copy(), monotonic() + SECONDS_TO_LOOK_AHEAD
        for _ in range(STEPS_PER_RUN):
            ahead.step()
            if (found := ahead.standing()).finished or found.period or monotonic() > deadline:
                break
        return found.period

    def _reach(self, step: int) -> None:
        deadline = monotonic() + SECONDS_TO_REACH
        while len(self._records) <= step:
            if monotonic() > deadline:
                raise TooLarge(
                    f"Step {step:,} is over the limit of {SECONDS_TO_REACH} seconds away."
                )
            check_in()
            self._frontier.step()
            self._record()

    def _record(self) -> None:
        stepper, step = self._frontier, len(self._records)
        flat = stepper.beliefs().flat
        error = None if self._exact is None else furthest(flat, self._exact.flat)
        self._records.append(Record(stepper.standing(), error))
        self._past.append(flat.astype(np.float32))
        if step % self._spacing == 0:
            self._saved[step] = stepper.copy()
        if len(self._saved) > self._most_saved:
            self._spacing *= 2
            self._saved = {at: it for at, it in self._saved.items() if at % self._spacing == 0}

    def _at(self, step: int) -> Stepper:
        (at, stepper), saved = self._visited, step - step % self._spacing
        if not saved <= at <= step:
            at, stepper = saved, self._saved[saved].copy()
        for _ in range(at, step):
            stepper.step()
        self._visited = step, stepper
        return stepper

    def _within_step(self, step: int, parts: int) -> Stepper:
        """On a copy, since whole steps must round off alike however they were visited."""
        at, taken, stepper = self._partway
        if at != step or taken > parts:
            taken, stepper = 0, self._at(step).copy()
        for _ in range(taken, parts):
            stepper.take_part()
        self._partway = step, parts, stepper
        return stepper
