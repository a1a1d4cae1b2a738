"""The answers to a lesson's questions."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from io import StringIO
from math import exp, isnan
from typing import Any

from ..engine.analysis.independence import d_separated, markov_blanket
from ..engine.errors import InvalidArgument
from ..engine.text.figures import percent
from ..engine.text.numerals import parse_number, without_percent
from ..engine.text.phrases import amount
from ..engine.textbook.outline import count
from ..formats.spreadsheets import marked
from ..scene import Scene
from ..scene.lessons import Bookmark, Question, Result
from .answer import Answer
from .solver import Solver

Guess = float | str | Sequence[str]

TOLERANCE = 0.05
"""As a share of the right number. What the engine counts must be met exactly."""
UNCHANGED = 1e-9

UP, DOWN, SAME = "It goes up", "It goes down", "It stays the same"
SEPARATED, CONNECTED = "They are independent", "They are dependent"
EXACT, WRONG = "It settles on the exact answer", "It settles on a wrong answer"
RESTLESS = "It does not settle"


def choices(question: Question) -> list[str]:
    """What a student picks from; nothing for a number or a set of nodes."""
    if question.kind == "likeliest":
        return list(question.reveal.network()[question.node].states)
    listed = {
        "direction": [UP, DOWN, SAME],
        "separated": [SEPARATED, CONNECTED],
        "outcome": [EXACT, WRONG, RESTLESS],
    }
    return listed.get(question.kind, [*question.choices])


def revealed(progress: Bookmark, guess: Guess) -> Scene:
    """The scene that shows the answer, with the guess marked against it."""
    question, solver = progress.step.question, Solver()
    assert question is not None
    before = solver.solve(progress.step.scene)
    after = solver.solve(question.reveal)
    if error := before.impossible or after.impossible:
        raise InvalidArgument(f"This question has no answer. {error}")

    facts = _facts(after, question)
    figures = {name: _figure(it) for name, it in facts.items() if not isinstance(it, list)}
    if question.state:
        then, now = (_belief(it, question)[question.state] for it in (before, after))
        exact = after.exact[question.node][question.state] if after.exact else None
        figures |= {
            "before": percent(then),
            "answer": percent(now),
            "exact": "unknown" if exact is None else percent(exact),
        }
    truth = facts.get(question.fact, question.answer)
    if question.kind == "probability":
        typed = typed_number(guess, is_probability=True)
        said, answer, right = f"{100 * typed:.6g}%", percent(now), _is_near(typed, now, question)
    elif question.kind == "direction":
        answer = SAME if abs(now - then) < UNCHANGED else UP if now > then else DOWN
        said, right = str(guess), guess == answer
    elif question.kind == "number":
        if not isinstance(truth, int | float):
            raise InvalidArgument("This question needs exact inference, which is too large here.")
        typed = typed_number(guess, is_probability=question.fact == "evidence")
        said, answer, right = _figure(typed, 6), _figure(truth), _is_near(typed, truth, question)
    elif question.kind == "nodes":
        assert isinstance(guess, Sequence) and isinstance(truth, Sequence)
        said, answer, right = _named(guess, after), _named(truth, after), {*guess} == {*truth}
    else:
        answers = _right_choices(question, after)
        said, answer, right = str(guess), " or ".join(answers), guess in answers
    result = Result(said, answer, right, {"answer": answer} | figures)
    is_last = progress.number == len(progress.lesson.steps) - 1
    results = {**progress.results, progress.number: result}
    return replace(progress, results=results, finished=progress.finished or is_last).scene()


def typed_number(guess: Guess, is_probability: bool) -> float:
    """A bare probability over 1 can only be in percent.

    >>> [typed_number(text, True) for text in ("0.25", "25 %", "25", "1/4", "0,25")]
    [0.25, 0.25, 0.25, 0.25, 0.25]
    """
    text, is_percent = without_percent(str(guess))
    top, slash, bottom = text.partition("/")
    # A probability has no thousands, and a count no fraction.
    numerator = parse_number(
        top, "," if "," in top and (is_probability or top.startswith("0")) else "."
    )
    denominator = parse_number(bottom, ".") if slash else 1
    if numerator is None or not denominator:
        raise InvalidArgument(
            f"Type a number, such as 0.25, 25% or 1/4, and not {str(guess)[:40]!r}."
        )
    number = numerator / denominator
    if is_percent or (is_probability and number > 1 and not slash):
        number /= 100
    if is_probability and not 0 <= number <= 1:
        raise InvalidArgument("A probability lies from 0 to 1, or from 0% to 100%.")
    return number


def standing(place: Bookmark) -> dict[str, Any]:
    """How far a student has come."""
    asked = sum(step.question is not None for step in place.lesson.steps)
    right = sum(result.right for result in place.results.values())
    words = f"{len(place.results)} of {asked} answered" if place.results else ""
    if place.finished:
        words = f"Finished, {right} of {asked} right" if asked else "Finished"
    return {"finished": place.finished, "words": words}


def answers_table(attempt: Bookmark) -> bytes:
    """A CSV file with a row for each question, answered or not."""
    rows = [["lesson", "part", "question", "your answer", "right answer", "mark"]]
    for number, step in enumerate(attempt.lesson.steps):
        if step.question:
            it = attempt.results.get(number)
            given = (
                [it.guess, it.answer, "right" if it.right else "wrong"]
                if it
                else ["", "", "not answered"]
            )
            rows.append(
                [attempt.lesson.title, str(number + 1), " ".join(step.question.ask.split()), *given]
            )
    csv.writer(text := StringIO()).writerows([*map(marked, row)] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _facts(answer: Answer, question: Question) -> dict[str, float | list[str]]:
    node = question.node
    facts = dict(answer.moment.snapshot.facts() if answer.moment else {})
    if answer.exact is not None:
        facts["evidence"] = exp(answer.inquiry.log_evidence or 0)
    if answer.choices:
        facts["expected_utility"] = answer.choices.best.expected_utility
        if question.fact == "information":
            facts["information"] = answer.choices.best.value_of_seeing(node, question.other)
    if node:
        facts["blanket"] = [*markov_blanket(answer.network, node)]
    return facts


def _belief(answer: Answer, question: Question) -> dict[str, float]:
    """The exact one, until the method has one of its own."""
    for beliefs in answer.beliefs, answer.exact:
        if beliefs and not isnan(sum(beliefs[question.node].values())):
            return dict(beliefs[question.node])
    raise InvalidArgument(f"This question has no answer, as {question.node!r} has no belief yet.")


def _is_near(typed: float, truth: float, question: Question) -> bool:
    share = question.tolerance
    if share is None:
        is_exact = isinstance(truth, int) or question.absolute_tolerance is not None
        share = 0 if is_exact else TOLERANCE
    allowed = max(share * abs(truth), question.absolute_tolerance or 0)
    return abs(typed - truth) <= allowed + UNCHANGED * abs(truth)


def _figure(number: float, digits: int = 4) -> str:
    return (
        count(number)
        if isinstance(number, int)
        else amount(number)
        if number >= 100
        else f"{number:.{digits}g}"
    )


def _named(nodes: Sequence[str], answer: Answer) -> str:
    numbers = sorted(set(answer.network.indices(nodes)))
    return ", ".join(answer.label(answer.network.names[number]) for number in numbers) or "None"


def _right_choices(question: Question, after: Answer) -> list[str]:
    if question.kind == "choice":
        return [str(question.answer)]
    if question.kind == "likeliest":
        belief = _belief(after, question)
        return [state for state in belief if belief[state] > max(belief.values()) - UNCHANGED]
    if question.kind == "separated":
        given, soft = after.inquiry.conditions()
        separated = d_separated(after.network, question.node, question.other, given, soft)
        return [SEPARATED if separated else CONNECTED]
    if after.exact is None:
        raise InvalidArgument("This question needs the exact beliefs, which are too large here.")
    if after.problem:
        return [RESTLESS]
    return [(WRONG if after.error else EXACT) if after.finished else RESTLESS]
