"""Likelihood weighting."""

from ..arrays import log
from ..sampling.forward import Weighting
from ..text.figures import factor, probability
from ..text.tables import Label, Table, Working
from .sampling import Kind, Visit

_INTRODUCTION = (
    "Draw each node from its table, parents first, but leave the observed ones as they are. Each "
    "of those multiplies the sample's weight by its own chance. No sample is thrown away."
)


def _tell(visit: Visit, label: Label) -> Working:
    (title, row), states = visit.row(label), visit.node.states
    working: Working
    if visit.number in visit.findings.observed:
        table = Table(
            title, ["state", "chance"], len(row), lambda n: [states[n], probability(row[n])]
        )
        said = visit.said(visit.number, label)
        working = [table._replace(marked=visit.state), f"{said} is a finding, so nothing is drawn."]
    else:
        working = visit.drawing(title, row, label)
    *earlier, own = (_log_weight(visit._replace(place=at)) for at in range(visit.place + 1))
    before = sum(earlier)
    if visit.number in visit.findings.nodes:
        working.append(
            f"The weight becomes {factor(before)} × {factor(own)} = {factor(before + own)}."
        )
    if visit.is_last:
        working.append(f"The sample counts with weight {factor(before + own)}.")
    return working


def _log_weight(visit: Visit) -> float:
    if visit.number in visit.findings.observed:
        family = visit.network.structure.families[visit.number]
        return float(visit.node.log_table[*visit.walk.after[[*family]]])
    likelihood = visit.findings.likelihoods.get(visit.number)
    return 0 if likelihood is None else float(log(likelihood)[visit.state])


METHOD = Kind(
    "weighting", "likelihood weighting", Weighting, lambda _: _INTRODUCTION, _tell, "gibbs"
).method()
