import re
from html.parser import HTMLParser

import pytest

import bnexplorer as bnx
from bnexplorer.cli import main
from bnexplorer.formats import load_scene
from tests.shared import shared

CASES = """<cases><case name="Wet"><evidence node="wet_grass" state="yes"/></case>
<case name="Odd"><evidence node="rain" state="perhaps"/></case></cases><extensions>"""


def test_sensitivity(capsys):
    assert main(["sensitivity", "sprinkler", "-t", "rain=yes", "--goal", "0.6"]) == 0
    out = capsys.readouterr().out
    assert re.search(r"cloudy +0.28 +20.0% +80.0%", out)
    assert "change P(cloudy = yes) from 0.5 to 0.666667" in out
    assert main(["sensitivity", "sprinkler", "-t", "rain", "--csv", "entries"]) == 0
    assert capsys.readouterr().out.splitlines()[1].startswith("cloudy,yes,,0.5,0.6")


def test_genie_s_cases_arrive_as_scenarios_and_more_are_added(tmp_path, capsys):
    bnx.save(bnx.sample_model("sprinkler"), path := tmp_path / "a.xdsl")
    path.write_text(path.read_text("utf-8").replace("<extensions>", CASES), "utf-8")
    more = ["--add", "Dry", "--do", "wet_grass=no", "-o", str(saved := tmp_path / "a.json")]
    assert main(["scenarios", str(path), "-t", "rain", *more]) == 0
    out, err = capsys.readouterr()
    assert re.search(r"Wet +70.8% +29.2%\n +Dry +50.0%", out) and "'Odd'" in err
    assert [*load_scene(saved).view.scenarios] == ["Wet", "Dry"]


@pytest.mark.parametrize("sample", ["asia", "oil_wildcatter", "rainy_days", "spam_counts"])
def test_a_report_of_each_kind_of_model(sample, tmp_path):
    path = tmp_path / "a.html"
    assert main(["report", sample, "-o", str(path)]) == 0
    page = path.read_text("utf-8")
    assert page.count("<svg") == 1 and page.count("<h3>") >= len(bnx.sample_model(sample))


def test_a_report_keeps_text_as_text_and_tells_of_the_learning(tmp_path):
    name = "<script>alert(1)</script><figure></figure>"
    table = {name: [name, "b"] * 30, "<img src=x>": ["c", "d"] * 30}
    network = bnx.learn(table).network.replace(name=name, description=name)
    bnx.report(network, path := tmp_path / "a.html", scenarios={name: {name: name}})
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.feed(page := path.read_text("utf-8"))
    assert {"script", "img"}.isdisjoint(tags) and tags.count("svg") == 1
    assert "2 tables came from 60 cases" in page


@pytest.mark.parametrize("name", ["net/hugin_experience.net", "dne/netica4_airid_levels.dne"])
def test_other_programs_experience_is_used_and_written_back(name, tmp_path):
    network = bnx.load(source := shared(f"formats/{name}"))
    cases, fitted = tmp_path / "cases.csv", tmp_path / source.name
    assert main(["simulate", str(source), "-n", "20", "-o", str(cases)]) == 0
    assert main(["fit", str(source), str(cases), "--experience", "stored", "-o", str(fitted)]) == 0
    node = next(it for it in network if it.experience is not None)
    assert bnx.load(fitted)[node.name].experience.sum() == pytest.approx(node.experience.sum() + 20)
