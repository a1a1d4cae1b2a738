"""The answer for a batch of cases."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..errors import unknown_name
from ..model.display import Displayed
from ..text.phrases import counted


@dataclass(frozen=True, eq=False, repr=False)
class Scores(Displayed, Mapping[str, Floats]):
    """P(target | case) as (rows, states), by the target's name.

    log_evidence: (rows,) log P(case), or None from loopy BP.
    impossible: (rows,) the case has probability zero; its probabilities are NaN.
    unsettled: (rows,) loopy BP did not converge for the case; its probabilities are NaN.
    states: by target, the names of the columns of its probabilities.
    approximate: they are from loopy BP, on a graph with loops.
    ignored_columns: the columns of a table that name no node.
    """

    probabilities: Mapping[str, Floats]
    log_evidence: Floats | None
    impossible: Bools
    unsettled: Bools
    states: Mapping[str, tuple[str, ...]]
    approximate: bool = False
    ignored_columns: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> Floats:
        if name not in self.probabilities:
            raise unknown_name(f"{name!r} is not among the targets", name, self.probabilities)
        return self.probabilities[name]

    def __contains__(self, name: object) -> bool:
        return name in self.probabilities

    def __iter__(self) -> Iterator[str]:
        return iter(self.probabilities)

    def __len__(self) -> int:
        return len(self.probabilities)

    def __repr__(self) -> str:
        method = "approximate" if self.approximate else "exact"
        parts = [counted(len(self.impossible), "row"), counted(len(self), "target"), method]
        for label in "impossible", "unsettled":
            if count := np.count_nonzero(getattr(self, label)):
                parts.append(f"{count:,} {label}")
        return f"<Scores: {', '.join(parts)}>"
