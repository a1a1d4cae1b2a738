"""`bnexplorer simulate`."""

import argparse

from .arguments import add_model_arguments, chosen_scene, network_as_cut
from .findings import add_finding_options, parse_evidence, parse_interventions
from .table_output import add_output_options, destination, progress_bar

SUMMARY = "write synthetic cases, drawn from the network"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument(
        "-n", "--rows", type=int, default=1000, metavar="N", help="how many (default: 1000)"
    )
    add_finding_options(parser)
    add_output_options(parser)
    parser.add_argument(
        "--blanks",
        type=float,
        default=0.0,
        metavar="SHARE",
        help="leave each cell blank with this probability, from 0 (the default) to 1",
    )
    parser.add_argument(
        "--seed", type=int, default=0, help="the same seed gives the same cases (default: 0)"
    )


def run(arguments: argparse.Namespace) -> None:
    from ..cases.files.simulated import simulated
    from ..cases.files.writing import is_parquet, table_writer  # Arrow is slow to import

    network = network_as_cut(chosen_scene(arguments), arguments.quiet)
    evidence = parse_evidence(network, arguments.evidence)
    network = network.do(parse_interventions(network, arguments.do))
    output = destination(arguments)
    source = simulated(
        network, arguments.rows, arguments.seed, arguments.blanks, not is_parquet(output), evidence
    )
    with progress_bar(arguments) as progress, table_writer(output, source.schema) as write:
        rows = 0
        for chunk in source.chunks:
            write(chunk.cells)
            rows += len(chunk.cells)
            progress(rows, chunk.progress)
