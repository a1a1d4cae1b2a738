import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.cli import main
from bnexplorer.drawing.svg import _palette
from bnexplorer.scene import Scene
from bnexplorer.session.picture import draw_scene

ASIA = bnx.sample_model("asia")


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall("{*}text")]


def card(svg, title):
    words = texts(svg)
    return words[words.index(title) + 1 :][:4]


def test_the_picture_has_every_card_arc_and_belief():
    svg = bnx.draw(ASIA, {"xray": "yes", "asia": bnx.RuledOut("yes")}, do={"bronc": "yes"})
    assert (
        len(ElementTree.fromstring(svg).findall("{*}polyline")) - 2 == 8
    )  # two slashes cut an arc
    assert len(ElementTree.fromstring(svg).findall("{*}polygon")) == 7
    assert svg.count("stroke-dasharray") == 1
    assert card(svg, "Abnormal X-ray") == ["yes", "✓", "no", "0"]
    assert card(svg, "Bronchitis") == ["yes", "do", "no", "0"]
    assert card(svg, "≈ Visit to Asia") == ["yes", "✕", "no", "100"]
    assert card(bnx.draw(ASIA, {"xray": "yes"}), "Lung cancer") == ["yes", "48.9", "no", "51.1"]


def test_the_caption_owns_up_to_loopy_bp():
    ringing = {f"alarm{number}": "true" for number in range(1, 5)}
    svg = bnx.draw(bnx.sample_model("ringing_alarms"), ringing, "loopy", theme="dark")
    assert "oscillating with period 4" in " ".join(texts(svg))


def test_hostile_and_long_names_stay_text_within_the_card():
    names = ["<script>x</script>", "a&b\x00", "雨", "long" * 100]
    words = texts(bnx.draw(bnx.Network([bnx.Node("]]>", names, np.ones(4))])))
    assert words[:7] == ["]]>", names[0], "25.0", "a&b ", "25.0", "雨", "25.0"]
    assert "…" in words[7] and len(words[7]) < 60
    assert texts(bnx.draw(bnx.Network())) == ["Exact. No findings."]


def test_contradictory_findings_have_no_picture():
    with pytest.raises(bnx.ImpossibleEvidence):
        bnx.draw(ASIA, {"tub": "yes", "either": "no"})


def test_the_command_draws_the_same_without_panel(tmp_path):
    path = tmp_path / "asia.svg"
    assert main(["draw", "asia", "-e", "xray=yes", "-o", str(path)]) == 0
    assert path.read_text("utf-8") == bnx.draw(ASIA, {"xray": "yes"})
    script = "import sys, bnexplorer as b; b.draw(b.Network()); assert 'panel' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def shapes(svg, tag, **colours):
    palette = {key: _palette("light")[tone] for key, tone in colours.items()}
    found = ElementTree.fromstring(svg).findall(f"{{*}}{tag}")
    return [it for it in found if palette.items() <= it.attrib.items()]


def test_a_picture_has_the_wedges_messages_baseline_stars_and_defaults_of_the_page():
    network = ASIA.with_node(ASIA["asia"].replace(default="no"))
    scene = Scene(network).pinned().toggled("xray", "yes").at_step(1).selecting("either")
    svg = draw_scene(scene.changed(explain=True), "light")
    assert card(svg, "Visit to Asia") == ["yes", "0", "no", "def."]
    assert len(shapes(svg, "polygon", fill="exact-mark")) == 12
    assert shapes(svg, "polyline", stroke="lambda") and shapes(svg, "polyline", stroke="ink")
    assert sum(text.startswith("★") for text in texts(svg)) == 6
    assert texts(svg).count("π") == 4


def test_a_picture_marks_the_loop_that_misleads():
    svg = bnx.draw(bnx.sample_model("two_reports"), {"agree": "true"}, "loopy")
    assert "off by 34 points" in texts(svg) and len(shapes(svg, "polyline", stroke="danger")) == 4
