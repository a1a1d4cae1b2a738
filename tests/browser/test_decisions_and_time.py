from playwright.sync_api import expect

MINUS = "\N{MINUS SIGN}"


def test_an_option_is_taken_and_a_slider_finds_the_flip(app):
    app.sample("Oil wildcatter")
    assert app.numbers("test") == ["22.5", "20"]
    app.click("test", "yes")
    app.click("result", "diffuse")
    assert app.numbers("drill") == [f"{MINUS}40.49", f"{MINUS}10"]
    app.open_tab("Edit")
    app.click("profit")
    app.page.get_by_label("U(dry, yes)").click()
    expect(app.side).to_contain_text("The best choice flips")
    app.page.keyboard.type("-10\n")
    expect(app.status).to_contain_text("Expected utility 3.41")


def test_findings_over_time_outlive_a_reload(app):
    app.sample("Rainy days")
    for index in 0, 1:
        app.press(f"Umbrella in slice {index}")
    assert app.numbers("rain[1]") == ["88.3", "11.7"]
    expect(app.side.get_by_role("img", name="Belief by slice")).to_be_visible()
    with app.answered():
        app.page.get_by_label("Unrolled").check()
    assert app.numbers("rain[2]") == ["65.3", "34.7"]
    app.page.reload()
    expect(app.button("Umbrella in slice 1")).to_have_text("yes")
    expect(app.page.get_by_label("Unrolled")).to_be_checked()
