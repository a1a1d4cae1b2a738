"""Synchronous loopy BP on many rows at once, each stopping when it has settled."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..arrays import Ints, runs
from ..errors import TooLarge
from ..loopy.contradictions import EXACT_CHECK_BYTES
from ..loopy.convergence import at_rest, change, check_limits
from ..loopy.state import Setting, State
from ..loopy.wiring import Wiring
from ..model.network import Network
from .blocks import Answers, in_blocks
from .exact import ExactRows

BLOCK_ENTRIES = 150_000


class LoopyRows:
    """log_evidence is set to 0 for a settled row and to -inf for an impossible one."""

    def __init__(
        self,
        network: Network,
        targets: Sequence[int],
        damping: float,
        max_steps: int,
        tolerance: float,
    ) -> None:
        check_limits(max_steps, tolerance)
        self._wiring = wiring = Wiring(network)
        self._blank = Setting(wiring, np.zeros(wiring.sizes.sum()), damping)
        self._max_steps, self._tolerance = max_steps, tolerance
        self.approximate = network.structure.has_loop
        self._check = ExactRows(network, [], EXACT_CHECK_BYTES, all_or_none=False)
        self._target_states = runs(wiring.states.starts[list(targets)], wiring.sizes[list(targets)])

    def __call__(self, states: Ints, out: Answers) -> None:
        entries = len(self._wiring.uniform) + sum(node.table.size for node in self._wiring.network)
        in_blocks(self._block, states, out, max(BLOCK_ENTRIES // entries, 1))
        if self.approximate and not all(node.table.all() for node in self._wiring.network):
            # Messages can miss a contradiction that goes round a loop.
            exact = Answers.blank(0, states.shape[1])
            with suppress(TooLarge):
                self._check(states, exact)
            out.log_evidence[exact.log_evidence == -np.inf] = -np.inf

    def _block(self, states: Ints, out: Answers) -> None:
        wiring = self._wiring
        seen = wiring.states.spread(states)
        own = runs(np.zeros_like(wiring.sizes), wiring.sizes)[:, None]
        evidence = np.where((seen < 0) | (seen == own), 0, -np.inf)
        rows = np.arange(states.shape[1])
        messages = np.repeat(wiring.uniform[:, None], len(rows), axis=1)
        state = State(Setting(wiring, evidence, self._blank.damping), messages)
        for _ in range(self._max_steps):
            before, state = state, state.after_synchronous_round()
            moved = change(before, state)
            out.log_evidence[rows[np.isnan(moved)]] = -np.inf
            done = moved < self._tolerance
            if done.any():
                done[done] = at_rest(state.only(done), self._tolerance)
                out.beliefs[:, rows[done]] = state.beliefs[self._target_states][:, done]
                out.log_evidence[rows[done]] = 0
            done |= np.isnan(moved)
            if done.all():
                return
            if done.any():
                rows, state = rows[~done], state.only(~done)
