import re
from pathlib import Path

import pytest

import bnexplorer as bnx
from bnexplorer.formats import read_scene
from bnexplorer.formats.scenes.lessons import read_lesson, sample_lessons
from bnexplorer.formats.scenes.prose import placeholders, prose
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
    "elimination": ["Abnormal X-ray", "Lung cancer, Bronchitis", "32"],
    "junction_trees": ["2", "1", "So that news of that node can reach all of them", "10"],
    "rejection": [pytest.approx(521, abs=70), "They shrink to about a tenth", "0"],
    "weighting": ["0.0005", "Under 100", "10,000"],
    "gibbs": ["Earthquake, Alarm rings", "Gibbs sampling", "Never"],
    "deciding": ["70", "leave", "More than 70"],
    "value_of_a_test": ["35", "no", "12.5"],
    "learning_arcs": ["1", "No, never"],
    "tracking": [UP, "50.0%"],
    "messages": [SAME, UP, EXACT],
    "double_counting": [SAME, "93.6%", EXACT],
    "damping": [RESTLESS, WRONG],
    "seeing_and_doing": [UP, DOWN],
    "smoothing": ["0%", "94.9%", "20.7%"],
    "decoding": ["1", "1"],
}
HEAD = 'title = "T"\nmodel = { sample = "asia" }\n[[step]]\ntext = "x"\n'
ASK = '[step.question]\nask = "?"\n'
LUNG = 'node = "lung"\nstate = "yes"\n'


@pytest.mark.parametrize("name", sample_lessons())
def test_each_lesson_plays_to_its_end(name):
    lesson, answers = sample_lessons()[name], []
    assert read_lesson(lesson.source.encode()).warning == ""
    for number, step in enumerate(lesson.steps):
        scene = lesson.scene(number)
        assert Solver().solve(scene).beliefs is not None
        if step.question:
            typed = [[]] if step.question.kind == "nodes" else [0.0, 1.0]
            guesses = quiz.choices(step.question) or typed
            results = [
                quiz.revealed(scene.view.lesson, guess).view.lesson.result for guess in guesses
            ]
            assert sum(result.right for result in results) <= 1
            assert {*placeholders(step.question.then)} <= {*results[0].figures}
            answers.append(results[0].answer)
    if name == "rejection":
        answers[0] = int(answers[0])
    assert answers == ANSWERS[name]


def test_the_documented_lesson_computes_its_answer():
    page = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    scene = read_scene(re.search(r"(?s)```toml\n(.*?)```", page)[1].encode(), "mine.toml")
    result = quiz.revealed(scene.view.lesson, 0.7).view.lesson.result
    assert (result.answer, result.right) == ("70.8%", True)
    then = scene.view.lesson.step.question.then
    assert prose(then, result.figures) == [["p", {}, "From 50.0% to 70.8%."]]


def test_a_lesson_can_hold_its_own_network():
    text = 'title = "T"\nbif = """\nvariable a { type discrete [2] {x, y}; }\n'
    text += 'probability (a) { table 0.25, 0.75; }"""\n[[step]]\ntext = "x"'
    assert read_scene(text.encode(), "a.toml").model["a"].table.tolist() == [0.25, 0.75]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = ", "not valid TOML"),
        ('title = "T"\n[[step]]\ntext = "x"', 'needs either a "model"'),
        (HEAD + 'scene = { findings = { lungs = "yes" } }', "Line 5, step 1: .* 'lungs'.*'lung'"),
        (HEAD + '[step.question]\nask = "?"', 'Line 5, step 1: .* needs a "node"'),
        (
            HEAD + '[step.question]\nask = "?"\nkind = "outcome"\nthen = "{before}"',
            "{before} is not",
        ),
        (HEAD + "txet = 1", "Line 5, step 1: .*txet.*text"),
        (HEAD + "scene = { findings = { lung = true } }", "Line 5, step 1: .*'yes', 'no'"),
        (HEAD + 'scene = { method = "gibs" }', "Line 5, step 1: .*'gibbs'"),
        (HEAD + ASK + 'kind = "numbr"', "Line 7, step 1: .*'number'"),
        (
            HEAD + ASK + 'kind = "number"\nfact = "width"',
            "Line 8, step 1: .*from 'evidence'",
        ),
        (HEAD + ASK + 'kind = "number"\nanswer = 1\ntolerance = 5', "Line 9, .*write 0.05"),
        (HEAD + ASK + 'kind = "choice"\nchoices = ["a"]\nanswer = "b"', "Line 9, .*not a choice"),
        (
            HEAD + ASK + LUNG + 'reveal.findings = { lung = "yes", either = "no" }',
            "Line 9, step 1: These findings cannot all be true",
        ),
    ],
)
def test_a_bad_lesson_is_explained(text, message):
    with pytest.raises(bnx.FormatError, match=message):
        read_scene(text.encode(), "a.toml")


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        (LUNG, ["5.5%", "0.055", "5.7", "11/200", "0,055"], ["0", "5.9%", "0.55"]),
        (LUNG + "tolerance = 0.2", ["6.5%"], ["6.7%"]),
        (LUNG + "absolute_tolerance = 0.05", ["1%", "10%"], ["11%"]),
        ('kind = "number"\nanswer = 2000', ["2,050", "2e3"], ["2101", "2"]),
        ('kind = "nodes"\nanswer = ["tub", "lung"]', [["lung", "tub"]], [[], ["lung"]]),
    ],
)
def test_marking(question, right, wrong):
    place = read_scene((HEAD + ASK + question).encode(), "a.toml").view.lesson
    marks = [quiz.revealed(place, guess).view.lesson.result.right for guess in right + wrong]
    assert marks == [True] * len(right) + [False] * len(wrong)


def test_a_contradiction_without_a_question_is_pointed_out_unless_it_is_meant():
    text = HEAD + 'scene.findings = { lung = "yes", either = "no" }\n'
    assert read_lesson(text.encode()).warning.startswith("Line 5, step 1: These findings")
    assert read_lesson(text.encode() + b"contradiction = true").warning == ""


def test_text_has_emphasis_lists_and_formulas():
    assert prose("- *a*") == [["ul", {}, ["li", {}, ["em", {}, "a"]]]]
    assert "msup" in str(prose("$2^w$"))
    assert prose("{answer}", {"answer": "*a*"}) == [["p", {}, "*a*"]]


@pytest.mark.parametrize(
    "text", ["<b onclick=x>a</b>", "[a](javascript:x)", "![](x)", "$5 or $10", "2*3*4", "a_b_c"]
)
def test_other_markup_stays_text(text):
    assert prose(text) == [["p", {}, text]]


def test_a_formula_cannot_link():
    assert "javascript" not in str(prose(r"$\href{javascript:x}{a}$"))
