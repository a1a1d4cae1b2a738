"""Loopy belief propagation on one case, a round or a message at a time."""

from collections import deque
from collections.abc import Iterator
from copy import copy
from math import isnan

import numpy as np

from ..arrays import Floats
from ..errors import ImpossibleEvidence, unknown_name
from ..model.beliefs import Beliefs, Distribution
from ..model.evidence import Evidence, Findings, resolve
from ..model.network import Network
from .arithmetic import LOGS
from .contradictions import known_contradiction, propagated_contradiction
from .convergence import (
    DEFAULT_MAX_STEPS,
    DEFAULT_TOLERANCE,
    LONGEST_PERIOD,
    Convergence,
    at_rest,
    change,
    check_limits,
    period,
)
from .messages import Message, Messages
from .schedules import SCHEDULES, Delivery
from .state import Setting, State, log_evidence
from .wiring import Wiring

NAME = "loopy"

_HISTORY_BYTES = 50_000_000
_SHORTEST_HISTORY = 17


class LoopyBP:
    """Pearl's message passing. Settled beliefs are exact without loops, and approximate with them.

    Damping d replaces each message by d * old + (1 - d) * new. `steps` counts finished rounds.
    Contradictory findings raise ImpossibleEvidence on stepping or on reading beliefs.
    """

    def __init__(
        self,
        network: Network,
        evidence: Evidence | None = None,
        damping: float = 0.0,
        schedule: str = "synchronous",
    ) -> None:
        if schedule not in list(SCHEDULES):
            raise unknown_name(f"There is no schedule {schedule!r}", schedule, SCHEDULES)
        self.network = network
        self.schedule = schedule
        self._wiring = Wiring(network)
        self._adopt(resolve(network, evidence), damping)
        self.reset()

    @property
    def damping(self) -> float:
        return self._setting.damping

    @property
    def sent(self) -> int:
        """How many messages of an unfinished round have been sent."""
        return self._sent

    def reset(self) -> None:
        """Make every message uniform again. The evidence stays."""
        self.steps = 0
        self._restart(State(self._setting, self._wiring.uniform))

    def set_evidence(self, evidence: Evidence | None) -> None:
        """Replace all evidence. Messages are kept, but any with a zero in it becomes uniform."""
        logs = self._state().logs
        self._adopt(resolve(self.network, evidence), self.damping)
        runs = self._wiring.messages
        has_zero = runs.spread(runs.max(-logs)) == np.inf
        logs = np.where(has_zero, np.log(self._wiring.uniform), logs)
        self._restart(State(self._setting, logs, LOGS))

    def step(self) -> None:
        """One round, or the rest of one that `send` has begun."""
        self._require_possible()
        if self.schedule == "synchronous" and not self._sent:
            finished = self._start.after_synchronous_round()
            self._require_numbers(finished.messages)
            self._finish_round(finished)
            return
        round_number = self.steps
        while self.steps == round_number:
            self._deliver(None)

    def send(self) -> Message | None:
        """Send the schedule's next message and return it; None if the network has no arcs."""
        self._require_possible()
        sent = self._deliver(1)
        if sent is None:
            return None
        number, old, new = sent
        sender, receiver = self._wiring.ends(number)
        is_pi = number < self._wiring.arcs
        names, nodes = self.network.names, self.network.nodes
        return Message(
            "pi" if is_pi else "lambda",
            names[sender],
            names[receiver],
            Distribution(nodes[sender if is_pi else receiver], np.exp(new)),
            float(np.abs(np.exp(new) - np.exp(old)).max()),
        )

    def run(
        self, max_steps: int = DEFAULT_MAX_STEPS, tolerance: float = DEFAULT_TOLERANCE
    ) -> Convergence:
        """Step until the messages settle or oscillate, at most `max_steps` more times."""
        check_limits(max_steps, tolerance)
        for _ in range(max_steps):
            self.step()
            outcome = self.convergence(tolerance)
            if outcome.status != "step limit":
                return outcome
        return self.convergence(tolerance)

    def convergence(self, tolerance: float = DEFAULT_TOLERANCE) -> Convergence:
        """The verdict on the rounds so far, without taking another."""
        self._require_possible()
        if self._previous is None:
            return Convergence("step limit", self.steps, np.inf)
        self._require_numbers(self._start.beliefs)
        moved = float(change(self._previous, self._start))
        if moved < tolerance:
            settled = at_rest(self._start, tolerance)
            return Convergence("converged" if settled else "step limit", self.steps, moved)
        cycle = period(self._history)
        return Convergence("oscillating" if cycle else "step limit", self.steps, moved, cycle)

    def beliefs(self) -> Beliefs:
        """The beliefs that the present messages give, settled or not."""
        self._require_possible()
        flat = self._state().beliefs
        self._require_numbers(flat)
        return Beliefs(
            self.network, flat.copy(), None, NAME, True, "Approximate beliefs (loopy BP)"
        )

    def pi_message(self, parent: str, child: str) -> Distribution:
        """What the parent last told the child: its belief without that child's news."""
        return Distribution(self.network[parent], np.exp(self.messages().pi(parent, child)))

    def lambda_message(self, child: str, parent: str) -> Distribution:
        """What the child last told the parent: how well each state fits, scaled to sum to 1."""
        return Distribution(self.network[parent], np.exp(self.messages().lam(child, parent)))

    def messages(self) -> Messages:
        """All the present messages, which later steps leave as they are."""
        return Messages(self._wiring, self._state().logs)

    def earlier_messages(self) -> Messages:
        """As they were before the last whole round."""
        return Messages(self._wiring, (self._previous or self._start).logs)

    def copy(self, history: bool = True) -> "LoopyBP":
        """An independent propagation at the same point. The two share their index arrays.

        Without `history` it is far smaller, but must see an oscillation afresh to report one.
        """
        twin = copy(self)
        twin._history = deque(list(self._history)[0 if history else -2 :], self._history.maxlen)
        twin._begin_round()
        for _ in range(self._sent):
            twin._deliver(1)
        return twin

    def _adopt(self, findings: Findings, damping: float) -> None:
        self._setting = Setting(self._wiring, log_evidence(self.network, findings), damping)
        self._findings = findings
        self._contradiction: ImpossibleEvidence | None = known_contradiction(self.network, findings)

    def _restart(self, state: State) -> None:
        self._start = state
        self._previous: State | None = None
        fitting = max(_SHORTEST_HISTORY, _HISTORY_BYTES // (state.messages.nbytes + 1))
        self._history = deque([state.probabilities], maxlen=min(2 * LONGEST_PERIOD + 1, fitting))
        self._begin_round()

    def _begin_round(self) -> None:
        self._sent = 0
        self._round: Iterator[Delivery] | None = None
        self._pending: Delivery | None = None

    def _finish_round(self, finished: State) -> None:
        self._previous, self._start = self._start, finished
        self._history.append(finished.probabilities)
        self.steps += 1
        self._begin_round()

    def _state(self) -> State:
        return State(self._setting, self._working.copy(), LOGS) if self._sent else self._start

    def _deliver(self, count: int | None) -> tuple[int, Floats, Floats] | None:
        """Write the next `count` messages, or all that are ready: the first's number, old, new."""
        if not self._wiring.arcs:
            self._finish_round(self._start)
            return None
        if self._round is None:
            self._working = self._start.logs.copy()
            self._round = SCHEDULES[self.schedule](self._start, self._working)
        numbers, slots, logs = self._pending or next(self._round)
        count = count or len(numbers)
        width = self._wiring.messages.lengths[numbers[:count]].sum()
        old, new = self._working[slots[:width]], logs[:width]
        self._require_numbers(new)
        self._working[slots[:width]] = new
        self._pending = (
            Delivery(numbers[count:], slots[width:], logs[width:]) if count < len(numbers) else None
        )
        self._sent += count
        if self._sent == 2 * self._wiring.arcs:
            self._finish_round(State(self._setting, self._working, LOGS))
        return int(numbers[0]), old, new

    def _require_possible(self) -> None:
        if self._contradiction is not None:
            raise self._contradiction.with_traceback(None)

    def _require_numbers(self, values: Floats) -> None:
        """NaN marks a message or a belief with no state left, which proves a contradiction."""
        if len(values) and isnan(values[values.argmax()]):
            self._contradiction = propagated_contradiction(self._wiring, self._findings)
            self._require_possible()
