"""What each finding says about the class: log P(class | all) = log prior + their sum + constant."""

import numpy as np

from ..arrays import Floats, log, log_sum_exp
from ..model.evidence import Findings
from ..model.network import Network
from .counts import Counts
from .posterior import normalised, quietly
from .settings import Smoothing


def log_likelihoods(network: Network, findings: Findings) -> dict[int, Floats]:
    """log P(finding | class) by node number, in a classifier's network with any interventions."""
    classes = len(network.nodes[0].states)
    return {
        number: np.broadcast_to(
            _of_finding(findings, number, _given_class(network, number)), classes
        )
        for number in findings.nodes
    }


@quietly
def posterior_by_alpha(
    network: Network, findings: Findings, counts: Counts, smoothing: Smoothing, alphas: Floats
) -> Floats:
    """P(class | findings) with axes (class, alpha); NaN where the findings are impossible."""
    logs = np.add.outer(network.nodes[0].log_table, np.zeros_like(alphas))
    smoothed = [number for number in findings.nodes if network.nodes[number].parents]
    tables = smoothing.tables_by_alpha(counts, [network.names[n] for n in smoothed], alphas)
    for number, table in zip(smoothed, tables, strict=True):
        logs += _of_finding(findings, number, log(table))
    for likelihood in log_likelihoods(
        network, findings.only({*findings.nodes} - {*smoothed})
    ).values():
        logs += likelihood[:, None]
    return normalised(logs)


def _given_class(network: Network, number: int) -> Floats:
    """The class node's own state is a copy of the class."""
    node = network.nodes[number]
    return log(np.eye(len(node.states))) if number == 0 else node.log_table


def _of_finding(findings: Findings, number: int, log_table: Floats) -> Floats:
    if number in findings.observed:
        return log_table[findings.observed[number]]
    return log_sum_exp((log_table.T + log(findings.likelihoods[number])).T, 0)
