"""GeNIe's nodes that combine utilities. Weighted sums become the utilities' weights."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from ...engine.decisions.model import Utility
from ...scene.editing import unused_name
from ..parsing.choices import utilities_in
from ..parsing.drafts import Draft, Drafts
from ..parsing.markup import Document

SUMS = ("mau", "maux")
LONGEST_EXPRESSION = 20_000

Terms = dict[str, float]
"""Weights by name, and under no name a constant."""

_ALL_SLICES = "{!r} stands after the plate. It is taken to add up the utilities of all slices."


def weigh_utilities(document: Document, drafts: Drafts, elements: Sequence[Element]) -> list[str]:
    """Only what no other node takes in counts towards the total. Gives any remarks."""
    sums = {it.get("id", ""): it for it in elements if it.tag in SUMS}
    terms = {name: _terms(document, element) for name, element in sums.items()}
    utilities = [name for name, draft in drafts.nodes.items() if draft.kind == "utility"]
    takers = Counter(part for own in terms.values() for part in own)
    weights = {name: float(not takers[name]) for name in (*utilities, *sums)}
    ready = [name for name in sums if not takers[name]]
    for name in ready:
        for part, weight in terms[name].items():
            if not part:
                draft = Draft(name, (), sums[name], gains=repr(weights[name] * weight))
                drafts.add(draft.make("utility"))
            elif part not in weights:
                raise document.error(f"{name!r} adds up {part!r}, which is no utility", sums[name])
            else:
                weights[part] += weights[name] * weight
                takers[part] -= 1
                ready += [part] * (part in sums and not takers[part])
    for name in sums.keys() - {*ready}:
        raise document.error(f"{name!r} is part of its own sum", sums[name])
    for name in utilities:
        drafts.nodes[name].weight = weights[name]
    return [
        _ALL_SLICES.format(name) for name, it in sums.items() if it.get("dynamic") == "terminal"
    ]


def written_weights(model: Any) -> Iterator[str]:
    utilities = [node for node in model if isinstance(node, Utility)]
    if any(node.weight != 1 for node in utilities):
        place = ' dynamic="terminal"' * hasattr(model, "slices")
        yield f'<mau id="{unused_name("total", model.names)}"{place}>'
        yield f"  <parents>{' '.join(node.name for node in utilities)}</parents>"
        yield f"  <weights>{' '.join(repr(node.weight) for node in utilities)}</weights>"
        yield "</mau>"


def _terms(document: Document, element: Element) -> Terms:
    name, parents = element.get("id", ""), element.findtext("parents", "").split()
    try:
        if len({*parents}) < len(parents):
            raise ValueError("a parent is named twice")
        if element.tag == "mau":
            weights = utilities_in(element.findtext("weights", ""), (len(parents),))
            return dict(zip(parents, weights.tolist(), strict=True))
        text = " ".join(element.findtext("expression", "").split())
        try:
            found = _linear(ast.parse(text[:LONGEST_EXPRESSION], mode="eval").body)
        except (SyntaxError, ArithmeticError, RecursionError, MemoryError):
            found = None
        if found is None or len(text) > LONGEST_EXPRESSION:
            raise ValueError(
                f"{text[:60]!r} is no weighted sum of utilities, so it cannot be solved"
            )
        return dict.fromkeys(parents, 0.0) | {key: it for key, it in found.items() if key or it}
    except ValueError as cause:
        raise document.error(f"In {name!r}, {cause}", element) from None


def _linear(part: ast.expr) -> Terms:
    """The expression is only read, and never run."""
    match part:
        case ast.Name(name):
            return {name: 1.0}
        case ast.Constant(int() | float() as number):
            return {"": float(number)}
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, rest):
            return _times(_linear(rest), -1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(first, ast.Add() | ast.Sub() as sign, second):
            left, right = (
                _linear(first),
                _times(_linear(second), -1 if isinstance(sign, ast.Sub) else 1),
            )
            return {key: left.get(key, 0) + right.get(key, 0) for key in left | right}
        case ast.BinOp(first, ast.Mult() | ast.Div() as sign, second):
            left, right = _linear(first), _linear(second)
            if right.keys() == {""}:
                return _times(left, right[""] if isinstance(sign, ast.Mult) else 1 / right[""])
            if left.keys() == {""} and isinstance(sign, ast.Mult):
                return _times(right, left[""])
    raise SyntaxError


def _times(terms: Terms, factor: float) -> Terms:
    return {key: factor * weight for key, weight in terms.items()}
