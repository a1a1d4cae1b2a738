"""A published page: what is its own, and the served page's main journeys once more."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

import bnexplorer as bnx
from bnexplorer.cli import main
from tests.browser import (
    test_algorithms,
    test_building,
    test_decisions_and_time,
    test_graph,
    test_keeping,
    test_modelling,
    test_models,
    test_scenes,
)
from tests.browser.driver import HOSTILE, LAPTOP
from tests.oracle import grid

pytestmark = pytest.mark.install

JOURNEYS = [
    test_graph.test_step_play_run_and_reset,
    test_algorithms.test_a_clique_tree_and_a_trapped_chain,
    test_algorithms.test_homework_with_a_formula_a_set_of_nodes_and_a_download,
    test_building.test_the_sprinkler_network_from_a_blank_page,
    test_models.test_sliders_move_table_and_beliefs_during_the_drag,
    test_decisions_and_time.test_findings_over_time_outlive_a_reload,
    test_modelling.test_a_goal_a_scenario_and_a_report,
    test_scenes.test_pictures_hold_the_whole_network,
    test_keeping.test_an_edit_outlives_other_openings_and_a_lesson_its_reload,
]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    path = tmp_path_factory.mktemp("published") / "asia.html"
    assert main(["publish", "asia", "-o", str(path)]) == 0
    assert path.stat().st_size < 20e6
    return path.as_uri()


@pytest.fixture
def app(visit, url):
    """In a window of its own, which is offline."""
    return visit(url, offline=True)


@pytest.mark.parametrize("journey", JOURNEYS, ids=lambda it: it.__name__)
def test_as_on_a_server(journey, app):
    journey(app)


def test_an_early_click_a_link_and_tables(app, visit, tmp_path):
    assert app.numbers("lung") == ["5.5", "94.5"]
    expect(app.progress).to_contain_text("Starting")
    app.click("xray", "yes")
    assert app.numbers("lung") == ["48.9", "51.1"]
    app.share("Copy link")
    other = visit(app.page.get_by_label("Link", exact=True).input_value(), **LAPTOP)
    expect(other.status).to_contain_text("P(evidence) = 0.11")
    (tmp_path / "cases.csv").write_text("xray,lung\nyes,no\n")
    other.choose_file(tmp_path / "cases.csv")
    expect(other.alert).to_contain_text("need the installed")


def test_long_work_is_cancelled_and_the_findings_stay(visit, tmp_path):
    bnx.publish(grid(25), tmp_path / "grid.html", {"g0_0": "yes"})
    app = visit((tmp_path / "grid.html").as_uri(), **LAPTOP)
    with app.answered():
        app.page.get_by_label("Other methods").select_option(label="Gibbs sampling")
    app.button("100,000").click()
    with app.page.expect_navigation():
        app.button("Cancel").click()
    expect(app.status).to_contain_text("Gibbs sampling, step 0")
    expect(app.button("Clear the finding")).to_be_visible()


def test_a_course_under_a_sub_path_with_hostile_names(visit, tmp_path):
    (course := tmp_path / "course").mkdir()
    name = "</script><!--<script>$title"
    nodes = [bnx.Node(name, HOSTILE, range(1, 7))]
    bnx.save(bnx.Network(nodes, name), course / "a.json")
    (course / "b.toml").write_text("title = 'Ours é'\nmodel.sample = 'asia'\n[[step]]\ntext = 'x'")
    bnx.publish(course, tmp_path / "www/week/1")
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path / "www")
    with ThreadingHTTPServer(("localhost", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        app = visit(f"http://localhost:{server.server_port}/week/1/")
        app.click(name, HOSTILE[0])
        assert app.numbers(name)[0] == "✓"
        app.open_tab("Lessons")
        app.press("Ours é")
        assert app.numbers("smoke") == ["50.0", "50.0"]
        app.button("Help").click()
        with app.page.expect_download() as download:
            app.button("Licences").click()
        assert "NumPy Developers" in download.value.path().read_text("utf-8")
        server.shutdown()
