"""Whole visits, from what the scripts would send to what they would be shown."""

import csv

import pytest

import bnexplorer as bnx
from bnexplorer.formats import read_model, read_scene
from bnexplorer.scene import Scene
from bnexplorer.session.marks import marks_of
from tests.session.visits import Standalone, Visit

ASIA = bnx.sample_model("asia")


def test_observing_contradicting_and_undoing():
    page = Visit()
    page.click("xray", "yes")
    assert page.numbers("lung") == ["48.9", "51.1"]
    assert page["status"]["text"] == "Exact. P(evidence) = 0.11"
    page.click("tub", "yes")
    page.click("either", "no")
    assert "cannot all be true" in page["alerts"]["contradiction"]
    assert [it["atFault"] for it in page.tab("evidence")["findings"]].count(True) == 2
    assert page.numbers("lung") == ["\N{EN DASH}"] * 2
    page.act("alerts", "undo")
    assert page.numbers("either") == ["100", "0"]
    page.click("xray", "maybe")
    assert "no state 'maybe'" in page["alerts"]["notice"]


def test_a_contradiction_names_its_do_and_the_banner_ends_it():
    page = Visit()
    page.click("lung", "yes", "force")
    page.click("either", "no")
    page.click("asia", "yes")
    assert page["alerts"]["contradiction"] == (
        "These findings cannot all be true: TB or cancer = no and do(Lung cancer = yes)."
    )
    page.act("alerts", "undo")
    assert not page["alerts"]["contradiction"] and page.numbers("lung") == ["do", "0"]


def test_soft_findings_show_their_weights_and_never_a_probability_over_one():
    page = Visit("monty_hall")
    page.act("node", "soft", node="prize", weights=[80, 20, 0], gesture=None)
    assert page["status"]["text"] == "Exact. P(evidence) = 0.417, with weights scaled to at most 1"
    assert page.tab("evidence")["findings"][0]["text"].endswith("(80, 20, 0)")


def test_a_settled_run_settles_again_and_undo_after_play_keeps_the_findings():
    page = Visit("burglary")
    page.click("john_calls", "yes")
    page.act("transport", "play")
    while page["transport"]["playing"]:
        page.act("transport", "tick", frame=page["transport"]["frame"])
    page.click("mary_calls", "yes")
    assert "converged" in page["status"]["text"] and page.numbers("burglary")[0] == "28.4"
    for _ in range(2):
        page.act("page", "undo")
    assert page["status"]["findings"] == 1 and page["transport"]["method"] == "exact"


def test_seeing_beside_doing():
    page = Visit(Scene(ASIA.with_node(ASIA["asia"].replace(default="no"))))
    assert page.numbers("asia") == ["0", "def."]
    page.click("bronc", "yes")
    assert [it["default"] for it in page.tab("evidence")["findings"]].count(True) == 1
    page.act("evidence", "pin", pinned=True)
    page.act("evidence", "explain", explain=True)
    page.click("bronc", "yes", "force")
    move, *_ = page["evidence"]["baseline"]["moves"]
    assert (move["node"], move["then"], move["now"]) == ("smoke", "66.7%", "50.0%")
    assert page["evidence"]["explained"][0] == ["Tuberculosis", "no"]
    assert len(page["graph"]["marks"]["cut"]) == 1 and len(page["graph"]["marks"]["stars"]) == 6
    page.tab("beliefs")
    page.act("beliefs", "filter", text="smok")
    assert [row["difference"] for row in page["beliefs"]["rows"]] == ["\u221216.7 pt", "+16.7 pt"]


def test_every_view_of_a_node():
    page = Visit()
    assert page["node"]["summary"] == "8 nodes, 8 arcs, with loops"
    page.act("node", "soft", node="xray", weights=[0.9, 0.1], gesture=None)
    page.act("graph", "select", node="xray")
    assert page["node"]["weights"] == [0.9, 0.1]
    page.act("graph", "select", node="lung")
    assert page["node"]["view"]["rows"][0]["values"] == [0.1, 0.9]
    page.act("node", "lens", lens="influence")
    assert page["node"]["view"]["information"][0]["node"] == "either"
    page.act("node", "lens", lens="independence")
    assert page["node"]["view"]["blanket"]["count"] == len(page["graph"]["marks"]["labels"]) == 3
    page.act("graph", "pair", node="tub")
    assert page["node"]["view"]["paths"][0]["open"]
    page.act("graph", "select", node="either")
    page.act("node", "lens", lens="messages")
    assert page["node"]["view"] is None
    page.act("node", "loopy")
    assert len(page["node"]["view"]["arcs"]) == len(page["graph"]["marks"]["boxes"]) == 4
    page.act("graph", "arc", parent="either", child="dysp")
    assert page["node"]["view"]["terms"]["over"] == ["Short of breath", "Bronchitis"]
    page.act("graph", "focus", node="lung", reach=1)
    assert len(page["drawing"]["cards"]) == 3


