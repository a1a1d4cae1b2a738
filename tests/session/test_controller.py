import asyncio
from threading import Event

import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.engine.classifier import Smoothing
from bnexplorer.formats.samples import find_sample
from bnexplorer.scene import Scene
from bnexplorer.session import solver, wording
from bnexplorer.session.controller import Controller
from bnexplorer.session.solver import Solver
from bnexplorer.ui.hosts.threads import ThreadedHost


def sample_scene(name):
    return find_sample(name).scene()


ASIA = sample_scene("asia").toggled("dysp", "yes")


def showing(scene, solver=None):
    controller = Controller(scene, solver, host=ThreadedHost())
    controller.show(scene)
    return controller


class HeldSolver(Solver):
    """Finishes nothing until the event loop says so, which it could not if it were blocked."""

    def __init__(self):
        super().__init__()
        self.started, self.released, self.solved = Event(), Event(), []

    def solve(self, scene):
        self.started.set()
        assert self.released.wait(30)
        self.solved.append(scene)
        return super().solve(scene)


def overtake(first, *later):
    """The scenes solved and those shown, when `later` ones come while `first` is being solved."""
    held, shown = HeldSolver(), []
    controller = Controller(first, held, host=ThreadedHost())
    controller.watch(lambda: controller.answer and shown.append(controller.answer.scene))

    async def visit():
        controller.show(first)
        await asyncio.to_thread(held.started.wait, 30)
        for scene in later:
            controller.show(scene)
        held.released.set()
        while controller.busy:
            await asyncio.sleep(0)

    asyncio.run(visit())
    return held.solved, shown


def test_an_answer_to_old_findings_is_dropped_and_scenes_between_are_skipped():
    last = ASIA.toggled("smoke", "no")
    assert overtake(ASIA, ASIA.toggled("smoke", "yes"), last) == ([ASIA, last], [last])


def test_answers_keep_coming_while_a_slider_outruns_them():
    first = sample_scene("spam_counts")
    last = first.with_smoothing(Smoothing(5))
    assert overtake(first, last)[1] == [first, last]


def test_a_slow_model_does_not_replace_one_opened_after_it():
    controller, released = showing(ASIA), Event()

    def slow():
        assert released.wait(30)
        return sample_scene("burglary")

    async def visit():
        controller.open(slow)
        controller.open(lambda: sample_scene("sprinkler"))
        while controller.busy:
            await asyncio.sleep(0)
        released.set()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    asyncio.run(visit())
    assert controller.answer.scene.title == "Sprinkler"


def test_a_step_gives_the_same_beliefs_however_it_was_reached():
    controller = showing(ASIA)
    loopy = bnx.LoopyBP(ASIA.model, ASIA.findings)
    loopy.step()
    loopy.step()
    controller.step()
    controller.step()
    assert np.array_equal(controller.answer.beliefs.flat, loopy.beliefs().flat)
    controller.run()
    assert controller.answer.finished
    controller.show(controller.scene.at_step(2))
    assert np.array_equal(controller.answer.beliefs.flat, loopy.beliefs().flat)


def test_step_goes_on_from_the_end_of_a_run():
    controller = showing(ASIA)
    controller.run()
    steps = controller.answer.step
    controller.step()
    assert controller.answer.step == steps + 1 > 2


def test_play_waits_for_each_frame_and_stops_at_convergence():
    controller = showing(ASIA)
    controller.play()
    drawn = controller.frame
    controller.tick(drawn)
    controller.tick(drawn)
    assert controller.answer.step == 1
    for _ in range(100):
        controller.tick(controller.frame)
    assert controller.answer.finished and not controller.playing
    assert controller.answer.step < 100


def test_a_network_too_large_for_exact_inference_goes_on_and_says_so():
    scene = sample_scene("car_trouble")
    controller = showing(scene, Solver(memory_limit=100))
    answer = controller.answer
    assert answer.exact is None and answer.finished
    assert answer.beliefs.flat == pytest.approx(bnx.infer(scene.model, method="loopy").flat)
    assert wording.status(answer).startswith("Too large for exact inference")


@pytest.mark.parametrize("method", ["exact", "loopy"])
@pytest.mark.parametrize("limit", [100, 10**8])
def test_a_contradiction_gives_no_beliefs_and_can_be_undone(method, limit):
    scene = ASIA.toggled("tub", "yes").with_method(method)
    controller = showing(scene, Solver(memory_limit=limit))
    controller.change(scene.toggled("either", "no"))
    controller.run()
    assert controller.answer.beliefs is None
    assert set(controller.answer.impossible.findings) == {"tub", "either"}
    controller.undo()
    controller.undo()
    assert controller.answer.scene.findings == scene.findings
    assert controller.answer.beliefs["tub"]["yes"] == 1


def test_a_refused_scene_leaves_the_page_as_it_was():
    controller = showing(ASIA)
    controller.show(ASIA.toggled("smoke", "maybe"))
    assert "no state 'maybe'" in controller.notice
    assert controller.scene is controller.answer.scene is ASIA


def test_a_model_with_too_many_nodes_is_refused_with_the_limit():
    controller = showing(ASIA)
    nodes = (bnx.Node(f"n{i}", ["a"], [1]) for i in range(solver.MOST_NODES + 1))
    controller.open(lambda: Scene(bnx.Network(nodes)))
    assert "up to 5,000 nodes" in controller.notice
    assert controller.scene is ASIA


def test_an_unexpected_failure_is_logged_and_told_without_a_traceback(caplog):
    controller = showing(ASIA)
    controller.open(lambda: 1 / 0)
    assert "ZeroDivisionError" in controller.notice and "Traceback" in caplog.text
    assert controller.scene is ASIA and not controller.busy


def test_a_drag_is_one_undo_entry_and_so_is_play():
    controller = showing(sample_scene("spam_counts"))
    for alpha, gesture in [(1, "first"), (2, "first"), (3, "second")]:
        controller.change(controller.scene.with_smoothing(Smoothing(alpha)), gesture)
    controller.play()
    controller.tick(controller.frame)
    alphas = []
    for move in [controller.undo] * 4 + [controller.redo] * 3:
        move()
        alphas.append(controller.answer.scene.query.smoothing.alpha)
    assert alphas == [3, 2, 0, 0, 2, 3, 3]


def test_opening_a_model_can_be_undone_but_few_models_are_kept():
    controller = showing(ASIA)
    controller.open(lambda: sample_scene("burglary"))
    controller.undo()
    assert controller.answer.scene is ASIA
    for _ in range(6):
        controller.open(lambda: sample_scene("burglary"))
    assert len(controller.history.earlier) == 3


def test_a_watcher_that_fails_once_does_not_stop_the_solving():
    controller, failures = showing(ASIA), [ZeroDivisionError()]

    def watcher():
        if failures and controller.answer.step == 1:
            raise failures.pop()

    async def visit():
        for step in 1, 2:
            controller.show(ASIA.at_step(step))
        await controller.host.finished()

    controller.watch(watcher)
    asyncio.run(visit())
    assert (failures, controller.answer.step, controller.solving) == ([], 2, False)
