"""Contradictions in which an intervention has a part."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from ..errors import ImpossibleEvidence, TooLarge
from ..exact import DEFAULT_MEMORY_LIMIT, JunctionTree
from ..model.evidence import Evidence, Findings, checked_evidence, impossible, resolve
from ..model.network import Network


def with_interventions_named(
    error: ImpossibleEvidence,
    cut: Network,
    evidence: Evidence | None,
    forced: Mapping[str, str],
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> ImpossibleEvidence:
    """To force a node is to observe it where it has no parents and could have any state."""
    free = cut.with_node(*(cut[it].replace(table=np.ones(len(cut[it].states))) for it in forced))
    try:
        with suppress(TooLarge):
            JunctionTree(free, memory_limit).beliefs({**checked_evidence(evidence), **forced})
    except ImpossibleEvidence as fuller:
        found, blamed = resolve(free, fuller.findings), free.indices(fuller.findings)
        observed = {node: state for node, state in found.observed.items() if node in blamed}
        return impossible(free, Findings(observed, found.likelihoods), free.indices(forced))
    return error
