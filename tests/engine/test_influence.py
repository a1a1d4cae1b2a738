import numpy as np
import pytest
from hypothesis import assume, given

import bnexplorer as bnx
from tests.oracle import chain, joint_table, queries, star
from tests.routes import ROUTES


def marginal(joint, *axes):
    return np.einsum(joint, range(joint.ndim), list(axes)) / joint.sum()


@pytest.mark.parametrize("route", ROUTES)
@given(queries(most_nodes=6))
def test_effects_and_information_equal_enumeration(route, query):
    network, evidence = query
    joint = joint_table(network, evidence)
    assume(len(network) and joint.sum() > 0)
    target = network.names[0]

    with pytest.MonkeyPatch.context() as patch:
        for change in ROUTES[route]:
            patch.setattr(*change)
        effects = bnx.finding_effects(network, target, evidence)
    assert set(effects) == set(evidence)
    for name, effect in effects.items():
        rest = {key: finding for key, finding in evidence.items() if key != name}
        without = marginal(joint_table(network, rest), 0)
        np.testing.assert_allclose(effect.without, without, atol=1e-12)
        assert effect.shift == pytest.approx(abs(without - marginal(joint, 0)).sum() / 2, abs=1e-12)

    information = bnx.mutual_information(network, target, evidence)
    unobserved = [name for name in network.names[1:] if not isinstance(evidence.get(name), str)]
    assert sorted(information) == sorted(unobserved)
    assert list(information.values()) == sorted(information.values(), reverse=True)
    for name, bits in information.items():
        pair = marginal(joint, 0, network.index(name))
        apart = np.outer(pair.sum(1), pair.sum(0))[pair > 0]
        assert bits == pytest.approx(pair[pair > 0] @ np.log2(pair[pair > 0] / apart), abs=1e-9)


def test_a_default_is_left_out_like_any_finding():
    asia = bnx.sample_model("asia")
    network = asia.with_node(asia["smoke"].replace(default="yes"))
    effect = bnx.finding_effects(network, "lung")["smoke"]
    assert (effect.without["yes"], effect.shift) == pytest.approx((0.055, 0.045))


def test_contradictory_findings_have_no_effects():
    with pytest.raises(bnx.ImpossibleEvidence, match="lung = yes and either = no"):
        bnx.finding_effects(bnx.sample_model("asia"), "tub", {"lung": "yes", "either": "no"})


def test_a_node_without_its_finding_has_its_default_again():
    network = star(1)
    network = network.with_node(network["c0"].replace(default="no"))
    effect = bnx.finding_effects(network, "hub", {"c0": "yes"})["c0"]
    assert effect.without["yes"] == pytest.approx(0.07 / (0.07 + 0.27))


def test_likelihood_ratios_too_large_for_a_float():
    evidence = {"x0": [1e200, 1e-200], "x1": [1e-200, 1e200]}
    effects = bnx.finding_effects(chain(2, prior=(0.3, 0.7)), "x0", evidence)
    assert effects["x0"].shift == pytest.approx(0.3) and effects["x1"].shift == pytest.approx(0.7)
