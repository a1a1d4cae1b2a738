"""The numbers behind a belief or a message, for the Node tab."""

from typing import Any, NamedTuple

import numpy as np

from ....engine.arrays import Floats
from ....engine.loopy.messages import Messages
from ....engine.loopy.workings import Product, Sum, Workings, normalised, with_damping
from ....engine.methods.loopy import LoopySnapshot
from ....engine.model.node import Node
from ....engine.text.figures import factor
from ....engine.text.phrases import counted
from ....session.answer import Answer

MOST_ARCS = 24
MOST_SUMS = 30


class ArcWorkings(NamedTuple):
    parent: Workings
    child: Workings
    lambda_sums: list[Sum]


def workings(answer: Answer) -> Workings | ArcWorkings | None:
    """Of the selected node or arc, where the method passes messages."""
    view = answer.scene.view
    if not (answer.moment and isinstance(answer.moment.snapshot, LoopySnapshot)):
        return None
    parent, child = view.arc or (view.selected or "", None)
    own = Workings(_messages(answer), answer.findings, parent)
    own.pi_sums  # noqa: B018 (slow for a large table, so not left to the event loop)
    if child is None or parent not in answer.network[child].parents:
        return None if child else own
    below = Workings(_messages(answer), answer.findings, child)
    return ArcWorkings(own, below, below.lambda_sums(parent))


def _messages(answer: Answer) -> Messages:
    assert answer.moment and isinstance(answer.moment.snapshot, LoopySnapshot)
    return answer.moment.snapshot.messages


def describe_node(answer: Answer, workings: Workings) -> dict[str, Any]:
    node, lam = workings.node, workings.lam()
    product = workings.pi + lam.total
    arcs = [(parent, node.name) for parent in node.parents]
    arcs += [(node.name, child) for child in workings.children]
    return {
        "states": node.states,
        "belief": [
            _line("π(x)", workings.pi, tone="pi"),
            _line("λ(x)", lam.total, "×", tone="lambda"),
            _line("product", product, "="),
            _line("normalised", normalised(product), total=True),
        ],
        "pi": _sums(answer, node, 0, workings.pi_sums) if node.parents else None,
        "lambda": [
            *_product_lines(answer, workings, lam, first=True),
            _line("λ(x)", lam.total, "=", total=True),
        ],
        "arcs": [
            {
                "arc": [parent, child],
                "with": answer.label(parent if child == node.name else child),
                "isParent": child == node.name,
                "pi": np.exp(_messages(answer).pi(parent, child)).tolist(),
                "lambda": np.exp(_messages(answer).lam(child, parent)).tolist(),
            }
            for parent, child in arcs[:MOST_ARCS]
        ],
        "moreArcs": max(len(arcs) - MOST_ARCS, 0),
    }


def describe_arc(answer: Answer, workings: ArcWorkings) -> dict[str, Any]:
    parent, child = workings.parent.node, workings.child.node
    others = workings.parent.lam(without=child.name)
    downward = workings.parent.pi + others.total
    upward = np.array([each.total for each in workings.lambda_sums])

    def outcome(logs: Floats, last: Floats) -> list[dict[str, Any]]:
        damping, new = answer.scene.run.settings["damping"], normalised(logs)
        lines = [_line("normalised", new, total=True), _line("last sent", last, tone="muted")]
        return [*lines, _line("damped", with_damping(last, new, damping))] if damping else lines

    return {
        "states": parent.states,
        "pi": [
            _line("π(u)", workings.parent.pi, tone="pi"),
            *_product_lines(answer, workings.parent, others, first=False),
            _line("product", downward, "="),
            *outcome(downward, _messages(answer).pi(parent.name, child.name)),
        ],
        "lambda": [
            _line("sum", upward),
            *outcome(upward, _messages(answer).lam(child.name, parent.name)),
        ],
        "terms": _sums(answer, child, 1 + child.parents.index(parent.name), workings.lambda_sums),
    }


def _line(label: str, logs: Floats, sign: str = "", **style: object) -> dict[str, Any]:
    return {"label": label, "sign": sign, "texts": [*map(factor, logs.tolist())], **style}


def _product_lines(
    answer: Answer, workings: Workings, product: Product, first: bool
) -> list[dict[str, Any]]:
    lines = [_line("evidence", workings.evidence, "" if first else "×")]
    for child, logs in product.factors.items():
        lines.append(_line(f"λ from {answer.label(child)}", logs, "×", tone="lambda"))
    if product.others:
        others = counted(product.others, "other message")
        lines.append(_line(others, product.rest, "×", tone="lambda"))
    return lines


def _sums(answer: Answer, node: Node, kept_axis: int, sums: list[Sum]) -> dict[str, Any]:
    family = [answer.network[name] for name in (node.name, *node.parents)]
    summed = [axis for axis in range(len(family)) if axis != kept_axis]
    return {
        "over": [answer.label(family[axis].name) for axis in summed],
        "more": max(len(sums) - MOST_SUMS, 0),
        "sums": [
            {
                "state": state,
                "total": factor(each.total),
                "terms": [
                    {
                        "given": [family[axis].states[term.states[axis]] for axis in summed],
                        "factors": [*map(factor, term.factors)],
                        "value": factor(sum(term.factors)),
                    }
                    for term in each.terms
                ],
                "others": each.others and counted(each.others, "smaller term"),
                "rest": factor(each.rest),
            }
            for state, each in zip(family[kept_axis].states, sums[:MOST_SUMS], strict=False)
        ],
    }
