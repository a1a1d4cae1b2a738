"""Where every message lives in one flat array, and the index arrays that a set of nodes needs."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, runs, starts
from ..model.network import Network
from ..oversight import check_in
from .segments import Groups, Runs

DENSE_ENTRIES = 400
"""From this many non-zero entries, a table repays a matrix product of its own."""

_STRANDS = 8
_DENSE_SHARE = 1 / 12

_BYTES_AN_ENTRY_AND_AXIS = 13


class Wiring:
    """Message m is the pi message of arc m, and message arcs + m its lambda message.

    Each takes one slot for each state of the arc's parent.
    """

    def __init__(self, network: Network) -> None:
        self.network = network
        structure = network.structure
        check_in(_BYTES_AN_ENTRY_AND_AXIS * sum(it.table.size * it.table.ndim for it in network))
        self.sizes = np.array(structure.sizes, dtype=int)
        self.parent, self.child = np.array(structure.arcs, dtype=int).reshape(-1, 2).T
        self.arcs = len(self.parent)
        self.arity = np.bincount(self.child, minlength=len(network))
        self.first_arc = starts(self.arity)
        self.fan_out = np.bincount(self.parent, minlength=len(network))
        self.by_parent = np.argsort(self.parent, kind="stable")
        self.first_by_parent = starts(self.fan_out)
        self.messages = Runs(np.tile(self.sizes[self.parent], 2))
        self.states = Runs(self.sizes)
        self.uniform = self.messages.spread(1 / self.messages.lengths)
        self.everything = Patch(self, np.arange(len(network)))
        self._patches: dict[tuple[int, ...], Patch] = {}

    def patch(self, nodes: tuple[int, ...]) -> "Patch":
        if nodes not in self._patches:
            self._patches[nodes] = Patch(self, np.array(nodes))
        return self._patches[nodes]

    def slots(self, messages: Ints) -> Ints:
        return runs(self.messages.starts[messages], self.messages.lengths[messages])

    def ends(self, message: int) -> tuple[int, int]:
        """The sender and the receiver."""
        arc = message % self.arcs
        parent, child = int(self.parent[arc]), int(self.child[arc])
        return (parent, child) if message < self.arcs else (child, parent)

    @cached_property
    def lowest_table_log(self) -> float:
        """The log of the product of each table's smallest positive entry."""
        logs = self.everything.logs
        owners = self.states.labels[logs.by_state.labels]
        return -float(Groups(owners, len(self.sizes)).max(-logs.entries).sum())


class Matrix(NamedTuple):
    """A large table as (states, combinations), and where it reads and writes."""

    table: Floats
    states: slice
    combinations: slice


class Tables(NamedTuple):
    """Non-zero entries P(x | u), grouped by x and by u, and the tables left out for being large.

    no_news: what a uniform lambda message is divided by, slot by slot, to make it 1.
    """

    entries: Floats
    by_state: Groups
    by_combination: Groups
    no_news: Floats
    matrices: Sequence[Matrix] = ()
    least_in_matrices: float = 1


