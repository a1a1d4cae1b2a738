"""`bnexplorer draw`."""

import argparse
import sys

from ..engine.methods import METHODS
from ..formats.files import replacing
from .arguments import add_model_arguments, chosen_scene
from .findings import add_finding_options, with_typed_findings

SUMMARY = "draw the network with its beliefs as an SVG picture"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE.svg", help="where to write it (default: standard output)"
    )
    add_finding_options(parser)
    parser.add_argument(
        "--method", choices=METHODS, help="exact, unless a saved scene says otherwise"
    )
    parser.add_argument("--theme", choices=("light", "dark"), default="light")


def run(arguments: argparse.Namespace) -> None:
    if arguments.output and not arguments.output.lower().endswith(".svg"):
        arguments.usage_error("the picture is SVG, so the output's name must end in .svg")
    scene = with_typed_findings(chosen_scene(arguments), arguments)
    from ..session.picture import draw_scene, settled_by  # networkx is slow to import

    if arguments.method or arguments.evidence or arguments.do:
        scene = settled_by(arguments.method or scene.run.method, scene)
    content = draw_scene(scene, arguments.theme).encode()
    if arguments.output:
        with replacing(arguments.output) as file:
            file.write(content)
    else:
        sys.stdout.buffer.write(content)
