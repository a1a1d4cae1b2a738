"""Choose how to score rows exactly: one tree for all, each row's islands, or a tree a row."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..arrays import Ints
from ..costs import COST_OF_LOGS, PLANNING_SECONDS_PER_NODE, START_SECONDS
from ..exact.propagation import SAFE_TOTAL
from ..model.network import Network
from .blocks import BLOCK_BYTES, Answers
from .counting_tree import CountingTree
from .islands import Islands, Trial, least_seconds
from .shared_tree import SharedTree

TRIAL_ROWS = 24
TREES_KEPT = 16


class ExactRows:
    """A solver that keeps its plans, as the chunks of one table are mostly alike.

    counted: for EM, in place of targets, the nodes whose families are counted.
    all_or_none: whether no row need be answered if one is too large.
    """

    def __init__(
        self,
        network: Network,
        targets: Sequence[int],
        memory_limit: float,
        counted: Sequence[int] = (),
        all_or_none: bool = True,
    ) -> None:
        self.network, self.targets, self.memory_limit = network, targets, memory_limit
        self._counted, self.all_or_none = counted, all_or_none
        self._trees: dict[tuple[bytes, bool], SharedTree] = {}

    def __call__(self, states: Ints, out: Answers) -> None:
        Ways(self, states).solve(out)

    def use_tables(self, network: Network) -> None:
        """Keep the plans for a network of the same structure."""
        self.network = network
        for tree in self._trees.values():
            tree.network = network
        if "islands" in vars(self):
            self.islands.use_tables(network)

    @cached_property
    def islands(self) -> Islands:
        return Islands(self.network, self.targets, self._counted)

    def new_tree(self, states: Ints, repeats: int) -> SharedTree:
        kind = CountingTree if self._counted else SharedTree
        return kind(self.network, self.targets, states, repeats, self._counted)

    def tree(self, states: Ints, repeats: int) -> SharedTree:
        """A tree serves all rows whose columns are full, mixed or blank in the same way."""
        filled = np.array([states.min(axis=1), states.max(axis=1)]) >= 0
        key = filled.tobytes(), repeats > 1
        if (tree := self._trees.get(key)) is None:
            if len(self._trees) >= TREES_KEPT:
                self._trees.clear()
            tree = self._trees[key] = self.new_tree(states, repeats)
        return tree


class Ways:
    """The ways to solve some rows and their costs, each worked out only if it matters."""

    def __init__(self, plans: ExactRows, states: Ints) -> None:
        # One-state nodes count as observed, so that they take up no axis.
        states[np.array(plans.network.structure.sizes) == 1] = 0
        self._plans, self._states = plans, states
        self._network, self._memory_limit = plans.network, plans.memory_limit
        self._rows = states.shape[1]
        self._sample = states[:, :: max(self._rows // TRIAL_ROWS, 1)][:, :TRIAL_ROWS]
        self._same_blanks = not ((states.min(axis=1) < 0) & (states.max(axis=1) >= 0)).any()
        self._planning_seconds = len(self._network) * PLANNING_SECONDS_PER_NODE
        self._trial: Trial | None = None

    def solve(self, out: Answers) -> None:
        plans, states = self._plans, self._states
        if self._islands_are_quickest:
            plans.islands(states, out)
        elif self._same_blanks or self._tree_row_seconds <= self._planning_seconds:
            self._best_tree(states, out)
            return
        left = np.flatnonzero(np.isnan(out.log_evidence))
        if len(left) and self._tree_row_seconds <= self._planning_seconds:
            out.fill(left, self._tree, states)
            return
        for row in left[:, None]:
            out.fill(row, self._own_tree(states[:, row], self._memory_limit), states)

    def _own_tree(self, case: Ints, memory_limit: float) -> SharedTree:
        tree = self._plans.new_tree(case, repeats=1)
        if tree.job.bytes > memory_limit:
            blanks = np.count_nonzero(case < 0)
            tree.job.require_memory(self._memory_limit, f"a case with {blanks} blanks")
        return tree

    def _refuse_early(self) -> None:
        """A row that no tree can hold is beyond islands too, but they are slow to find it out."""
        if self._plans.all_or_none and self._tree_row_seconds == np.inf:
            states, children = self._states, self._network.structure.children
            # An observed node ties its blank parents together.
            ties = np.zeros(self._rows, dtype=np.int32)
            for node, below in enumerate(children):
                ties += (states[node] < 0) * (states[list(below)] >= 0).sum(axis=0)
            self._own_tree(states[:, [ties.argmax()]], max(self._memory_limit, BLOCK_BYTES))

    @cached_property
    def _tree(self) -> SharedTree:
        return self._plans.tree(self._states, repeats=1)

    @cached_property
    def _tree_row_seconds(self) -> float:
        job = self._tree.job
        return job.row_seconds if job.bytes <= self._memory_limit else np.inf

    @cached_property
    def _best_tree(self) -> SharedTree:
        tree = self._tree
        if self._tree_row_seconds * self._rows > 10 * self._planning_seconds:
            job = (better := self._plans.tree(self._states, self._rows)).job
            if job.bytes <= self._memory_limit and job.row_seconds < self._tree_row_seconds:
                tree = better
        tree.job.require_memory(self._memory_limit, "these cases")
        return tree

    @cached_property
    def _islands_are_quickest(self) -> bool:
        if self._same_blanks:
            return False
        planning_share = (self._planning_seconds - START_SECONDS) / self._rows
        trial = self._tried(planning_share)
        if trial and trial.seconds < planning_share and not trial.unanswered:
            return True
        self._refuse_early()
        guessing = np.log(self._network.structure.sizes) @ (self._sample >= 0)
        logs = COST_OF_LOGS * (guessing.max() > -np.log(SAFE_TOTAL))
        own_tree = 2 * self._planning_seconds  # with its arithmetic
        if not (trial := self._tried(min(self._tree_row_seconds * (1 + logs), own_tree))):
            return False
        seconds = self._tree_row_seconds * (1 + logs * trial.underflowing)
        leftovers = trial.unanswered * min(self._planning_seconds, seconds)
        return trial.seconds + leftovers < seconds

    def _tried(self, row_seconds: float) -> Trial | None:
        """Nothing if islands take longer than this for a row, which a trial stops short of."""
        if self._trial is None and (spare := row_seconds - least_seconds(self._sample)) > 0:
            self._trial = self._plans.islands.trial(self._sample, spare)
        return self._trial
