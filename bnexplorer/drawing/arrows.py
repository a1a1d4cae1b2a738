"""The curves of arrows. `ui/graph/arrows.js` follows the same ones while a card is dragged."""

from itertools import pairwise

import numpy as np

from ..engine.arrays import Floats
from .cards import METRICS
from .layout.placement import Route

_T = np.linspace(0, 1, 17)[1:, None]
_EASING = np.hstack([_T * _T * (3 - 2 * _T), 1.5 * _T * (1 - _T) + _T**3])


def arrow(route: Route) -> tuple[Floats, Floats]:
    """Points along the line, and the corners of the head."""
    axes = [0, 1] if route.downward else [1, 0]
    *stops, tip = np.array(route.points)[:, axes]
    direction = 1 if tip[1] >= stops[0][1] else -1
    neck = tip - (0, direction * METRICS.head_length)
    stops = [stops[0], *(at for at in stops[1:] if direction * (at[1] - neck[1]) <= 0), neck]
    bends = (to if at[0] == to[0] else at + (to - at) * _EASING for at, to in pairwise(stops))
    wing = np.array([METRICS.head_half_width, 0])
    return np.vstack([stops[0], *bends])[:, axes], np.array([tip, neck + wing, neck - wing])[
        :, axes
    ]


def whole_line(route: Route) -> Floats:
    """With no head."""
    line, head = arrow(route)
    return np.vstack([line, head[0]])


def point_on(line: Floats, share: float) -> tuple[Floats, Floats]:
    """The point at a share of a line's length, and the line's direction there."""
    along = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
    places = share * along[-1] + np.array([0, -0.1, 0.1])
    point, before, after = np.transpose([np.interp(places, along, axis) for axis in line.T])
    return point, (after - before) / (np.hypot(*(after - before)) or 1)


def across(direction: Floats) -> Floats:
    return direction[..., ::-1] * (-1, 1)


def beside(line: Floats, distance: float) -> Floats:
    tangents = np.gradient(line, axis=0)
    return line + distance * across(tangents) / np.hypot(*tangents.T).clip(1e-9)[:, None]
