"""An answer as the marks on its graph."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from math import sqrt

import numpy as np

from ..drawing.cliques import add_clique_tree
from ..drawing.layout.hub import FEWEST_IN_A_GRID, hub_of, is_fan
from ..drawing.marks import MESSAGES, Marks, percentages
from ..engine.arrays import Bools
from ..engine.methods.junction import JunctionSnapshot
from ..engine.methods.protocol import Highlights
from ..engine.model.learned_arcs import arbitrary, confidence
from ..engine.model.moments import has_mean, in_words
from ..engine.text.figures import UNKNOWN, points
from .answer import Answer, Emphasis
from .model_marks import add_arcs_over_time, add_choices
from .timeline import Moment

MOST_NEWS = 200
MOST_CHIPS = 12
LEAST_MOVE = 0.005
ERROR_WORTH_SHOWING = 1e-3


def marks_of(answer: Answer) -> Marks:
    marks = _rows(answer)
    highlights = answer.moment.snapshot.highlights() if answer.moment else Highlights()
    _outline(marks, answer, highlights)
    add_choices(marks, answer)
    error = answer.error.size if answer.error else 0
    emphasis = answer.tab.emphasis(answer) or (
        error > ERROR_WORTH_SHOWING and loop_emphasis(answer)
    )
    if answer.moment:
        _add_news(marks, answer, answer.moment)
    _add_highlights(marks, answer, highlights)
    _emphasise(marks, answer, emphasis or _emphasis_in(highlights, answer))
    add_arcs_over_time(marks, answer)
    _add_learned(marks, answer)
    _add_means(marks, answer)
    if answer.moment:
        _add_chips(marks, answer, answer.moment)
        _add_cliques(marks, answer, answer.moment)
    return marks


def wedges_of(answer: Answer) -> list[float | None]:
    """The exact shares, where the bars are another method's."""
    if not answer.approximate or answer.exact is None:
        return []
    flat = answer.exact.flat
    return np.where(_is_known(answer) | np.isnan(flat), None, flat.round(9)).tolist()  # type: ignore[call-overload]


def loop_emphasis(answer: Answer) -> Emphasis | None:
    if not (answer.loop and answer.error):
        return None
    tag = answer.error.node, f"off by {points(answer.error.size)}", "danger"
    return Emphasis((), [*pairwise([*answer.loop, answer.loop[0]])], "danger", [tag])


def _is_known(answer: Answer) -> Bools:
    """For each row, whether its node is observed or forced."""
    known = np.zeros(len(answer.network), dtype=bool)
    known[[*answer.findings.observed, *answer.inquiry.forced]] = True
    known[answer.network.indices(answer.choices.model.utilities if answer.choices else ())] = True
    return known.repeat(answer.network.structure.sizes) if len(known) else known


def _rows(answer: Answer) -> Marks:
    network, forced, beliefs = answer.network, answer.inquiry.forced, answer.beliefs
    first = network.structure.offsets.tolist()
    marks = Marks(
        [0] * first[-1],
        [UNKNOWN] * first[-1],
        "approximate-bar" if answer.approximate else "bar",
    )
    if beliefs:
        marks.shares = np.nan_to_num(beliefs.flat).round(9).tolist()
        doubtful = ~_is_known(answer) if answer.problem else False
        marks.figures = percentages(beliefs.flat, network.structure, doubtful)
        if beliefs.errors is not None:
            rows = np.flatnonzero(beliefs.errors > 0)
            ends = beliefs.flat[rows, None] + beliefs.errors[rows, None] * (-2, 2)
            marks.ranges = dict(zip(rows.tolist(), ends.clip(0, 1).round(4).tolist(), strict=True))
        if then := answer.pinned:
            moved = np.flatnonzero(
                (abs(beliefs.flat - then.flat) >= LEAST_MOVE) & ~_is_known(answer)
            )
            marks.moves = dict(zip(moved.tolist(), then.flat[moved].round(9).tolist(), strict=True))
    for node, likelihood in answer.findings.likelihoods.items():
        marks.prefixes[node] = "≈ "
        for state in np.flatnonzero(likelihood == 0).tolist():
            marks.figures[first[node] + state] = "✕"
    known = answer.findings.observed | forced
    for node, state in known.items():
        at, name = first[node] + state, network.names[node]
        marks.shares[at], marks.bars[at] = 1, "forced-bar" if node in forced else "observed-bar"
        marks.figures[at] = (
            "do" if node in forced else "✓" if name in answer.scene.findings else "def."
        )
        if answer.impossible and name in answer.impossible.findings:
            marks.bars[at] = "danger-wash"
    best = answer.explanation.states if answer.explanation else []
    marks.stars = [first[node] + state for node, state in enumerate(best) if node not in known]
    return marks


def _outline(marks: Marks, answer: Answer, highlights: Highlights) -> None:
    view, indices = answer.scene.view, answer.network.indices
    tones = {
        "observed-line": answer.findings.nodes,
        "forced-line": [*answer.inquiry.forced],
        "approximate": highlights.active,
        "accent": indices([name for name in (view.selected, view.other) if name is not None]),
        "danger": indices(answer.impossible.findings if answer.impossible else ()),
    }
    marks.outlines = {node: tone for tone, nodes in tones.items() for node in nodes}


def _emphasis_in(highlights: Highlights, answer: Answer) -> Emphasis:
    names, now = (
        answer.network.names,
        "danger" if answer.problem and not highlights.states else "approximate",
    )
    tags = [
        (names[node], word, now if is_new else "muted") for node, word, is_new in highlights.tags
    ]
    return Emphasis([names[node] for node in highlights.dimmed], tags=tags)


