"""XDSL, the format of GeNIe and SMILE."""

from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from ...engine.arrays import Floats
from ...engine.decisions.model import AnyNode
from ...engine.model.composite import graph_of
from ...engine.model.network import Network
from ...engine.model.node import Node
from ...engine.oversight import check_in
from ...engine.temporal.model import DynamicNetwork
from ...scene import AnyNetwork
from ..parsing.choices import KINDS, kind_of, written_numbers
from ..parsing.drafts import Draft, Drafts, TableFault, TableRule, deterministic, numbers_in
from ..parsing.families import (
    far_from_one,
    filled,
    intervals,
    levels_details,
    unsupported,
    wrong_sum,
)
from ..parsing.markup import DECLARATION, Document, escaped, writable
from ..parsing.reading import Parsed
from ..parsing.runs import point
from ..parsing.stand_ins import NOTE, Point, Spelling, fitted_model, identifier, restore, whole
from .xdsl_plates import Plate, placing, with_shared_parents, written_transitions
from .xdsl_sums import SUMS, weigh_utilities, written_weights

_HALF_WIDTH, _HALF_HEIGHT = 45, 25
_GRID = 130, 90
_STYLE = (
    '<interior color="e5f6f7" /><outline color="000080" />'
    '<font color="000000" name="Arial" size="8" />'
)


def read(data: bytes) -> Parsed:
    document = Document(data)
    root = document.root
    if root.tag != "smile":
        raise document.error(f"Expected <smile>, but found <{root.tag}>", root)
    drafts = Drafts(document)
    drafts.name = root.get("id", "")
    elements = [*document.only(root, "nodes")]
    for element in elements:
        if element.tag not in SUMS:
            drafts.add(_node(document, element))
    remarks = weigh_utilities(document, drafts, elements)
    plate = Plate(document, drafts, elements, _node)
    for genie in root.findall("extensions/genie"):
        drafts.name = genie.get("name", drafts.name)
        drafts.description = genie.findtext("comment", "").strip()
        for element in genie.iter("node"):
            if draft := drafts.nodes.get(element.get("id", "")):
                draft.details |= _details(element)
    holder = next((p for p in root.findall("properties/property") if p.get("id") == NOTE), root)
    note = "" if holder is root else holder.text or ""
    restore(drafts, note, lambda cause: document.error(cause, holder))
    return Parsed(plate.around(drafts.model()), remarks=[*remarks, *document.remarks])


def _node(document: Document, element: Element, own: Draft | None = None) -> Draft:
    """`own` is the node whose table for later slices this is, with all that table's parents."""
    name, kind = element.get("id", ""), element.tag
    if kind == "equation":
        raise document.error(unsupported(name, "a continuous equation node"), element)
    labels = [state.get("id", "") for state in element.findall("state")]
    states = own.states if own else tuple(labels)
    if not all(labels):
        states = filled(labels, intervals(element.findtext("intervals", "").split()))
    parents = own.parents if own else tuple(element.findtext("parents", "").split())
    edges = element.findtext("intervals", "").split()
    details = levels_details(edges, len(states), True) if edges else {}
    draft = Draft(name, states, element, details, parents)
    if kind in KINDS:
        draft.make(kind).gains = element.findtext("utilities")
    elif kind == "cpt":
        draft.table_place = table = document.only(element, "probabilities")
        draft.numbers = [table.text or ""]
    elif kind == "deterministic":
        draft.table_place = table = document.only(element, "resultingstates")
        numbers = {state: number for number, state in enumerate(states)}
        draft.numbers = deterministic((table.text or "").split(), numbers.get)
    elif kind == "noisymax":
        draft.table_place = table = document.only(element, "parameters")
        draft.numbers = noisy_max(element.findtext("strengths", ""), table.text or "", parents)
    else:
        cause = (
            f"{name!r} is a <{kind}> node, which cannot be read. In GeNIe, make it a general one"
        )
        raise document.error(cause, element)
    return draft


def _details(element: Element) -> dict[str, object]:
    box = element.findtext("position", "").split()
    first, last = point(box[:2]), point(box[2:])
    centre = first and last and (first[0] / 2 + last[0] / 2, first[1] / 2 + last[1] / 2)
    return {
        "title": element.findtext("name", "").strip(),
        "description": element.findtext("comment", "").strip(),
        "position": centre,
    }


