"""What was learned and how it was judged, in words."""

from math import isnan

from ...engine.learning import Fit
from ...engine.metrics import Judgement
from ...engine.phrases import counted, listed

MOST_NAMED = 10


def describe_fit(fit: Fit) -> list[str]:
    how = f"{counted(len(fit.objective), 'iteration')} of EM" if fit.objective else "counting"
    lines = [
        f"Learned {counted(len(fit.network), 'table')} from {counted(fit.rows, 'case')} by {how}."
    ]
    if not fit.converged:
        lines.append("EM was still gaining when it reached its limit, so the tables are not final.")
    if fit.hidden:
        lines.append(f"No case has a value for {_some(list(fit.hidden))}.")
    if fit.na_as_blank:
        lines.append(f"NA was taken as a blank, not as a state, in {_some([*fit.na_as_blank])}.")
    if binned := [node.name for node in fit.network if node.bins]:
        lines.append(f"Binned: {_some(binned)}.")
    for reason in dict.fromkeys(fit.left_out.values()):
        columns = [name or "(no name)" for name, why in fit.left_out.items() if why == reason]
        lines.append(f"Left out, as {reason}: {_some(columns)}.")
    if unseen := [f"{name} ({len(rows):,})" for name, rows in fit.unseen.items()]:
        lines.append(f"Rows of tables without any case, and so uniform: {_some(unseen)}.")
    return lines


def describe_rows(judgement: Judgement) -> list[str]:
    """Which rows the figures cover."""
    judged, impossible = int(judgement.judged.sum()), int(judgement.impossible.sum())
    unlabelled = len(judgement.truth) - judged - impossible
    name = judgement.target.name
    if judgement.held_out:
        lines = [f"Judged on {counted(judged, 'held-out row')} ({judgement.held_out})."]
    else:
        lines = [f"Judged on {counted(judged, 'row')}, with the model as it is."] * bool(judged)
    if judgement.seen:
        lines.append("The model learned from these very rows, so the figures flatter it.")
    if unlabelled:
        lines.append(
            f"Scored but not judged, for want of a true {name}: {counted(unlabelled, 'row')}."
        )
    if impossible:
        lines.append(f"Impossible in the model, and so left out: {counted(impossible, 'row')}.")
    return lines


def figures(judgement: Judgement) -> dict[str, str]:
    found = {"Accuracy": judgement.accuracy, "Log loss": judgement.log_loss, "AUC": judgement.auc}
    return {name: f"{it:.3f}".replace("inf", "∞") for name, it in found.items() if not isnan(it)}


def _some(names: list[str]) -> str:
    return listed(names, MOST_NAMED)
