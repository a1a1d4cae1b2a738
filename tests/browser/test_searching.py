from playwright.sync_api import expect


def test_arcs_are_found_replayed_and_ruled_on(app):
    app.sample("Sprinkler")
    app.open_tab("Cases")
    app.button("Simulate one").click()
    app.side.get_by_text("Options for learning").click()
    app.side.get_by_label("Parents").fill("1")
    app.button("Learn").click()
    expect(app.side).to_contain_text("Found 3 arcs")
    app.side.get_by_label("Parents").fill("")
    app.button("Learn").click()
    expect(app.side).to_contain_text("Found 4 arcs")
    expect(app.page.get_by_text("either direction")).to_be_visible()
    app.side.get_by_role("checkbox", name="0 missing").check()
    app.click_arc("rain", "wet_grass")
    app.button("Forbid").click()
    place = app.pixel("rain")
    app.button("Learn").click()
    expect(app.side).not_to_contain_text("Press Learn")
    expect(app.side).to_contain_text("Forbidden: Rain")
    assert app.pixel("rain") == place
