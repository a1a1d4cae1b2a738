"""A diagram with its beliefs as a standalone SVG picture."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path
from textwrap import wrap
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from ..engine.errors import unknown_name
from ..engine.model.beliefs import Beliefs
from ..engine.model.network import Network
from ..engine.model.node import Node
from .cards import FONT, METRICS, label, text_width
from .diagram import Box, Diagram, Route

THEMES = ("light", "dark")
MARGIN = 16
NARROWEST = 320
CAPTION_LINE = 18
MOST_SHRUNK = 0.7

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Contents:
    """What the cards show. Nodes are given by number, and states by position."""

    network: Network
    beliefs: Beliefs | None = None
    observed: Mapping[int, int] = field(default_factory=dict)
    forced: Mapping[int, int] = field(default_factory=dict)
    likelihoods: Mapping[int, Collection[float]] = field(default_factory=dict)
    caption: str = ""


def picture(diagram: Diagram, contents: Contents, theme: str = "light") -> str:
    corners = [point for route in diagram.routes.values() for point in route.points]
    for box in diagram.boxes.values():
        corners += [box[:2], (box.right, box.bottom)]
    xs, ys = zip(*corners or [(0, 0)], strict=True)
    width = max(max(xs) - min(xs), NARROWEST)
    left, top = (min(xs) + max(xs) - width) / 2, min(ys)
    caption = wrap(contents.caption, int(width / (0.55 * METRICS.font_size)))
    height = max(ys) - top + (len(caption) + 0.5) * CAPTION_LINE * bool(caption)

    page = Box(left - MARGIN, top - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN)
    canvas = _Canvas(page, _palette(theme))
    for (_, child), route in diagram.routes.items():
        _arrow(canvas, route, cut=child in contents.forced)
    for number, box in diagram.boxes.items():
        _card(canvas, box, number, contents)
    for line, words in enumerate(caption, 1):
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


def _arrow(canvas: _Canvas, route: Route, cut: bool) -> None:
    """Worked out with the axes (across, along), and swapped back for arrows that point right."""

    def place(*points: Sequence[float]) -> str:
        return " ".join(_numbers(*(at if route.downward else at[::-1])) for at in points)

    *stops, (across, tip) = [at if route.downward else at[::-1] for at in route.points]
    direction = 1 if tip >= stops[0][1] else -1
    neck = tip - direction * METRICS.head_length
    stops = [stops[0], *(at for at in stops[1:] if direction * (at[1] - neck) <= 0), (across, neck)]
    path = f"M{place(stops[0])}"
    for start, end in pairwise(stops):
        middle = (start[1] + end[1]) / 2
        path += f"C{place((start[0], middle), (end[0], middle), end)}"
    colour = "card-line" if cut else "arc"
    dashes = {"stroke_dasharray": "3 4"} if cut else {}
    canvas.add("path", d=path, fill="none", stroke=colour, stroke_width=1.3, **dashes)
    wings = [(across + side * METRICS.head_half_width, neck) for side in (1, -1)]
    canvas.add("polygon", points=place((across, tip), *wings), fill=colour)


def _card(canvas: _Canvas, box: Box, number: int, contents: Contents) -> None:
    node, inset = contents.network.nodes[number], METRICS.padding + METRICS.text_inset
    kind = "forced" if number in contents.forced else "observed"
    certain = contents.forced.get(number, contents.observed.get(number))
    weights = [*contents.likelihoods.get(number, [1] * len(node.states))]
    marked = certain is not None or number in contents.likelihoods
    outline = {"stroke": f"{kind}-line" if marked else "card-line", "stroke_width": 1 + marked}
    canvas.box(box, rx=7, fill="card", **outline)
    title = "≈ " * (number in contents.likelihoods) + label(node)
    middle = box.top + METRICS.title_height / 2 + 1
    canvas.text(box.left + inset, middle, title, (box.width - 2 * inset) / 1.07, font_weight="bold")

    approximate = contents.beliefs is not None and contents.beliefs.method == "loopy"
    for state, (name, belief, figure) in enumerate(_rows(node, contents.beliefs)):
        top = box.top + METRICS.title_height + state * METRICS.row_height
        width, height = box.width - 2 * METRICS.padding, METRICS.row_height - METRICS.row_gap
        row, fill = Box(box.left + METRICS.padding, top, width, height), "bar"
        if state == certain:
            belief, figure, fill = 1, "do" if kind == "forced" else "✓", f"{kind}-bar"
        elif approximate:
            fill = "approximate-bar"
        canvas.box(row, rx=3, fill="track")
        if belief:
            canvas.box(row._replace(width=width * belief), rx=3, fill=fill)
        room = box.width - 2 * inset - METRICS.number_width + 4
        canvas.text(box.left + inset, row.centre[1], name, room)
        figure = figure if weights[state] else "✕"
        canvas.text(box.right - inset, row.centre[1], figure, width, text_anchor="end")


def _rows(node: Node, beliefs: Beliefs | None) -> Iterator[tuple[str, float, str]]:
    """Each state, its belief, and that in percent as `canvas/text.js` writes it on the page."""
    if beliefs is None:
        yield from ((state, 0, "") for state in node.states)
        return
    possible = sum(belief > 0 for belief in beliefs[node.name].values())
    for state, belief in beliefs[node.name].items():
        text = f"{100 * belief:.1f}"
        text = {"0.0": "0+", "100.0": "100\N{MINUS SIGN}"}.get(text, text)
        yield state, belief, "0" if belief == 0 else "100" if possible == 1 else text


@cache
def _palette(theme: str) -> dict[str, str]:
    if theme not in THEMES:
        raise unknown_name(f"There is no theme {theme!r}", theme, THEMES)
    rules = Path(__file__).with_name("theme.css").read_text(encoding="utf-8").split("}")
    return dict(re.findall(r"--([\w-]+): (#\w+);", rules[THEMES.index(theme)]))


def _numbers(*values: float) -> str:
    return " ".join(f"{value:.1f}".removesuffix(".0") for value in values)
