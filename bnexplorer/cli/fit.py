"""`bnexplorer fit`."""

import argparse
import sys
from dataclasses import replace
from typing import Any

from ..engine.model.network import Network
from ..engine.model.recipe import STRUCTURES, Recipe
from ..engine.text.numerals import parse_number
from ..formats import WRITABLE, save_scene
from ..formats.files import plain_name
from ..scene import Scene
from .arguments import MODEL_HELP, network_as_cut, open_scene
from .judge import print_assessment
from .printing import print_lines
from .searching import add_search_options, arc_lines, asks_to_search, bins_of, learned, share_bar
from .table_input import (
    add_sequence_options,
    add_table_arguments,
    add_weight_options,
    open_cases,
    read_discovered,
    read_matched,
)

SUMMARY = "learn a network's tables from cases, or a whole network from a table alone"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", nargs="?", help=f"the structure: {MODEL_HELP}")
    add_table_arguments(parser)
    add_weight_options(parser)
    add_sequence_options(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", required=True, help="where to save the network"
    )
    parser.add_argument(
        "-t", "--target", metavar="NODE", help="the class column, to be judged on held-out rows"
    )
    parser.add_argument(
        "--alpha", type=float, default=1.0, metavar="A", help="the prior's weight (default: 1)"
    )
    parser.add_argument(
        "--experience",
        action="append",
        metavar="[NODE=]N",
        help="take MODEL's tables as the prior, each row as N cases; N may be 'stored'",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for EM and the folds")
    parser.add_argument(
        "--max-iterations",
        type=int,
        default=Recipe.max_iterations,
        metavar="N",
        help="of EM (default: 500)",
    )
    alone = parser.add_argument_group("without MODEL")
    alone.add_argument(
        "--structure",
        choices=STRUCTURES,
        help="search: the best search for arcs; greedy: hill climbing (default: naive with a "
        "target, tree without, and search with any option below for searching)",
    )
    alone.add_argument(
        "--bins",
        action="append",
        metavar="[COLUMN=]RULE",
        help="for numbers: a count (5), width:N, mdl or edges:1.5,3; may be repeated",
    )
    alone.add_argument("--keep-na", action="store_true", help="NA among words is a state")
    add_search_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..cases.learning import assess, fit
    from ..cases.learning.wording import describe_fit
    from ..cases.learning.workers import runner
    from ..cases.matching.cases import under_interventions

    if arguments.model and (arguments.structure or arguments.bins or asks_to_search(arguments)):
        arguments.usage_error("MODEL has its own structure and bins")
    if not plain_name(arguments.output).endswith(WRITABLE):
        arguments.usage_error(f"the output's name must end in one of {', '.join(WRITABLE)}")
    target, alpha = arguments.target, arguments.alpha
    options: dict[str, Any] = {
        "seed": arguments.seed,
        "max_iterations": arguments.max_iterations,
        "progress": _show_iteration if sys.stderr.isatty() else None,
    }
    scene = open_scene(arguments.model, saved_findings=False) if arguments.model else None
    if arguments.experience and (not scene or scene.dynamic):
        arguments.usage_error("--experience needs a MODEL, and one without slices")
    if scene and scene.dynamic:
        return _fit_sequences(arguments, scene, options)
    if arguments.sequence:
        arguments.usage_error("--sequence needs a dynamic MODEL")
    if scene:
        network = network_as_cut(scene)
        cases = under_interventions(read_matched(arguments, network), network, scene.interventions)
        found = fit(network, cases, alpha, experience=_experience(arguments, network), **options)
        result = _with_tables(scene, found.network, arguments.model)
    else:
        table = read_discovered(arguments, bins_of(arguments))
        found = learned(arguments, table, options)
        cases, target, result = table.cases, table.target, Scene(found.network)
    assessment = None
    if target:
        with share_bar("Judging") as progress:
            run = runner(arguments.workers, arguments.scheduler)
            assessment = assess(found.network, cases, target, progress, run=run)
    save_scene(result, arguments.output)
    print_lines([*describe_fit(found), *arc_lines(found)])
    if assessment:
        print_assessment(assessment)
    return None


def _experience(arguments: argparse.Namespace, network: Network) -> Any:
    pairs = (it.rpartition("=")[::2] for it in arguments.experience or ())
    given = {
        name: text if (number := parse_number(text)) is None else number for name, text in pairs
    }
    if not given and any(node.experience is not None and node.prior is None for node in network):
        print_lines(
            ["MODEL's experience counts are not used without --experience stored."], sys.stderr
        )
    if given.keys() <= {""}:
        return given.get("")
    return (dict.fromkeys(network.names, given.pop("")) if "" in given else {}) | given


def _fit_sequences(arguments: argparse.Namespace, scene: Scene, options: dict[str, Any]) -> None:
    from ..cases.learning import fit
    from ..cases.learning.wording import describe_fit
    from ..cases.matching.nodes import match_columns
    from ..cases.matching.sequences import refuse_gaps
    from ..cases.matching.wording import describe_columns

    assert scene.dynamic is not None
    if arguments.target or scene.interventions:
        arguments.usage_error("a dynamic MODEL is fitted without --target or do()")
    with open_cases(arguments, graph := scene.dynamic.graph) as source:
        rows = source.rows()
    refuse_gaps(source.reading, arguments.sequence)
    given = {key: getattr(arguments, key) for key in ("sequence", "unknown", "weights")}
    found = fit(scene.dynamic, rows, arguments.alpha, **given, **options)
    save_scene(Scene(found.network), arguments.output)
    columns = describe_columns(match_columns(graph, source.schema.names), arguments.sequence)
    print_lines([*columns, *source.reading.describe()], sys.stderr)
    print_lines(describe_fit(found))


def _with_tables(scene: Scene, fitted: Network, source: str) -> Scene:
    """Under do() cases say nothing of a forced node's table, or of rows for its other states."""
    from ..engine.learning.recipes import outline

    given, forced = scene.network(), scene.interventions
    nodes = [given[name] for name in forced]
    for node in fitted:
        if node.name not in forced and forced.keys() & node.parents:
            own = (
                given[it].index(forced[it]) if it in forced else slice(None) for it in node.parents
            )
            rows, table = (slice(None), *own), given[node.name].table.copy()
            table[rows] = node.table[rows]
            nodes.append(node.replace(table=table))
    network = fitted.with_node(*nodes)
    if forced and network.recipe and network.recipe.outline == outline(fitted):
        network = network.replace(
            recipe=replace(network.recipe, outline=outline(network.do(forced)))
        )
    if not plain_name(source).endswith(".json"):
        return Scene(network).changed(interventions=forced)
    return Scene(network).changed(
        title=scene.title,
        description=scene.description,
        interventions=forced,
        positions=scene.view.positions,
    )


def _show_iteration(iteration: int, gain: float) -> None:
    print(f"EM, iteration {iteration}: gaining {gain:.1e} a case ", end="\r", file=sys.stderr)
