"""A Bayesian network as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin  # type: ignore[import-untyped]
from sklearn.utils.multiclass import check_classification_targets  # type: ignore[import-untyped]
from sklearn.utils.validation import (  # type: ignore[import-untyped]
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from .cases import score
from .cases.learning import learn
from .engine.arrays import Floats
from .engine.errors import ImpossibleEvidence
from .engine.model.network import Network
from .engine.model.node import Node


class NetworkClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The options are those of `learn`, but `structure_score` for its `score`.

    X may hold text, numbers and blanks. A value that `fit` never saw counts as a blank.
    After `fit`, `network_` is the network, in which the node `target_` has the classes.
    """

    def __init__(
        self,
        structure: Any = "tan",
        alpha: float = 1.0,
        bins: Any = 5,
        structure_score: str = "bic",
        required: Any = None,
        forbidden: Any = None,
        tiers: Any = None,
        max_parents: int | None = None,
        seed: int = 0,
    ) -> None:
        self.structure, self.alpha, self.bins, self.seed = structure, alpha, bins, seed
        self.structure_score, self.max_parents = structure_score, max_parents
        self.required, self.forbidden, self.tiers = required, forbidden, tiers

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if y is None:
            raise ValueError("NetworkClassifier requires y to be passed, but the target y is None.")
        table, name = self._table(X, reset=True), getattr(y, "name", None)
        y = validate_data(BaseEstimator(), y=column_or_1d(y, warn=True))
        check_classification_targets(y)
        weights = np.ones(len(y)) if sample_weight is None else column_or_1d(sample_weight)
        check_consistent_length(next(iter(table.values())), y, weights)
        if not weights.any():
            raise ValueError("The sample weights are all zero.")
        self.target_ = name if isinstance(name, str) and name else "class"
        while self.target_ in table:
            self.target_ += "_"
        self.classes_, codes = np.unique(y, return_inverse=True)
        kept = np.flatnonzero(weights)
        self._present = np.unique(codes[kept])
        labels = [str(it) for it in self.classes_[self._present]]
        if len(labels) == 1:
            self.network_ = Network([Node(self.target_, labels, [1])])
            return self
        table[self.target_] = codes
        search = {
            key: getattr(self, key) for key in ("required", "forbidden", "tiers", "max_parents")
        }
        found = learn(
            {name: column[kept] for name, column in table.items()},
            *(self.target_, self.structure, self.alpha),
            bins=self.bins,
            weights=False if sample_weight is None else weights[kept],
            seed=self.seed,
            score=self.structure_score,
            **search,
        ).network
        if len(found[self.target_].states) != len(labels):
            raise ValueError(f"{len(labels)} classes are too many: a node has at most 50 states.")
        self.network_ = found.with_node(found[self.target_].replace(states=labels))
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        table = self._table(X, reset=False)
        rows = len(next(iter(table.values())))
        known = {name: it for name, it in table.items() if name in self.network_}
        found = score(
            self.network_, known or np.full((rows, 1), -1), [self.target_], unknown="missing"
        )
        chances = np.zeros((rows, len(self.classes_)))
        chances[:, self._present] = found[self.target_]
        for row in np.flatnonzero(np.isnan(chances).any(axis=1))[:1]:
            raise ImpossibleEvidence(
                f"Row {row} is impossible in the network. Use an alpha above 0."
            )
        return chances

    def predict(self, X: Any) -> Any:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _table(self, X: Any, reset: bool) -> dict[str, Any]:
        """A frame's columns keep their own types."""
        is_mixed = hasattr(X, "columns") or isinstance(X, list)
        cells = X.to_numpy(object) if hasattr(X, "iloc") and X.shape[1:] else X
        cells = check_array(cells, dtype=object if is_mixed else None, ensure_all_finite=False)
        validate_data(
            self, X if hasattr(X, "columns") else cells, reset=reset, skip_check_array=True
        )
        names = getattr(self, "feature_names_in_", [f"x{at}" for at in range(cells.shape[1])])
        return dict(zip(names, cells.T, strict=True))
