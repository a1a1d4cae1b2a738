from playwright.sync_api import expect


def test_a_goal_a_scenario_and_a_report(app):
    app.click("xray", "yes")
    app.click("lung")
    app.press("Influence")
    app.press("Table entries")
    app.side.get_by_label("Bring it to").fill("80")
    app.page.keyboard.press("Enter")
    app.press("Make this change")
    assert app.numbers("lung") == ["80.0", "20.0"]
    app.open_tab("Evidence")
    app.side.get_by_label("Name of the scenario").fill("<b>Scan")
    app.press("Keep")
    expect(app.side.get_by_role("table").first).to_contain_text("<b>Scan")
    assert "&lt;b&gt;Scan" in app.download("Download a report").path().read_text("utf-8")
