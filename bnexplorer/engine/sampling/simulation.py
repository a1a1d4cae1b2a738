"""Draw synthetic cases from a network."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arrays import MISSING, Ints
from ..errors import InvalidArgument, NotConverged, TooLarge
from ..model.evidence import Evidence, Findings, checked_evidence, resolve
from ..model.frames import frame_of_cases
from ..model.network import Network
from ..model.node import Node
from .wheels import Wheel

BLOCK_ROWS = 16_384
MEMORY_LIMIT = 1_000_000_000
RAREST_FINDINGS = 1e-5
"""For a network that is too large to condition exactly, whose cases are drawn and rejected."""


def simulate(
    network: Network,
    rows: int,
    seed: int | None = 0,
    blanks: float = 0.0,
    evidence: Evidence | None = None,
    *,
    frame: bool = False,
) -> Any:
    """State indices of shape (rows, nodes), drawn parents first from a seeded generator.

    With `evidence` they are independent draws from P(all nodes | evidence).
    Each cell is then made -1 with probability `blanks`. The others are the same as without it.
    With `frame`, the result is a pandas frame of the states' names.
    """
    blocks = simulate_in_blocks(network, rows, seed, blanks, evidence)
    cases, first = np.empty((len(network), rows), dtype=np.int32).T, 0
    for block in blocks:
        cases[first : first + len(block)] = block
        first += len(block)
    return frame_of_cases(network, cases) if frame else cases


def simulate_in_blocks(
    network: Network,
    rows: int,
    seed: int | None = 0,
    blanks: float = 0.0,
    evidence: Evidence | None = None,
) -> Iterator[Ints]:
    """The rows of `simulate`, a block at a time."""
    if not isinstance(rows, int | np.integer) or rows < 0:
        raise InvalidArgument(f"rows must be a whole number, 0 or more, not {rows!r}.")
    if not isinstance(blanks, int | float | np.number) or not 0 <= blanks <= 1:
        raise InvalidArgument(f"blanks must be a share from 0 to 1, such as 0.2, not {blanks!r}.")
    try:
        random = np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InvalidArgument(f"seed must be a whole number, 0 or more, not {seed!r}.") from None
    (blanking,) = random.spawn(1)
    # A default stands in for a blank cell, and says nothing of how cases come about.
    findings = resolve(network, evidence).only(network.indices([*checked_evidence(evidence)]))
    try:
        blocks = _drawn(_given(network, findings) if findings.nodes else network, rows, random)
    except TooLarge:
        blocks = _survivors(network, findings, rows, random)
    return (_blanked(block, blanking, float(blanks)).T for block in blocks)


def _given(network: Network, findings: Findings) -> Network:
    """Another network with the same nodes, whose prior is this one's posterior.

    Each step of an elimination gives its variable's table, given those that go after it.
    """
    from ..textbook import Elimination  # most scripts never need it

    run = Elimination(network, [], findings, "best", memory_limit=MEMORY_LIMIT)
    _ = run.result  # raises if the findings are impossible
    nodes = []
    for step in run.steps:
        logs = np.moveaxis((step.product / step.factor).logs, -1, 0)
        table = np.where(step.factor.logs == -np.inf, 1, np.exp(logs))
        nodes.append(
            Node(
                step.variable,
                network[step.variable].states,
                table,
                step.factor.variables,
                _as_typed=False,
            )
        )
    for number, state in findings.observed.items():
        node = network.nodes[number]
        nodes.append(Node(node.name, node.states, np.arange(len(node.states)) == state))
    return network.with_node(*nodes)


def _drawn(network: Network, rows: int, random: "np.random.Generator") -> Iterator[Ints]:
    structure, wheels = network.structure, [Wheel(node.table) for node in network]
    for first in range(0, rows, BLOCK_ROWS):
        count = min(BLOCK_ROWS, rows - first)
        block = np.empty((len(network), count), dtype=np.int32)
        for node in structure.order:
            picked = wheels[node].rows([block[it] for it in structure.parents[node]], count)
            block[node] = wheels[node].spin(picked, random.random(count))
        yield block


def _survivors(
    network: Network, findings: Findings, rows: int, random: "np.random.Generator"
) -> Iterator[Ints]:
    from .forward import Rejection

    sampler, drawn, kept = Rejection(network, findings, 1, 0), 0, 0
    while kept < rows:
        if kept + 10 < drawn * RAREST_FINDINGS:
            raise NotConverged(
                f"Only {kept:,} of {drawn:,} cases agreed with the findings, and the network is "
                "too large to draw such cases directly."
            )
        states, logs = sampler.draw(sampler.block, random)
        block = states[:, logs == 0][:, : rows - kept].astype(np.int32)
        drawn, kept = drawn + len(logs), kept + block.shape[1]
        if block.size:
            yield block


def _blanked(block: Ints, random: "np.random.Generator", blanks: float) -> Ints:
    for states in block if blanks else ():
        states[random.random(len(states)) < blanks] = MISSING
    return block