class Patch:
    """Index arrays with which some nodes, or all, compute every message that they send.

    The nodes' states lie end to end, as do the combinations u of their parents' states. Nodes
    with most parents have their combinations first, so that those with an i-th parent are a
    prefix. A "member" is one parent's state in one combination.

    sent: the messages computed, the first `pi_count` of them pi messages.
    from_parents, from_children: the slots read.
    child_slots: the state that each slot read from a child is about.
    parent_layers: for each i, the members that are an i-th parent, and their combinations.
    """

    def __init__(self, wiring: Wiring, nodes: Ints) -> None:
        self._nodes = [wiring.network.nodes[node] for node in nodes.tolist()]
        sizes, arity = wiring.sizes[nodes], wiring.arity[nodes]
        self._first_state = starts(sizes)
        self.own_states = runs(wiring.states.starts[nodes], sizes)

        arcs_out = np.sort(
            wiring.by_parent[runs(wiring.first_by_parent[nodes], wiring.fan_out[nodes])]
        )
        arcs_in = runs(wiring.first_arc[nodes], arity)
        self.sent = np.concatenate([arcs_out, wiring.arcs + arcs_in])
        self.sent_runs = Runs(wiring.messages.lengths[self.sent])
        self.sent_slots = wiring.slots(self.sent)
        self.pi_count = len(arcs_out)
        self.from_parents = _slice_if_unbroken(wiring.slots(arcs_in))
        self.from_children = _slice_if_unbroken(wiring.slots(wiring.arcs + arcs_out))
        senders = np.searchsorted(nodes, wiring.parent[arcs_out])
        self.child_slots = Groups(
            runs(self._first_state[senders], sizes[senders]), len(self.own_states)
        )
        self._no_news = wiring.uniform[self.from_children]

        self._widths = np.array([node.table.size for node in self._nodes], dtype=int) // sizes
        self._index_combinations(arity, wiring.messages.lengths[arcs_in])

    def _index_combinations(self, arity: Ints, parent_sizes: Ints) -> None:
        ranked = np.argsort(-arity, kind="stable")
        widths = self._widths[ranked]
        self._first_combination = np.empty_like(widths)
        self._first_combination[ranked] = starts(widths)
        self.combinations = int(widths.sum())
        owner = np.repeat(ranked, widths)
        remainder = np.arange(self.combinations) - self._first_combination[owner]
        last_arc = (np.cumsum(arity) - 1)[owner]
        first_slot = starts(parent_sizes)

        members = [np.empty(0, int)]
        self.parent_layers: list[tuple[slice, slice]] = []
        filled = 0
        for i in range(arity.max(initial=0)):
            count = int(self._widths[arity > i].sum())
            arc = last_arc[:count] - i
            remainder, state = np.divmod(remainder[:count], parent_sizes[arc])
            members.append(first_slot[arc] + state)
            self.parent_layers.append((slice(filled, filled + count), slice(count)))
            filled += count
        self.members = Groups(np.concatenate(members), int(parent_sizes.sum()))

    @cached_property
    def plain(self) -> Tables | None:
        """The tables as probabilities; None where one of them can only be held as logs."""
        if any(node.underflows for node in self._nodes):
            return None
        tables = [node.table for node in self._nodes]
        matrices, least = [], 1.0
        for place, table in enumerate(tables):
            enough = max(DENSE_ENTRIES, table.size * _DENSE_SHARE)
            if table.size >= enough and np.count_nonzero(table) >= enough:
                state, combination = (
                    int(self._first_state[place]),
                    int(self._first_combination[place]),
                )
                matrix = table.reshape(len(table), -1)
                states = slice(state, state + len(table))
                matrices.append(
                    Matrix(matrix, states, slice(combination, combination + matrix.shape[1]))
                )
                least = min(least, table[table > 0].min())
                tables[place] = np.empty(0)
        return Tables(*self._entries(tables, zero=0), self._no_news, matrices, least)

    @cached_property
    def logs(self) -> Tables:
        tables = [node.log_table for node in self._nodes]
        return Tables(*self._entries(tables, zero=-np.inf), np.log(self._no_news))

    def _entries(self, tables: Sequence[Floats], zero: float) -> tuple[Floats, Groups, Groups]:
        values = np.concatenate([np.empty(0), *tables], axis=None)
        lengths = np.array([table.size for table in tables], dtype=int)
        kept = np.flatnonzero(values != zero)
        # Adding to one place twice in a row stalls the processor, so distant entries take turns.
        kept = kept[np.argsort(np.arange(len(kept)) % (len(kept) // _STRANDS + 1), kind="stable")]
        owner = np.repeat(np.arange(len(tables)), lengths)[kept]
        state, combination = np.divmod(kept - starts(lengths)[owner], self._widths[owner])
        return (
            values[kept],
            Groups(self._first_state[owner] + state, len(self.own_states)),
            Groups(self._first_combination[owner] + combination, self.combinations),
        )


def _slice_if_unbroken(rising: Ints) -> Ints | slice:
    is_unbroken = len(rising) and rising[-1] - rising[0] == len(rising) - 1
    return slice(int(rising[0]), int(rising[-1]) + 1) if is_unbroken else rising
