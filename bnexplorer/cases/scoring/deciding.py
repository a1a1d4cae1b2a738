"""Each row's best options, as columns."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from ...engine.arrays import MISSING, Floats, Ints
from ...engine.decisions import DecisionNetwork, Solution
from ...engine.errors import ImpossibleEvidence, InvalidArgument
from .results import Labels

STATUSES = ("ok", "impossible", "finding after an open decision")
MOST_REMEMBERED = 100_000


class Decider:
    """The columns of `wanted` decisions, and of all that follows from them, are not findings."""

    def __init__(
        self,
        model: DecisionNetwork,
        wanted: Sequence[str],
        evidence: Mapping[str, object],
        do: Mapping[str, str],
        memory_limit: float,
    ) -> None:
        self.model, self._given = model, (evidence, do, memory_limit)
        graph, whole = model.graph, Solution(model, evidence, do, memory_limit)
        for name in wanted:
            whole.options(name)  # which refuses what is no decision
        self._shown = [name for name in model.decisions if name in (wanted or model.decisions)]
        own, ancestors = {*graph.indices(wanted)}, graph.structure.ancestors
        self.unread = {n for n in range(len(graph)) if own and own & ancestors([n])}
        self.unread |= {*graph.indices([*model.utilities, *evidence, *do])}
        self._width = 2 + sum(len(model[name].states) + 1 for name in self._shown)
        self._row = lru_cache(MOST_REMEMBERED)(self._solved)

    def columns(self, states: Ints) -> list[tuple[str, Floats | Labels]]:
        """`states` is (rows, nodes). Equal rows are solved once."""
        cells = np.ascontiguousarray(states, np.int32)
        distinct, picks = np.unique(cells.view(f"V{4 * cells.shape[1]}"), return_inverse=True)
        found = np.reshape([self._row(it.tobytes()) for it in distinct], (-1, self._width))
        numbers = iter(found[picks.ravel()].T.copy())
        columns: list[tuple[str, Floats | Labels]] = []
        for name in self._shown:
            options = self.model[name].states
            columns += [(f"EU({name}={option})", next(numbers)) for option in options]
            best = np.nan_to_num(next(numbers), nan=MISSING).astype(np.intp)
            columns.append((f"best({name})", Labels(options, best)))
        columns.append(("expected_utility", next(numbers)))
        return [*columns, ("status", Labels(STATUSES, next(numbers).astype(np.intp)))]

    def _solved(self, row: bytes) -> list[float]:
        model, (evidence, *rest) = self.model, self._given
        pairs = zip(model, np.frombuffer(row, np.int32).tolist(), strict=True)
        findings = {node.name: node.states[state] for node, state in pairs if state >= 0}
        try:
            best = Solution(model, findings | dict(evidence), *rest)  # type: ignore[arg-type]
        except (ImpossibleEvidence, InvalidArgument) as error:
            return [*[np.nan] * (self._width - 1), 1 + isinstance(error, InvalidArgument)]
        numbers, is_next = [], True
        for name in model.decisions:
            is_open = name not in best.evidence
            if name in self._shown:
                options, states = best.options(name), model[name].states
                # Of a later decision, only an option that is best whatever happens until then.
                chosen = best.best_now(name) if is_next else best.always_best(name)
                numbers += [options.get(state, np.nan) for state in states]
                is_choice = chosen and (is_open or len(options) > 1)
                numbers.append(states.index(chosen[0]) if is_choice else np.nan)
            is_next &= not is_open
        return [*numbers, best.expected_utility, 0]
