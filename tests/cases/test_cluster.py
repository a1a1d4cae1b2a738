"""On a real local cluster of two worker processes. The cases are synthetic."""

import os
import signal
import socket
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bnexplorer as bnx
from bnexplorer.cases.scoring import cluster
from bnexplorer.cli import main

distributed = pytest.importorskip("distributed")
dd = pytest.importorskip("dask.dataframe")

ASIA = bnx.sample_model("asia")
ROWS, FILES = 2400, 12
INDICES = bnx.simulate(ASIA, ROWS, blanks=0.3)
FRAME = pd.DataFrame(
    {"id": np.arange(ROWS)}
    | {node.name: np.array([*node.states, None])[INDICES[:, n]] for n, node in enumerate(ASIA)}
)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cases").mkdir()
    for number, rows in enumerate(np.split(np.arange(ROWS), FILES)):
        FRAME.iloc[rows].to_parquet(f"cases/part.{number}.parquet", index=False)


@pytest.fixture
def killed(client, tmp_path_factory):
    """Kills the worker that scores the sixth piece. Gives a check that this has happened."""
    notes = tmp_path_factory.mktemp("notes")

    def arm():
        from bnexplorer.engine.batch import Scorer

        score = Scorer.score

        def score_or_die(scorer, rows, read):
            for turn in range(6 if rows else 0):
                try:
                    with (notes / str(turn)).open("x") as note:
                        note.write(str(os.getpid()))
                except FileExistsError:
                    continue
                if turn == 5:
                    os.kill(os.getpid(), signal.SIGKILL)
                break
            return score(scorer, rows, read)

        Scorer.score = score_or_die

    client.wait_for_workers(2)
    before = set(client.run(os.getpid).values())
    client.run(arm)

    def check():
        victim = int((notes / "5").read_text())
        return victim in before and victim not in client.run(os.getpid).values()

    return check


def assert_same_rows(scored):
    expected = bnx.score(ASIA, INDICES, ["lung"])
    assert scored["id"].tolist() == list(range(ROWS))
    np.testing.assert_allclose(scored["P(lung=yes)"], expected["lung"][:, 0], atol=1e-12)
    np.testing.assert_allclose(scored["log_evidence"], expected.log_evidence, atol=1e-12)


def test_resamples_on_a_cluster_are_those_of_one_process(client):
    table = FRAME.dropna()
    there, here = (bnx.arc_confidence(table, 4, scheduler=it) for it in (client, None))
    assert there.votes == here.votes != {}


def score(client, output):
    return main(
        f"score asia cases -t lung -o {output} --scheduler {client.scheduler.address}".split()
    )


@pytest.mark.slow
def test_the_command_survives_a_killed_worker(client, folder, killed, capsys):
    assert score(client, "scored") == 0
    assert killed()
    assert "Scored 2,400 rows" in capsys.readouterr().err
    assert len(list(Path("scored").iterdir())) == FILES
    assert sorted(path.name for path in Path().iterdir()) == ["cases", "scored"]
    assert_same_rows(pd.read_parquet("scored"))


@pytest.mark.slow
def test_a_dask_frame_survives_a_killed_worker(client, killed):
    scored = bnx.score(ASIA, dd.from_pandas(FRAME, npartitions=FILES), ["lung"])
    assert isinstance(scored, dd.DataFrame)
    assert_same_rows(client.compute(scored).result())
    assert killed()


def test_the_cluster_can_write_one_file(client, folder):
    assert score(client, "scored.csv") == 0
    assert_same_rows(pd.read_csv("scored.csv"))
    assert sorted(path.name for path in Path().iterdir()) == ["cases", "scored.csv"]


def test_a_bad_cell_on_a_worker_is_placed_and_leaves_nothing(client, folder, capsys):
    FRAME[:2].assign(xray=["no", "maybe"]).to_parquet("cases/part.7.parquet", index=False)
    assert score(client, "scored") == 1
    place = "part.7.parquet, row 2 (counting from 1), column 'xray': 'maybe' is not a state"
    assert place in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["cases"]


def test_a_dask_frame_places_its_faults():
    with pytest.raises(bnx.UnknownName, match="No column names a node"):
        bnx.score(ASIA, dd.from_pandas(FRAME[["id"]], npartitions=2), ["lung"])
    frame = dd.from_pandas(pd.DataFrame({"xray": ["no", "no", "no", "maybe"]}), npartitions=2)
    with pytest.raises(bnx.UnknownName, match=r"Partition 1, row 1 .*'maybe'"):
        bnx.score(ASIA, frame, ["lung"], method="loopy").compute(scheduler="sync")


def test_a_scheduler_that_does_not_answer(folder, monkeypatch, capsys):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert main(["score", "asia", "cases", "-o", "out.csv", "--scheduler", address]) == 1
    assert f"No Dask scheduler answers at {address}" in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["cases"]