def test_stepping_to_a_wrong_answer_and_sharing_it():
    page = Visit("two_reports")
    assert page.tab("convergence")["impossible"] is False
    page.click("agree", "true")
    page.act("transport", "step")
    assert page["status"]["text"].startswith("Loopy BP, step 1:") and page["graph"]["marks"]["news"]
    page.act("transport", "play")
    while page["transport"]["playing"]:
        page.act("transport", "tick", frame=page["transport"]["frame"])
    page.act("graph", "select", node="fact")
    assert page["convergence"]["verdict"]["headline"] == "Settled, but off by 34 points, at Fact."
    page.act("share", "link")
    elsewhere = Visit()
    elsewhere.act("keeper", "link", fragment=page.posts.pop()["fragment"])
    assert elsewhere["graph"]["marks"] == page["graph"]["marks"]
    page.act("share", "picture", suffix=".svg", theme="dark")
    assert b"off by 34 points" in page.download()


def test_a_network_without_nodes_can_be_stepped():
    page = Visit(Scene(bnx.Network()))
    page.act("transport", "step")
    assert "step 1" in page["status"]["text"]


def test_building_a_network_and_taking_it_away():
    page = Visit()
    page.act("opener", "new")
    for old, new in ("node1", "rain"), ("node2", "wet"):
        page.act("edit", "add_node")
        page.act("edit", "rename", node=old, name=new)
    page.act("graph", "connect", parent="rain", child="wet")
    page.act("edit", "rows", node="wet", rows=[[0, [0.9, 0.1]], [1, [0.2, 0.8]]])
    page.act("edit", "entry", row=0, state=0)
    assert page["edit"]["sweep"]["lines"][0]["values"][-1] == pytest.approx(0.6)
    assert page.numbers("wet") == ["55.0", "45.0"]
    page.act("graph", "arc", parent="rain", child="wet")
    assert page["edit"]["ends"] == ["rain", "wet"]
    page.act("edit", "download", suffix=".bif")
    assert read_model(page.download(), "a.bif")["wet"].table[0].tolist() == [0.9, 0.2]


def test_work_is_handed_over_and_taken_back():
    page = Visit(host=Standalone())
    page.click("xray", "yes")
    assert page.reloaded().numbers("lung") == ["48.9", "51.1"]


def test_smoothing_a_classifier():
    page = Visit("documented_counts")
    page.act("counts", "set", alpha=6, pseudocounts=5)
    assert page["counts"]["content"]["rows"][0]["cells"][0]["text"] == "0.636"
    page.act("counts", "view", view="posterior")
    assert page["counts"]["content"]["waterfall"]["steps"][0]["label"] == "Prior"
    page.act("counts", "view", view="model")
    assert page["counts"]["content"]["rule"] == "blend"


def test_scoring_and_learning_from_tables():
    page = Visit()
    assert "file" not in page.tab("cases")
    page.upload("pond.dne")
    page.act("graph", "select", node="Depth")
    page.act("node", "number", node="Depth", text="7.25")
    assert page.numbers("Frogs") == ["10.0", "90.0"]
    page.upload("pond_numbers.cas")
    page.act("cases", "score")
    page.act("cases", "download")
    rows = csv.DictReader(page.download().decode().splitlines())
    assert [float(it["P(Frogs=present)"]) for it in rows] == pytest.approx([0.9, 0.6, 0.1, 0.65])
    page.upload("count_column.csv")
    page.act("cases", "learn", structure="naive")
    assert "'count' may say" in page["cases"]["question"]
    page.act("cases", "option", option="weights", value="count")
    page.act("cases", "learn", structure="naive")
    assert page["cases"]["outcome"]["figures"]["Accuracy"] == "0.890"
    page.act("cases", "choose", target="Shade")
    assert page["cases"]["outcome"] is None


