"""Lessons as TOML files, whose steps hold the entries of the scene format."""

import tomllib
from dataclasses import replace
from functools import cache
from typing import Annotated, Any

from msgspec import UNSET, Meta, field, inspect, structs

from ...engine.analysis.interventions import with_interventions_named
from ...engine.decisions import decide, value_of_information
from ...engine.errors import (
    BNExplorerError,
    FormatError,
    ImpossibleEvidence,
    TooLarge,
    unknown_name,
)
from ...engine.exact import JunctionTree
from ...engine.methods import METHODS
from ...scene import Scene
from ...scene.lessons import DECISION_FACTS, FACTS, Bookmark, Kind, Lesson, Question, Step
from .. import read_model
from ..parsing.text import decoded
from ..samples import sample_folder
from .conversion import scene_from, shaped
from .faults import Fault, at, check_shape, line_of
from .schema import VERSION, BookmarkEntry, Entry, ModelEntry, SceneEntry

MOST_STEPS = 200
MEMORY_FOR_A_CHECK = 1e8

_NEEDS = {
    "probability": ("node", "state"),
    "direction": ("node", "state"),
    "likeliest": ("node",),
    "separated": ("node", "other"),
    "choice": ("choices", "answer"),
}
_FACT_NEEDS = {"blanket": ("node",), "information": ("node", "other")}
_ANSWERS: dict[str, tuple[type, str]] = {
    "number": (float, "a number"),
    "choice": (str, "one of the choices, in quotes"),
    "nodes": (tuple, "a list of nodes"),
}
_TAKEN_BY = {
    "choices": ["choice"],
    "answer": [*_ANSWERS],
    "fact": ["number", "nodes"],
    "tolerance": ["probability", "number"],
    "absolute_tolerance": ["probability", "number"],
}


class _QuestionEntry(Entry, kw_only=True):
    kind: Kind = "probability"
    ask: str
    then: str = ""
    reveal: SceneEntry = field(default_factory=SceneEntry)
    node: str = ""
    state: str = ""
    other: str = ""
    choices: tuple[str, ...] = ()
    answer: float | str | tuple[str, ...] | None = None
    fact: str = ""
    tolerance: float | None = None
    absolute_tolerance: float | None = None


class _StepEntry(Entry, kw_only=True):
    text: str
    scene: SceneEntry = field(default_factory=SceneEntry)
    question: _QuestionEntry | None = None
    contradiction: bool = False


class _LessonEntry(Entry, kw_only=True):
    version: int = 1
    title: str
    summary: str = ""
    model: ModelEntry | None = None
    bif: str | None = None
    step: Annotated[list[_StepEntry], Meta(max_length=MOST_STEPS)]


