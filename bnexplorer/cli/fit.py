"""`bnexplorer fit`."""

import argparse
import sys
from typing import Any

from ..formats import WRITABLE, save
from ..formats.files import plain_name
from .arguments import MODEL_HELP, open_scene
from .judge import print_judgement
from .report import print_lines
from .table_input import add_table_arguments, read_cases

SUMMARY = "learn a network's tables from cases, or a whole network from a table alone"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", nargs="?", help=f"the structure: {MODEL_HELP}")
    add_table_arguments(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", required=True, help="where to save the network"
    )
    parser.add_argument(
        "-t", "--target", metavar="NODE", help="the class column, to be judged on held-out rows"
    )
    parser.add_argument(
        "--alpha", type=float, default=1.0, metavar="A", help="the prior's weight (default: 1)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for EM and the folds")
    parser.add_argument("--max-iterations", type=int, metavar="N", help="of EM (default: 500)")
    alone = parser.add_argument_group("without MODEL")
    alone.add_argument(
        "--structure",
        choices=("naive", "tan", "tree"),
        help="naive Bayes, tree-augmented or Chow-Liu (default: naive with a target, else tree)",
    )
    alone.add_argument("--bins", type=int, metavar="N", help="for a numeric column (default: 5)")
    alone.add_argument("--keep-na", action="store_true", help="NA among words is a state")


def run(arguments: argparse.Namespace) -> None:
    from ..cases.learning import cross_validate, fit, learn
    from ..cases.learning.wording import describe_fit

    if arguments.model and (arguments.structure or arguments.bins is not None):
        arguments.usage_error("MODEL has its own structure and bins")
    if not plain_name(arguments.output).endswith(WRITABLE):
        arguments.usage_error(f"the output's name must end in one of {', '.join(WRITABLE)}")
    network = (
        open_scene(arguments.model, saved_findings=False).network() if arguments.model else None
    )
    cases, target, alpha = read_cases(arguments, network), arguments.target, arguments.alpha
    shared: dict[str, Any] = {"seed": arguments.seed}
    options: dict[str, Any] = {"progress": _show_iteration if sys.stderr.isatty() else None}
    if arguments.max_iterations is not None:
        options["max_iterations"] = arguments.max_iterations
    if network is None:
        structure = arguments.structure or ("naive" if target else "tree")
        shared["keep_na"] = arguments.keep_na
        shared |= {} if arguments.bins is None else {"bins": arguments.bins}
        found = learn(cases, target, structure, alpha, **shared, **options)
    else:
        structure, found = network, fit(network, cases, alpha, **shared, **options)
    judgement = cross_validate(cases, target, structure, alpha, **shared) if target else None
    save(found.network, arguments.output)
    print_lines(describe_fit(found))
    if judgement:
        print_judgement(judgement)


def _show_iteration(iteration: int, gain: float) -> None:
    print(f"EM, iteration {iteration}: gaining {gain:.1e} a case ", end="\r", file=sys.stderr)
