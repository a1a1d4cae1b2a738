"""`bnexplorer report`."""

import argparse
import sys

from ..engine.exact import DEFAULT_MEMORY_LIMIT
from .arguments import add_model_arguments, chosen_scene
from .findings import add_finding_options, with_typed_findings

SUMMARY = "write one HTML file with the picture, tables, scenarios and sensitivities"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument("-o", "--output", metavar="FILE.html", help="(default: standard output)")
    add_finding_options(parser)
    parser.add_argument(
        "-t",
        "--target",
        action="append",
        metavar="NODE",
        help="a node to report on; may be repeated",
    )


def run(arguments: argparse.Namespace) -> None:
    scene = with_typed_findings(chosen_scene(arguments), arguments)
    from ..session.report import report_of, write_report  # networkx is slow to import
    from ..session.solver import Solver

    scene = scene.changed(watched=(*arguments.target,)).checked() if arguments.target else scene
    if arguments.output:
        write_report(scene, arguments.output)
    else:
        sys.stdout.buffer.write(report_of(scene, Solver(DEFAULT_MEMORY_LIMIT)))