def _add_highlights(marks: Marks, answer: Answer, highlights: Highlights) -> None:
    offsets = answer.network.structure.offsets
    marks.rings = [int(offsets[node]) + state for node, state in highlights.states]
    for links, tone in (highlights.moral, "moral"), (highlights.fill_ins, "fill-in"):
        for link in links:
            marks.add_link(answer.diagram, link, tone, dashed=tone == "fill-in")


def _add_cliques(marks: Marks, answer: Answer, moment: Moment) -> None:
    snapshot, view = moment.snapshot, answer.scene.view
    if not (isinstance(snapshot, JunctionSnapshot) and snapshot.tables):
        return
    tree, lit = snapshot.tree, []
    if view.selected is not None:
        node = answer.network.index(view.selected)
        lit = [clique for clique, members in enumerate(tree.cliques) if node in members]
    elif view.clique is not None and 0 <= view.clique < len(tree.cliques):
        lit = [view.clique]
        marks.outlines |= dict.fromkeys(tree.cliques[view.clique], "accent")
    add_clique_tree(marks, answer.diagram, answer.network, tree, snapshot.sent, lit)


def _emphasise(marks: Marks, answer: Answer, emphasis: Emphasis) -> None:
    network, diagram, view = answer.uncut, answer.diagram, answer.scene.view
    marks.dimmed = network.indices(emphasis.dimmed)
    faded, structure = set(marks.dimmed), network.structure
    # A hub's arcs would hide those that tell something.
    if (
        len(network) > FEWEST_IN_A_GRID
        and not is_fan(structure)
        and (hub := hub_of(structure)) is not None
    ):
        faded.add(hub)
    is_lit = view.selected is not None and not (emphasis.traced or marks.news)
    lit = network.index(view.selected or "") if is_lit else None
    if faded or is_lit or answer.inquiry.forced:
        for place, (ends, route) in enumerate(diagram.routes.items()):
            if ends[1] in answer.inquiry.forced:
                marks.add_cut(place, route)
            elif lit in ends:
                marks.arcs[place] = "accent", 0.7
            elif not faded.isdisjoint(ends):
                marks.arcs[place] = "card-line", 0
    marks.fills = {network.index(name): tone for name, tone in emphasis.tinted}
    marks.hidden = _places(answer, emphasis.hidden)
    for *pair, tone in emphasis.toned:
        marks.arcs |= dict.fromkeys(_places(answer, [pair]), (tone, 1.2))
    for parent, child, tone in emphasis.ghosts:
        marks.add_link(diagram, (network.index(parent), network.index(child)), tone, dashed=True)
    marks.arcs |= dict.fromkeys(_places(answer, emphasis.traced), (emphasis.tone, 1.6))
    marks.arcs |= dict.fromkeys(_places(answer, [view.arc] if view.arc else []), ("accent", 1.6))
    for name, words, tone in emphasis.tags:
        if card := diagram.boxes.get(network.index(name)):
            marks.add_tag(card, words, tone)


def _add_means(marks: Marks, answer: Answer) -> None:
    """Of the beliefs that the bars show."""
    spans, diagram = answer.uncut.structure.spans, answer.diagram
    if "means" not in diagram.worked_out:
        diagram.worked_out["means"] = [
            it for it in diagram.boxes if has_mean(answer.uncut.nodes[it])
        ]
    for number in diagram.worked_out["means"]:
        shares = np.array(marks.shares[spans[number]])
        if answer.beliefs is not None and not answer.problem and shares.any():
            marks.footers[number] = in_words(
                answer.uncut.nodes[number], answer.beliefs.flat[spans[number]]
            )


def _add_learned(marks: Marks, answer: Answer) -> None:
    """Dashes for an arbitrary direction, and width for confidence."""
    marks.dashed = _places(answer, arbitrary(answer.uncut))
    for arc, (link, _) in confidence(answer.uncut).items():
        for place in _places(answer, [arc]):
            marks.arcs[place] = marks.arcs.get(place, ("arc", 0))[0], round(2.4 * link**2 - 0.8, 2)


def _add_news(marks: Marks, answer: Answer, moment: Moment) -> None:
    places = answer.diagram.arc_places
    for it in islice((it for it in moment.snapshot.news() if it[:2] in places), MOST_NEWS):
        width = round(0.8 + 4.2 * sqrt(it.size), 3)
        marks.news.insert(0, (places[it[:2]], MESSAGES[it.upward][0], 1 - 2 * it.upward, width))


def _add_chips(marks: Marks, answer: Answer, moment: Moment) -> None:
    """For the selected arc, or for those of the selected node."""
    view, network = answer.scene.view, answer.network
    arcs = [view.arc] if view.arc else []
    if view.selected:
        children = network.structure.children[network.index(view.selected)]
        arcs = [(parent, view.selected) for parent in network[view.selected].parents]
        arcs += [(view.selected, network.names[child]) for child in children[:MOST_CHIPS]]
    for parent, child in arcs[:MOST_CHIPS]:
        route = answer.diagram.routes.get((network.index(parent), network.index(child)))
        if (
            route
            and parent in network[child].parents
            and (held := moment.snapshot.held(parent, child))
        ):
            marks.add_chip(answer.diagram, route, held)


def _places(answer: Answer, pairs: Iterable[Sequence[str]]) -> list[int]:
    """Of the arcs that are drawn between these nodes, whichever way they point."""
    places = answer.diagram.arc_places
    ends = [answer.network.indices(pair) for pair in pairs]
    return [places[arc] for a, b in ends for arc in ((a, b), (b, a)) if arc in places]
