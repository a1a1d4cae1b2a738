import asyncio
import json
import socket
from math import log

import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.engine.text import figures as numbers
from bnexplorer.scene import Scene
from bnexplorer.session import wording
from bnexplorer.session.solver import Solver
from bnexplorer.ui.hosts.server import serve
from bnexplorer.ui.tabs.tables import TablePage, describe_table

ASIA = bnx.sample_model("asia")


def test_assigning_evidence_redraws_and_gives_exact_beliefs():
    explorer = bnx.explore(ASIA, {"smoke": "yes"})
    explorer.evidence = {"xray": "yes", "dysp": np.array([0.2, 0.8])}
    exact = bnx.infer(ASIA, explorer.evidence)
    assert list(explorer.evidence) == ["xray", "dysp"]
    assert explorer.beliefs.flat == pytest.approx(exact.flat)
    marks = json.loads(explorer.__panel__().shown_graph)["marks"]
    assert marks["shares"] == pytest.approx(exact.flat)
    assert marks["prefixes"] == {str(ASIA.index("dysp")): "≈ "}


def test_beliefs_are_current_inside_an_event_loop_as_in_a_notebook():
    async def cell():
        explorer = bnx.explore(ASIA, {"smoke": "yes"})
        first = explorer.beliefs["smoke"]["yes"]
        explorer.evidence = {"smoke": "no"}
        return first, explorer.beliefs["smoke"]["yes"]

    assert asyncio.run(cell()) == (1, 0)


def test_bad_evidence_raises_and_changes_nothing():
    explorer = bnx.explore(ASIA, {"smoke": "yes"})
    with pytest.raises(bnx.UnknownName, match="'xray'"):
        explorer.evidence = {"x-ray": "yes"}
    assert explorer.evidence == {"smoke": "yes"}


def test_contradictory_evidence_has_no_beliefs():
    explorer = bnx.explore(ASIA, {"tub": "yes", "either": "no"})
    with pytest.raises(bnx.ImpossibleEvidence, match="tub = yes"):
        _ = explorer.beliefs


def test_a_click_retracts_a_state_given_as_a_number_and_a_late_click_is_ignored():
    explorer = bnx.explore(bnx.Network([bnx.Node("die", [1, 2], [1, 1])]), {"die": 2})
    screen = explorer.__panel__().screen
    edition, click = screen["graph"]["edition"], {"node": "die", "how": "observe"}
    screen.act("graph", "mark", edition=edition - 1, state="1", **click)
    assert explorer.evidence == {"die": "2"}
    screen.act("graph", "mark", edition=edition, state="2", **click)
    assert explorer.evidence == {}


def test_each_script_is_sent_once():
    assert bnx.explore(ASIA).__panel__().source.count("function iconButton(") == 1


def test_a_huge_table_is_sent_a_page_at_a_time():
    random = np.random.default_rng(0)
    parents = [bnx.Node(name, range(40), np.ones(40)) for name in "abc"]
    child = bnx.Node("child", ["x", "y"], random.random((2, 40, 40, 40)), parents=list("abc"))
    answer = Solver().solve(Scene(bnx.Network([*parents, child])).changed(findings={"c": "39"}))
    last = describe_table(answer, TablePage("child", number=10**6))
    assert (last["total"], len(last["rows"])) == (64_000, 50)
    assert last["rows"][-1]["values"] == child.table[:, 39, 39, 39].tolist()
    assert [row["given"][2] for row in last["rows"] if row["applies"]] == ["39", "39"]
    some = describe_table(answer, TablePage("child", given={0: 3, 2: 7}))
    assert [row["values"] for row in some["rows"]] == child.table[:, 3, :, 7].T.tolist()


def test_an_entry_too_small_for_a_float_is_not_shown_as_zero():
    node = bnx.Node.from_log_table("rare", ["no", "yes"], [0, -2000])
    answer = Solver().solve(Scene(bnx.Network([node])).changed(findings={"rare": "yes"}))
    assert describe_table(answer, TablePage("rare"))["rows"][0]["texts"][1] == "2.6e-869"
    assert wording.status(answer) == "Exact. P(evidence) = 2.58e-869"


def test_numbers_near_the_ends_are_not_rounded_to_them():
    texts = [numbers.probability(value) for value in (0, 2e-7, 0.63636, 0.99996, 1)]
    assert texts == ["0", "2.0e-7", "0.636", "0.99996", "1"]
    assert numbers.from_log(log(9.9999e-6)) == "1.00e-5"


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(bnx.BNExplorerError, match=f"Port {port} is in use"):
            serve(None, port=port, address="127.0.0.1", open_browser=False)


def test_a_notebook_s_first_output_already_has_the_beliefs():
    async def cell():
        return json.loads(bnx.explore(ASIA).__panel__().shown_status)

    assert asyncio.run(cell())["text"] == "Exact. No findings."


def test_interventions_can_be_assigned_and_an_edited_network_taken_back():
    explorer = bnx.explore(ASIA, {"bronc": "no", "xray": "yes"})
    explorer.interventions = {"bronc": "yes"}
    assert (explorer.evidence, explorer.interventions) == ({"xray": "yes"}, {"bronc": "yes"})
    assert explorer.beliefs["bronc"]["yes"] == 1
    with pytest.raises(bnx.UnknownName):
        explorer.interventions = {"bronc": "maybe"}
    explorer.__panel__().screen.act("edit", "remove_node", node="dysp")
    assert explorer.network == bnx.edits.remove_node(ASIA, "dysp")