def noisy_max(strengths: str, parameters: str, parents: tuple[str, ...]) -> TableRule:
    """Each parent and the leak draw a state, and the strongest wins, which is the first listed.

    `strengths` ranks the states of parent after parent. `parameters` has the distribution of the
    draw for each of those, in the same order, and then the leak's.
    """

    def rule(shape: list[int]) -> Floats:
        size, *sizes = shape
        ranked = numbers_in(strengths, sum(sizes), "strengths")
        draws = numbers_in(parameters, (sum(sizes) + 1) * size, "parameters").reshape(-1, size)
        with np.errstate(over="ignore"):
            totals = draws.sum(axis=1)
        for row in np.flatnonzero(far_from_one(totals))[:1]:
            raise TableFault(wrong_sum(f"distribution {row + 1} of the parameters", totals[row]))
        draws = draws / totals[:, None]
        table, start = draws[-1], 0
        for parent, count in zip(parents, sizes, strict=True):
            ranks = ranked[start : start + count]
            if sorted(ranks) != list(range(count)):
                raise TableFault(f"the strengths must list each state of {parent!r} once")
            check_in()
            table = _stronger(table[..., None, :], draws[start + ranks.argsort()])
            start += count
        return table

    return rule


def _stronger(first: Floats, second: Floats) -> Floats:
    """P(min = k) = P(a = k) P(b >= k) + P(a > k) P(b = k), over the last axis.

    Differences of tail products would give the same, but lose a tiny probability to rounding.
    """
    return first * (second + _weaker(second)) + _weaker(first) * second


def _weaker(draws: Floats) -> Floats:
    tails = np.zeros_like(draws)
    tails[..., :-1] = draws[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return tails


def write(network: AnyNetwork) -> bytes:
    centres = _centres(graph_of(network))

    def details(node: Node) -> dict[str, Any]:
        return {"title": node.title or node.name, "position": centres[node.name]} if centres else {}

    spelling = Spelling("XDSL", identifier, identifier, writable, details)
    is_dynamic = isinstance(network, DynamicNetwork)
    whole = with_shared_parents(network) if isinstance(network, DynamicNetwork) else network
    plain, note = fitted_model(whole, spelling, parents_first=True)
    lines = [DECLARATION, f'<smile version="1.0" id="{identifier(plain.name or "network")}">']
    if note:
        lines.append(f'<properties><property id="{NOTE}">{note}</property></properties>')
    lines.append("<nodes>")
    for node in plain:
        lines += _definition(node, node.parents, placing(plain, node.name) if is_dynamic else "")
    lines += [*written_weights(plain), "</nodes>"]
    if is_dynamic:
        lines.append(f'<dynamic numslices="{plain.slices}">')
        for node, order, parents in written_transitions(plain):
            lines += _definition(node, parents, f' order="{order}"', has_states=False)
        lines.append("</dynamic>")
    lines.append("<extensions>")
    lines.append(f'<genie version="1.0" app="bnexplorer" name="{escaped(plain.name)}">')
    lines += _comment(plain.description)
    for node in plain:
        lines += _appearance(node)
    return "\n".join([*lines, "</genie>", "</extensions>", "</smile>", ""]).encode()


def _centres(network: Network) -> dict[str, Point]:
    """A place on GeNIe's page for every node, if any has something that is stored with a place."""
    if not any(
        node.position or node.title or node.description or identifier(node.name) != node.name
        for node in network
    ):
        return {}
    centres = {node.name: whole(node.position) for node in network if node.position}
    below = max((y for _, y in centres.values()), default=0)
    for row, generation in enumerate(network.structure.generations, 1):
        for column, number in enumerate(generation, 1):
            centres.setdefault(network.names[number], (column * _GRID[0], below + row * _GRID[1]))
    right, down = (max(0, -min(axis)) for axis in zip(*centres.values(), strict=True))
    right, down = right and right + _HALF_WIDTH, down and down + _HALF_HEIGHT
    return {name: (x + right, y + down) for name, (x, y) in centres.items()}


def _definition(
    node: AnyNode, parents: Sequence[str], attribute: str, has_states: bool = True
) -> Iterator[str]:
    tag = kind_of(node) or "cpt"
    yield f'<{tag} id="{node.name}"{attribute}>'
    if has_states and tag != "utility":
        yield from (f'  <state id="{state}" />' for state in node.states)
    if parents:
        yield f"  <parents>{' '.join(parents)}</parents>"
    if holder := {"cpt": "probabilities", "utility": "utilities"}.get(tag):
        yield f"  <{holder}>{' '.join(written_numbers(node, weighted=False))}</{holder}>"
    yield f"</{tag}>"


def _appearance(node: AnyNode) -> Iterator[str]:
    if node.position:
        x, y = map(int, node.position)
        box = f"{x - _HALF_WIDTH} {y - _HALF_HEIGHT} {x + _HALF_WIDTH} {y + _HALF_HEIGHT}"
        yield f'<node id="{node.name}">'
        yield f"  <name>{escaped(node.title)}</name>"
        yield f"  {_STYLE}"
        yield f"  <position>{box}</position>"
        yield from _comment(node.description)
        yield "</node>"


def _comment(text: str) -> list[str]:
    return [f"  <comment>{escaped(text)}</comment>"] if text else []
