"""Contradictory findings. Messages alone miss those that only a whole loop reveals."""

import numpy as np

from ..errors import ImpossibleEvidence
from ..exact.conflicts import minimal_conflict, require_possible
from ..model.evidence import Findings, impossible
from ..model.network import Network
from .state import Setting, State, log_evidence
from .wiring import Wiring

EXACT_CHECK_BYTES = 100_000_000
"""The exact check involves only tables with zeros, so it fits in this nearly always."""


def known_contradiction(network: Network, findings: Findings) -> ImpossibleEvidence | None:
    try:
        require_possible(network, findings, EXACT_CHECK_BYTES)
    except ImpossibleEvidence as error:
        return error
    return None


def propagated_contradiction(wiring: Wiring, findings: Findings) -> ImpossibleEvidence:
    """Name the findings behind a contradiction that was too large for the exact check."""

    def clash(nodes: list[int]) -> bool:
        setting = Setting(wiring, log_evidence(wiring.network, findings.only(nodes)), 0)
        state, zeros = State(setting, wiring.uniform), -1
        # Zeros only ever spread, so a round without a new one is the last that matters.
        while not np.isnan(state.beliefs).any():
            zeros, before = int(np.isneginf(state.logs).sum()), zeros
            if zeros == before:
                return False
            state = state.after_synchronous_round()
        return True

    return impossible(wiring.network, findings.only(minimal_conflict(findings.nodes, clash)))
