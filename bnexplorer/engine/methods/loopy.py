"""Loopy belief propagation. A step is a round, and its parts are single messages."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..arrays import Floats
from ..errors import NotConverged, Remedy
from ..loopy import SCHEDULES, LoopyBP, Message, Messages
from ..loopy.convergence import DEFAULT_MAX_STEPS, DEFAULT_TOLERANCE
from ..loopy.stepper import NAME
from ..model.beliefs import Beliefs
from ..model.evidence import Evidence
from ..model.network import Network
from ..text.figures import rough
from ..text.phrases import counted
from ..text.tables import Label
from .protocol import Method, News, Parameter, Snapshot, Standing, Stepper

FAINTEST_NEWS = 1e-4

_GREEK = {"pi": "π", "lambda": "λ"}
_ARRAYS_IN_A_COPY = 8


@dataclass(frozen=True, eq=False)
class LoopySnapshot(Snapshot):
    """message: the last one, if it was sent alone. sent: how many of this round have been."""

    messages: Messages
    earlier: Messages
    message: Message | None
    sent: int

    blames_loops = True

    def __post_init__(self) -> None:
        if not self.messages.wiring.network.structure.has_loop:
            vars(self)["why_exact"] = "Exact, because there is no loop."

    def status(self, standing: Standing, label: Label) -> str:
        if not self.sent or (message := self.message) is None:
            return f": {movement(standing)}"
        route = f"from {label(message.sender)} to {label(message.receiver)}"
        return f" and {counted(self.sent, 'message')}: {_GREEK[message.kind]} {route}"

    def news(self) -> Iterator[News]:
        """A lone message shows however little it changed."""
        network = self.messages.wiring.network
        if message := self.message:
            upward, ends = message.kind == "lambda", [message.sender, message.receiver]
            parent, child = network.indices(ends[::-1] if upward else ends)
            yield News(parent, child, upward, message.change)
            return
        arcs, changes = network.structure.arcs, self.messages.changes_since(self.earlier).ravel()
        for number in np.argsort(-changes)[: np.count_nonzero(changes > FAINTEST_NEWS)].tolist():
            parent, child = arcs[number % len(arcs)]
            yield News(parent, child, number >= len(arcs), float(changes[number]))

    def held(self, parent: str, child: str) -> tuple[Floats, Floats]:
        return np.exp(self.messages.pi(parent, child)), np.exp(self.messages.lam(child, parent))


class LoopyStepper(Stepper):
    def __init__(self, network: Network, evidence: Evidence | None, **settings: Any) -> None:
        self._loopy = LoopyBP(network, evidence, **settings)
        self._message: Message | None = None
        self.parts = max(2 * len(network.structure.arcs), 1)
        self.nbytes = _ARRAYS_IN_A_COPY * self._loopy.messages().logs.nbytes

    def step(self) -> None:
        self._loopy.step()

    def take_part(self) -> None:
        self._message = self._loopy.send()

    def copy(self) -> Self:
        twin = copy(self)
        twin._loopy = self._loopy.copy(history=False)
        return twin

    def beliefs(self) -> Beliefs:
        return self._loopy.beliefs()

    def standing(self) -> Standing:
        found = self._loopy.convergence()
        return Standing(found.status == "converged", found.change, found.period)

    def snapshot(self) -> LoopySnapshot:
        loopy = self._loopy
        return LoopySnapshot(loopy.messages(), loopy.earlier_messages(), self._message, loopy.sent)


def movement(standing: Standing) -> str:
    if standing.finished:
        return "converged"
    if standing.period:
        return f"oscillating with period {standing.period}, so try damping"
    if standing.change == np.inf:
        return "all messages are uniform"
    return f"still changing by {rough(standing.change)}" if standing.change else "not settled yet"


def _infer(
    network: Network, evidence: Evidence | None, max_steps: int, tolerance: float, **settings: Any
) -> Beliefs:
    loopy = LoopyBP(network, evidence, **settings)
    outcome = loopy.run(max_steps, tolerance)
    if outcome.status != "converged":
        raise NotConverged(f"Loopy BP is {outcome}.").advising(
            *[Remedy("damping", 0.5, "to calm the messages")] * (not loopy.damping),
            Remedy("schedule", None, "to send them in another order"),
            *[Remedy("max_steps", None, "to go on for longer")] * (not outcome.period),
            Remedy("method", "exact", "for exact beliefs"),
        )
    if network.structure.has_loop:
        return loopy.beliefs()
    heading = "Exact beliefs (loopy BP, on a graph without loops)"
    return replace(loopy.beliefs(), approximate=False, heading=heading)


def _rows(network: Network, targets: list[int], **settings: Any) -> Any:
    from ..batch.loopy import LoopyRows  # a single query need not import it

    return LoopyRows(network, targets, **settings)


METHOD = Method(
    NAME,
    "Loopy BP",
    _infer,
    (
        Parameter(
            "damping", 0.0, "the share of each old message that is kept", in_scenes=(0, 0.99)
        ),
        Parameter(
            "schedule",
            "synchronous",
            "the order of the messages",
            (*SCHEDULES,),
            in_scenes=True,
            for_rows=False,
        ),
        Parameter("max_steps", DEFAULT_MAX_STEPS, "give up if not settled by then"),
        Parameter("tolerance", DEFAULT_TOLERANCE),
    ),
    LoopyStepper,
    _rows,
)
