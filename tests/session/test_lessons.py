import re
from pathlib import Path

import pytest

import bnexplorer as bnx
from bnexplorer.formats import read_scene
from bnexplorer.formats.scenes.lessons import sample_lessons
from bnexplorer.session import quiz
from bnexplorer.session.quiz import (
    CONNECTED,
    DOWN,
    EXACT,
    RESTLESS,
    SAME,
    SEPARATED,
    UP,
    WRONG,
)
from bnexplorer.session.solver import Solver

# What each lesson's text goes on to explain. Figures are closed forms or the reference data.
ANSWERS = {
    "base_rates": [f"{99 / 5094:.1%}", f"{0.99**2 / (0.99**2 + 999 * 0.05**2):.1%}"],
    "explaining_away": [SAME, DOWN, DOWN],
    "monty_hall": ["66.7%", "50.0%"],
    "d_separation": [CONNECTED, SEPARATED, CONNECTED],
    "messages": [SAME, UP, EXACT],
    "double_counting": [SAME, "93.6%", EXACT],
    "damping": [RESTLESS, WRONG],
    "seeing_and_doing": [UP, DOWN],
    "smoothing": ["0%", "94.9%", "20.7%"],
    "decoding": ["1", "1"],
}
HEAD = 'title = "T"\nmodel = { sample = "asia" }\n[[step]]\ntext = "x"\n'


@pytest.mark.parametrize("name", sample_lessons())
def test_each_lesson_plays_to_its_end(name):
    lesson, answers = sample_lessons()[name], []
    for number, step in enumerate(lesson.steps):
        scene = lesson.scene(number)
        assert Solver().solve(scene).beliefs is not None
        if step.question:
            guesses = quiz.choices(step.question) or [0.0, 1.0]
            results = [
                quiz.revealed(scene.view.lesson, guess).view.lesson.result for guess in guesses
            ]
            assert sum(result.right for result in results) <= 1
            assert "{" not in results[0].text
            answers.append(results[0].answer)
    assert answers == ANSWERS[name]


def test_the_documented_lesson_computes_its_answer():
    page = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    scene = read_scene(re.search(r"(?s)```toml\n(.*?)```", page)[1].encode(), "mine.toml")
    result = quiz.revealed(scene.view.lesson, 0.7).view.lesson.result
    assert (result.answer, result.right) == ("70.8%", True)
    assert result.text == "From 50.0% to 70.8%."


def test_a_lesson_can_hold_its_own_network():
    text = 'title = "T"\nbif = """\nvariable a { type discrete [2] {x, y}; }\n'
    text += 'probability (a) { table 0.25, 0.75; }"""\n[[step]]\ntext = "x"'
    assert read_scene(text.encode(), "a.toml").model["a"].table.tolist() == [0.25, 0.75]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = ", "not valid TOML"),
        ('title = "T"\n[[step]]\ntext = "x"', 'needs either a "model"'),
        (HEAD + 'scene = { findings = { lungs = "yes" } }', "Step 1: There is no node 'lungs'"),
        (HEAD + '[step.question]\nask = "?"', 'Step 1: .* needs a "node"'),
        (
            HEAD + '[step.question]\nask = "?"\nkind = "outcome"\nthen = "{before}"',
            "{before} is not",
        ),
        (HEAD + "txet = 1", r"unknown field `txet` - at `\$.step\[0\]`"),
    ],
)
def test_a_bad_lesson_is_explained(text, message):
    with pytest.raises(bnx.FormatError, match=message):
        read_scene(text.encode(), "a.toml")
