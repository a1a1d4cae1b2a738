"""`bnexplorer query`."""

import argparse
import sys
from typing import Any

from ..engine.analysis.interventions import with_interventions_named
from ..engine.errors import ImpossibleEvidence
from ..engine.exact import JunctionTree
from ..engine.exact.ordering import HEURISTICS
from ..engine.methods import EXACT, METHODS, infer
from ..engine.model.evidence import resolve
from ..engine.model.learned_arcs import doubt_of_doing
from ..engine.model.network import Network
from ..engine.textbook import Elimination
from ..scene import Scene
from . import printing
from .arguments import add_method_options, add_model_arguments, chosen_scene, method_settings
from .findings import add_finding_options, with_typed_findings

SUMMARY = "print the beliefs of every node, given findings"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add_finding_options(parser)
    parser.add_argument(
        "--node",
        action="append",
        default=[],
        metavar="NODE",
        help="print the joint table of these nodes instead (repeat for more)",
    )
    parser.add_argument(
        "--most-probable",
        action="store_true",
        help="print the likeliest states of all nodes together, or of those given by --node",
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON, with every digit")
    form.add_argument("--steps", action="store_true", help="print the method's working instead")
    add_method_options(parser)


def run(arguments: argparse.Namespace) -> None:
    settings = method_settings(arguments)
    _check_usage(arguments)
    scene = with_typed_findings(chosen_scene(arguments), arguments)
    network = scene.plain_network().do(scene.interventions)
    if doubt := doubt_of_doing(scene.network(), scene.interventions):
        printing.print_lines([doubt], sys.stderr)
    match settings.get("order"):
        case (name,) if name in HEURISTICS and name not in network:
            settings |= {"order": (), "heuristic": name}
    try:
        print(_answer(arguments, scene, network, settings))
    except ImpossibleEvidence as error:
        raise with_interventions_named(
            error, network, scene.findings, scene.interventions
        ) from None


def _check_usage(arguments: argparse.Namespace) -> None:
    method = METHODS[arguments.method]
    takes_nodes = "targets" in method.settings({})
    if arguments.steps and not method.facts:
        showing = [name for name, it in METHODS.items() if it.facts]
        arguments.usage_error(f"--steps needs --method {' or '.join(showing)}")
    if arguments.most_probable and method is not EXACT:
        arguments.usage_error("--most-probable needs --method exact")
    if arguments.node and not (takes_nodes or method is EXACT):
        arguments.usage_error("--node needs --method exact or elimination")
    if arguments.steps and takes_nodes and not arguments.node:
        arguments.usage_error("--steps needs a query, such as --node lung")


def _answer(
    arguments: argparse.Namespace, scene: Scene, network: Network, settings: dict[str, Any]
) -> str:
    method, evidence, nodes = METHODS[arguments.method], scene.findings, arguments.node
    if nodes and method is not EXACT:
        run = Elimination(network, nodes, resolve(network, evidence), **settings)
        if not arguments.steps:
            return printing.joint(run.result, arguments.json)
    if arguments.steps:
        return printing.steps(method.start(network, evidence, settings | {"targets": nodes}))
    if arguments.most_probable:
        best = JunctionTree(network, **settings).most_probable(evidence, nodes or None)
        return printing.states(best, arguments.json)
    if nodes:
        return printing.joint(
            JunctionTree(network, **settings).joint_table(nodes, evidence), arguments.json
        )
    beliefs = infer(network, evidence, method.name, **settings)
    return (
        printing.as_json(beliefs)
        if arguments.json
        else printing.as_text(beliefs, evidence, scene.interventions)
    )