def read_lesson(data: bytes | str, trusted: bool = False) -> Lesson:
    """A `trusted` one has been opened before, and is spared the slow checks."""
    try:
        entries = tomllib.loads(source := data if isinstance(data, str) else decoded(data).text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FormatError(f"This is not valid TOML: {error}.") from None
    try:
        entry = _shaped(entries)
        steps = _steps(entry)
        slips = [] if trusted else _slips(entry, steps)
    except Fault as fault:
        raise FormatError(_placed(fault, source)) from None
    warning = " ".join(_placed(slip, source) for slip in slips[:3])
    return Lesson(entry.title, entry.summary, steps, source, warning=warning)


@cache
def sample_lessons() -> dict[str, Lesson]:
    """Those that come with the package, by name and in an order for teaching."""
    paths = sorted((sample_folder() / "lessons").glob("*.toml"))
    names = [path.stem.partition("-")[2] for path in paths]
    return {
        name: replace(read_lesson(path.read_text("utf-8"), trusted=True), sample=name)
        for name, path in zip(names, paths, strict=True)
    }


def bookmark_from(entry: BookmarkEntry) -> Bookmark:
    if entry.sample is None:
        lesson = read_lesson(entry.source.encode(errors="replace"))
    elif entry.sample in sample_lessons():
        lesson = sample_lessons()[entry.sample]
    else:
        raise FormatError(f"There is no lesson {entry.sample!r}.")
    if not 0 < entry.step <= len(lesson.steps):
        raise FormatError(f"The lesson has no step {entry.step}.")
    results = {answer.step - 1: answer.result for answer in entry.answers}
    return Bookmark(lesson, entry.step - 1, results, entry.finished)


def _placed(fault: Fault, source: str) -> str:
    match fault.path:
        case ("step", int(number), *_):
            return f"Line {line_of(source, fault.path)}, step {number + 1}: {fault.cause}"
    return f"Line {line_of(source, fault.path)}: {fault.cause}"


def _shaped(entries: dict[str, Any]) -> _LessonEntry:
    _quote_states(entries)
    try:
        with at("version"):
            return shaped(entries, _LessonEntry)
    except Fault:
        if entries.get("version", VERSION) == VERSION:
            check_shape(entries, inspect.type_info(_LessonEntry))
        raise


def _quote_states(table: Any, holds_states: bool = False) -> None:
    """A bare 1 or true is taken for a state's name, so that an error can list the right ones."""
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        if isinstance(value, int) and (holds_states or key == "state"):
            table[key] = str(value).lower()
        elif (
            isinstance(value, dict | list)
            and not holds_states
            and key not in ("model", "smoothing", "positions")
        ):
            _quote_states(value, isinstance(value, dict) and key in ("findings", "interventions"))


def _steps(entry: _LessonEntry) -> tuple[Step, ...]:
    if (entry.model is None) == (entry.bif is None):
        raise Fault('A lesson needs either a "model" or the text of a "bif" file.', ("bif",))
    if not entry.step:
        raise Fault("A lesson needs a [[step]].", ("step",))
    with at("model" if entry.model else "bif"):
        if entry.model:
            fresh = scene_from(SceneEntry(model=entry.model))
        else:
            fresh = Scene(read_model((entry.bif or "").encode(), "the lesson's .bif"))
    steps = []
    for number, step in enumerate(entry.step):
        with at("step", number, "scene"):
            scene = _scene(step.scene, fresh.changed(tab="closed"))
        with at("step", number, "question"):
            question = _question(step.question, scene) if step.question else None
        steps.append(Step(step.text, scene, question))
    return tuple(steps)


def _scene(entry: SceneEntry, base: Scene) -> Scene:
    try:
        return scene_from(entry, base)
    except BNExplorerError as error:
        for key, value in structs.asdict(entry).items():
            try:
                if value is not UNSET:
                    scene_from(SceneEntry(**{"model": entry.model, key: value}), base)
            except BNExplorerError as own:
                if own.cause == error.cause:
                    raise Fault(error.cause, (key,)) from None
        raise


def _question(entry: _QuestionEntry, scene: Scene) -> Question:
    with at("reveal"):
        reveal = _scene(entry.reveal, scene)
    if entry.kind == "outcome":
        reveal = reveal.at_step(reveal.step, settle=True)
    given = {key: it for key, it in structs.asdict(entry).items() if it not in (None, "", ())}
    for key, kinds in _TAKEN_BY.items():
        if key in given and entry.kind not in kinds:
            raise Fault(f'"{key}" belongs to a question of kind "{" or ".join(kinds)}".', (key,))
        if key.endswith("tolerance") and not 0 <= given.get(key, 0) < (
            1 if key == "tolerance" else 1e300
        ):
            raise Fault(f'"{key}" cannot be {given[key]:g}. For 5%, write 0.05.', (key,))
    for key in _NEEDS.get(entry.kind, _FACT_NEEDS.get(entry.fact, ())):
        if key not in given:
            raise FormatError(f'A question of kind "{entry.kind}" needs a "{key}".')
    for network in (scene.network(), reveal.network()):
        for key in given.keys() & {"node", "other"}:
            with at(key):
                network.index(given[key])
        with at("state"):
            if entry.state:
                own = network[entry.node]
                given["state"] = own.states[own.index(entry.state)]
    if entry.kind in _ANSWERS:
        _check_answer(entry, reveal)
    given["reveal"] = reveal
    return Question(**structs.asdict(entry) | given)


def _check_answer(entry: _QuestionEntry, reveal: Scene) -> None:
    if (entry.answer is None) == (not entry.fact):
        raise FormatError(
            f'A question of kind "{entry.kind}" needs either an "answer" or a "fact".'
        )
    shape, words = _ANSWERS[entry.kind]
    with at("fact" if entry.fact else "answer"):
        if entry.fact:
            facts = _facts(reveal, of_nodes=entry.kind == "nodes")
            if entry.fact not in facts:
                raise FormatError(
                    f"With the method {reveal.run.method!r} there is no such fact as "
                    f"{entry.fact!r}. Choose from {', '.join(map(repr, facts))}."
                )
        elif not isinstance(entry.answer, shape) or entry.answer != entry.answer:
            raise FormatError(f'"answer" must be {words}.')
        elif isinstance(entry.answer, tuple):
            reveal.network().distinct(entry.answer, "answer")
        elif entry.choices and entry.answer not in entry.choices:
            raise unknown_name(
                f"The answer {entry.answer!r} is not a choice", entry.answer, entry.choices
            )


def _facts(scene: Scene, of_nodes: bool) -> list[str]:
    facts = {
        **FACTS,
        **METHODS[scene.run.method].facts,
        **(DECISION_FACTS if scene.has_decisions else {}),
    }
    return [name for name, kind in facts.items() if (kind is list) == of_nodes]


def _slips(entry: _LessonEntry, steps: tuple[Step, ...]) -> list[Fault]:
    """Raises what would stop a student, and returns what may be meant."""
    slips = []
    for number, (written, step) in enumerate(zip(entry.step, steps, strict=True)):
        try:
            with at("step", number, "scene"):
                _check_possible(step.scene)
        except Fault as fault:
            if step.question:
                raise
            if not written.contradiction:
                slips.append(
                    Fault(f"{fault.cause} If that is meant, add contradiction = true.", fault.path)
                )
        if step.question:
            with at("step", number, "question"):
                _check_question(step.question)
    return slips


def _check_question(question: Question) -> None:
    from .prose import placeholders  # Markdown's parser is slow to import

    with at("reveal"):
        _check_possible(question.reveal)
        if question.fact == "information":
            value_of_information(
                question.reveal.model, question.node, question.other, question.reveal.findings
            )
    known = [
        "answer",
        *["before", "exact"] * bool(question.state),
        *(it for it in _facts(question.reveal, of_nodes=False) if it != "information"),
    ]
    for name in placeholders(question.then):
        if name not in known:
            raise Fault(
                f"{{{name}}} is not one of the figures here: {', '.join(known)}.", ("then",)
            )


def _check_possible(scene: Scene) -> None:
    network = scene.network().do(scene.interventions)
    with at("findings"):
        try:
            if scene.has_decisions:
                decide(
                    scene.model,
                    scene.findings,
                    do=scene.interventions,
                    memory_limit=MEMORY_FOR_A_CHECK,
                )
            JunctionTree(network, MEMORY_FOR_A_CHECK).log_evidence(scene.findings)
        except ImpossibleEvidence as error:
            raise with_interventions_named(
                error, network, scene.findings, scene.interventions
            ) from None
        except TooLarge:
            pass