def test_searching_for_arcs_with_rules_and_confidence():
    page = Visit("sprinkler")
    page.tab("cases")
    page.act("cases", "simulate")
    page.act("cases", "learn", structure="search", fields={"most": "2", "bins": "width:3"})
    search = page["cases"]["search"]
    assert search["comparison"][::2] == [0, 0] and search["scores"][-1] > 1000
    assert page["cases"]["outcome"]["heldOut"] and page["status"]["legend"]["arbitrary"]
    page.act("cases", "replay", step=0)
    assert len(marks_of(page.controller.answer).hidden) == 4
    page.act("cases", "compare", compares=True)
    page.click("rain", "yes", "force")
    assert "the data cannot tell" in page["status"]["text"]
    page.act("status", "clear")
    page.act("cases", "resample")
    assert page["cases"]["search"]["isSure"]
    answer = page.controller.answer
    parent, child = next(arc for arc in answer.uncut.arcs if {*arc} == {"cloudy", "rain"})
    page.act("node", "arc", parent=parent, child=child)
    assert "100% of resamples have this link, and 50%" in page["node"]["learned"]["words"]
    page.act("node", "rule", how="reverse")
    assert page["cases"]["form"]["pending"]
    page.act("cases", "learn", structure="search")
    after = page.controller.answer
    assert (child, parent) in after.uncut.arcs and not page["cases"]["form"]["pending"]
    assert after.diagram.corners(after.uncut) == answer.diagram.corners(answer.uncut)
    page.act("cases", "free", parent=parent, child=child)
    assert page["cases"]["form"]["rules"] == []
    page.act("cases", "choose", target="")
    page.act("cases", "learn", structure="greedy")
    assert page["cases"]["outcome"]["notes"][0].startswith("Found")


def test_sensitivities_scenarios_and_a_report():
    page = Visit()
    page.click("xray", "yes")
    page.act("graph", "select", node="lung")
    page.act("node", "lens", lens="influence")
    assert page["node"]["view"]["information"][0]["detail"].startswith("0% to ")
    page.act("node", "download")
    assert page.download().decode("utf-8-sig").startswith("node,mutual_information")
    page.act("node", "lens", lens="entries")
    assert "tint-3" in marks_of(page.controller.answer).fills.values()
    page.act("node", "goal", text="80")
    assert page["node"]["view"]["advice"].startswith("For 80.0%, change P(")
    page.act("node", "apply")
    assert page.numbers("lung") == ["80.0", "20.0"]
    page.controller.undo()
    first = page["node"]["view"]["entries"][0]
    page.act("node", "cell", node=first["node"], row=first["cell"][0], column=first["cell"][1])
    assert (page["edit"]["node"], page["edit"]["sweep"]["target"]) == (first["node"], "lung")
    page.tab("evidence")
    page.act("evidence", "keep", name="X-ray")
    page.click("smoke", "no", "force")
    page.act("evidence", "keep", name="")
    page.act("evidence", "watch", node="lung", wanted=True)
    rows = page["evidence"]["working"][-1]["table"]["rows"]
    assert [it["cells"][:2] for it in rows] == [["X-ray", "48.9%"], ["Scenario 2", "14.2%"]]
    page.click("smoke", "no", "force")
    page.click("either", "no")
    page.click("tub", "yes")
    page.act("evidence", "keep", name="Odd")
    assert "Odd: These findings cannot" in page["evidence"]["working"][0]["text"]
    page.act("evidence", "enter", name="X-ray")
    assert page.numbers("lung") == ["48.9", "51.1"]
    page.act("edit", "rename", node="xray", name="scan")
    page.act("share", "save")
    assert read_scene(page.download(), "a.json").view.scenarios["X-ray"].findings == {"scan": "yes"}
    page.act("share", "report")
    assert b"<td>Scenario 2</td>" in page.download()


def test_numbers_descriptions_a_noisy_max_and_an_expert():
    page = Visit("sprinkler")
    page.tab("edit")
    page.act("edit", "describe", text="A lawn.")
    page.act("edit", "numbers", node="rain", text="10; 0")
    assert [*marks_of(page.controller.answer).footers.values()] == ["5 ± 5"]
    page.act("edit", "describe", text="Soaks it.", node="wet_grass", parent="rain")
    page.act("node", "arc", parent="rain", child="wet_grass")
    assert page["edit"]["description"] == "Soaks it."
    page.act("graph", "select", node="wet_grass")
    draws = [[[0.5, 0.5], [0, 1]], [[0.8, 0.2], [0.1, 0.9]]]
    page.act("edit", "noisy_max", node="wet_grass", draws=draws, leak=[0, 1], order=[0, 1])
    assert page["edit"]["table"]["rows"][0]["texts"] == ["0.900", "0.100"]
    page.act("graph", "connect", parent="cloudy", child="wet_grass")
    assert [*map(len, page["edit"]["noisy"]["draws"])] == [2, 2, 2]
    page.tab("cases")
    page.act("cases", "simulate")
    page.act("cases", "learn", structure="update")
    assert page.tab("counts")["experience"] == 10 and not page["counts"]["hasPlain"]
    page.act("counts", "experience", cases=1e9)
    assert page["counts"]["content"]["formula"][0] == "(c + n × e) / (T + n)"
    assert page.controller.scene.model["wet_grass"].table[0, 0, 0, 0] == pytest.approx(0.9)
    assert page.controller.scene.model.description == "A lawn."


