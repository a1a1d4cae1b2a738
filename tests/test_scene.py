from dataclasses import FrozenInstanceError

import pytest

import bnexplorer as bnx
from bnexplorer.engine.classifier import Smoothing
from bnexplorer.formats.samples import find_sample
from bnexplorer.scene import Scene

ASIA = Scene(bnx.sample_model("asia"))
COUNTS = Scene(find_sample("documented_counts").load())


def test_a_state_is_observed_replaced_and_retracted():
    seen = ASIA.toggled("xray", "yes")
    assert seen.findings == {"xray": "yes"}
    assert seen.toggled("xray", "no").findings == {"xray": "no"}
    assert seen.toggled("xray", "yes").findings == {}
    assert ASIA.findings == {}


def test_a_scene_is_frozen_and_copies_its_findings():
    findings = {"xray": "yes"}
    scene = ASIA.with_findings(findings)
    findings.clear()
    assert scene.findings == {"xray": "yes"}
    with pytest.raises(FrozenInstanceError):
        scene.run.step = 1


def test_only_a_new_question_restarts_loopy_bp():
    scene = COUNTS.at_step(5)
    assert scene.toggled("class", "0").step == 0
    assert scene.with_smoothing(Smoothing(1)).step == 0
    assert scene.selecting("class").moved("class", 1, 2).with_method("loopy").step == 5


def test_smoothing_gives_the_documented_table_and_keeps_the_findings():
    scene = COUNTS.toggled("class", "0").with_smoothing(Smoothing(alpha=6, pseudocounts=5))
    assert scene.network().nodes[1].table[0] == pytest.approx([0.636, 0.318], abs=5e-4)
    assert scene.findings == {"class": "0"}


@pytest.mark.parametrize("bad", [-1, float("nan"), float("inf"), "3"])
def test_bad_smoothing_is_refused(bad):
    with pytest.raises(bnx.InvalidArgument, match="Alpha"):
        Smoothing(alpha=bad)
    with pytest.raises(bnx.InvalidArgument, match="Pseudocounts"):
        Smoothing(pseudocounts=bad)


def test_a_path_is_not_a_model():
    with pytest.raises(bnx.InvalidArgument, match="opened with load"):
        Scene("alarm.bif")


def test_observing_ruling_out_and_forcing_replace_each_other():
    out = ASIA.toggled("xray", "yes").toggled_out("xray", "no")
    assert out.findings == {"xray": bnx.RuledOut("no")}
    assert out.toggled_out("xray", "no").findings == {}
    forced = out.toggled_forced("xray", "yes")
    assert (forced.findings, forced.interventions) == ({}, {"xray": "yes"})
    seen = forced.toggled("xray", "no")
    assert (seen.findings, seen.interventions) == ({"xray": "no"}, {})
    soft = ASIA.with_finding("xray", (0.2, 0.8)).toggled_out("xray", "yes")
    assert soft.findings == {"xray": (0, 0.8)}
