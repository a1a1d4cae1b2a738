"""A diagram with its beliefs as a standalone SVG picture."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from textwrap import wrap
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from ..engine.errors import unknown_name
from ..engine.model.network import Network
from .arrows import across, arrow, beside, point_on
from .cards import FONT, METRICS, label, text_width
from .diagram import Box, Diagram
from .marks import Marks, Shape

THEMES = ("light", "dark")
MARGIN = 16
NARROWEST = 320
CAPTION_LINE = 18
MOST_SHRUNK = 0.7

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def picture(
    network: Network,
    diagram: Diagram,
    marks: Marks,
    wedges: Sequence[float | None],
    caption: str,
    theme: str,
) -> str:
    """`wedges`: for each row, its exact share, if that is to be marked."""
    corners = [point for route in diagram.routes.values() for point in route.points]
    for box in diagram.boxes.values():
        corners += [box[:2], (box.right, box.bottom)]
    corners += [
        (it[x], it[y])
        for it in marks.boxes + marks.cliques
        for x, y in (("left", "top"), ("right", "bottom"))
    ]
    xs, ys = zip(*corners or [(0, 0)], strict=True)
    width = max(max(xs) - min(xs), NARROWEST)
    left, top = (min(xs) + max(xs) - width) / 2, min(ys)
    lines = wrap(caption, int(width / (0.55 * METRICS.font_size)))
    height = max(ys) - top + (len(lines) + 0.5) * CAPTION_LINE * bool(lines)

    page = Box(left - MARGIN, top - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN)
    canvas = _Canvas(page, _palette(theme))
    _arcs(canvas, diagram, marks)
    for number, box in diagram.boxes.items():
        _card(canvas, box, network, number, marks, wedges)
    _shapes(canvas, marks)
    for line, words in enumerate(lines, 1):
        canvas.text(left, max(ys) + (line + 0.2) * CAPTION_LINE, words, width, fill="muted")
    return tostring(canvas.root, encoding="unicode") + "\n"


class _Canvas:
    def __init__(self, page: Box, palette: Mapping[str, str]) -> None:
        self._palette = palette
        self.root = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=_numbers(*page))
        self.root.attrib |= {"width": _numbers(page.width), "height": _numbers(page.height)}
        self.root.attrib |= {"font-family": FONT, "font-size": _numbers(METRICS.font_size)}
        self.box(page, fill="surface")

    def add(self, tag: str, **attributes: Any) -> Element:
        element = SubElement(self.root, tag)
        for key, value in attributes.items():
            if key in ("fill", "stroke"):
                value = self._palette.get(value, value)
            element.set(key.replace("_", "-"), value if isinstance(value, str) else _numbers(value))
        return element

    def box(self, box: Box, **style: Any) -> None:
        self.add("rect", x=box.left, y=box.top, width=box.width, height=box.height, **style)

    def line(self, points: Iterable[Any], tag: str = "polyline", **style: Any) -> None:
        flat = np.ravel(points if isinstance(points, np.ndarray) else [*points]).tolist()
        text = ("%.1f " * len(flat) % tuple(flat)).replace(".0 ", " ").rstrip()
        self.add(tag, points=text, **{"fill": "none"} | style)

    def text(self, x: float, middle: float, words: str, room: float, **style: Any) -> None:
        """Text that is too wide shrinks, and is then cut in the middle."""
        whole = words = _NOT_XML.sub(" ", words)
        for kept in range(min(len(whole), 60), 1, -1):
            if text_width(words) * MOST_SHRUNK <= room:
                break
            words = f"{whole[: kept - kept // 2]}…{whole[-(kept // 2) :]}"
        size = METRICS.font_size * min(1, room / (text_width(words) or 1))
        if size < METRICS.font_size:
            style["font_size"] = size
        self.add("text", x=x, y=middle + 0.35 * size, **{"fill": "ink"} | style).text = words


def _arcs(canvas: _Canvas, diagram: Diagram, marks: Marks) -> None:
    arrows = [*map(arrow, diagram.routes.values())]
    looks = [marks.arcs.get(place, ("arc", 0)) for place in range(len(arrows))]
    dashed, hidden = {*marks.dashed}, {*marks.hidden}
    for place in sorted(range(len(arrows)), key=lambda place: looks[place][1]):
        (line, head), (tone, extra) = arrows[place], looks[place]
        if place in marks.cut:
            canvas.line(line, stroke="card-line", stroke_width=1.3, stroke_dasharray="3 4")
        elif place not in hidden:
            dashes = {"stroke_dasharray": "3 4"} if place in dashed else {}
            canvas.line(line, stroke=tone, stroke_width=1.3 + extra, **dashes)
            canvas.line(head, "polygon", fill=tone)
    for it in marks.links:
        dashes = {"stroke_dasharray": "3 4"} if it["dashed"] else {}
        canvas.line(_points(it), stroke=it["stroke"], stroke_width=it["width"], **dashes)
    for it in marks.heads:
        canvas.line(_points(it), "polygon", fill=it["stroke"])
    for place, tone, side, width in marks.news:
        lane = beside(arrows[place][0], side * (2 + width / 2))
        point, direction = point_on(lane, 0.5 + side * 0.16)
        length, wing = side * (3 + 0.7 * width) * direction, (2.6 + 0.7 * width) * across(direction)
        canvas.line(lane, stroke=tone, stroke_width=width, stroke_linecap="round")
        canvas.line(
            [point + length, point - length + wing, point - length - wing], "polygon", fill=tone
        )


def _card(
    canvas: _Canvas,
    box: Box,
    network: Network,
    number: int,
    marks: Marks,
    wedges: Sequence[float | None],
) -> None:
    node, inset = network.nodes[number], METRICS.padding + METRICS.text_inset
    outline = marks.outlines.get(number)
    if frame := marks.frames.get(number):
        canvas.line(np.array([*_points(frame)]) + box[:2], "polygon", fill=frame["fill"])
    canvas.box(
        box,
        rx=7,
        fill=marks.fills.get(number, "card"),
        stroke=outline or "card-line",
        stroke_width=1 + bool(outline),
    )
    title, middle = (
        marks.prefixes.get(number, "") + label(node),
        box.top + METRICS.title_height / 2 + 1,
    )
    canvas.text(box.left + inset, middle, title, (box.width - 2 * inset) / 1.07, font_weight="bold")

    width, height = box.width - 2 * METRICS.padding, METRICS.row_height - METRICS.row_gap
    for state, name in enumerate(node.states):
        at = int(network.structure.offsets[number]) + state
        top = box.top + METRICS.title_height + state * METRICS.row_height
        row, share = Box(box.left + METRICS.padding, top, width, height), marks.shares[at]
        canvas.box(row, rx=3, fill="track")
        if share:
            canvas.box(row._replace(width=width * share), rx=3, fill=marks.bars.get(at, marks.bar))
        if wedges and (exact := wedges[at]) is not None:
            x, base, half = row.left + width * exact, row.bottom + 1.5, METRICS.wedge_half_width
            wedge = [(x, base - METRICS.wedge_height), (x - half, base), (x + half, base)]
            canvas.line(wedge, "polygon", fill="exact-mark")
        if at in marks.ranges:
            low, high = (row.left + width * it for it in marks.ranges[at])
            ends = [(low, -4), (low, -1), (high, -1), (high, -4)]
            canvas.line(
                [(x, row.bottom + y) for x, y in ends], stroke="approximate", stroke_width=1.3
            )
        if at in marks.rings:
            canvas.box(row, rx=7, fill="none", stroke="approximate", stroke_width=2)
        if at in marks.moves:
            then, now = (row.left + width * it for it in (marks.moves[at], share))
            canvas.line([(then, top + 3), (then, top), (now, top)], stroke="ink", stroke_width=1.2)
        figure = marks.figures[at]
        room = (
            box.width - 2 * inset - max(METRICS.number_width - 4, METRICS.digit_width * len(figure))
        )
        fill = "muted" if figure in ("0", "✕") else "ink"
        canvas.text(
            box.left + inset, row.centre[1], "★ " * (at in marks.stars) + name, room, fill=fill
        )
        canvas.text(box.right - inset, row.centre[1], figure, width, text_anchor="end", fill=fill)
    if footer := marks.footers.get(number):
        middle = box.bottom - METRICS.padding - height / 2 + 1
        canvas.text(box.left + inset, middle, footer, box.width - 2 * inset, fill="muted")
    if number in marks.dimmed:
        canvas.box(box, rx=7, fill="canvas", opacity=0.7)


def _shapes(canvas: _Canvas, marks: Marks) -> None:
    for width, lines in (2, marks.slashes), (1, marks.lines):
        for it in lines:
            canvas.line(_points(it), stroke=it["stroke"], stroke_width=width)
    for radius, boxes in (7, marks.cliques + marks.boxes), (0, marks.blocks):
        for it in boxes:
            box = Box(it["left"], it["top"], it["right"] - it["left"], it["bottom"] - it["top"])
            canvas.box(
                box,
                rx=radius,
                fill=it["fill"],
                stroke=it.get("stroke", "none"),
                **{"stroke_width": it["weight"]} if "weight" in it else {},
            )
    for it in marks.labels:
        style = {"font_weight": "bold", "text_anchor": "middle", "font_size": it["size"]}
        canvas.add(
            "text", x=it["x"], y=it["y"] + 0.35 * it["size"], fill=it["fill"], **style
        ).text = _NOT_XML.sub(" ", it["text"])


def _points(line: Shape) -> Iterable[Any]:
    return zip(line["xs"], line["ys"], strict=True)


@cache
def _palette(theme: str) -> dict[str, str]:
    if theme not in THEMES:
        raise unknown_name(f"There is no theme {theme!r}", theme, THEMES)
    rules = Path(__file__).with_name("theme.css").read_text(encoding="utf-8").split("}")
    return dict(re.findall(r"--([\w-]+): (#\w+);", rules[THEMES.index(theme)]))


def _numbers(*values: float) -> str:
    return " ".join(f"{value:.1f}".removesuffix(".0") for value in values)