def test_taking_a_lesson():
    page = Visit()
    page.act("lessons", "start", name=page.tab("lessons")["lessons"][0]["name"])
    while page["lesson"]["question"] is None:
        page.act("lesson", "go", number=page["lesson"]["number"] + 1)
    page.act("lesson", "guess", guess=0.02)
    assert page["lesson"]["result"]["right"]
    page.act("lesson", "leave", finished=True)
    assert (page["lesson"], page["page"]["tab"]) == (None, "lessons")


def test_elimination_a_junction_tree_and_samples_on_the_one_transport():
    page = Visit()
    page.click("xray", "yes")
    page.act("transport", "method", method="elimination")
    offered = [tab["name"] for tab in page["page"]["tabs"] if tab["offered"]]
    assert "steps" in offered and "convergence" not in offered
    page.act("graph", "select", node="lung")
    page.act("steps", "picking", picking="order")
    page.act("graph", "select", node="smoke")
    page.act("transport", "step")
    assert page["status"]["text"] == "Variable elimination, step 1: summed out Smoker."
    assert page.numbers("lung") == ["\N{EN DASH}"] * 2
    page.act("transport", "run")
    assert page["status"]["text"].endswith("normalised. Exact.")
    assert page.numbers("lung") == ["48.9", "51.1"]

    page.act("transport", "method", method="junction")
    page.act("transport", "scrub", stop=4, gesture=None)
    assert len(page["graph"]["marks"]["cliques"]) == 6 + 5
    page.act("graph", "clique", clique=0)
    assert page["steps"]["working"][1]["table"]["title"] == "The table of C1"

    page.act("transport", "method", method="weighting")
    page.act("transport", "step")
    assert len(page["graph"]["marks"]["rings"]) == 1
    page.act("transport", "run")
    assert [line["name"][0] for line in page["steps"]["chart"]["lines"]] == ["R", "L", "G"]
    assert len(page["graph"]["marks"]["ranges"]) == 14

    page.tab("beliefs")
    for node in "lung", "tub":
        page.act("beliefs", "joint", node=node, wanted=True)
    assert page["beliefs"]["working"][1]["text"].endswith("(marginal MAP): yes, no, at 48.4%.")


def test_homework_is_marked_kept_and_downloaded():
    page = Visit()
    page.tab("lessons")
    page.act("lessons", "start", name="elimination")
    page.act("lesson", "guess", guess=["xray"])
    page.act("lesson", "go", number=2)
    page.act("lesson", "guess", guess="16")
    page.act("lesson", "go", number=0)
    assert page["lesson"]["result"]["right"]
    page.act("lesson", "answers")
    rows = page.download().decode("utf-8-sig").splitlines()
    assert [row.rpartition(",")[2] for row in rows] == ["mark", "right", "not answered", "wrong"]
    page.act("lesson", "leave", finished=True)
    assert page["lessons"]["lessons"][4]["progress"]["words"] == "Finished, 1 of 3 right"


