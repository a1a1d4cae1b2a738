"""XDSL, the format of GeNIe and SMILE."""

from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element
from xml.sax.saxutils import quoteattr

from ...engine.analysis.scenarios import Scenario
from ...engine.decisions.model import AnyNode
from ...engine.model.composite import graph_of
from ...engine.model.network import Network
from ...engine.model.node import Node
from ...engine.temporal.model import DynamicNetwork
from ...engine.text.phrases import listed
from ...scene import AnyNetwork
from ...scene.editing import unused_name
from ...scene.parts import MOST_SCENARIOS
from ..parsing.choices import KINDS, kind_of, written_numbers
from ..parsing.drafts import Draft, Drafts, deterministic
from ..parsing.families import (
    filled,
    intervals,
    levels_details,
    unsupported,
)
from ..parsing.markup import DECLARATION, Document, escaped, writable
from ..parsing.reading import Parsed
from ..parsing.runs import point
from ..parsing.stand_ins import NOTE, Point, Spelling, fitted_model, identifier, restore, whole
from .xdsl_noisy import read_noisy, written_noisy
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
        for element in genie.iter("arccomment"):
            draft, parent = drafts.nodes.get(element.get("child", "")), element.get("parent", "")
            if (
                draft
                and parent in draft.parents
                and (text := element.get("comment") or element.text)
            ):
                words = dict(draft.details.get("arc_descriptions", ())) | {parent: text}
                draft.details["arc_descriptions"] = tuple(
                    (it, words[it]) for it in draft.parents if it in words
                )
    cases, doubts = _cases(root, drafts)
    holder = next((p for p in root.findall("properties/property") if p.get("id") == NOTE), root)
    note = "" if holder is root else holder.text or ""
    restore(drafts, note, lambda cause: document.error(cause, holder))
    model = plate.around(drafts.model())
    if cases and isinstance(model, DynamicNetwork):
        cases, doubts = {}, ["The saved cases of a dynamic network are left out."]
    scenarios = {
        name: Scenario({draft.name: draft.states[state] for draft, state in findings})
        for name, findings in cases.items()
    }
    return Parsed(model, remarks=[*remarks, *doubts, *document.remarks], scenarios=scenarios)


def _cases(root: Element, drafts: Drafts) -> tuple[dict[str, list[tuple[Draft, int]]], list[str]]:
    """Those of GeNIe's case manager. A case is left out whole if a finding fits no state."""
    elements, faulty = root.findall(".//cases/case"), []
    cases: dict[str, list[tuple[Draft, int]]] = {}
    names = [it.get("name") or f"Case {number}" for number, it in enumerate(elements, 1)]
    for name, element in [*zip(names, elements, strict=True)][:MOST_SCENARIOS]:
        pairs = [
            (drafts.nodes.get(it.get("node", "")), it.get("state", ""))
            for it in element.iter("evidence")
        ]
        findings = [
            (it, it.states.index(state)) for it, state in pairs if it and state in it.states
        ]
        if len(findings) < len(pairs):
            faulty.append(repr(name))
        else:
            cases[unused_name(f"{name} ", cases) if name in cases else name] = findings
    remarks = [
        f"The saved cases {listed(faulty)} have findings that fit no state, and are left out."
    ]
    beyond = [f"Only the first {MOST_SCENARIOS:,} saved cases are read."]
    return cases, remarks * bool(faulty) + beyond * (len(elements) > MOST_SCENARIOS)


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
        draft.numbers = read_noisy(element.findtext("strengths", ""), table.text or "", draft)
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
    for node in graph_of(plain):
        lines += [
            f'<arccomment parent="{parent}" child="{node.name}" comment={quoteattr(words)} />'
            for parent, words in node.arc_descriptions
        ]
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
    noisy = written_noisy(node.noisy) if has_states and isinstance(node, Node) else []
    tag = kind_of(node) or ("noisymax" if noisy else "cpt")
    yield f'<{tag} id="{node.name}"{attribute}>'
    if has_states and tag != "utility":
        yield from (f'  <state id="{state}" />' for state in node.states)
    if parents:
        yield f"  <parents>{' '.join(parents)}</parents>"
    if holder := {"cpt": "probabilities", "utility": "utilities"}.get(tag):
        yield f"  <{holder}>{' '.join(written_numbers(node, weighted=False))}</{holder}>"
    yield from noisy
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
