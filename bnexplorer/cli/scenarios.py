"""`bnexplorer scenarios`."""

import argparse

from ..engine.errors import InvalidArgument
from ..engine.exact import DEFAULT_MEMORY_LIMIT
from ..formats import save_scene
from ..formats.files import plain_name
from .arguments import add_model_arguments, chosen_scene
from .findings import add_finding_options, with_typed_findings
from .printing import print_lines

SUMMARY = "compare the named scenarios of a scene or a GeNIe file, or add one"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add = parser.add_argument
    add(
        "-t", "--target", action="append", metavar="NODE", help="a node to compare; may be repeated"
    )
    add("--add", metavar="NAME", help="one more scenario, of the findings given here")
    add_finding_options(parser)
    add("-o", "--output", metavar="FILE.json", help="save the scene with its scenarios")


def run(arguments: argparse.Namespace) -> None:
    if (arguments.evidence or arguments.do) and not arguments.add:
        arguments.usage_error("findings need --add NAME")
    if arguments.output and not plain_name(arguments.output).endswith(".json"):
        arguments.usage_error("only a .json file holds scenarios")
    scene = chosen_scene(arguments)
    from ..session.scenarios import side_by_side, solved, watched

    if arguments.add:
        added = with_typed_findings(scene.cleared(), arguments).scenario
        scene = scene.changed(scenarios={**scene.view.scenarios, arguments.add: added})
    if not scene.view.scenarios:
        raise InvalidArgument("The model has no scenarios. Give --add NAME with some findings.")
    scene = scene.changed(watched=(*arguments.target,)).checked() if arguments.target else scene
    working = side_by_side(scene, solved(scene, DEFAULT_MEMORY_LIMIT), watched(scene))
    if arguments.output:
        save_scene(scene, arguments.output)
    print_lines(line for it in working for line in ([it] if isinstance(it, str) else it.lines()))
