"""`bnexplorer query`."""

import argparse

from ..engine.exact import DEFAULT_MEMORY_LIMIT
from ..engine.loopy import SCHEDULES
from ..engine.loopy.convergence import DEFAULT_MAX_STEPS
from ..engine.methods import METHODS, infer
from .arguments import add_model_arguments, byte_count, chosen_scene, method_settings
from .findings import add_finding_options, with_typed_findings
from .report import as_json, as_text

SUMMARY = "print the beliefs of every node, given findings"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add_finding_options(parser)
    parser.add_argument(
        "--method",
        choices=METHODS,
        default="exact",
        help="a junction tree (the default), or loopy belief propagation, which is approximate",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with every digit")
    exact = parser.add_argument_group("with --method exact")
    exact.add_argument(
        "--memory-limit",
        type=byte_count,
        metavar="SIZE",
        help=f"refuse a query that needs more (default: {DEFAULT_MEMORY_LIMIT / 1e9:g}GB)",
    )
    loopy = parser.add_argument_group("with --method loopy")
    loopy.add_argument(
        "--damping",
        type=float,
        metavar="D",
        help="the share of each old message that is kept, from 0 (the default) to below 1",
    )
    loopy.add_argument(
        "--schedule",
        choices=list(SCHEDULES),
        help="the order of the messages (default: synchronous)",
    )
    loopy.add_argument(
        "--max-steps",
        type=int,
        metavar="N",
        help=f"fail if not settled by then (default: {DEFAULT_MAX_STEPS})",
    )


def run(arguments: argparse.Namespace) -> None:
    settings = method_settings(arguments)
    scene = with_typed_findings(chosen_scene(arguments), arguments)
    network, evidence, interventions = scene.network(), scene.findings, scene.interventions
    beliefs = infer(network.do(interventions), evidence, arguments.method, **settings)
    print(as_json(beliefs) if arguments.json else as_text(beliefs, evidence, interventions))
