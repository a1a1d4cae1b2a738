"""Findings as they are typed: NODE=STATE, NODE!=STATE and NODE=0.2,0.8."""

import argparse
from collections.abc import Iterable
from typing import Any

from ..engine.errors import InvalidArgument
from ..engine.model.evidence import RuledOut
from ..engine.model.network import Network
from ..engine.model.node import Node
from ..engine.text.numerals import parse_number
from ..scene import Scene


def add_finding_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-e",
        "--evidence",
        action="append",
        default=[],
        type=_assignment,
        metavar="NODE=STATE",
        help="a state or a number; NODE!=STATE rules a state out, and NODE=0.2,0.8 gives a "
        "likelihood for each state (repeat for more)",
    )
    parser.add_argument(
        "--do",
        action="append",
        default=[],
        type=_assignment,
        metavar="NODE=STATE",
        help="cut a node from its parents and force its state (repeat for more)",
    )


def with_typed_findings(scene: Scene, arguments: argparse.Namespace) -> Scene:
    """What is typed replaces what a saved scene says of the same node."""
    if not (arguments.evidence or arguments.do):
        return scene
    network = scene.network()
    evidence = parse_evidence(network, arguments.evidence)
    forced = parse_interventions(network, arguments.do)
    for name in evidence | forced:
        scene = scene.retracted(name)
    return scene.asking(
        findings={**scene.findings, **evidence}, interventions={**scene.interventions, **forced}
    ).checked()


def parse_evidence(network: Network, texts: Iterable[str]) -> dict[str, Any]:
    """Evidence for `infer`. Only the ruling out of states may be repeated for a node."""
    evidence: dict[str, Any] = {}
    for text in texts:
        node, negated, value = _split(network, text)
        finding = RuledOut(value) if negated else _state_or_likelihood(node, value)
        earlier = evidence.get(node.name, finding)
        if isinstance(finding, RuledOut) and isinstance(earlier, RuledOut):
            finding = RuledOut(*dict.fromkeys([*earlier.states, value]))
        elif earlier != finding:
            raise InvalidArgument(f"Node {node.name!r} is given twice, in different ways.")
        evidence[node.name] = finding
    return evidence


def parse_interventions(network: Network, texts: Iterable[str]) -> dict[str, str]:
    interventions = parse_evidence(network, texts)
    for name, state in interventions.items():
        if not isinstance(state, str):
            raise InvalidArgument(f"--do forces a node to one state, so write {name}=STATE.")
    return interventions


def _split(network: Network, text: str) -> tuple[Node, bool, str]:
    """The node, whether the sign is !=, and the value. Names may hold = and ! themselves."""
    readings = []
    for place in (i for i, character in enumerate(text) if character == "="):
        name, value = text[:place], text[place + 1 :]
        if name.endswith("!"):
            readings += [(name[:-1], True, value), (name[:-1].strip(), True, value.strip())]
        readings += [(name, False, value), (name.strip(), False, value.strip())]
    known = [reading for reading in readings if reading[0] in network]
    with_state = [reading for reading in known if reading[2] in network[reading[0]].states]
    name, negated, value = (with_state or known or readings)[0]
    return network[name], negated, value


def _state_or_likelihood(node: Node, value: str) -> str | list[float]:
    if value in node.states or "," not in value:
        return value
    try:
        weights = [float(weight) for weight in value.split(",")]
    except ValueError:
        return value
    if node.scale is None or parse_number(value, ".") is parse_number(value, ",") is None:
        return weights
    if len(weights) == len(node.states):
        raise InvalidArgument(
            f"For {node.name!r}, {value} could be one number or a likelihood for each state. Write "
            f"the number without a comma, or the likelihoods as {','.join(map(str, weights))}."
        )
    return value


def _assignment(text: str) -> str:
    if "=" not in text:
        raise argparse.ArgumentTypeError(f"write NODE=STATE, not {text!r}")
    return text
