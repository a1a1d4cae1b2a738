"""What was learned and how it was judged, in words."""

from math import isnan

from ...engine.analysis.metrics import Judgement
from ...engine.learning import Fit
from ...engine.model.composite import graph_of
from ...engine.model.recipe import GIVEN, SCORES
from ...engine.text.figures import rounded
from ...engine.text.phrases import counted, listed
from . import Assessment

MOST_NAMED = 10


def describe_fit(fit: Fit) -> list[str]:
    how = f"{counted(len(fit.objective), 'iteration')} of EM" if fit.objective else "counting"
    tables = counted(len(fit.network) - len(fit.kept), "table")
    lines = [f"Learned {tables} from {counted(fit.cases, 'case')} by {how}."]
    recipe = graph_of(fit.network).recipe
    if fit.steps and recipe:
        arcs, last = counted(len(fit.network.arcs), "arc"), fit.steps[-1]
        lines.insert(0, f"Found {arcs}, with a {score_words(recipe.score, last.score)}.")
        if fit.objective:
            lines.append("The search filled in the blanks by structural EM. No row was dropped.")
        if recipe.arbitrary:
            lines.append(
                f"The data cannot tell the direction of {counted(len(recipe.arbitrary), 'arc')}."
            )
    if not fit.converged:
        lines.append("EM was still gaining when it reached its limit, so the tables are not final.")
    own = [it for it in graph_of(fit.network) if it.prior is not None and it.counts is not None]
    if own:
        lines.append(f"The earlier tables of {counted(len(own), 'node')} were the prior.")
    if fit.kept:
        lines.append(f"Kept as they were, as the cases say nothing of them: {_some([*fit.kept])}.")
    if hidden := [name for name in fit.hidden if name not in fit.kept]:
        lines.append(
            f"No case has a value for {_some(hidden)}. EM inferred such nodes from their effects, "
            "so their tables are uncertain, and their states may have changed meaning."
        )
    if fit.na_as_blank:
        lines.append(f"NA was taken as a blank, not as a state, in {_some([*fit.na_as_blank])}.")
    is_own = recipe is not None and recipe.structure != GIVEN
    if binned := [node.name for node in fit.network if is_own and node.bins]:
        lines.append(f"Binned: {_some(binned)}.")
    for reason in dict.fromkeys(fit.left_out.values()):
        columns = [name or "(no name)" for name, why in fit.left_out.items() if why == reason]
        lines.append(f"Left out, as {reason}: {_some(columns)}.")
    if unseen := [f"{name} ({len(rows):,})" for name, rows in fit.unseen.items()]:
        lines.append(f"Rows of tables without any case, and so uniform: {_some(unseen)}.")
    return lines


def score_words(score: str, value: float) -> str:
    return f"{SCORES[score]} of {value:,.1f}".replace("-", "\N{MINUS SIGN}")


def describe_rows(assessment: Assessment) -> list[str]:
    """Which rows the leading figures cover."""
    found, given = assessment.leading, assessment.given
    judged, impossible = found.cases(found.judged), found.cases(found.impossible)
    unlabelled, unit = found.cases((found.truth < 0) & ~found.impossible), found.unit
    if found.held_out and judged:
        lines = [f"Judged on {counted(judged, f'held-out {unit}')} ({found.held_out})."]
    else:
        lines = [f"Judged on {counted(judged, unit)}, with the model as it is."] * bool(judged)
    if assessment.edited:
        lines.append("These figures are of the learning alone, without the changes made since.")
    if assessment.inherited:
        lines.append("None is held out: the arcs came from another table, which may share them.")
    if given.seen and judged:
        flattered = ", ".join(f"{name} {figure}" for name, figure in figures(given).items())
        lines.append(
            "The model learned from these very rows, so "
            + (
                f"on them it flatters itself: {flattered}."
                if found.held_out
                else "the figures flatter it."
            )
        )
    if unlabelled:
        lines.append(
            f"Scored but not judged, for want of a true {found.target.name}: "
            f"{counted(unlabelled, unit)}."
        )
    if impossible:
        lines.append(f"Impossible in the model, and so left out: {counted(impossible, unit)}.")
    return lines


def figures(judgement: Judgement) -> dict[str, str]:
    found = {"Accuracy": judgement.accuracy, "Log loss": judgement.log_loss, "AUC": judgement.auc}
    return {name: rounded(it, 3).replace("inf", "∞") for name, it in found.items() if not isnan(it)}


def _some(names: list[str]) -> str:
    return listed(names, MOST_NAMED)
