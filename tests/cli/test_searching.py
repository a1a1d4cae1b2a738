import bnexplorer as bnx
from bnexplorer.cli import main


def test_a_search_with_every_option_and_a_doubtful_do(tmp_path, capsys):
    table = bnx.simulate(bnx.sample_model("sprinkler"), 2000, frame=True)
    table["mm, daily"] = (table["rain"] == "yes") * 5 + table.index % 40 / 10
    table.to_csv(cases := tmp_path / "cases.csv", index=False)
    fit = ["fit", str(cases), "-o", model := str(tmp_path / "a.bif")]
    options = "--score bdeu --max-parents 2 --resamples 5 --forbid cloudy,wet_grass -t wet_grass"
    named = ["--require", "rain,mm, daily", "--bins", "mm, daily=edges:2", "--tier", "mm, daily"]
    assert main([*fit, *options.split(), *named]) == 0
    out = capsys.readouterr().out
    assert "  rain -> mm, daily  link 100%, direction 100%" in out and "held-out" in out
    assert bnx.load(model)["mm, daily"].bins == (2,)
    assert main([*fit, "--average", "0.6", "--resamples", "5"]) == 0
    assert " -- " in capsys.readouterr().out
    assert main(["query", model, "--do", "cloudy=yes"]) == 0
    assert "the data cannot tell" in capsys.readouterr().err
    assert main([*fit, "--require", "rain"]) == 1
    assert "PARENT,CHILD" in capsys.readouterr().err
