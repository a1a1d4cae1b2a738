import base64
import json
import zlib
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given

import bnexplorer as bnx
from bnexplorer.engine.classifier import Smoothing
from bnexplorer.formats import load_scene, read_scene
from bnexplorer.formats.samples import find_sample
from bnexplorer.formats.scenes import write_scene
from bnexplorer.formats.scenes.links import link_fragment, read_link
from bnexplorer.formats.scenes.schema import SceneEntry
from bnexplorer.scene import Scene
from tests.oracle import grid, queries

ASIA = find_sample("asia").scene()
FULL = ASIA.toggled("xray", "yes").pinned().toggled_out("asia", "yes").toggled_forced("bronc", "no")
FULL = FULL.changed(
    damping=0.5,
    schedule="residual",
    unit="message",
    pace=10,
    tab="node",
    lens="independence",
    selected="lung",
    other="tub",
    explain=True,
    focus="lung",
    reach=2,
)
FULL = FULL.with_finding("dysp", (0.25, 2.0)).moved("lung", 1.5, -2).at_step(3, sent=2)


def document(**entries):
    return json.dumps({"format": "bnexplorer", "version": 1, "model": {"sample": "asia"}} | entries)


def fragment(content):
    return "scene=" + base64.urlsafe_b64encode(zlib.compress(content)).decode()


def test_every_field_of_a_scene_is_in_the_format():
    parts = FULL.query, FULL.run, FULL.view, FULL.origin
    assert {key for part in parts for key in vars(part)} - set(SceneEntry.__struct_fields__) == {
        "settings",
        "sample",
        "lesson",
        "edited",
        "lineage",
        "entry",
        "warning",
        "picking",
        *("search", "replay", "compares", "rules"),  # of a table, which no scene holds
    }


def test_a_scene_survives_a_file_and_a_link():
    assert read_scene(write_scene(FULL), "a.json") == FULL.changed(sample="")
    assert read_link(link_fragment(FULL)) == FULL
    stepped = ASIA.changed(method="junction", clique=2, joint=("lung", "tub"), samples=100, seed=7)
    stepped = stepped.changed(targets=("lung",), order=("smoke", "tub"), heuristic="min-weight")
    assert read_link(link_fragment(stepped)) == stepped
    assert len(link_fragment(ASIA.toggled("xray", "yes"))) < 150
    counts = find_sample("spam_counts").scene().with_smoothing(Smoothing(2, 5)).pinned()
    assert read_scene(write_scene(counts), "a.json") == counts.changed(sample="")


def test_a_file_of_version_1_opens_whole():
    scene = load_scene(Path(__file__).with_name("released") / "scene_v1.json")
    assert scene.changed(model=ASIA.model, baseline=None, title="", description="") == FULL.changed(
        baseline=None, sample="", title="", description=""
    )
    assert scene.baseline.findings == {"xray": "yes"}
    assert bnx.infer(scene.model)["dysp"]["yes"] == pytest.approx(0.4359706)


@given(queries())
def test_any_network_travels_inside_a_link(query):
    scene = Scene(query[0]).with_findings(query[1]).checked()
    assert read_link(link_fragment(scene)) == scene


def test_awkward_names_and_tiny_entries_are_saved_unchanged(tmp_path):
    names = ["<img onerror>", "雨 é", "=1", 'a"b\n', "\ud800"]
    first = bnx.Node.from_log_table(names[0], names, [0, -2000, -np.inf, 0, 1], default="=1")
    second = bnx.Node(names[1], ["", " "], np.ones((2, 5)), [names[0]], position=(1, 2), title="t")
    network = bnx.Network([second, first], names[2], names[3])
    bnx.save(network, tmp_path / "network.json.gz")
    assert bnx.load(tmp_path / "network.json.gz") == network


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a" 1}', "Line 2, column 5"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not a bnexplorer scene"),
        (document(version=2), "format version 2"),
        (document(step="3"), r"Expected `int`.*\$.step"),
        (document(stepp=3), "unknown field `stepp`"),
        (document(step=10**9), "step must be from 0 to 10,000"),
        (document(sent=16), "ends before 16 messages"),
        (document(damping=float("nan")), "damping"),
        (document(findings={"xrey": "yes"}), "nearest names are 'xray'"),
        (document(baseline={"interventions": {"xray": "maybe"}}), "no state 'maybe'"),
        (document(arc=["xray", "lung"]), "no arc"),
        (document(positions={"xray": [0, float("inf")]}), "off the page"),
        (document(model={}), "exactly one of"),
        (document(model={"network": {"nodes": [{"name": "a", "states": ["x"]}]}}), "needs a table"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_scenes_are_explained(text, message):
    with pytest.raises(bnx.FormatError, match=f"a.json: .*{message}"):
        read_scene(text.encode(), "a.json")


def test_damaged_scenes_only_raise_format_errors():
    random, refused = Random(0), 0
    originals = [write_scene(FULL), write_scene(find_sample("spam_counts").scene())]
    for _ in range(1500):
        data = bytearray(random.choice(originals))
        at = random.randrange(len(data))
        data[at : at + random.randrange(4)] = random.choice([b"", b"0", b"-", b"e999", b",", b"[]"])
        try:
            read_scene(bytes(data), "a.json")
        except bnx.FormatError:
            refused += 1
    assert 500 < refused < 1500


@pytest.mark.parametrize("key", ["sample", "path", "url", "file"])
def test_a_link_cannot_name_a_path(key, tmp_path):
    bnx.save(ASIA.model, tmp_path / "private.bif")
    with pytest.raises(bnx.FormatError, match=r"no sample|unknown field"):
        read_link(fragment(document(model={key: str(tmp_path / "private.bif")}).encode()))


def test_links_past_the_limits_or_cut_short_are_refused():
    with pytest.raises(bnx.TooLarge, match="Save the scene"):
        link_fragment(Scene(grid(12)))
    with pytest.raises(bnx.FormatError, match="unpacks to over"):
        read_link(fragment(b" " * 5_000_000))
    link = link_fragment(FULL)
    for length in range(0, len(link), 7):
        with pytest.raises(bnx.FormatError, match="cut short"):
            read_link(link[:length])
