"""`bnexplorer judge`."""

import argparse
from math import isfinite
from typing import TYPE_CHECKING, Any

from .arguments import add_model_arguments, chosen_scene
from .report import print_lines, printable
from .table_input import add_table_arguments, read_cases

if TYPE_CHECKING:
    from ..engine.metrics import Judgement

SUMMARY = "say how well a model foretells a column of a table"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add_table_arguments(parser)
    parser.add_argument("-t", "--target", metavar="NODE", required=True, help="the true values")
    parser.add_argument("--json", action="store_true", help="with ROC and calibration curves")


def run(arguments: argparse.Namespace) -> None:
    from ..cases.learning import judge

    network = chosen_scene(arguments).network()
    judgement = judge(network, read_cases(arguments, network), arguments.target)
    if arguments.json:
        print(_as_json(judgement))
    else:
        print_judgement(judgement)


def print_judgement(judgement: "Judgement") -> None:
    from ..cases.learning.wording import describe_rows, figures

    lines = describe_rows(judgement)
    if judgement.judged.any():
        lines.append("   ".join(f"{name} {figure}" for name, figure in figures(judgement).items()))
        states = [printable(state) for state in judgement.target.states]
        table = [["true \\ best", *states]]
        table += [[s, *map(str, row)] for s, row in zip(states, judgement.confusion, strict=True)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines += ["  ".join(map(str.rjust, row, widths)) for row in table]
    if losses := judgement.loss_by_alpha:
        by_alpha = ", ".join(f"{alpha:g}: {loss:.3f}" for alpha, loss in losses.items())
        lines.append(f"Held-out log loss by alpha: {by_alpha}")
    print_lines(lines)


def _as_json(judgement: "Judgement") -> str:
    import json

    def curves(names: tuple[str, ...], curve: Any) -> dict[str, Any]:
        return {
            state: {name: it.tolist() for name, it in zip(names, curve(state), strict=True)}
            for state in judgement.target.states
        }

    numbers = {key: getattr(judgement, key) for key in ("accuracy", "log_loss", "auc")}
    answer = {
        "rows": int(judgement.judged.sum()),
        "impossible": int(judgement.impossible.sum()),
        "learned_from_these_rows": judgement.seen,
        "held_out": judgement.held_out or None,
        **{key: number if isfinite(number) else None for key, number in numbers.items()},
        "states": judgement.target.states,
        "confusion": judgement.confusion.tolist(),
        "roc": curves(("false_positive_rate", "true_positive_rate"), judgement.roc),
        "calibration": curves(("probability", "share_true", "cases"), judgement.calibration),
        "log_loss_by_alpha": judgement.loss_by_alpha,
    }
    return json.dumps(answer)
