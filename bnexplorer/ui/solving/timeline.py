"""Loopy BP as a line of moments that can be visited in any order, in bounded memory."""

from collections import deque
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Floats
from ...engine.errors import TooLarge
from ...engine.loopy import Convergence, LoopyBP, Message, Messages
from ...engine.model.beliefs import Beliefs
from ...scene import MOST_STEPS

HISTORY_BYTES = 32_000_000
"""For saved messages, and as much again for the beliefs in the chart."""

STEPS_PER_RUN = 1000
SECONDS_PER_RUN = 3
SECONDS_TO_REACH = 20
CHARTED_STEPS = 200
CHARTED_PERIODS = 8

_ARRAYS_IN_A_CHECKPOINT = 8


class Record(NamedTuple):
    """error: the furthest that any belief is from the exact one, where that is known."""

    convergence: Convergence
    error: float | None


@dataclass(frozen=True, eq=False)
class Moment:
    """`step` rounds and `sent` more messages from the start.

    news: (2, arcs) how far the last round, or the last `message`, moved each pi and lambda.
    convergence: as of the last whole round.
    reached: the furthest step visited.
    records, past: by step, for the steps around this one; the second holds all the beliefs.
    """

    step: int
    sent: int
    beliefs: Beliefs
    messages: Messages
    news: Floats
    message: Message | None
    convergence: Convergence
    reached: int
    records: dict[int, Record]
    past: dict[int, Floats]


class Timeline:
    """A step that is no longer saved is replayed from the nearest one that is."""

    def __init__(self, loopy: LoopyBP, exact: Beliefs | None) -> None:
        self._frontier, self._exact = loopy, exact
        self._round_length = 2 * len(loopy.network.structure.arcs)
        self._records: list[Record] = []
        belief_bytes = 4 * int(loopy.network.structure.offsets[-1]) + 1
        self._past: deque[Floats] = deque(maxlen=max(HISTORY_BYTES // belief_bytes, 1))
        checkpoint_bytes = _ARRAYS_IN_A_CHECKPOINT * loopy.messages().logs.nbytes + 1
        self._most_saved = int(np.clip(HISTORY_BYTES // checkpoint_bytes, 2, 256))
        self._saved: dict[int, LoopyBP] = {}
        self._spacing = 1
        self._visited = loopy.copy()
        self._partway = loopy.copy()
        self._record()

    def settled_step(self, start: int) -> int:
        """The first step from `start` on at which messages have settled or are seen to repeat."""
        deadline = monotonic() + SECONDS_PER_RUN
        last = min(start + STEPS_PER_RUN, MOST_STEPS)
        for step in range(start, last):
            self._reach(step)
            status = self._records[step].convergence.status
            if status == "converged" or (status == "oscillating" and step > start):
                return step
            if monotonic() > deadline:
                return step
        return last

    def moment(self, step: int, sent: int, by_message: bool) -> Moment:
        self._reach(step)
        message = earlier = None
        if sent or (by_message and step and self._round_length):
            whole, part = divmod(step * self._round_length + sent - 1, self._round_length)
            sender = self._within_round(whole, part)
            earlier, message = sender.messages(), sender.send()
        elif step:
            earlier = self._at(step - 1).messages()
        now = self._partway if sent else self._at(step)
        messages = now.messages()
        news = messages.changes_since(earlier or messages)

        reached = len(self._records) - 1
        period = self._records[step].convergence.period
        shown = min(CHARTED_PERIODS * period, CHARTED_STEPS) if period else CHARTED_STEPS
        last = min(reached, max(step + shown // 4, shown))
        charted = range(max(last - shown, 0), last + 1)
        oldest = reached + 1 - len(self._past)
        return Moment(
            *(step, sent, now.beliefs(), messages, news, message),
            self._records[step].convergence,
            reached,
            {at: self._records[at] for at in charted},
            {at: self._past[at - oldest] for at in charted if at >= oldest},
        )

    def _reach(self, step: int) -> None:
        deadline = monotonic() + SECONDS_TO_REACH
        while self._frontier.steps < step:
            if monotonic() > deadline:
                raise TooLarge(
                    f"Step {step:,} is over the limit of {SECONDS_TO_REACH} seconds away. "
                    "The synchronous schedule is the quickest."
                )
            self._frontier.step()
            self._record()

    def _record(self) -> None:
        loopy = self._frontier
        flat = loopy.beliefs().flat
        error = None if self._exact is None else float(abs(flat - self._exact.flat).max(initial=0))
        self._records.append(Record(loopy.convergence(), error))
        self._past.append(flat.astype(np.float32))
        if loopy.steps % self._spacing == 0:
            self._saved[loopy.steps] = loopy.copy(history=False)
        if len(self._saved) > self._most_saved:
            self._spacing *= 2
            self._saved = {at: it for at, it in self._saved.items() if at % self._spacing == 0}

    def _at(self, step: int) -> LoopyBP:
        saved = step - step % self._spacing
        if not saved <= self._visited.steps <= step:
            self._visited = self._saved[saved].copy()
        while self._visited.steps < step:
            self._visited.step()
        return self._visited

    def _within_round(self, step: int, sent: int) -> LoopyBP:
        """On a copy, since whole rounds must round off alike however they were visited."""
        if self._partway.steps != step or not 0 < self._partway.sent <= sent:
            self._partway = self._at(step).copy()
        while self._partway.sent < sent:
            self._partway.send()
        return self._partway
