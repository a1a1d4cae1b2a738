import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.engine.classifier import Smoothing
from bnexplorer.engine.classifier.weights import log_likelihoods, posterior_by_alpha
from bnexplorer.engine.model.evidence import resolve
from bnexplorer.formats import read_scene
from bnexplorer.formats.scenes import write_scene
from bnexplorer.scene import Scene

RANDOM = np.random.default_rng(0)
COUNTS, SPARE = (
    bnx.Counts("synthetic", [5, 3, 2], {name: RANDOM.integers(1, 16, (3, 3)) for name in "abcde"})
    for _ in range(2)
)
SETTINGS = {"pseudocounts": 7, "alphas": {"b": 2}, "defaults": {"e": "1"}, "fallback": SPARE}
EVIDENCE = {"a": "0", "b": "2", "c": [0.1, 0, 2], "d": "1", "class": [1, 2, 3]}


@pytest.mark.parametrize("rule", ["blend", "sleipnir"])
@pytest.mark.parametrize("forced", [{}, {"d": "1"}, {"class": "2"}])
def test_the_curve_and_the_weights_equal_inference(rule, forced):
    alphas = np.array([0, 0.5, 100])
    for column, alpha in enumerate(alphas):
        smoothing = Smoothing(alpha, rule=rule, **SETTINGS)
        network = smoothing.classifier(COUNTS).to_network().do(forced)
        findings, expected = resolve(network, EVIDENCE), bnx.infer(network, EVIDENCE)
        curve = posterior_by_alpha(network, findings, COUNTS, smoothing, alphas)
        np.testing.assert_allclose(curve[:, column], expected["class"])
        joint = network["class"].table * np.exp(sum(log_likelihoods(network, findings).values()))
        np.testing.assert_allclose(joint / np.exp(expected.log_evidence), expected["class"])


def test_all_settings_and_finished_classifiers_are_saved_in_a_scene():
    finished = bnx.NaiveBayes.from_counts(COUNTS, defaults={"a": 1})
    for scene in [
        Scene(COUNTS).changed(smoothing=Smoothing(1, rule="sleipnir", **SETTINGS)),
        Scene(COUNTS).changed(smoothing=Smoothing(fallback=finished)),
        Scene(finished).changed(smoothing=Smoothing(defaults={"a": None, "b": "2"})),
    ]:
        assert read_scene(write_scene(scene), "a.json") == scene
    assert scene.network().defaults == {2: 2}
