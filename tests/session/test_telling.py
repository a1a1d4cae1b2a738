"""The page says what is so, where it will be seen."""

from itertools import combinations

import numpy as np
import pytest

from bnexplorer.formats.samples import find_sample
from bnexplorer.formats.scenes import write_scene
from bnexplorer.formats.scenes.lessons import sample_lessons
from bnexplorer.ui.library import from_folder
from tests.session.visits import Visit


def test_play_names_an_oscillation_long_before_it_repeats_exactly():
    question = next(it.question for it in sample_lessons()["damping"].steps if it.question)
    page = Visit(question.reveal)
    assert "period 4" in page["status"]["text"] and page.controller.answer.step > 100
    page = Visit(question.reveal.at_step(8))
    assert "step 8: oscillating with period 4" in page["status"]["text"]
    page = Visit(question.reveal.changed(damping=0.5).at_step(8))
    assert "oscillating" not in page["status"]["text"]


def test_a_table_that_was_assumed_is_an_alert():
    page = Visit()
    page.upload("a.net", b'net {} node a { states = ("x" "y"); } potential (a) {}')
    assert "no table for 'a'" in page["alerts"]["notice"]


def test_a_growing_card_pushes_its_neighbours_aside():
    page = Visit()
    page.act("edit", "add_node")
    for _ in range(9):
        page.act("edit", "add_state", node="asia")
    page.act("edit", "rename", node="node9", name="a very long name for a small card")
    for a, b in combinations(page.controller.answer.diagram.boxes.values(), 2):
        assert a.right <= b.left or b.right <= a.left or a.bottom <= b.top or b.bottom <= a.top


@pytest.mark.parametrize("rule", ["blend", "sleipnir"])
def test_a_classifier_with_a_renamed_class_can_still_be_smoothed(rule):
    plain, renamed = Visit("spam_counts"), Visit("spam_counts")
    for page in plain, renamed:
        page.act("counts", "set", rule=rule, alpha=2.0)
    renamed.act("edit", "rename", node="class", name="spam")
    renamed.act("edit", "rename_state", node="spam", state="1", name="junk")
    assert renamed.tab("counts")["alpha"] == 2
    for page in plain, renamed:
        page.act("counts", "set", alpha=40.0)
    assert renamed["graph"]["marks"]["shares"] == plain["graph"]["marks"]["shares"]
    assert "c is this count" in renamed["counts"]["content"]["formula"][2]


def test_relearning_and_suggesting_keep_own_alphas():
    page = Visit()
    page.upload("a.csv", b"x,y,z\n" + b"a,a,u\nb,b,v\na,b,u\n" * 5)
    page.act("cases", "learn", structure="naive")
    page.act("counts", "alpha", node="x", alpha=10.0)
    for structure in "own", "naive":
        page.act("cases", "learn", structure=structure)
        assert page.controller.scene.network()["x"].table[0] == pytest.approx([15 / 20, 5 / 15])

    page = Visit("spam_counts")
    network = page.controller.scene.network()
    rows = np.random.default_rng(0).integers(2, size=(30, len(network))).astype(str)
    page.upload("b.csv", "\n".join(map(",".join, [network.names, *rows])).encode())
    page.act("counts", "alpha", node="signed", alpha=77.0)
    page.act("counts", "suggest")
    alphas = page.controller.scene.query.smoothing.alphas
    assert alphas["signed"] == 77 and len(alphas) == len(network) - 1


def test_scenes_of_one_model_have_distinct_names_in_a_class_folder(tmp_path):
    for name in "one.json", "two.json":
        (tmp_path / name).write_bytes(write_scene(find_sample("asia").scene()))
    titles = [it.scene.title for it in from_folder(tmp_path)[0].models.values()]
    assert len(set(titles)) == len(titles) and titles[0].endswith("(one.json)")
