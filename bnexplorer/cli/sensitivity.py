"""`bnexplorer sensitivity`."""

import argparse

from ..engine.analysis.influence import finding_sensitivity
from ..engine.analysis.slopes import sensitivity
from ..engine.text.figures import percent
from .arguments import add_model_arguments, chosen_scene
from .findings import add_finding_options, parse_interventions, with_typed_findings
from .printing import print_lines

SUMMARY = "show which findings and which table entries matter to a belief"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add = parser.add_argument
    add("-t", "--target", required=True, metavar="NODE[=STATE]", help="the first state by default")
    add_finding_options(parser)
    add(
        "--goal", type=float, metavar="P", help="find the least change of one entry that gives this"
    )
    add("--top", type=int, default=10, metavar="N", help="rows of each table (default: 10)")
    add("--csv", choices=("findings", "entries"), help="print all of one table, with every digit")


def run(arguments: argparse.Namespace) -> None:
    scene = with_typed_findings(chosen_scene(arguments), arguments)
    from ..session import sensitivities as shown

    network, target = scene.plain_network().do(scene.interventions), arguments.target
    if target in network or "=" not in target:
        state = network[target].states[0]
    else:
        ((target, given),) = parse_interventions(network, [target]).items()
        state = network[target].states[network[target].index(given)]
    if arguments.csv == "findings":
        found = finding_sensitivity(network, target, scene.findings)
        print(shown.findings_csv(found, network[target].states), end="")
        return
    slopes = sensitivity(network, target, state, scene.findings).without(scene.interventions)
    if arguments.csv:
        print(shown.entries_csv(slopes.ranked(None)), end="")
        return
    top, lines = max(arguments.top, 0), [f"P({target} = {state}) = {percent(slopes.belief)}"]
    lines += shown.findings_table(
        finding_sensitivity(network, target, scene.findings), state, str
    ).lines(top)
    lines += shown.entries_table(slopes.ranked(top), str).lines(top)
    if arguments.goal is not None:
        lines.append(
            shown.change_words(slopes.smallest_change(arguments.goal), arguments.goal, str)
        )
    print_lines(lines)
