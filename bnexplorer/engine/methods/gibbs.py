"""Gibbs sampling."""

from ..model.evidence import Findings
from ..sampling.gibbs import Gibbs
from ..sampling.sampler import Sampler
from ..text.phrases import listed
from ..text.tables import Label, Working
from ..textbook.elimination import finding_factor
from ..textbook.factor import Factor, product
from .factor_tables import MOST_TERMS, multiplied, table_name
from .sampling import Kind, Visit


def _introduction(sampler: Sampler) -> str:
    assert isinstance(sampler, Gibbs)
    return (
        "Keep a state for every node, and redraw one node at a time given all the others. "
        f"{sampler.unit} chains do so from different starts, and must agree. Each has had "
        f"{sampler.warm_up:,} sweeps to warm up. The steps follow the first chain."
    )


def _tell(visit: Visit, label: Label) -> Working:
    network, number = visit.network, visit.number
    others = {node: state for node, state in enumerate(visit.states.tolist()) if node != number}
    named = {network.names[node]: state for node, state in others.items()}
    tables = [number, *network.structure.children[number]]
    factors = [Factor.of(network, network.names[table]).given(named) for table in tables]
    names = [table_name(network, it, Findings(others), label) for it in tables[: MOST_TERMS + 1]]
    if number in visit.findings.likelihoods:
        factors.append(finding_factor(network, visit.findings, number))
        names.append("its soft finding")
    name, chances = label(visit.node.name), product(factors).normalised().table
    return [
        f"Only the tables that hold {name} matter: {listed(names, MOST_TERMS)}.",
        multiplied("Multiply them", [visit.node], factors, label),
        *visit.drawing(f"Scaled to 1: P({name} | its Markov blanket)", chances, label),
    ]


METHOD = Kind("gibbs", "Gibbs sampling", Gibbs, _introduction, _tell, "weighting").method()
