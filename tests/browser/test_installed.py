"""The package as a stranger gets it: built, and installed away from the checkout."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from playwright.sync_api import expect
from uv import find_uv_bin

from bnexplorer.session.library import built_in
from tests.browser.driver import ROOT, serving

pytestmark = pytest.mark.install

WITH_NUMPY_ALONE = """
import importlib.metadata, bnexplorer as bnx
print(*sorted(it.name for it in importlib.metadata.distributions()))
bnx.save(bnx.sample_model("asia"), "asia.xdsl")
asia = bnx.load("asia.xdsl")
print(bnx.score(asia, {"xray": ["yes", None]}, "lung")["lung"][:, 0].round(4))
print(bnx.score(asia, bnx.simulate(asia, 100_000, blanks=0.3), "lung")["lung"].shape)
"""


def output(*command, cwd):
    # Where pyenv provides the interpreters, it runs only those that this names.
    settings = os.environ | {"PYENV_VERSION": "3.11:3.13"}
    return subprocess.check_output(list(map(str, command)), cwd=cwd, env=settings, text=True)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """Made from the files as they stand, committed or not."""
    folder = tmp_path_factory.mktemp("sources")
    copy = shutil.copytree(
        ROOT, folder / "copy", ignore=shutil.ignore_patterns(".*", "dist", "node_modules")
    )
    shutil.copy(ROOT / ".gitignore", copy)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in ["init", "-q"], ["add", "."], ["commit", "-qm", "Copy", "--no-gpg-sign"]:
        output(*git, *arguments, cwd=copy)
    output(find_uv_bin(), "build", "-q", "--out-dir", folder, cwd=copy)  # by way of an sdist
    return {"wheel": next(folder.glob("*.whl")), "git": f"git+{copy.as_uri()}"}


def installed(folder, python, *requirements):
    """The folder of a fresh environment's programs."""
    uv = find_uv_bin()
    output(uv, "venv", "-q", "--no-python-downloads", "--python", python, ".venv", cwd=folder)
    output(uv, "pip", "install", "-q", "--python", ".venv", *requirements, cwd=folder)
    return folder / ".venv" / "bin"


def slow_table():
    """EM takes many seconds on it."""
    cells = np.random.default_rng(0).choice(["a", "b", "c", "", "", "", "", ""], (20_000, 60))
    return "\n".join(map(",".join, [[f"x{n}" for n in range(60)], *cells.tolist()]))


@pytest.mark.parametrize(("python", "source"), [("3.11", "git"), ("3.13", "wheel")])
def test_the_app_starts_with_its_samples_lessons_and_scripts(
    python, source, sources, visit, tmp_path
):
    programs = installed(tmp_path, python, sources[source])
    command = programs / "bnexplorer"
    assert output(programs / "python", "-V", cwd=tmp_path).startswith(f"Python {python}.")
    assert "0.4887" in output(command, "query", "asia", "-e", "xray=yes", "--json", cwd=tmp_path)
    output(command, "simulate", "asia", "--rows", 50, "-o", "cases.csv", cwd=tmp_path)

    with serving([command, "serve", "--no-browser"], cwd=tmp_path) as (address, _):
        app = visit(address)
        app.click("xray", "yes")
        assert app.numbers("lung") == ["48.9", "51.1"]
        app.button("Play").click()
        expect(app.status).to_contain_text("converged")

        app.open_tab("Cases")
        with app.page.expect_file_chooser() as chooser:
            app.button("Load a table…").click()
        chooser.value.set_files(tmp_path / "cases.csv")
        app.button("Score").click()
        expect(app.side).to_contain_text("Accuracy")

        # Bokeh 3.10 would run this on a thread that holds the page still until it is done.
        (tmp_path / "slow.csv").write_text(slow_table())
        app.upload(tmp_path / "slow.csv")
        app.page.get_by_label("Structure").select_option("Tree-augmented")
        app.button("Learn").click()
        app.button("Cancel").click()
        expect(app.alert).to_contain_text("Cancelled")

        library = built_in()
        app.button("Open").click()
        for offer in library.models.values():
            expect(
                app.page.get_by_role("menuitem", name=offer.scene.title, exact=True)
            ).to_have_count(1)
        app.page.keyboard.press("Escape")
        app.sample("Spam filter")
        with app.answered():
            app.page.get_by_role("slider", name="Alpha").press("End")
        app.open_tab("Lessons")
        expect(app.side.get_by_role("button")).to_have_count(len(library.lessons))
        app.press("Explaining away")
        expect(app.page.get_by_role("region", name="Lesson")).to_contain_text("Explaining away")


@pytest.mark.parametrize("python", ["3.11", "3.13"])
def test_the_engine_needs_only_numpy(python, sources, tmp_path):
    programs = installed(tmp_path, python, "--no-deps", sources["wheel"], "numpy")
    assert output(programs / "python", "-c", WITH_NUMPY_ALONE, cwd=tmp_path).splitlines() == [
        "bnexplorer numpy",
        "[0.4887 0.055 ]",
        "(100000, 2)",
    ]
