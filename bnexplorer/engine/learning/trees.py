"""Structures that can be learned exactly: naive Bayes, tree-augmented naive Bayes, Chow-Liu."""

import numpy as np

from ..analysis.information import pairwise_information
from ..arrays import Floats, Ints
from ..errors import InvalidArgument
from .observations import Observations


def learn_parents(
    kind: str, seen: Observations, sizes: Ints, target: int | None
) -> list[list[int]]:
    """Each node's parents. A tree is rooted at the target, if there is one."""
    if kind == "tree":
        above = _strongest_tree(_information(seen, sizes), target or 0)
        return [[parent] * (parent >= 0) for parent in above]
    if target is None:
        raise InvalidArgument(f"The structure {kind!r} needs a target, which is its class column.")
    parents = [[target] * (node != target) for node in range(len(sizes))]
    others = np.flatnonzero(np.arange(len(sizes)) != target)
    if kind == "tan" and len(others):
        # I(X; Y | class) = sum over the classes of P(class) * I(X; Y) within it.
        rest = Observations(seen.states[others], seen.weights)
        classes = (
            rest.only(np.flatnonzero(seen.states[target] == k)) for k in range(sizes[target])
        )
        within = [it.cases * _information(it, sizes[others]) for it in classes]
        for node, parent in zip(others, _strongest_tree(np.sum(within, axis=0), 0), strict=True):
            parents[node] += [int(others[parent])] * (parent >= 0)
    return parents


def _information(seen: Observations, sizes: Ints) -> Floats:
    parts = pairwise_information(seen.states.T.__getitem__, seen.rows, sizes, seen.weights)
    return np.vstack([information for _, information in parts])


def _strongest_tree(weights: Floats, root: int) -> list[int]:
    """Prim's algorithm: each node's parent, and -1 for the root."""
    parents, strongest = np.full(len(weights), -1), np.full(len(weights), -np.inf)
    outside, latest = np.arange(len(weights)) != root, root
    while outside.any():
        nearer = outside & (weights[latest] > strongest)
        parents[nearer], strongest[nearer] = latest, weights[latest, nearer]
        latest = int(np.where(outside, strongest, -np.inf).argmax())
        outside[latest] = False
    return parents.tolist()
