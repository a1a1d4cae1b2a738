import tracemalloc
from random import Random

import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.engine.methods.loopy import LoopyStepper
from bnexplorer.session import timeline
from bnexplorer.session.timeline import Timeline

CAR, EVIDENCE = bnx.sample_model("car_trouble"), {"starts": "no", "radio": "silent"}


@pytest.mark.parametrize("schedule", ["synchronous", "sequential", "residual"])
def test_a_moment_is_the_same_in_any_order_of_visits(schedule, monkeypatch):
    monkeypatch.setattr(timeline, "HISTORY_BYTES", 1)
    line, random = (
        Timeline(LoopyStepper(CAR, EVIDENCE, damping=0.5, schedule=schedule), None),
        Random(0),
    )
    for _ in range(12):
        step, sent = random.randrange(6), random.choice([0, 0, 1, 7])
        loopy = bnx.LoopyBP(CAR, EVIDENCE, 0.5, schedule)
        for _ in range(step):
            loopy.step()
        messages = [loopy.send() for _ in range(sent)]
        moment = line.moment(step, sent, by_part=random.random() < 0.5)
        assert np.array_equal(moment.beliefs.flat, loopy.beliefs().flat)
        if sent:
            assert moment.snapshot.message == messages[-1]
            assert next(moment.snapshot.news()).size == pytest.approx(messages[-1].change)


def test_history_is_bounded(monkeypatch):
    monkeypatch.setattr(timeline, "HISTORY_BYTES", 100_000)
    line = Timeline(LoopyStepper(CAR, EVIDENCE, damping=0.9), bnx.infer(CAR, EVIDENCE))
    tracemalloc.start()
    moment = line.moment(2000, 0, by_part=False)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 1_500_000 < 2000 * moment.snapshot.messages.logs.nbytes
    assert len(moment.records) == timeline.CHARTED_STEPS + 1


def test_a_step_too_far_away_is_refused(monkeypatch):
    monkeypatch.setattr(timeline, "SECONDS_TO_REACH", -1)
    with pytest.raises(bnx.TooLarge, match="Step 5 is over the limit"):
        Timeline(LoopyStepper(CAR, None), None).moment(5, 0, by_part=False)
