"""Whether messages have settled, keep returning to where they were, or neither."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Bools, Floats
from ..errors import InvalidArgument
from .arithmetic import LOGS
from .state import State

DEFAULT_MAX_STEPS = 1000
DEFAULT_TOLERANCE = 1e-8
LONGEST_PERIOD = 64

_LOOK_AHEAD_SLACK = 10
_ROUNDING_OF_LOGS = 1e-9
_DRIFT = 1e-5
_RETURN_PRECISION = 1e-6
"""A swing that shrinks by more than this share a period is dying down, not oscillating."""


@dataclass(frozen=True)
class Convergence:
    """status: "step limit" means that the messages are still moving and have not repeated.
    steps: rounds since the last reset.
    change: the most that a message or a belief moved in the last round; inf before the first.
    period: the rounds in one oscillation, or None.
    """

    status: Literal["converged", "oscillating", "step limit"]
    steps: int
    change: float
    period: int | None = None

    def __str__(self) -> str:
        if self.status == "converged":
            return f"converged after {self.steps} steps"
        if self.status == "oscillating":
            return f"oscillating with period {self.period} after {self.steps} steps"
        return f"not settled after {self.steps} steps (the last changed it by {self.change:.2g})"


def check_limits(max_steps: int, tolerance: float, name: str = "max_steps") -> None:
    if not isinstance(max_steps, int | np.integer) or max_steps < 0:
        raise InvalidArgument(f"{name} must be a whole number, 0 or more, not {max_steps!r}.")
    if not isinstance(tolerance, int | float | np.number) or not 0 <= tolerance < np.inf:
        raise InvalidArgument(f"tolerance must be a number, 0 or more, not {tolerance!r}.")


def change(before: State, after: State) -> Floats:
    """The most that any message or belief moved, as a probability, for each row."""
    messages = _distance(before.probabilities, after.probabilities)
    return np.maximum(messages, _distance(before.beliefs, after.beliefs))


def at_rest(state: State, tolerance: float) -> Bools:
    """Whether a small change means that nothing is left to do, for each row.

    Damping can make a change small while a message is still far from its goal, and news can
    travel in entries too small to show. So undamped steps must move nothing either.
    """
    ahead = state.undamped()
    allowed = _LOOK_AHEAD_SLACK * tolerance
    resting = change(state, ahead) < allowed
    network = state.setting.wiring.network
    if not state.setting.damping and not network.structure.has_loop:
        moved = log_changes(state.logs, ahead.logs).max(axis=0, initial=0)
        return resting & (moved < max(allowed, _ROUNDING_OF_LOGS))

    # Under damping and around loops, tiny entries may drift for very long, and mostly to no
    # effect. They alone are sent ahead undamped, for as far as their news travels.
    logs, moving = state.logs, np.zeros(state.logs.shape, dtype=bool)
    for _ in range(len(network)):
        before = moving
        moving = (log_changes(logs, ahead.logs) > max(allowed, _DRIFT)) & resting
        # Around a loop, an entry can go on falling for ever.
        is_news = ~before | (ahead.logs > logs) if network.structure.has_loop else moving
        if not (moving & is_news).any():
            break
        logs = np.where(moving, ahead.logs, logs)
        ahead = State(state.setting, logs, LOGS).undamped()
        resting &= change(state, ahead) < allowed
    return resting


def log_changes(old: Floats, new: Floats) -> Floats:
    return np.abs(np.subtract(new, old, out=np.zeros_like(old), where=new != old))


def period(history: Sequence[Floats]) -> int | None:
    """The shortest period with which the messages, oldest first, have twice come back."""
    now = history[-1]
    swings = np.abs(now - history[-2])
    if not swings.any():
        return None
    slot = swings.argmax()
    allowed = swings[slot] * _RETURN_PRECISION
    trace = np.array([messages[slot] for messages in history])[::-1]
    returns = np.flatnonzero(np.abs(trace[: (len(trace) + 1) // 2] - trace[0]) < allowed)
    for steps in returns[1:].tolist():
        if all(_distance(now, history[-1 - back]) < allowed for back in (steps, 2 * steps)):
            return steps
    return None


def _distance(first: Floats, second: Floats) -> Floats:
    return np.abs(first - second).max(axis=0, initial=0)
