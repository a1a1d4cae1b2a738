from playwright.sync_api import expect


def choose(app, title):
    with app.answered():
        app.page.get_by_label("Other methods").select_option(label=title)


def test_an_order_is_clicked_stepped_and_undone(app):
    app.click("xray", "yes")
    choose(app, "Variable elimination")
    app.click("lung")
    app.press("Eliminate")
    app.click("smoke")
    app.press("Step")
    expect(app.side).to_contain_text("0.5 × 0.1 = 0.05")
    app.press("Run")
    assert app.numbers("lung") == ["48.9", "51.1"]
    app.press("Undo last change")
    expect(app.status).not_to_contain_text("Exact")


def test_a_clique_tree_and_a_trapped_chain(app):
    app.click("xray", "yes")
    choose(app, "Junction tree")
    app.press("Run")
    expect(app.status).to_contain_text("Exact")
    choose(app, "Gibbs sampling")
    app.press("Run")
    expect(app.side).to_contain_text("The table of TB or cancer has zeros")
    assert all(text.endswith("?") for text in app.numbers("lung"))
    assert "?" not in "".join(app.numbers("xray"))


def test_samples_give_the_same_picture_after_a_reload(app):
    choose(app, "Likelihood weighting")
    app.press("1,000")
    before = app.numbers("bronc")
    assert abs(float(before[0]) - 45) < 6
    app.page.reload()
    expect(app.status).to_contain_text("1,000 samples")
    app.painted()
    assert app.numbers("bronc") == before


def test_homework_with_a_formula_a_set_of_nodes_and_a_download(app):
    app.open_tab("Lessons")
    app.press("Variable elimination")
    lesson = app.page.get_by_role("region", name="Lesson")
    expect(lesson.locator("math msup")).to_be_visible()
    lesson.get_by_label("Abnormal X-ray").check()
    app.press("Reveal")
    app.press("Next")
    app.press("Previous")
    expect(lesson).to_contain_text("Abnormal X-ray.Well predicted.")
    with app.page.expect_download() as download:
        app.button("Download my answers").click()
    assert "Abnormal X-ray,Abnormal X-ray,right" in download.value.path().read_text("utf-8")
