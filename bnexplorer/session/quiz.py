"""The answers to a lesson's questions."""

import re
from dataclasses import replace

from ..engine.analysis.independence import d_separated
from ..engine.errors import InvalidArgument
from ..engine.text.figures import percent
from ..scene import Scene
from ..scene.lessons import Bookmark, Question, Result
from .answer import Answer
from .solver import Solver

NEAR_ENOUGH = 0.05
UNCHANGED = 1e-9

UP, DOWN, SAME = "It goes up", "It goes down", "It stays the same"
SEPARATED, CONNECTED = "They are independent", "They are dependent"
EXACT, WRONG = "It settles on the exact answer", "It settles on a wrong answer"
RESTLESS = "It does not settle"


def choices(question: Question) -> list[str]:
    """What a student picks from; nothing for a probability."""
    if question.kind == "likeliest":
        return list(question.reveal.network()[question.node].states)
    listed = {
        "direction": [UP, DOWN, SAME],
        "separated": [SEPARATED, CONNECTED],
        "outcome": [EXACT, WRONG, RESTLESS],
    }
    return listed.get(question.kind, [])


def revealed(progress: Bookmark, guess: float | str) -> Scene:
    """The scene that shows the answer, with the guess marked against it."""
    question, solver = progress.step.question, Solver()
    assert question is not None
    before = solver.solve(progress.step.scene)
    after = solver.solve(question.reveal)
    if error := before.impossible or after.impossible:
        raise InvalidArgument(f"This question has no answer. {error}")

    figures = {}
    if question.state:
        assert before.beliefs is not None and after.beliefs is not None
        then, now = (it[question.node][question.state] for it in (before.beliefs, after.beliefs))
        exact = (
            "unknown"
            if after.exact is None
            else percent(after.exact[question.node][question.state])
        )
        figures = {"before": percent(then), "answer": percent(now), "exact": exact}
    if question.kind == "probability":
        answer, right = figures["answer"], abs(float(guess) - now) <= NEAR_ENOUGH
        guess = f"{float(guess):.0%}"
    elif question.kind == "direction":
        answer = SAME if abs(now - then) < UNCHANGED else UP if now > then else DOWN
        right = guess == answer
    else:
        answers = _right_choices(question, after)
        answer, right = " or ".join(answers), guess in answers
    figures.setdefault("answer", answer)
    text = re.sub(r"\{(\w+)\}", lambda match: figures[match[1]], question.then)
    results = {**progress.results, progress.number: Result(str(guess), answer, right, text)}
    return replace(progress, results=results).scene()


def _right_choices(question: Question, after: Answer) -> list[str]:
    if question.kind == "likeliest":
        assert after.beliefs is not None
        belief = after.beliefs[question.node]
        return [state for state in belief if belief[state] > max(belief.values()) - UNCHANGED]
    if question.kind == "separated":
        given, soft = after.inquiry.conditions()
        separated = d_separated(after.network, question.node, question.other, given, soft)
        return [SEPARATED if separated else CONNECTED]
    if after.exact is None:
        raise InvalidArgument("This question needs the exact beliefs, which are too large here.")
    return [(WRONG if after.error else EXACT) if after.finished else RESTLESS]
