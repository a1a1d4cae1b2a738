"""Heavy work on a shared server waits, is refused, and stops when it is told to."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import bnexplorer as bnx
from bnexplorer.engine.oversight import Stopped, check_in, overseen
from bnexplorer.formats import read_scene
from bnexplorer.ui.hosts.memory import Budget


def with_room(nbytes):
    return Budget(psutil.Process().memory_info().rss + nbytes)


def noisy_or(causes):
    states = '<state id="y"/><state id="n"/>'
    names = [f"c{it}" for it in range(causes)]
    roots = (f'<cpt id="{it}">{states}<probabilities>.1 .9</probabilities></cpt>' for it in names)
    return (
        f'<smile version="1.0" id="n"><nodes>{"".join(roots)}<noisymax id="e">{states}'
        f"<parents>{' '.join(names)}</parents><strengths>{'0 1 ' * causes}</strengths>"
        f"<parameters>{'.5 .5 0 1 ' * causes}.01 .99</parameters></noisymax></nodes></smile>"
    ).encode()


def test_a_small_file_of_large_tables_is_refused_before_they_are_made():
    with with_room(300e6).share():
        with pytest.raises(Stopped, match="needs about 805 MB"):
            read_scene(noisy_or(23), "a.xdsl")
        network = read_scene(noisy_or(20), "a.xdsl").model
        with pytest.raises(Stopped, match="cannot spare"):
            bnx.LoopyBP(network)


def test_light_work_is_never_refused():
    with Budget(1).share():
        assert bnx.infer(bnx.sample_model("asia"))["smoke"]["yes"] == pytest.approx(0.5)


def test_a_second_job_waits_for_the_first():
    budget, order, waiting = with_room(3e9), [], threading.Event()

    def second():
        with overseen(lambda nbytes: nbytes or waiting.set()), budget.share():
            check_in(2e9)
            order.append("second")

    with ThreadPoolExecutor() as pool, budget.share():
        check_in(2e9)
        pool.submit(second)
        assert waiting.wait(60)
        order.append("first")
    assert order == ["first", "second"]


def test_learning_a_tree_checks_in_before_it_has_all_the_pairs():
    random = np.random.default_rng(0)
    table = {f"c{it}": [f"s{n}" for n in random.integers(9, size=300)] for it in range(5)}
    calls = []

    def overseer(nbytes):
        if len(calls) == len(table) + 3:
            raise Stopped
        calls.append(nbytes)

    with overseen(overseer), pytest.raises(Stopped) as stop:
        bnx.learn(table, "c0", "tan")
    assert "pairwise_information" in [entry.name for entry in stop.traceback]
