import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import bnexplorer as bnx
from bnexplorer.sklearn import NetworkClassifier


@parametrize_with_checks([NetworkClassifier(), NetworkClassifier("search")])
def test_scikit_learn_s_checks(estimator, check):
    check(estimator)


def test_blanks_text_and_numbers():
    asia = bnx.sample_model("asia")
    table = bnx.simulate(asia, 1500, blanks=0.1, frame=True).astype(object).dropna(subset="bronc")
    y, table["age"] = table.pop("bronc"), np.random.default_rng(0).normal(50, 9, len(table))
    fitted = NetworkClassifier("search").fit(table, y)
    assert cross_val_score(NetworkClassifier("naive"), table, y).mean() > 0.75
    row = pd.DataFrame([dict.fromkeys(table) | {"dysp": "yes", "smoke": "cigars", "age": 41.5}])
    belief = bnx.infer(fitted.network_, {"dysp": "yes", "age": 41.5})["bronc"]
    assert fitted.predict_proba(row)[0] == pytest.approx([belief["no"], belief["yes"]])
    assert [*fitted.predict(row)] == ["yes"]
