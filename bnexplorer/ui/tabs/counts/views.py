"""The figures of the Counts tab."""

from math import log
from typing import Any

import numpy as np

from ....engine.arrays import Floats
from ....engine.classifier import Counts, Smoothing
from ....engine.classifier.weights import log_likelihoods, posterior_by_alpha
from ....engine.learning.experience import prior_weight
from ....engine.model.network import Network
from ....engine.model.node import Node
from ....engine.smoothing import smooth, sparse_rows
from ....engine.text.figures import probability
from ....engine.text.phrases import counted
from ....scene import Scene
from ....session import wording
from ....session.answer import Answer

STOPS = [
    0,
    *(round(base * 10**power, 1) for power in range(-1, 4) for base in (1, 2, 3, 4, 5, 6, 8)),
    10_000,
]
"""The sliders' positions: round numbers, about evenly spaced on a log scale, and zero."""

MOST_CELLS = 400
MOST_LINES = 5
MOST_WEIGHTS = 12


def describe_node(
    answer: Answer, smoothing: Smoothing, cell: tuple[int, int]
) -> dict[str, Any] | None:
    """`cell` is a state and a row, whose formula is given."""
    model, network = answer.scene.model, answer.uncut
    node = _followed(answer)
    if node is None:
        return None
    table = node.table.reshape(len(node.states), -1)
    counts = model.tables[node.name] if isinstance(model, Counts) else node.counts
    counts = None if counts is None else counts.reshape(table.shape)
    values = min(len(table), MOST_CELLS)
    rows = min(table.shape[1], MOST_CELLS // values)
    cell = cell if cell[0] < values and cell[1] < rows else (0, 0)
    parents = [answer.label(name) for name in node.parents]

    def row(number: int) -> dict[str, Any]:
        places = zip(node.parents, np.unravel_index(number, node.table.shape[1:]), strict=True)
        given = [network[parent].states[at] for parent, at in places]
        seen = None if counts is None else counts[:, number]
        return {
            "name": ", ".join(map(" = ".join, zip(parents, given, strict=True))) or "All",
            "given": ", ".join(given),
            "total": None if seen is None else _plain(seen.sum()),
            "replaced": seen is not None and _replaced(seen[:, None], smoothing)[0],
            "cells": [
                {
                    "count": None if seen is None else _plain(seen[value]),
                    "raw": 0 if seen is None else seen[value] / (seen.sum() or 1),
                    "smoothed": table[value, number],
                    "text": probability(table[value, number]),
                }
                for value in range(values)
            ],
        }

    alpha = smoothing.alphas.get(node.name, smoothing.alpha)
    explained = counts is not None and (
        isinstance(model, Counts)
        or np.allclose(smooth(counts, alpha, smoothing.pseudocounts, smoothing.rule), table)
    )
    formula = (
        _formula(smoothing, node.name, counts, cell) if explained and counts is not None else None
    )
    if node.prior is not None and counts is not None:
        formula = _formula_with_prior(node, counts, node.prior.reshape(table.shape), cell)
    return {
        "node": node.name,
        "heading": f"P({' | '.join(filter(None, [answer.label(node.name), ', '.join(parents)]))})",
        "states": node.states,
        "default": node.default,
        "alpha": smoothing.alphas.get(node.name),
        "cell": cell,
        "formula": formula,
        "hasPrior": node.prior is not None,
        "complete": values * rows == table.size,
        "rows": [*map(row, range(rows))],
    }


def _followed(answer: Answer) -> Node | None:
    """The selected node, or the first that smoothing acts on. It leaves a class prior alone."""
    network, selected = answer.uncut, answer.scene.view.selected
    if isinstance(answer.scene.model, Network):
        nodes = [network[selected]] if selected else network
        return next((node for node in nodes if node.counts is not None), None)
    if selected and network[selected].parents:
        return network[selected]
    return next(iter(network.nodes[1:]), None)


def describe_posterior(answer: Answer) -> dict[str, Any]:
    scene, root = answer.scene, answer.network.nodes[0]
    curve = None
    if isinstance(scene.model, Counts):
        alphas = np.array(STOPS, dtype=float)
        lines = posterior_by_alpha(
            answer.network, answer.findings, scene.model, scene.query.smoothing, alphas
        )
        highest = np.argsort(-np.nan_to_num(lines).max(axis=1), kind="stable")[:MOST_LINES]
        curve = [
            {"name": root.states[k], "values": [None if np.isnan(p) else p for p in lines[k]]}
            for k in ([1] if len(lines) == 2 else sorted(highest))
        ]
    comparable = answer.exact is not None and len(root.states) > 1
    return {"curve": curve, "waterfall": _waterfall(answer) if comparable else None}


def describe_fallback(scene: Scene) -> str | None:
    fallback = scene.query.smoothing.fallback
    if fallback is None or not isinstance(scene.model, Counts):
        return None
    rows = sum(
        sum(_replaced(table, scene.query.smoothing)) for table in scene.model.tables.values()
    )
    return f"{fallback.id or 'It'} replaces {counted(rows, 'sparse row')}."


def _replaced(counts: Floats, smoothing: Smoothing) -> list[bool]:
    return (sparse_rows(counts, smoothing.rule) & (smoothing.fallback is not None)).tolist()


def experience_of(answer: Answer) -> float | None:
    """The mean weight of the prior in the table on show, or else in any."""
    nodes = [it for it in (_followed(answer), *answer.uncut) if it and it.prior is not None]
    return float(f"{prior_weight(nodes[0]).mean():.6g}") if nodes else None


def _formula_with_prior(
    node: Node, counts: Floats, prior: Floats, cell: tuple[int, int]
) -> list[str]:
    weight, total, expert = (
        prior_weight(node).flat[cell[1]],
        counts[:, cell[1]].sum(),
        probability(prior[cell]),
    )
    if not total:
        return ["No case fits this row, so it stays as it was.", expert]
    count, cases = _plain(counts[cell]), _plain(weight)
    return [
        "(c + n × e) / (T + n)",
        f"({count} + {cases} × {expert}) / ({_plain(total)} + {cases})",
        "c is this count and T its row's total. e is the expert's number, and n the experience.",
    ]


def _formula(smoothing: Smoothing, name: str, counts: Floats, cell: tuple[int, int]) -> list[str]:
    """The general formula, and the same with this cell's numbers."""
    values, total = len(counts), counts[:, cell[1]].sum()
    is_blend = smoothing.rule == "blend"
    weight = smoothing.pseudocounts
    weight = total + values * (not is_blend) if weight is None else weight
    alpha = smoothing.alphas.get(name, smoothing.alpha)
    if _replaced(counts, smoothing)[cell[1]]:
        return ["This row is sparse, so it is copied from the fallback."]
    if weight == alpha == 0 or (is_blend and total == 0):
        return ["With nothing to weigh, the row is uniform.", f"1 / {values}"]
    shape = "({p} × {c}/{T} + {a}/{K}) / ({p} + {a})"
    if not is_blend:
        shape = "({p} × ({c}+1)/({T}+{K}) + {a}) / ({p} + {K} × {a})"
    numbers = {"p": weight, "c": counts[cell], "T": total, "a": alpha, "K": values}
    return [
        shape.format(**{letter: letter for letter in numbers}),
        shape.format(**{letter: _plain(number) for letter, number in numbers.items()}),
        "c is this count, T its row's total and K the number of states. a is alpha, and p the "
        "pseudocounts.",
    ]


@np.errstate(invalid="ignore")
def _waterfall(answer: Answer) -> dict[str, Any]:
    """Log odds in bits: of class 1 against 0, or with more classes, of the best two."""
    assert answer.exact is not None
    root, words = answer.network.nodes[0], wording.findings(answer)
    likelihoods = log_likelihoods(answer.network, answer.findings)
    scores = sum(likelihoods.values(), root.log_table)
    one, other = (1, 0) if len(scores) == 2 else np.argsort(-scores, kind="stable")[:2]

    def bits(logs: Floats) -> float:
        return float(logs[one] - logs[other]) / log(2)

    weights = [(words[answer.network.names[n]], bits(logs)) for n, logs in likelihoods.items()]
    weights.sort(key=lambda weight: -abs(weight[1]))
    if rest := weights[MOST_WEIGHTS + 1 :] and weights[MOST_WEIGHTS:]:
        weights[MOST_WEIGHTS:] = [(counted(len(rest), "other finding"), sum(it for _, it in rest))]
    steps = [("Prior", bits(root.log_table)), *weights]
    ends = np.cumsum([weight for _, weight in steps])
    spans = [*zip([0, *ends[:-1]], ends, strict=True), (0, ends[-1])]
    finite = [0, *ends[np.isfinite(ends)]]
    margin = max(np.ptp(finite), 1) * (0.02 if np.isfinite(ends).all() else 0.3)
    limits = min(finite) - margin, max(finite) + margin
    return {
        "for": root.states[one],
        "against": root.states[other],
        "even": float(np.interp(0, limits, [0, 1])),
        "steps": [
            {
                "label": label,
                "bits": _bits(weight),
                "span": np.interp(span, limits, [0, 1]).tolist(),
            }
            for (label, weight), span in zip([*steps, ("Posterior", ends[-1])], spans, strict=True)
        ],
    }


def _bits(weight: float) -> str:
    return f"{weight:+.2f}".replace("inf", "∞").replace("-", "\N{MINUS SIGN}")


def _plain(number: float) -> str:
    return f"{number:.0f}" if number == round(number) < 1e12 else f"{number:.4g}"
