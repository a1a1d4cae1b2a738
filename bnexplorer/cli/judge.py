"""`bnexplorer judge`."""

import argparse
from math import isfinite
from typing import TYPE_CHECKING, Any

from ..engine.text.phrases import amount
from .arguments import add_model_arguments, chosen_scene, network_as_cut
from .printing import print_lines, printable
from .table_input import add_table_arguments, add_weight_options, read_matched

if TYPE_CHECKING:
    from ..cases.learning import Assessment
    from ..engine.analysis.metrics import Judgement

SUMMARY = "say how well a model foretells a column of a table"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add_table_arguments(parser)
    add_weight_options(parser)
    parser.add_argument("-t", "--target", metavar="NODE", required=True, help="the true values")
    parser.add_argument("--json", action="store_true", help="with ROC and calibration curves")


def run(arguments: argparse.Namespace) -> None:
    from ..cases.learning import assess

    network = network_as_cut(chosen_scene(arguments))
    assessment = assess(network, read_matched(arguments, network), arguments.target)
    if arguments.json:
        print(_as_json(assessment))
    else:
        print_assessment(assessment)


def print_assessment(assessment: "Assessment") -> None:
    from ..cases.learning.wording import describe_rows, figures

    judgement = assessment.leading
    first, *others = describe_rows(assessment) or [""]
    lines = [first]
    if judgement.judged.any():
        lines.append("   ".join(f"{name} {figure}" for name, figure in figures(judgement).items()))
        states = [printable(state) for state in judgement.target.states]
        table = [["true \\ best", *states]]
        table += [
            [s, *map(amount, row)] for s, row in zip(states, judgement.confusion, strict=True)
        ]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines += ["  ".join(map(str.rjust, row, widths)) for row in table]
    lines += others
    if losses := judgement.loss_by_alpha:
        by_alpha = ", ".join(f"{alpha:g}: {loss:.3f}" for alpha, loss in losses.items())
        lines.append(f"Held-out log loss by alpha: {by_alpha}")
    print_lines(lines)


def _as_json(assessment: "Assessment") -> str:
    import json

    judgement, given = assessment.leading, assessment.given

    def figures(found: "Judgement") -> dict[str, float | None]:
        numbers = {key: getattr(found, key) for key in ("accuracy", "log_loss", "auc")}
        return {key: number if isfinite(number) else None for key, number in numbers.items()}

    def curves(names: tuple[str, ...], curve: Any) -> dict[str, Any]:
        return {
            state: {name: it.tolist() for name, it in zip(names, curve(state), strict=True)}
            for state in judgement.target.states
        }

    answer = {
        "rows": int(given.judged.sum()),
        "cases": judgement.cases(judgement.judged),
        "impossible": int(given.impossible.sum()),
        "learned_from_these_rows": given.seen,
        "held_out": judgement.held_out or None,
        **figures(judgement),
        "not_held_out": figures(given) if judgement.held_out else None,
        "states": judgement.target.states,
        "confusion": judgement.confusion.tolist(),
        "roc": curves(("false_positive_rate", "true_positive_rate"), judgement.roc),
        "calibration": curves(("probability", "share_true", "cases"), judgement.calibration),
        "log_loss_by_alpha": judgement.loss_by_alpha,
    }
    return json.dumps(answer)
