"""The messages at one moment, as a value. What follows from them is worked out on demand."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from ..arrays import Bools, Floats, log
from ..errors import InvalidArgument
from ..model.evidence import Findings
from ..model.network import Network
from ..model.node import SMALLEST_NORMAL
from .arithmetic import LOGS, PLAIN, Arithmetic
from .equations import Update, damped, update
from .segments import Runs
from .wiring import Patch, Wiring

_LEEWAY = 1000
_LOG_OF_SMALLEST = np.log(SMALLEST_NORMAL)
_Result = TypeVar("_Result")

strictly = np.errstate(under="raise", over="raise", divide="ignore", invalid="ignore")
quietly = np.errstate(under="ignore", divide="ignore", invalid="ignore")


def log_evidence(network: Network, findings: Findings) -> Floats:
    """log e_X(x) for all states, with the largest of each node at 0."""
    spans = network.structure.spans
    logs = np.zeros(network.structure.offsets[-1])
    for node, state in findings.observed.items():
        logs[spans[node]] = -np.inf
        logs[spans[node].start + state] = 0
    for node, likelihood in findings.likelihoods.items():
        logs[spans[node]] = log(likelihood) - np.log(likelihood.max() or 1)
    return logs


@dataclass(frozen=True, eq=False)
class Setting:
    """What stays fixed while messages pass. `evidence` is log e_X(x) for all states."""

    wiring: Wiring
    evidence: Floats
    damping: float

    def __post_init__(self) -> None:
        if not isinstance(self.damping, int | float | np.number) or not 0 <= self.damping < 1:
            raise InvalidArgument(f"damping must be at least 0 and below 1, not {self.damping!r}.")

    @cached_property
    def plain_evidence(self) -> Floats:
        return np.exp(self.evidence)

    @quietly
    def update_in_logs(self, patch: Patch, logs: Floats) -> Update:
        result = update(patch, patch.logs, logs, self.evidence[patch.own_states], LOGS)
        # Around a loop a message can shrink for ever. It must neither overflow nor become zero.
        np.maximum(
            result.messages, self._floor, out=result.messages, where=result.messages > -np.inf
        )
        return result

    @quietly
    def damped_logs(self, old: Floats, new: Floats, runs: Runs) -> Floats:
        """An entry too small for a float passes undamped, as a zero does."""
        if not self.damping:
            return new
        return damped(np.where(new < _LOG_OF_SMALLEST, new, old), new, self.damping, runs, LOGS)

    @cached_property
    def _floor(self) -> float:
        """Lower than any non-zero entry of a message can be where there is no loop."""
        lowest = self.evidence.sum(axis=0, where=self.evidence > -np.inf).min()
        return self.wiring.lowest_table_log + float(lowest) - len(self.evidence) - _LEEWAY


class State:
    """Every message, as probabilities or as logs. The array is never changed.

    Each computation is tried on probabilities, and repeated on logs if NumPy reports underflow.
    Where it cannot report that, as in WebAssembly, logs are used from the start.
    """

    __slots__ = ("_beliefs", "_logs", "_update", "arithmetic", "messages", "setting")

    def __init__(self, setting: Setting, messages: Floats, arithmetic: Arithmetic = PLAIN) -> None:
        self.setting = setting
        self.messages = messages
        self.arithmetic = arithmetic
        self._update: Update | None = None
        self._beliefs: Floats | None = None
        self._logs = messages if arithmetic is LOGS else None

    @property
    def probabilities(self) -> Floats:
        return self.messages if self.arithmetic is PLAIN else np.exp(self.messages)

    @property
    def logs(self) -> Floats:
        if self._logs is None:
            self._logs = log(self.messages)
        return self._logs

    @property
    def update(self) -> Update:
        """What every node would send now."""
        if self._update is None:
            everything = self.setting.wiring.everything
            self._update = _attempt(self._plain_update) or self.setting.update_in_logs(
                everything, self.logs
            )
        return self._update

    @property
    @quietly
    def beliefs(self) -> Floats:
        """belief(x) ~ pi(x) * lambda(x); NaN for a node with no state left."""
        if self._beliefs is None:
            _, pi, lam, arithmetic = self.update
            states = self.setting.wiring.states
            if arithmetic is PLAIN:
                self._beliefs = _attempt(lambda: PLAIN.normalised(states, pi * lam))
            if self._beliefs is None:
                logs = pi + lam if arithmetic is LOGS else np.log(pi) + np.log(lam)
                self._beliefs = np.exp(LOGS.normalised(states, logs))
        return self._beliefs

    def only(self, rows: Bools) -> "State":
        """Some rows of a batch."""
        setting = replace(self.setting, evidence=self.setting.evidence.compress(rows, axis=1))
        return State(setting, self.messages.compress(rows, axis=1), self.arithmetic)

    def undamped(self) -> "State":
        """The state after every node has sent what it would send now."""
        messages, _, _, arithmetic = self.update
        return State(self.setting, messages, arithmetic)

    def after_synchronous_round(self) -> "State":
        setting, new = self.setting, self.undamped()
        if not setting.damping:
            return new
        runs = setting.wiring.messages
        if new.arithmetic is PLAIN:
            mixed = _attempt(
                lambda: damped(self.probabilities, new.messages, setting.damping, runs, PLAIN)
            )
            if mixed is not None:
                return State(setting, mixed)
        return State(setting, setting.damped_logs(self.logs, new.logs, runs), LOGS)

    def _plain_update(self) -> Update | None:
        patch = self.setting.wiring.everything
        tables = patch.plain
        return tables and update(
            patch, tables, self.probabilities, self.setting.plain_evidence, PLAIN
        )


def _attempt(compute: Callable[[], _Result]) -> _Result | None:
    """The result, or None if a number on the way may have been too small or large for a float."""
    return _unless_reported(compute) if REPORTS_UNDERFLOW else None


@strictly
def _unless_reported(compute: Callable[[], _Result]) -> _Result | None:
    try:
        return compute()
    except FloatingPointError:
        return None


REPORTS_UNDERFLOW = _unless_reported(lambda: np.full(2, 1e-200) * 1e-200) is None