def test_deciding_on_the_cards_and_in_the_node_tab():
    page = Visit("oil_wildcatter")
    assert page["status"]["text"] == "Exact. Expected utility 22.5, with the best choices."
    assert (page.numbers("test"), page.numbers("profit")) == (["22.5", "20"], ["32.5"])
    page.click("result", "open")
    assert "only while that is taken" in page["alerts"]["notice"]
    page.click("test", "no")
    assert (page.numbers("test"), page.numbers("drill")) == (["22.5", "✓ 20"], ["20", "0"])
    page.act("graph", "select", node="drill")
    choice = page["node"]["choice"]
    assert [(it["node"], it["figure"]) for it in choice["information"]["rows"]] == [("oil", "+35")]
    sums = [it["table"] for it in choice["working"] if it.get("table", {}).get("folded")]
    assert sums[0]["rows"][-2]["cells"] == ["Profit: soaking, yes", "0.200 × 200 = 40"]
    page.click("test", "yes")
    rows = page["node"]["choice"]["working"][1]["table"]["rows"]
    assert [row["cells"] for row in rows[:3]] == [
        ["closed", "yes"],
        ["open", "yes"],
        ["diffuse", "no"],
    ]
    page.click("result", "diffuse")
    assert page.numbers("drill") == ["\N{MINUS SIGN}40.49", "\N{MINUS SIGN}10"]
    page.click("profit", "expected")
    assert page["node"]["choice"]["table"]["rows"][0]["texts"] == ["\N{MINUS SIGN}70"]
    page.act("transport", "run")
    for tab in "beliefs", "evidence", "convergence", "cases":
        assert page.tab(tab)
    assert page["alerts"]["notice"] == ""


def test_building_a_decision_and_finding_where_it_flips():
    page = Visit("sprinkler")
    page.tab("edit")
    for kind, name in ("Decision", "picnic"), ("Utility", "fun"):
        page.act("edit", "add_kind", kind=kind)
        page.act("edit", "rename", node=page["edit"]["node"], name=name)
    for parent in "rain", "picnic":
        page.act("graph", "connect", parent=parent, child="fun")
    page.act("edit", "rows", node="fun", rows=[(0, [-30.0]), (2, [10.0])])
    page.act("edit", "weight", node="fun", text="2")
    assert page.numbers("picnic") == ["\N{MINUS SIGN}20", "0"]
    page.act("edit", "entry", row=2, state=0)
    assert page["edit"]["sweep"]["flips"] == "The best choice flips from “no” to “yes” at 30."
    page.act("edit", "add_state", node="picnic")
    page.act("edit", "remove_node", node="rain")
    assert page.controller.scene.model["fun"].table.tolist() == [-10, 0, -5]
    page.act("graph", "connect", parent="fun", child="cloudy")
    assert "cannot be a parent" in page["alerts"]["notice"]


def test_tracking_over_slices_exactly_and_by_particles():
    page = Visit("rainy_days")
    for index in 0, 1:
        page.act("slices", "cycle", name="umbrella", index=index)
    assert page["slices"]["rows"][0]["cells"][:3] == ["yes", "yes", ""]
    assert page.numbers("rain[1]") == ["88.3", "11.7"] and len(page["drawing"]["cards"]) == 2
    smoothed, filtered = (it["values"][0] for it in page["node"]["history"]["lines"])
    assert (smoothed, filtered) == pytest.approx((0.883, 0.818), abs=5e-4)
    page.act("slices", "unroll", unrolled=True)
    assert page.numbers("rain[0]") == ["88.3", "11.7"]
    page.act("slices", "unroll", unrolled=False)
    page.act("transport", "method", method="particles")
    page.act("transport", "step")
    assert float(page.numbers("rain[0]")[0]) == pytest.approx(81.8, abs=2)
    assert page["wedges"][0] == pytest.approx(9 / 11)
    page.act("slices", "count", count=1)
    assert page.controller.scene.findings == {"umbrella[0]": "yes"}


def test_building_a_dynamic_network():
    page = Visit("medical_test")
    page.tab("edit")
    page.act("edit", "over_time")
    page.act("graph", "select", node="disease[0]")
    page.act("edit", "add_arc", parent="disease[-1]", child="disease[0]")
    assert (page["edit"]["node"], page["slices"]["at"]) == ("disease[1]", 1)
    page.act("edit", "rows", node="disease[1]", rows=[(0, [0.9, 0.1]), (1, [0.5, 0.5])])
    page.act("edit", "entry", row=0, state=0)
    page.act("edit", "rename", node="disease[1]", name="ill")
    page.act("slices", "go", index=2)
    assert page.numbers("ill[2]") == ["70.0", "30.0"]
    page.act("edit", "add_kind", kind="Utility")
    page.act("edit", "add_arc", parent="ill[2]", child=page["edit"]["node"])
    page.act("edit", "rows", node=page["edit"]["node"], rows=[(0, [1.0]), (1, [1.0])])
    assert page["status"]["text"] == "Exact. Expected utility 10."
    page.act("edit", "remove_arc", parent="ill[1]", child="ill[2]")
    assert page.controller.scene.model.transitions == ()
    page.act("edit", "repeat", node="ill[2]", repeats=False)
    assert (page["edit"]["node"], page["alerts"]["notice"]) == ("ill", "")
