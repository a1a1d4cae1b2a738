"""How well probabilities foretold the true states of a target."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, log
from ..model.node import Node
from ..text.figures import rounded
from ..text.phrases import amount

CALIBRATION_BINS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Judgement:
    """truth: (rows,) with -1 where unknown. probabilities: (rows, states), NaN if impossible.

    log_evidence: (rows,) of the other cells; the lowest are the most surprising cases.
    weights: (rows,) how many cases each stands for, if not one.
    held_out: how each row was kept from the model that scored it; empty if it was scored as given.
    seen: the model has learned from these very rows, so the figures flatter it.
    loss_by_alpha: held-out log loss for other alphas.
    The figures cover the `judged` rows: those with a true state and an answer.
    """

    target: Node
    truth: Ints
    probabilities: Floats
    log_evidence: Floats
    weights: Floats | None = None
    held_out: str = ""
    seen: bool = False
    loss_by_alpha: dict[float, float] = field(default_factory=dict)

    @cached_property
    def impossible(self) -> Bools:
        return np.isnan(self.probabilities[:, 0])

    @cached_property
    def judged(self) -> Bools:
        counts = True if self.weights is None else self.weights > 0
        return (self.truth >= 0) & ~self.impossible & counts

    def cases(self, rows: Bools) -> float:
        """How many cases these rows stand for."""
        return int(rows.sum()) if self.weights is None else float(self.weights[rows].sum())

    @cached_property
    def chance_of_truth(self) -> Floats:
        """(rows,) the probability given to the true state; NaN for rows not judged."""
        given = self.probabilities[np.arange(len(self.truth)), self.truth]
        return np.where(self.judged, given, np.nan)

    @cached_property
    def confusion(self) -> Ints | Floats:
        """Counts with axes (true state, most probable state)."""
        size, best = len(self.target.states), self.probabilities[self.judged].argmax(axis=1)
        cells = self.truth[self.judged].astype(np.intp) * size + best
        return self._tally(cells, size * size).reshape(size, size)

    @property
    def accuracy(self) -> float:
        return (
            float(np.trace(self.confusion) / self.confusion.sum()) if self.judged.any() else np.nan
        )

    @property
    def log_loss(self) -> float:
        """Nats a case. It is not clipped, so a true state that was ruled out makes it infinite."""
        losses = -log(self.chance_of_truth[self.judged])
        return float(np.average(losses, weights=self._weights)) if len(losses) else np.nan

    @property
    def auc(self) -> float:
        """The mean over the states that occur, each against the rest; NaN if only one does."""
        present = np.flatnonzero(self.confusion.sum(axis=1))
        if len(present) < 2:
            return np.nan
        states = [self.target.states[at] for at in present[len(self.target.states) == 2 :]]
        return float(np.mean([np.trapezoid(*self.roc(state)[::-1]) for state in states]))

    def roc(self, state: str) -> tuple[Floats, Floats]:
        """False and true positive rates for this state against the rest, at every threshold."""
        scores, hits = self._one_against_rest(state)
        levels, level = np.unique(-scores, return_inverse=True)
        counts = np.reshape(self._tally(level + hits * len(levels), 2 * len(levels)), (2, -1))
        false, true = (np.append(0, it.cumsum()) / (it.sum() or 1) for it in counts)
        return false, true

    def calibration(self, state: str) -> tuple[Floats, Floats, Ints | Floats]:
        """For each tenth of the scale that has cases: mean probability, share true, and cases."""
        scores, hits = self._one_against_rest(state)
        bins = np.searchsorted(np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1], scores)
        cases, weights = self._tally(bins, 0), 1 if self._weights is None else self._weights
        sums = (np.bincount(bins, it * weights) for it in (scores, hits))
        said, seen = (it[cases > 0] / cases[cases > 0] for it in sums)
        return said, seen, cases[cases > 0]

    @property
    def unit(self) -> str:
        return "row" if self.weights is None else "case"

    def __repr__(self) -> str:
        rows = f"{amount(self.cases(self.judged))} {'held-out ' * bool(self.held_out)}{self.unit}s"
        rows += " that it learned from" * self.seen
        found = {"accuracy": self.accuracy, "log loss": self.log_loss, "AUC": self.auc}
        figures = ", ".join(f"{name} {rounded(it, 3)}" for name, it in found.items())
        return f"<Judgement of {self.target.name!r} on {rows}: {figures}>"

    @property
    def _weights(self) -> Floats | None:
        return None if self.weights is None else self.weights[self.judged]

    def _tally(self, places: Ints, length: int) -> Ints | Floats:
        """The judged cases at each place, as whole numbers if their weights are."""
        counts = np.bincount(places, self._weights, length)
        return counts if (counts % 1).any() or counts.sum() > 2**53 else counts.astype(np.int64)

    def _one_against_rest(self, state: str) -> tuple[Floats, Bools]:
        at = self.target.index(state)
        return self.probabilities[self.judged, at], self.truth[self.judged] == at
