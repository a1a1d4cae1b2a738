"""A scene as one HTML file to read or print. It is built as a tree, so all text stays text."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from ..engine.analysis.influence import finding_sensitivity
from ..engine.analysis.scenarios import Scenario
from ..engine.analysis.slopes import sensitivity
from ..engine.decisions.model import AnyNode, Decision, Utility
from ..engine.decisions.wording import policy_table
from ..engine.errors import InvalidArgument, TooLarge
from ..engine.exact import DEFAULT_MEMORY_LIMIT
from ..engine.learning.wording import describe_recipe
from ..engine.model.evidence import Evidence
from ..engine.model.moments import has_mean, in_words
from ..engine.model.node import Node
from ..engine.oversight import check_in
from ..engine.text.figures import percent, probability, utility
from ..engine.text.tables import Table, Working
from ..formats.files import FilePath, write_file
from ..scene import Model, Scene
from . import scenarios, sensitivities, wording
from .answer import Answer, Inference
from .picture import draw_scene
from .solver import Solver

MOST_ROWS = 64
MOST_RANKED = 12
MOST_CELLS = 1000
LONGEST_UNBROKEN = 20
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = Path(__file__).parents[1] / "drawing" / "report.css"
_PICTURE = "<figure></figure>"


def report(
    model: Model,
    path: FilePath,
    evidence: Evidence | None = None,
    *,
    do: Mapping[str, str] | None = None,
    targets: Sequence[str] = (),
    scenarios: Mapping[str, Any] | None = None,
) -> None:
    """Write the picture, scenarios, sensitivities of `targets`, tables and how it was learned."""
    named = {
        name: it if isinstance(it, Scenario) else Scenario(it)
        for name, it in (scenarios or {}).items()
    }
    watched = (targets,) if isinstance(targets, str) else (*targets,)
    scene = Scene(model).changed(interventions=do or {}, scenarios=named, watched=watched)
    write_report(scene.with_findings(evidence).checked(), path)


def write_report(scene: Scene, path: FilePath) -> None:
    if not str(path).lower().endswith((".html", ".htm")):
        raise InvalidArgument("A report is HTML, so its name must end in .html.")
    write_file(path, report_of(scene, Solver(DEFAULT_MEMORY_LIMIT)))


def report_of(scene: Scene, solver: Solver) -> bytes:
    """Always by the exact method, where that can be had."""
    targets = (
        scene.view.watched or [*filter(None, [scene.view.selected])] or scenarios.watched(scene)
    )
    scene = scene.with_method("exact").selecting(None).changed(tab="closed", focus=None)
    picture, answer = draw_scene(scene, "light", solver), solver.solve(scene)
    root = Element("html", lang="en")
    head, body = SubElement(root, "head"), SubElement(root, "body")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy"}, content=_POLICY)
    SubElement(head, "meta", name="viewport", content="width=device-width")
    _add(head, "title", wording.title(answer))
    _add(head, "style", _STYLE.read_text("utf-8"))
    _add(body, "h1", wording.title(answer))
    _add_working(body, [scene.description or answer.uncut.description])
    SubElement(body, "figure")
    _add_working(body, [f"Findings: {_known(answer)}."])
    if scene.view.scenarios:
        _add(body, "h2", "Scenarios")
        found = scenarios.solved(scene, answer.inquiry.memory_limit)
        known = [
            f"{name}: {_known(Inference(it, answer.method, None, None))}."
            for name, it in found.items()
            if not isinstance(it, str)
        ]
        _add_working(body, [*known, *scenarios.side_by_side(scene, found, targets)])
    for name in targets if answer.exact and not answer.choices else ():
        _add_sensitivities(body, answer, name)
    if lines := describe_recipe(answer.uncut):
        _add(body, "h2", "How it was learned")
        _add_working(body, [*lines])
    _add(body, "h2", "Nodes and tables")
    model = scene.whole()
    for node in [*model, *getattr(model, "transitions", ())]:
        check_in()
        _add_node(SubElement(body, "section"), answer, node)
    page = tostring(root, "unicode", method="html").replace(_PICTURE, f"<figure>{picture}</figure>")
    return f"<!doctype html>\n{page}\n".encode(errors="replace")


def _known(inference: Inference) -> str:
    return ", ".join(wording.findings(inference).values()) or "none"


def _add_sensitivities(body: Element, answer: Answer, name: str) -> None:
    network, evidence, limit = answer.network, answer.inquiry.evidence, answer.inquiry.memory_limit
    state = network[name].states[0]
    assert answer.exact is not None
    _add(body, "h2", f"What matters to {answer.label(name)} = {state}")
    _add_working(body, [f"Its belief is {percent(answer.exact[name][state])}."])
    try:
        found = finding_sensitivity(network, name, evidence, memory_limit=limit)
        slopes = sensitivity(network, name, state, evidence, memory_limit=limit).without(
            answer.scene.interventions
        )
    except TooLarge as error:
        _add_working(body, [error.cause])
        return
    table = sensitivities.findings_table(found, state, answer.label)
    for row, it in zip(_add_table(body, table, MOST_RANKED), found.values(), strict=False):
        low, high = it.lowest[state], it.highest[state]
        style = f"margin-left: {low:.1%}; width: {high - low:.1%}"
        SubElement(SubElement(row, "td", {"class": "range"}), "i", style=style)
    _add_table(
        body, sensitivities.entries_table(slopes.ranked(MOST_RANKED), answer.label), MOST_RANKED
    )


def _add_node(section: Element, answer: Answer, node: AnyNode) -> None:
    model = answer.scene.whole()
    is_later = node is not model[node.name] and bool(answer.scene.dynamic)
    _add(
        section,
        "h3",
        (node.title or node.name)
        + f" ({node.name})" * (node.title not in ("", node.name))
        + ", in later slices" * is_later,
    )
    words: Working = [node.description]
    shown: Callable[[float], str]
    parents = [model[it if it in model else it.rpartition("[")[0]] for it in node.parents]
    titles = [model[it].title or it if it in model else it for it in node.parents]
    if isinstance(node, Decision):
        words.append(f"A decision among {', '.join(node.states)}.")
        if answer.choices and node.name in answer.choices.best.policy:
            words.append(policy_table(answer.choices.best, node.name, answer.label))
        _add_working(section, words)
        return
    if isinstance(node, Utility):
        words.append(f"A utility, of weight {utility(node.weight)}.")
        rows, headings, shown = np.reshape(node.table, (-1, 1)), ["utility"], utility
    else:
        words += _remarks(answer, node)
        rows, headings, shown = (
            node.table.reshape(len(node.states), -1).T,
            [*node.states],
            probability,
        )

    def row(number: int) -> list[str]:
        places = np.unravel_index(number, [len(it.states) for it in parents]) if parents else ()
        given = (it.states[at] for it, at in zip(parents, places, strict=True))
        return [*given, *map(shown, rows[number].tolist())]

    _add_working(section, [*words, Table("", [*titles, *headings], len(rows), row, len(parents))])
    section.set("class", "short" * (len(rows) <= LONGEST_UNBROKEN))


def _remarks(answer: Answer, node: Node) -> list[str]:
    model = answer.scene.whole()
    lines = [
        f"From {model[it].title or it if it in model else it}: {text}"
        for it, text in node.arc_descriptions
    ]
    if answer.exact and node.name in answer.exact:
        belief = answer.exact[node.name]
        mean = f" Mean: {in_words(node, np.asarray(belief))}." if has_mean(node) else ""
        lines.append(
            f"Belief: {', '.join(f'{state} {percent(it)}' for state, it in belief.items())}.{mean}"
        )
    if node.noisy:
        lines.append(f"The table is that of a noisy-{'OR' if len(node.states) == 2 else 'MAX'}.")
    return lines


def _add_working(parent: Element, working: Working) -> None:
    for it in working:
        if isinstance(it, Table):
            _add_table(parent, it, min(MOST_ROWS, max(MOST_CELLS // len(it.headings), 1)))
        elif it:
            _add(parent, "p", it)


def _add_table(parent: Element, table: Table, most: int) -> list[Element]:
    """Returns the rows under the headings."""
    if not table.length:
        return []
    styles = {"wide": len(table.headings) > 8, "short": min(table.length, most) <= LONGEST_UNBROKEN}
    element = SubElement(parent, "table", {"class": " ".join(it for it in styles if styles[it])})
    if table.title:
        _add(element, "caption", table.title)
    rows = [SubElement(SubElement(element, "thead"), "tr")]
    rows += [SubElement(element, "tr") for _ in range(min(table.length, most))]
    for number, row in enumerate(rows):
        for at, text in enumerate(table.row(number - 1) if number else table.headings):
            _add(row, "td" if number else "th", text, "number" * (at >= table.keys))
    if table.length > most:
        _add(parent, "p", f"These are the first {most:,} of {table.length:,} rows.", "note")
    return rows[1:]


def _add(parent: Element, tag: str, text: str, style: str = "") -> None:
    SubElement(parent, tag, {"class": style} if style else {}).text = text
