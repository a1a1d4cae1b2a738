from pathlib import Path
from unittest.mock import Mock

import nbclient
import nbformat
import pytest
from bs4 import BeautifulSoup

import bnexplorer as bnx
from bnexplorer.ui.hosts import notebook as host
from bnexplorer.ui.library import from_folder

HOSTILE = "<img src=x onerror=alert(1)>"


def cells(value):
    html = BeautifulSoup(value._repr_mimebundle_()["text/html"], "html.parser")
    assert not html.find("img")
    return [cell.text for cell in html.find_all(["caption", "th", "td"])]


def test_tables_hold_the_numbers_and_keep_names_as_text():
    model = bnx.NaiveBayes(HOSTILE, [3, 1], {HOSTILE: [[1, 1], [0, 0]]})
    network = model.to_network()
    assert cells(model)[4:] == ["prior", "0.750", "0.250", HOSTILE, "0: 1, 1: 0", "0: 1, 1: 0"]
    beliefs = cells(bnx.infer(network, method="loopy"))
    assert "Exact beliefs (loopy BP" in beliefs[0] and beliefs[3:5] == [
        "class",
        "0: 0.750, 1: 0.250",
    ]
    scores = cells(bnx.score(network, [[-1, 0], [-1, 1]] * 5, "class"))
    assert (
        scores[3:7] == ["0", "0: 0.750, 1: 0.250", "1", "impossible"] and scores[-1] == "and 2 more"
    )
    assert network._repr_mimebundle_() == {"image/svg+xml": bnx.draw(network)}


@pytest.mark.parametrize(("name", "last"), [("teaching", "'yes': 0.003"), ("scoring", "accuracy")])
@pytest.mark.slow
def test_the_example_notebooks_run(name, last):
    notebook = nbformat.read(Path(__file__).parents[2] / "examples" / f"{name}.ipynb", 4)
    nbclient.execute(notebook)
    assert last in notebook.cells[-1].outputs[-1]["data"]["text/plain"]


def test_only_the_cell_that_held_the_scripts_loads_them_again(monkeypatch):
    shell, extension = Mock(), Mock()
    monkeypatch.setattr(host, "_shell", lambda: shell)
    monkeypatch.setattr(host, "extension", extension)
    monkeypatch.setattr(host, "is_loaded_in_notebook", lambda: extension.called)
    loads = []
    for cell in "first", "second", "first", "second":
        shell.get_parent.return_value = {"metadata": {"cellId": cell}}
        host.load_scripts()
        loads.append(extension.call_count)
    assert loads == [1, 1, 2, 2]


def test_a_folder_s_models_and_lessons_come_first(tmp_path):
    with pytest.raises(bnx.FormatError, match="no model or lesson"):
        from_folder(tmp_path)
    bnx.save(bnx.sample_model("sprinkler"), tmp_path / "lawn.xdsl")
    (tmp_path / "one.toml").write_text("title = 'T'\nmodel.sample = 'asia'\n[[step]]\ntext = 'x'")
    (tmp_path / "broken.bif").write_text("}")
    (tmp_path / "Data.csv").write_text("a,b\nyes,no\nno,no\n")
    bnx.save(bnx.Network(bnx.Node(f"n{n}", ["a"], [1]) for n in range(5001)), tmp_path / "a.bif")
    for week in 10, 2:
        bnx.save(bnx.sample_model("asia"), tmp_path / f"Week {week}.bif")
    library, (large, broken, table) = from_folder(tmp_path)
    assert "a.bif: A picture holds" in large and "broken.bif" in broken and "of cases" in table
    assert list(library.models)[:3] == ["lawn.xdsl", "Week 2.bif", "Week 10.bif"]
    assert library.scene(library.first).model.names[0] == "cloudy" and "asia" in library.models
    assert [lesson.title for lesson in library.lessons.values()][:2] == ["T", "Base rates"]


def test_the_documented_file_for_panel_serve(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    Path("my_course").mkdir()
    bnx.save(bnx.sample_model("sprinkler"), "my_course/lawn.bif")
    Path("my_course/broken.bif").write_text("}")
    exec(page.split("```python")[1].split("```")[0], scope := {})
    assert scope["library"].first == "lawn.bif" and "broken.bif" in capsys.readouterr().out
