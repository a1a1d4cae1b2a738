"""What the cards and arcs show. The canvas and SVG both draw this, and decide nothing more.

Rows go by their place among all the network's states, and arcs by theirs in the diagram. A tone is
a colour's name in `theme.css`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from ..engine.arrays import Bools, Floats
from ..engine.model.structure import Structure
from ..engine.text.figures import UNKNOWN
from .arrows import across, arrow, point_on, whole_line
from .diagram import Box, Diagram
from .layout.placement import Route

MESSAGES = (("pi", "π"), ("lambda", "λ"))
"""The tone and the letter of what goes down an arc, and of what goes up."""

_PERCENTAGES = np.array(
    ["0+", *(f"{n / 10:.1f}" for n in range(1, 1000)), "100\N{MINUS SIGN}"], object
)
_FRAME, _TIP, _LOOP = 3, 8, 14
_CHIP_HEIGHT, _LETTER, _PADDING = 22, 11, 4
_CHIP_DISTANCES = [
    0,
    *(side * it for it in (15, 30, 45, 60, 80, 100, 125, 150) for side in (1, -1)),
]
_CHIP_SHARES = [0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2, 0.9, 0.1]

Shape = dict[str, Any]


@dataclass
class Marks:
    """shares, figures: for each row, how far its bar reaches and the text at its end.
    bar: the tone of the bars, but for the rows in `bars`.
    moves: by row, its share in the baseline.
    ranges: by row, the ends of its error bar. rings: the rows that one sample has.
    links, heads: lines between cards or cliques, and arrowheads on them.
    cliques: the boxes of a junction tree, which stands beside the cards.
    frames: by node, a polygon behind its card, measured from that card's top left corner.
    outlines, fills: by node, a tone. prefixes, footers: text before its title, and under its rows.
    arcs: a tone and extra width for those that stand out or fade. cut, dashed, hidden: arcs.
    news: [arc, tone, side, width] of a lane beside an arrow, the widest last.
    slashes, lines, boxes, blocks, labels: plain shapes, drawn over all else in this order.
    """

    shares: list[float]
    figures: list[str]
    bar: str
    bars: dict[int, str] = field(default_factory=dict)
    moves: dict[int, float] = field(default_factory=dict)
    ranges: dict[int, list[float]] = field(default_factory=dict)
    rings: list[int] = field(default_factory=list)
    links: list[Shape] = field(default_factory=list)
    heads: list[Shape] = field(default_factory=list)
    cliques: list[Shape] = field(default_factory=list)
    stars: list[int] = field(default_factory=list)
    frames: dict[int, Shape] = field(default_factory=dict)
    outlines: dict[int, str] = field(default_factory=dict)
    prefixes: dict[int, str] = field(default_factory=dict)
    fills: dict[int, str] = field(default_factory=dict)
    footers: dict[int, str] = field(default_factory=dict)
    dimmed: list[int] = field(default_factory=list)
    arcs: dict[int, tuple[str, float]] = field(default_factory=dict)
    cut: list[int] = field(default_factory=list)
    dashed: list[int] = field(default_factory=list)
    hidden: list[int] = field(default_factory=list)
    news: list[tuple[int, str, int, float]] = field(default_factory=list)
    slashes: list[Shape] = field(default_factory=list)
    lines: list[Shape] = field(default_factory=list)
    boxes: list[Shape] = field(default_factory=list)
    blocks: list[Shape] = field(default_factory=list)
    labels: list[Shape] = field(default_factory=list)

    def add_cut(self, place: int, route: Route) -> None:
        self.cut.append(place)
        point, direction = point_on(arrow(route)[0], 0.6)
        for gap in -2.5, 2.5:
            slant = 3 * direction + 7 * across(direction)
            self.slashes.append(
                line_shape(point + gap * direction + [slant, -slant], "forced-line")
            )

    def add_link(self, diagram: Diagram, ends: tuple[int, int], tone: str, dashed: bool) -> None:
        if (key := ("link", ends)) not in diagram.worked_out:
            route = diagram.link(*ends)
            diagram.worked_out[key] = route and line_shape(whole_line(route), tone)
        if line := diagram.worked_out[key]:
            self.links.append(line | {"stroke": tone, "width": 2, "dashed": dashed})

    def add_frame(self, node: int, card: Box, tone: str, is_pointed: bool) -> None:
        left, right, top, bottom = -_FRAME, card.width + _FRAME, -_FRAME, card.height + _FRAME
        tip, middle = _TIP * is_pointed, card.height / 2
        xs = [left, right, right + tip, right, left, left - tip]
        self.frames[node] = {
            "xs": xs,
            "ys": [top, top, middle, bottom, bottom, middle],
            "fill": tone,
        }

    def add_arc_over_time(self, diagram: Diagram, parent: int, child: int, lags: str) -> None:
        """A node's arc to itself goes round its card's top left corner."""
        if parent != child and (route := diagram.link(parent, child)):
            line, head = arrow(route)
            point = point_on(line, 0.5)[0]
        else:
            left, top = diagram.boxes[child][:2]
            turn = np.linspace(0.5 * np.pi, 1.8 * np.pi, 24)
            line = np.column_stack([left + _LOOP * np.cos(turn), top + _LOOP * np.sin(turn)])
            head = np.array([left + _LOOP, top]) + np.array([(0.5, 0), (-6.5, -6), (1.5, -9)])
            point = np.array([left - 5, top - 6])
        self.links.append(line_shape(line, "temporal") | {"width": 1.6, "dashed": parent != child})
        self.heads.append(line_shape(head, "temporal"))
        if parent != child:
            width = 6 * len(lags) + 8
            tag = Box(float(point[0]) - width / 2, float(point[1]) - 7, width, 14)
            self.boxes.append(box_shape(tag, "temporal"))
        tone = "surface" if parent != child else "temporal"
        self.labels.append(label_shape(float(point[0]), point[1] + 0.5, lags, 10, tone))

    def add_tag(self, card: Box, words: str, tone: str) -> None:
        """On the card's top edge."""
        width = 5.6 * len(words) + 12
        tag = Box(card.right - width + 3, card.top - 10.5, width, 14)
        self.boxes.append(box_shape(tag, tone))
        self.labels.append(label_shape(tag.centre[0], tag.top + 7.5, words, 10, "surface"))

    def add_chip(self, diagram: Diagram, route: Route, messages: Sequence[Floats]) -> None:
        """An arc's two messages as small bars, if there is a place where they cover nothing."""
        bar = min(6, 42 / len(messages[0]))
        half = _LETTER + bar * len(messages[0]) + _PADDING
        size = np.array([2 * half + _PADDING, _CHIP_HEIGHT])
        taken = [(it["left"], it["top"], it["right"], it["bottom"]) for it in self.boxes]
        # The search is slow, and its answer is the same at every step.
        if (key := (*route.points, half, *taken)) not in diagram.worked_out:
            taken += [(it.left, it.top, it.right, it.bottom) for it in diagram.boxes.values()]
            diagram.worked_out[key] = _free_place(
                arrow(route)[0], size / 2 + 2, np.array(taken, float)
            )
        if (found := diagram.worked_out[key]) is None:
            return
        chip = Box(*(found[1] - size / 2).tolist(), *size.tolist())
        self.lines.append(line_shape(found, "muted"))
        self.boxes.append(box_shape(chip, "card") | {"stroke": "card-line"})
        for kind, (values, (tone, letter)) in enumerate(zip(messages, MESSAGES, strict=True)):
            left, base = chip.left + _PADDING + kind * half, chip.bottom - _PADDING
            self.labels.append(label_shape(left + 4.5, chip.centre[1], letter, 11, tone))
            heights = 0.6 + values / values.max() * (_CHIP_HEIGHT - 2 * _PADDING - 0.6)
            for at, height in enumerate(heights.tolist()):
                block = Box(left + _LETTER + at * bar, base - height, 0.8 * bar, height)
                self.blocks.append(box_shape(block, tone))


