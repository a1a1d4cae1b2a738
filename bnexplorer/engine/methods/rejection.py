"""Rejection sampling, which without findings is forward sampling."""

from ..sampling.forward import Rejection
from ..text.figures import probability
from ..text.tables import Label, Working
from .sampling import Kind, Visit

_INTRODUCTION = (
    "Draw each node from its table, parents first. Throw a sample away as soon as it disagrees "
    "with a finding, and count the states in the rest."
)


def _tell(visit: Visit, label: Label) -> Working:
    working, walk, number = visit.drawing(*visit.row(label), label), visit.walk, visit.number
    is_rejected = visit.is_last and walk.rejected
    if number in visit.findings.observed:
        seen = visit.node.states[visit.findings.observed[number]]
        working.append(
            f"The finding is {seen}." if is_rejected else "That agrees with the finding."
        )
    elif number in visit.findings.likelihoods and walk.chances is not None:
        weights = visit.findings.likelihoods[number]
        chance = probability(weights[visit.state] / (weights.max() or 1))
        working.append(
            f"The finding lets this state pass with chance {chance}, and a second random number "
            f"is {walk.chances[number]:.4f}."
        )
    if visit.is_last:
        working.append("The sample is rejected." if is_rejected else "The sample is kept.")
    return working


METHOD = Kind(
    "rejection", "rejection sampling", Rejection, lambda _: _INTRODUCTION, _tell, "weighting"
).method()
