"""A message passed along a chain of matrices, in logs, so that no state is ever lost.

Matrices are (from, to, distinct), and `picks` says which one each step has.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, log, log_sum_exp
from ..exact.propagation import SAFE_TOTAL
from ..oversight import check_in

Reduce = Callable[[Floats, Any], Floats]

MOST_STATES_IN_PAIRS = 6
STEPS_AT_ONCE = 16
LOWEST = np.finfo(float).min


def chained(first: Floats, matrices: Floats, picks: Ints, reduce: Reduce) -> Floats:
    """The message after each step, as (states, steps), each with its largest entry at 0."""
    if len(first) <= MOST_STATES_IN_PAIRS:
        return _in_pairs(first, matrices.take(picks, -1), reduce)
    logs = np.moveaxis(matrices, -1, 0).copy()
    logs -= np.maximum(logs.max((1, 2), keepdims=True), LOWEST)
    messages, plain = np.empty((len(picks), len(first))), [*np.exp(logs)]
    least = float(np.exp(logs.min(where=logs > -np.inf, initial=0)))
    for start in range(0, len(picks), STEPS_AT_ONCE):
        check_in()
        own, out = picks[start : start + STEPS_AT_ONCE].tolist(), messages[start:]
        found = _plainly(first, [plain[it] for it in own], least) if reduce is log_sum_exp else None
        if found is None:
            for step, pick in enumerate(own):
                out[step] = first = scaled(reduce(first[:, None] + logs[pick], 0))
        else:
            out[: len(own)] = found
        first = scaled(out[len(own) - 1])
    return scaled(messages.T)


def scaled(logs: Floats, axis: Any = 0) -> Floats:
    return logs - np.maximum(logs.max(axis), LOWEST)


def _plainly(first: Floats, matrices: list[Floats], least: float) -> Floats | None:
    """In probabilities, which is faster. None if a product may have been too small for a float."""
    messages = np.empty((len(matrices) + 1, len(first)))
    messages[0] = np.exp(first)
    for matrix, message, out in zip(matrices, messages, messages[1:], strict=False):
        message.dot(matrix, out)
    smallest = min(
        messages.min(where=messages > 0, initial=1),
        messages[0].min(where=first > -np.inf, initial=1),
    )
    return log(messages[1:]) if smallest * least >= SAFE_TOTAL else None


def _in_pairs(first: Floats, matrices: Floats, reduce: Reduce) -> Floats:
    """Neighbouring steps are joined into one, again and again, so there is no loop over steps."""
    steps = matrices.shape[-1]
    messages = np.empty((len(first), steps))
    if steps > 1:
        joined = reduce(matrices[:, :, None, : steps - 1 : 2] + matrices[None, :, :, 1::2], 1)
        messages[:, 1::2] = _in_pairs(first, scaled(joined, (0, 1)), reduce)
    before = np.hstack([first[:, None], messages[:, 1 : steps - 1 : 2]])
    messages[:, ::2] = scaled(reduce(before[:, None] + matrices[..., ::2], 0))
    return messages
