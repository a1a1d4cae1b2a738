"""Choose the jobs that answer one query fastest: the compiled tree, or trees cut to fit."""

from collections.abc import Collection
from functools import lru_cache
from math import inf, prod

from ..costs import PLANNING_SECONDS_PER_NODE
from ..model.evidence import Findings
from ..model.structure import Structure
from .job import Job
from .plan import WORTH_FREEING

STRUCTURES_CACHED = 32


@lru_cache(maxsize=STRUCTURES_CACHED)
def compiled(structure: Structure) -> Job:
    """All marginals of the whole network. Any findings can be sliced into it."""
    everything = range(len(structure))
    one_state = {node for node in everything if structure.sizes[node] == 1}
    return Job(structure, everything, one_state, targets=everything)


def marginal_jobs(whole: Job, findings: Findings, memory_limit: float) -> list[Job]:
    """Jobs that between them give every marginal; each also gives P(evidence)."""
    structure = whole.structure
    planning = len(structure) * PLANNING_SECONDS_PER_NODE
    best, seconds = whole, _seconds_sliced(whole, findings.observed, memory_limit)
    if seconds < 3 * planning:
        return [whole]
    if len(findings.observed) > len(whole.observed):
        everything = range(len(structure))
        sliced = Job(structure, everything, findings.observed, targets=everything)
        if seconds == inf or sliced.seconds < seconds:
            best, seconds = sliced, sliced.seconds if sliced.bytes <= memory_limit else inf
    return _leaf_by_leaf(structure, findings, seconds, memory_limit) or [best]


def _seconds_sliced(whole: Job, observed: Collection[int], memory_limit: float) -> float:
    """The compiled tree's time, less what the observed nodes take out of its large messages."""
    if whole.bytes > memory_limit:
        return inf
    if whole.seconds < len(whole.nodes) * PLANNING_SECONDS_PER_NODE:
        return whole.seconds
    sizes, plan = whole.structure.sizes, whole.plan
    saved = sum(
        entries - entries / prod(sizes[variable] for variable in axes if variable in observed)
        for axes, entries in zip(plan.axes, plan.entries, strict=True)
        if entries > WORTH_FREEING
    )
    return whole.seconds * (1 - saved / sum(plan.entries))


def _leaf_by_leaf(
    structure: Structure, findings: Findings, seconds_to_beat: float, memory_limit: float
) -> list[Job]:
    """One job for each leaf without a finding, or none if that is slower.

    A marginal depends only on the ancestors of its node and of the findings. The other leaves,
    which tie their parents together and so make the cliques large, drop out.
    """
    evidential = structure.ancestors(findings.nodes)
    leaves = [n for n, below in enumerate(structure.children) if not below and n not in evidential]
    if len(leaves) < 2:
        return []
    parts, seconds = [], 0.0
    for leaf in leaves:
        parts.append(evidential | structure.ancestors([leaf]))
        seconds += len(parts[-1]) * PLANNING_SECONDS_PER_NODE
        if seconds > seconds_to_beat / 2:
            return []
    jobs: list[Job] = []
    covered: set[int] = set()
    for part in parts:
        jobs.append(Job(structure, part, findings.observed, targets=part - covered))
        covered |= part
        seconds += jobs[-1].seconds
        if seconds > seconds_to_beat or jobs[-1].bytes > memory_limit:
            return []
    return jobs
