"""What is drawn: the cards of a network or of one neighbourhood, where the user has put them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import tanh
from typing import Any, NamedTuple

import numpy as np

from ..engine.arrays import Floats
from ..engine.model.network import Network
from .graphs import neighbourhood
from .layout import SCREEN, Layout, Room, layout
from .layout.placement import Point, Route
from .layout.saved_places import apart, saved_boxes

ROOM_FOR_A_HEAD = 24
CLEARANCE = 9
SLICE_GAP = 40
MOST_CHECKS = 30_000
"""Of an arrow against a card. In larger diagrams, direct arrows pass behind cards."""


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2


@dataclass(frozen=True, eq=False)
class Diagram:
    """boxes: by node number. routes: by (parent, child). scale: as in `Layout`.

    worked_out: for marks that are slow to place, and the same at every step.
    """

    boxes: dict[int, Box]
    routes: dict[tuple[int, int], Route]
    scale: float
    worked_out: dict[object, Any] = field(default_factory=dict)

    @cached_property
    def arc_places(self) -> dict[tuple[int, int], int]:
        return {ends: place for place, ends in enumerate(self.routes)}

    def link(self, one: int, other: int) -> Route | None:
        """Between two cards that no arc joins, if both are drawn."""
        if not (one in self.boxes and other in self.boxes):
            return None
        return _direct_routes(self.boxes, [(one, other)])[one, other]

    def corners(self, network: Network) -> dict[str, Point]:
        """None, unless the diagram has all the nodes."""
        boxes = self.boxes if len(self.boxes) == len(network) else {}
        return {network.names[number]: box[:2] for number, box in boxes.items()}

    def moved(self, corners: Mapping[int, Point]) -> "Diagram":
        """With some cards at other top left corners, and their arrows taking the direct way."""
        boxes = {n: Box(*corners.get(n, box[:2]), *box[2:]) for n, box in self.boxes.items()}
        placed = np.array([*boxes.values()]).reshape(-1, 4)
        clear = apart(placed)
        numbers, corners = [*boxes], dict(corners)
        for place in np.flatnonzero(abs(clear - placed[:, :2]).max(axis=1) > 0.01):
            number = numbers[place]
            boxes[number] = Box._make([*clear[place].tolist(), *boxes[number][2:]])
            corners[number] = boxes[number][:2]
        rerouted = _direct_routes(
            boxes, [e for e in self.routes if not corners.keys().isdisjoint(e)]
        )
        routes = self.routes | rerouted
        return Diagram(boxes, routes, self.scale)


def diagram(
    network: Network,
    focus: str | None = None,
    reach: int = 1,
    room: Room = SCREEN,
    nodes: Sequence[int] | None = None,
) -> Diagram:
    """The whole network, the nodes within `reach` arcs of `focus`, or else those listed.

    The whole is arranged as its nodes' positions say, if those are of any use.
    """
    structure = network.structure
    arranged = _slices_in_a_row if network.rolled else saved_boxes
    if focus is None and nodes is None and (saved := arranged(network, room)) is not None:
        boxes = dict(enumerate(map(Box._make, saved.tolist())))
        direct = _direct_routes(boxes, structure.arcs)
        return Diagram(boxes, direct, Layout(saved, [], room).scale)
    near = nodes if focus is None else neighbourhood(structure, network.index(focus), reach)
    drawn = layout(network, near, room)
    boxes = dict(
        zip(near or range(len(network)), map(Box._make, drawn.boxes.tolist()), strict=True)
    )
    arcs = [ends for ends in structure.arcs if ends[0] in boxes and ends[1] in boxes]
    return Diagram(boxes, dict(zip(arcs, drawn.routes, strict=True)), drawn.scale)


def _slices_in_a_row(network: Network, room: Room) -> Floats:
    """Each is arranged like the last, whose titles are the widest. Static nodes come first."""
    model = network.rolled
    places = [
        network.indices(model.named(it, at) for it in model.names) for at in range(model.slices)
    ]
    last = sorted(places[-1])
    one = layout(network, last, (room[0] // 4, room[1])).boxes[np.searchsorted(last, places[-1])]
    stride = (one[:, 0] + one[:, 2]).max(initial=0) - one[:, 0].min(initial=0) + SLICE_GAP
    boxes = np.zeros((len(network), 4))
    for at in reversed(range(model.slices)):
        boxes[list(places[at])] = one + np.array([at * stride, 0, 0, 0])
    return boxes


def _direct_routes(
    boxes: Mapping[int, Box], arcs: Sequence[tuple[int, int]]
) -> dict[tuple[int, int], Route]:
    obstacles = list(boxes.values()) if len(boxes) * len(arcs) <= MOST_CHECKS else []
    return {(a, b): _around(_direct(boxes[a], boxes[b]), obstacles) for a, b in arcs}


def _around(route: Route, cards: list[Box]) -> Route:
    """Past the side of each card in the way, or the arrow would seem to start at that card."""
    across, along = (0, 1) if route.downward else (1, 0)
    (*points, end), forward = route.points, route.points[1][along] > route.points[0][along]
    sign = 1 if forward else -1

    def ends(card: Box) -> list[float]:
        return [card[along] - CLEARANCE, card[along] + card[along + 2] + CLEARANCE][::sign]

    for card in sorted(cards, key=lambda card: sign * ends(card)[0]):
        (near, far), last = ends(card), points[-1]
        if not sign * last[along] < sign * near < sign * far < sign * end[along]:
            continue
        shares = [(at - last[along]) / (end[along] - last[along]) for at in (near, far)]
        passing = [last[across] + (end[across] - last[across]) * share for share in shares]
        sides = card[across] - CLEARANCE, card[across] + card[across + 2] + CLEARANCE
        if max(passing) > sides[0] and min(passing) < sides[1]:
            lane = min(sides, key=lambda side: abs(side - sum(passing) / 2))
            points += [(lane, at) if route.downward else (at, lane) for at in (near, far)]
    return Route([*points, end], route.downward)


def _direct(start: Box, end: Box) -> Route:
    """Between the facing sides of two cards."""
    gap_down = max(end.top - start.bottom, start.top - end.bottom)
    gap_across = max(end.left - start.right, start.left - end.right)
    downward = gap_down >= min(gap_across, ROOM_FOR_A_HEAD)

    def port(card: Box, other: Box) -> Point:
        (x, y), (other_x, other_y) = card.centre, other.centre
        # Leaning towards the other card keeps apart the arrows that share a side.
        if downward:
            return x + card.width / 3 * tanh((other_x - x) / 300), (
                card.bottom if other_y > y else card.top
            )
        return (card.right if other_x > x else card.left), (
            y + card.height / 3 * tanh((other_y - y) / 300)
        )

    return Route([port(start, end), port(end, start)], downward)
