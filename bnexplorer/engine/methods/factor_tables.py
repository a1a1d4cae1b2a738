"""The arithmetic of factors, written out so that a reader can check each row."""

from collections.abc import Callable, Sequence

import numpy as np

from ..model.evidence import Findings
from ..model.network import Network
from ..model.node import Node
from ..text.phrases import listed
from ..text.tables import Label, Table
from ..textbook.factor import Factor, States, product

MOST_TERMS = 8


def table_name(network: Network, number: int, sliced: Findings, label: Label) -> str:
    """Such as P(xray = yes | either)."""

    def term(member: int) -> str:
        node, state = network.nodes[member], sliced.observed.get(member)
        return label(node.name) + ("" if state is None else f" = {node.states[state]}")

    own, *parents = map(term, network.structure.families[number])
    return f"P({own} | {listed(parents)})" if parents else f"P({own})"


def multiplied(title: str, nodes: Sequence[Node], factors: Sequence[Factor], label: Label) -> Table:
    def cell(states: States) -> str:
        terms = [factor.figure(states) for factor in factors[: MOST_TERMS + 1]]
        return _equation(terms, "×", product(it.given(states) for it in factors).figure({}))

    return _by_row(title, nodes, "product", cell, label)


def summed(title: str, result: Factor, factors: Sequence[Factor], label: Label) -> Table:
    """How `result` comes from the product of `factors`."""

    def cell(states: States) -> str:
        part = product(factor.given(states) for factor in factors)
        rows = range(min(part.logs.size, MOST_TERMS + 1))
        return _equation(
            [part.figure(part.states_in_row(n)) for n in rows], "+", result.figure(states)
        )

    return _by_row(title, result.nodes, "sum", cell, label)


def divided(title: str, dividends: Sequence[Factor], divisor: Factor, label: Label) -> Table:
    """The first dividend has all the variables."""

    def cell(states: States) -> str:
        result = product(it.given(states) for it in dividends) / divisor.given(states)
        terms = " × ".join(it.figure(states) for it in dividends)
        return f"{terms} / {divisor.figure(states)} = {result.figure({})}"

    return _by_row(title, dividends[0].nodes, "value", cell, label)


def _by_row(
    title: str, nodes: Sequence[Node], heading: str, cell: Callable[[States], str], label: Label
) -> Table:
    blank = Factor(tuple(nodes), np.broadcast_to(0.0, [len(node.states) for node in nodes]))
    plain = blank.written(title, label, heading)
    return plain._replace(row=lambda n: [*plain.row(n)[:-1], cell(blank.states_in_row(n))])


def _equation(terms: list[str], sign: str, result: str) -> str:
    shown = terms[:MOST_TERMS] + ["…"] * (len(terms) > MOST_TERMS)
    return f"{f' {sign} '.join(shown)} = {result}" if len(terms) > 1 else result
