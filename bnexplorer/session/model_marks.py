"""The marks that only decision networks and dynamic networks have."""

from ..drawing.marks import Marks
from ..engine.decisions import Decision, Utility
from ..engine.text.figures import UNKNOWN, utility
from .answer import Answer


def add_choices(marks: Marks, answer: Answer) -> None:
    """An option's figure is its expected utility, and its bar how often it is chosen."""
    scene, choices, network = answer.scene, answer.choices, answer.network
    for number, card in answer.diagram.boxes.items() if scene.has_decisions else ():
        node, first = network.nodes[number], int(network.structure.offsets[number])
        kind, rows = scene.kind(node.name), range(first, first + len(node.states))
        if kind is Utility:
            expected = choices.expected.get(node.name) if choices else None
            marks.add_frame(number, card, "utility-frame", is_pointed=True)
            marks.shares[first] = 0
            marks.figures[first] = UNKNOWN if expected is None else utility(expected)
            marks.stars = [row for row in marks.stars if row != first]
        elif kind is Decision:
            marks.add_frame(number, card, "decision-frame", is_pointed=False)
            options = choices.options.get(node.name, {}) if choices else {}
            best = choices.best.always_best(node.name) if choices and options else []
            is_taken = node.name in scene.findings or node.name in scene.interventions
            if choices and is_taken and options:
                best = choices.best.best_now(node.name) * (len(options) > 1)
            for row, state in zip(rows, node.states, strict=True):
                tick = "✓ " * (row in marks.bars)
                if state in options:
                    marks.figures[row] = tick + utility(options[state])
                elif marks.figures[row] != "✕" and not tick:
                    marks.figures[row] = UNKNOWN
                marks.bars.setdefault(row, "decision-bar")
            marks.stars = [row for row in marks.stars if row not in rows]
            marks.stars += [first + node.states.index(state) for state in best]
            if options and not (best or is_taken):
                marks.add_tag(card, "depends", "decision")


def add_arcs_over_time(marks: Marks, answer: Answer) -> None:
    """In one slice, an arc from an earlier one starts at its parent's card in this."""
    model, view, network = answer.scene.dynamic, answer.scene.view, answer.uncut
    if model is None:
        return
    if view.unrolled or view.focus:
        for place, ends in enumerate(answer.diagram.routes):
            start, end = (model.split(network.names[node])[1] for node in ends)
            if start is not None and end is not None and start < end:
                marks.arcs.setdefault(place, ("temporal", 0))
        return
    shown, lags = answer.slice(answer.scene), dict[tuple[str, str], set[int]]()
    for node in model.transitions:
        for parent, lag in map(model.lagged, node.parents):
            if lag:
                lags.setdefault((parent, node.name), set()).add(lag)
    for names, own in lags.items():
        source, child = network.indices(model.named(name, shown) for name in names)
        marks.add_arc_over_time(answer.diagram, source, child, ",".join(map(str, sorted(own))))