def percentages(beliefs: Floats, structure: Structure, doubtful: Bools | bool = False) -> list[str]:
    """Only zero reads 0 and only certainty 100; what is merely near them is marked."""
    figures = _PERCENTAGES[np.rint(1000 * np.nan_to_num(beliefs)).astype(int)]
    possible = np.add.reduceat(beliefs > 0, structure.offsets[:-1], dtype=int)
    figures[np.repeat(possible == 1, structure.sizes)] = "100"
    figures[beliefs == 0] = "0"
    figures[doubtful] += "?"
    figures[np.isnan(beliefs)] = UNKNOWN
    return figures.tolist()


def _free_place(line: Floats, reach: Floats, taken: Floats) -> tuple[Floats, Floats] | None:
    """A point of the line, and the nearest centre beside it that is free."""
    anchors = [point_on(line, share) for share in _CHIP_SHARES]
    for aside, (anchor, direction) in product(_CHIP_DISTANCES, anchors):
        centre = anchor + aside * across(direction)
        if (
            not ((taken[:, :2] < centre + reach) & (taken[:, 2:] > centre - reach))
            .all(axis=1)
            .any()
        ):
            return anchor, centre
    return None


def line_shape(points: Iterable[Floats], tone: str) -> Shape:
    xs, ys = np.round([*points], 1).T.tolist()
    return {"xs": xs, "ys": ys, "stroke": tone}


def box_shape(box: Box, tone: str) -> Shape:
    sides = {
        side: round(float(getattr(box, side)), 1) for side in ("left", "top", "right", "bottom")
    }
    return sides | {"fill": tone}


def label_shape(x: float, y: float, text: str, size: float, tone: str) -> Shape:
    return {
        "x": round(float(x), 1),
        "y": round(float(y), 1),
        "text": text,
        "size": size,
        "fill": tone,
    }
