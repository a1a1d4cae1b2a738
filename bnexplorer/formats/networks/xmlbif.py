"""XMLBIF 0.3, as Weka, AIspace, SamIam, pgmpy and pyAgrum write it, and JavaBayes's 0.2."""

from collections.abc import Iterator
from math import prod
from typing import Any
from xml.etree.ElementTree import Element

from ...engine.decisions.model import AnyNode, DecisionNetwork
from ...engine.model.network import Network
from ..parsing.choices import KINDS, kind_of, written_numbers
from ..parsing.drafts import Draft, Drafts, TableRule, numbers_in
from ..parsing.families import filled, unsupported
from ..parsing.markup import DECLARATION, Document, escaped, writable
from ..parsing.properties import observations, position_text, setting
from ..parsing.reading import Parsed
from ..parsing.stand_ins import NOTE, Spelling, fitted_model, restore, whole

_CHANCE = ("nature", "chance", "discrete", "")
# pgmpy fails on a property with a second equals sign, so prose gets the full-width one.
# Weka needs a name for the network, and positions in whole numbers.
_SPELLING = Spelling(
    "XMLBIF",
    writable,
    writable,
    lambda text: writable(text).replace("=", "\uff1d"),
    lambda node: {"position": node.position and whole(node.position)},
    name_if_none="network",
)


def read(data: bytes) -> Parsed:
    document = Document(data)
    root = document.root
    if root.tag.upper() != "BIF":
        hint = ". A file from GeNIe needs a name that ends in .xdsl" * (root.tag == "smile")
        raise document.error(f"Expected <BIF>, but found <{root.tag}>{hint}", root)
    if root.tag != "BIF":
        for element in root.iter():
            element.tag = element.tag.upper()
            element.attrib = {key.upper(): value for key, value in element.items()}
    network = document.only(root, "NETWORK")
    drafts = Drafts(document)
    drafts.name = network.findtext("NAME", "").strip()
    for element in network.findall("VARIABLE"):
        drafts.add(_variable(document, element))
    for element in network:
        if element.tag in ("DEFINITION", "PROBABILITY"):
            old = element.tag == "PROBABILITY" and root.get("VERSION") != "0.3"
            _add_table(document, drafts, element, old)
    note, holder = "", network
    for element in network.findall("PROPERTY"):
        key, _, value = (part.strip() for part in _text(element).partition("="))
        if key == NOTE:
            note, holder = value, element
        elif key in ("description", "detailed", "short"):  # the last two are AIspace's
            drafts.description = max(drafts.description, value, key=len)
    restore(drafts, note, lambda cause: document.error(cause, holder))
    findings = observations(drafts.nodes.values())
    return Parsed(drafts.model(), findings, document.remarks)


def write(network: Network | DecisionNetwork) -> bytes:
    plain, note = fitted_model(network, _SPELLING)
    lines = [DECLARATION, '<BIF VERSION="0.3">', "<NETWORK>", f"<NAME>{escaped(plain.name)}</NAME>"]
    lines += _properties("", {"description": plain.description, NOTE: note})
    for node in plain:
        lines += _written_variable(node)
    for node in plain:
        lines += ["<DEFINITION>", f"  <FOR>{escaped(node.name)}</FOR>"]
        lines += [f"  <GIVEN>{escaped(parent)}</GIVEN>" for parent in node.parents]
        rows = "\n".join(written_numbers(node))
        lines += [f"  <TABLE>{rows}</TABLE>"] * bool(rows) + ["</DEFINITION>"]
    return "\n".join([*lines, "</NETWORK>", "</BIF>", ""]).encode()


def _variable(document: Document, element: Element) -> Draft:
    name = _text(document.only(element, "NAME"))
    kind = (element.get("TYPE") or element.findtext("TYPE", "")).strip().lower()
    if kind not in (*_CHANCE, *KINDS):
        raise document.error(unsupported(name, f"a {kind} node"), element)
    outcomes = element.findall("OUTCOME") or element.findall("VALUE")
    details: dict[str, Any] = {}
    for found in element.findall("PROPERTY"):
        details |= setting(_text(found))
    if observed := element.findtext("OBS"):
        details["observed"] = observed.strip()
    states = filled([(outcome.text or "").strip() for outcome in outcomes])
    if "default" in details and details["default"] not in states:
        raise document.error(f"The default {details['default']!r} is no state of {name!r}", element)
    draft = Draft(name, states, element, details)
    return draft.make(kind) if kind in KINDS else draft


def _add_table(document: Document, drafts: Drafts, element: Element, old: bool) -> None:
    name = _text(document.only(element, "FOR"))
    if element.find("ENTRY") is not None or element.find("DEFAULT") is not None:
        raise document.error(f"The table of {name!r} must be whole, in one <TABLE>", element)
    is_decision = name in drafts.nodes and drafts.nodes[name].kind == "decision"
    table = element if is_decision else document.only(element, "TABLE")
    parents = tuple([(given.text or "").strip() for given in element.findall("GIVEN")])
    if is_decision and drafts.nodes[name].parents == parents:
        return  # aGrUM may say it twice
    draft = drafts.awaiting_table(name, table)
    draft.parents = parents
    if draft.kind:
        draft.gains = table.text
    else:
        draft.numbers = _own_state_slowest(table.text or "") if old else [table.text or ""]


def _own_state_slowest(text: str) -> TableRule:
    return lambda shape: numbers_in(text, prod(shape)).reshape(shape[0], -1).T


def _text(element: Element) -> str:
    return (element.text or "").strip()


def _written_variable(node: AnyNode) -> Iterator[str]:
    yield f'<VARIABLE TYPE="{kind_of(node) or "nature"}">'
    yield f"  <NAME>{escaped(node.name)}</NAME>"
    yield from (f"  <OUTCOME>{escaped(state)}</OUTCOME>" for state in node.states)
    position = position_text(node.position) if node.position else ""
    details = {"title": node.title, "description": node.description, "position": position}
    yield from _properties("  ", details)
    yield "</VARIABLE>"


def _properties(indent: str, values: dict[str, str]) -> list[str]:
    return [f"{indent}<PROPERTY>{k} = {escaped(v)}</PROPERTY>" for k, v in values.items() if v]
