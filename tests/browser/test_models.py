import numpy as np
import pytest
from playwright.sync_api import expect

import bnexplorer as bnx
from bnexplorer.formats.samples import find_sample, samples
from tests.browser.driver import HOSTILE
from tests.shared import shared


def upload(app, network, folder):
    bnx.save(network, folder / "network.bif")
    app.upload(folder / "network.bif")


def test_every_sample_opens_with_its_beliefs(app):
    for sample in samples():
        app.sample(sample.title)
        network = bnx.sample_model(sample.name)
        if not isinstance(network, bnx.Network):
            expect(app.status).to_contain_text("Exact")
            continue
        drawn = [float(row["text"].rstrip("+\N{MINUS SIGN}")) for row in app.ask("rows", "numbers")]
        assert drawn == pytest.approx(100 * bnx.infer(network).flat, abs=0.051)
        expect(app.tab("Counts")).to_have_count(int("counts" in sample.name))


def test_sliders_move_table_and_beliefs_during_the_drag(app):
    path = find_sample("documented_counts").path
    counts = bnx.load_counts(path)
    node = counts.names[0]
    app.upload(path)
    app.click(node, "0")
    cells = app.side.locator(".cell > :last-child")
    before = app.shares("bars", "class"), cells.all_inner_texts()
    box = app.page.get_by_role("slider", name="Alpha").bounding_box()
    mouse, middle = app.page.mouse, box["y"] + box["height"] / 2
    mouse.move(box["x"] + 6, middle)
    mouse.down()
    with app.answered():
        mouse.move(box["x"] + 0.7 * box["width"], middle)
    assert app.shares("bars", "class") != before[0] and cells.all_inner_texts() != before[1]
    mouse.up()

    for name, value in [("Alpha value", "6"), ("Pseudocounts value", "5")]:
        with app.answered():
            app.page.get_by_label(name).fill(value)
            app.page.keyboard.press("Enter")
    expect(cells).to_have_text(["0.636", "0.364", "0.318", "0.682"])
    assert app.numbers(node)[0] == "✓"
    with app.answered():
        app.page.get_by_label("Use the actual counts").check()
    for key, alpha in [("End", 10_000), ("Home", 0), ("ArrowRight", 0.1)]:
        with app.answered():
            app.page.get_by_role("slider", name="Alpha").press(key)
        network = bnx.NaiveBayes.from_counts(counts, alpha=alpha).to_network()
        exact = np.asarray(bnx.infer(network, {node: "0"})["class"])
        assert app.shares("bars", "class") == pytest.approx(exact)


def test_a_bad_upload_is_explained_and_the_page_keeps_what_it_had(app, tmp_path):
    app.click("smoke", "yes")
    path = tmp_path / "broken.bif"
    for content, message in [
        (b"network x {}\nvariable a {\n type discrete [3] {x, y};\n}\n", "ine 3"),
        (bytes(12_000_000 + 1), "broken.bif is over the upload limit of 12 MB"),
        (b"\n" * (12_000_000 - 1) + b"}", "broken.bif: "),
    ]:
        path.write_bytes(content)
        app.choose_file(path)
        expect(app.alert).to_contain_text(message)
        app.button("Dismiss").click()
        expect(app.alert).to_have_count(0)
    assert app.numbers("smoke") == ["✓", "0"]


def test_hostile_names_stay_text(app, tmp_path):
    first, second = HOSTILE[:2]
    nodes = [
        bnx.Node(first, HOSTILE, np.ones(6), description=first),
        bnx.Node(second, HOSTILE, np.eye(6), parents=[first]),
    ]
    upload(app, bnx.Network(nodes, first, first), tmp_path)
    assert [row["text"] for row in app.ask("within", "states", second)] == HOSTILE
    app.click(second)
    expect(app.table.get_by_role("columnheader")).to_have_text([first, *HOSTILE])
    app.click(first, first)
    app.click(second, "__proto__")
    expect(app.alert).to_contain_text(f"{first} = {first} and {second} = __proto__")
    app.tab("Evidence").click()
    expect(app.side).to_contain_text(f"{first} = {first}")
    app.choose_file({"name": f"{first}.bif", "mimeType": "text/plain", "buffer": b"}"})
    expect(app.alert.first).to_contain_text(f"{first}.bif")
    expect(app.page.locator("img")).to_have_count(0)


def test_a_long_table_is_paged_and_filtered_and_rare_states_are_not_zero(app, tmp_path):
    parents = [bnx.Node(name, range(8), [1] + [1e-6] * 6 + [0]) for name in "abcde"]
    table = np.random.default_rng(0).uniform(1, 2, (2, *[8] * 5))
    child = bnx.Node("child", ["x", "y"], table, parents=list("abcde"))
    upload(app, bnx.Network([*parents, child]), tmp_path)
    assert app.numbers("a") == ["100\N{MINUS SIGN}", *["0+"] * 6, "0"]
    app.click("child")
    app.button("Next rows").click()
    expect(app.side).to_contain_text("Rows 51 to 100 of 32,768")
    app.side.get_by_role("combobox", name="a", exact=True).select_option("7")
    expect(app.side).to_contain_text("Rows 1 to 50 of 4,096")
    expect(app.table.get_by_role("row").nth(1)).to_contain_text(
        f"70000{child.table[0, 7, 0, 0, 0, 0]:.3f}"
    )


def test_a_dense_grid_goes_on_with_loopy_bp_and_a_click_zooms_in(app, tmp_path):
    def cell(row, column):
        above = [f"{r},{c}" for r, c in [(row - 1, column), (row, column - 1)] if min(r, c) >= 0]
        return bnx.Node(f"{row},{column}", ["a", "b"], np.ones([2] * (1 + len(above))), above)

    upload(app, bnx.Network(cell(*place) for place in np.ndindex(30, 30)), tmp_path)
    expect(app.status).to_contain_text("Too large for exact inference")
    app.page.mouse.click(*app.pixel("15,15", "a"))
    app.painted()
    assert app.numbers("15,15") == ["50.0", "50.0"]
    app.click("15,15", "a")
    assert app.numbers("15,15") == ["✓", "0"]
    app.press("Reset")
    app.press("Settled")
    expect(app.status).to_contain_text("converged")
    with app.answered():
        app.drag(app.pixel("15,15"), 500, 0)
    app.click("15,15")
    assert app.pixel("15,15")[0] < app.side.bounding_box()["x"]


def test_alarm_is_readable_at_first_sight_and_takes_clicks(app):
    path = shared("networks/alarm.bif.gz")
    app.upload(path)
    assert min(float(row["size"].removesuffix("px")) for row in app.ask("rows", "numbers")) >= 9
    app.click("BP", "LOW")
    exact = bnx.infer(bnx.load(path), {"BP": "LOW"})
    assert app.shares("bars", "CO") == pytest.approx(np.asarray(exact["CO"]))


def test_a_menu_takes_the_arrow_keys_and_escape(app):
    app.button("Open").click()
    expect(app.page.get_by_role("menu")).to_be_focused()
    for key in "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp":
        app.page.keyboard.press(key)
    expect(app.page.get_by_role("menuitem", name="New network")).to_be_focused()
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_role("menu")).to_have_count(0)
    app.key("ArrowRight")
    expect(app.status).to_contain_text("step 1")
