"""The figures of the Cases tab."""

from math import isfinite
from typing import Any

import numpy as np

from ....cases.learning.wording import describe_rows, figures
from ....engine.analysis.metrics import Judgement
from ....engine.text.figures import from_log, percent
from ....session.casework import Outcome

MOST_ROWS = 30
MOST_POINTS = 300
MOST_STATES = 20


def describe_outcome(outcome: Outcome, state: str | None, order: str) -> dict[str, Any]:
    """The list of cases is always of the network as it is, like the graph and the download."""
    assessment = outcome.assessment
    if assessment is None:
        return {"notes": outcome.notes}
    judgement = assessment.leading
    states, judged = judgement.target.states, bool(judgement.judged.any())
    state = state if state in states else states[-1]
    return {
        "notes": outcome.notes,
        "target": judgement.target.name,
        "coverage": describe_rows(assessment),
        "heldOut": bool(judgement.held_out),
        "figures": figures(judgement),
        "states": states,
        "state": state,
        "order": order,
        "confusion": judgement.confusion.tolist()
        if judged and len(states) <= MOST_STATES
        else None,
        "curves": _curves(judgement, state or "") if "AUC" in figures(judgement) else None,
        "losses": [[a, loss] for a, loss in judgement.loss_by_alpha.items() if isfinite(loss)],
        "rows": _rows(assessment.given, order if judged else "surprises"),
    }


def _curves(judgement: Judgement, state: str) -> dict[str, Any]:
    false, true = judgement.roc(state)
    # Evenly along the curve, so that its steep start keeps its shape.
    kept = np.unique(np.searchsorted(false + true, np.linspace(0, (false + true)[-1], MOST_POINTS)))
    kept = np.arange(len(false)) if len(false) <= MOST_POINTS else kept
    said, seen, cases = judgement.calibration(state)
    return {
        "roc": [false[kept].tolist(), true[kept].tolist()],
        "calibration": [[*said], [*seen], [*cases / cases.max()]],
    }


def _rows(judgement: Judgement, order: str) -> list[dict[str, Any]]:
    key = judgement.chance_of_truth if order == "mistakes" else judgement.log_evidence
    listed = np.argsort(key, kind="stable")[: min(MOST_ROWS, np.count_nonzero(~np.isnan(key)))]
    states, rows = judgement.target.states, []
    for row in listed.tolist():
        truth, possible = judgement.truth[row], not judgement.impossible[row]
        best = judgement.probabilities[row].argmax()
        figure = (
            percent(key[row]) if order == "mistakes" else from_log(key[row], 2) if possible else "0"
        )
        rows.append(
            {
                "row": row,
                "truth": states[truth] if truth >= 0 else "",
                "best": states[best] if possible else "",
                "chance": percent(judgement.probabilities[row, best]) if possible else "",
                "wrong": bool(possible and 0 <= truth != best),
                "figure": figure,
            }
        )
    return rows
