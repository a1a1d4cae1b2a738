"""`bnexplorer score`."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from ..engine.classifier import NaiveBayes
from .arguments import (
    add_method_options,
    add_model_arguments,
    chosen_scene,
    method_settings,
    network_as_cut,
)
from .inputs import replaces, would_lose
from .printing import print_lines
from .table_input import add_table_arguments, open_cases
from .table_output import STANDARD_STREAM, add_output_options, destination, progress_bar

# Arrow is slow to import, and other commands do not need it.
if TYPE_CHECKING:
    from ..cases.files import Chunk, Reading
    from ..cases.scoring.streaming import OnRows, Summary
    from ..engine.batch import Scorer

SUMMARY = "add the probabilities of some nodes to every row of a table"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add_table_arguments(parser)
    parser.add_argument(
        "-t",
        "--target",
        action="append",
        metavar="NODE",
        help="a node to score, whose own column is not evidence; may be repeated "
        "(default: every node, from every column)",
    )
    parser.add_argument(
        "--packed", action="store_true", help="CASES is a classifier's packed rows, as .nib implies"
    )
    add_output_options(parser)
    parser.set_defaults(may_keep="cases")
    add_method_options(parser, for_rows=True)
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="score a folder's files on this Dask cluster"
    )


def run(arguments: argparse.Namespace) -> None:
    from ..cases.scoring.wording import describe

    scorer = _scorer(arguments)
    with progress_bar(arguments) as progress:
        summary = _score(arguments, scorer, progress)
    if not arguments.quiet:
        print_lines(describe(summary), sys.stderr)


def _scorer(arguments: argparse.Namespace) -> "Scorer":
    from ..engine.batch import Scorer

    settings = method_settings(arguments)
    network = network_as_cut(chosen_scene(arguments), arguments.quiet)
    arguments.packed |= arguments.cases.lower().endswith(".nib")
    if arguments.packed:
        network = NaiveBayes.from_network(network).to_network()
        arguments.target = arguments.target or [network.names[0]]
    return Scorer(network, arguments.target, arguments.method, **settings)


def _score(arguments: argparse.Namespace, scorer: "Scorer", progress: "OnRows") -> "Summary":
    from ..cases.scoring.streaming import score_source

    output, lenient = destination(arguments), arguments.unknown == "missing"
    in_place = replaces(arguments, "cases")
    if in_place and (arguments.packed or Path(arguments.cases).is_dir()):
        raise would_lose(arguments)
    if Path(arguments.cases).is_dir():
        from ..cases.rows import Conventions
        from ..cases.scoring.folders import names_a_folder, score_folder

        if arguments.scheduler or names_a_folder(output):
            conventions = Conventions(arguments.decimal, blank=arguments.blank)
            return score_folder(
                scorer, arguments.cases, output, arguments.scheduler, lenient, progress, conventions
            )
    elif arguments.scheduler:
        arguments.usage_error("with --scheduler, CASES must be a folder of Parquet files")
    if arguments.packed:
        from ..cases.files.packed import read_packed

        piped = arguments.cases == STANDARD_STREAM
        with nullcontext(sys.stdin.buffer) if piped else Path(arguments.cases).open("rb") as stream:
            source = read_packed(stream, NaiveBayes.from_network(scorer.network))
            return score_source(scorer, source, output, lenient, progress)
    with open_cases(arguments, scorer.network) as source:
        if in_place:
            source.chunks = _if_all_survives(source.chunks, source.reading, arguments)
        return score_source(scorer, source, output, lenient, progress)


def _if_all_survives(
    chunks: Iterator["Chunk"], reading: "Reading", arguments: argparse.Namespace
) -> Iterator["Chunk"]:
    """That is known only at the end, which is still before the output takes the file's place."""
    yield from chunks
    if not reading.keeps_everything:
        raise would_lose(arguments)
