"""Cards where a file puts its nodes. Most programs draw smaller nodes, so the picture is spread."""

import numpy as np

from ...engine.arrays import Floats
from ...engine.model.network import Network
from ..cards import card_height, card_rows, card_widths
from . import MANY_NODES, READABLE_SCALE, Room, layout

GAP = 30
"""Between cards, which leaves room for an arrow."""

LEAST_PLACED = 0.75
"""The share of nodes that need a position of their own, for the positions to be used at all."""

STRETCHES = (1, 0.8, 1.25, 0.6, 1.6, 2.2)
"""How much more the picture may be spread downwards than across."""

CLEARED_BY_SPREADING = 0.8
MOST_OVER_USUAL = 2
WORTH_CLEARING_ALL = 1.25
"""A few close nodes should not blow up the whole picture: those are nudged apart instead."""

CROWDING_SCALE = 0.5
CLEARED_WHEN_CROWDED = 0.45
"""A picture smaller than this is spread less and nudged more."""

LEAST_SCALE_SHARE = 0.3
"""A picture too small to read gives way to an automatic one that is this much larger."""

_ROWS_AT_ONCE = 256


def saved_boxes(network: Network, room: Room) -> Floats | None:
    """Left, top, width and height of each card; None if the positions are missing or useless."""
    centres = _centres(network)
    if centres is None or _hides_arcs(network, centres):
        return None
    most, every = card_widths(network)
    attempts = [
        (every, CLEARED_BY_SPREADING, READABLE_SCALE),
        (most, CLEARED_BY_SPREADING, CROWDING_SCALE),
        (most, CLEARED_WHEN_CROWDED, 0),
    ]
    for width, cleared, enough in attempts[-1:] if len(network) > MANY_NODES else attempts:
        sizes = np.array([(width, card_height(states)) for states in card_rows(network)])
        corners = _nudged(_spread(centres, sizes + GAP, room, cleared), sizes + GAP) - sizes / 2
        corners -= corners.min(axis=0)
        scale = (room / (corners + sizes).max(axis=0)).min()
        if scale >= enough:
            break
    if scale < LEAST_SCALE_SHARE and scale < LEAST_SCALE_SHARE * layout(network, room=room).scale:
        return None
    return np.hstack([corners, sizes]).round(1)


def _centres(network: Network) -> Floats | None:
    """A node without a position goes among its neighbours."""
    distinct = {node.position for node in network if node.position}
    if len(distinct) < max(2, LEAST_PLACED * len(network)):
        return None
    centres = np.array([node.position or (np.nan, np.nan) for node in network])
    farthest = np.nanmax(abs(centres))
    if not 1e-6 < farthest < 1e9:
        return None
    placed = ~np.isnan(centres[:, 0])
    structure = network.structure
    for node in np.flatnonzero(~placed):
        near = [n for n in (*structure.parents[node], *structure.children[node]) if placed[n]]
        centres[node] = centres[near].mean(axis=0) if near else centres[placed].max(axis=0)
    return centres.round(9)


def _hides_arcs(network: Network, centres: Floats) -> bool:
    """Whether the nodes are in one line, as converters put them, and some arc skips a card."""
    breadths = np.ptp(centres, axis=0)
    if breadths.min() > 0:
        return False
    ranks = centres[:, breadths.argmax()].argsort().argsort()
    return any(abs(ranks[parent] - ranks[child]) > 1 for parent, child in network.structure.arcs)


def _spread(centres: Floats, sizes: Floats, room: Room, cleared: float) -> Floats:
    """The centres scaled on each axis, as little as keeps the share `cleared` of cards apart."""
    stretches = np.array([(1, stretch) for stretch in STRETCHES])
    best, best_merit = centres, -1.0
    for stretch, needs in zip(stretches, _zooms_needed(centres, sizes), strict=True):
        usual, most = np.quantile(needs, [0.5, cleared], method="lower")
        zoom = min(most, MOST_OVER_USUAL * usual)
        zoom = needs[needs <= WORTH_CLEARING_ALL * zoom].max()
        extent = np.ptp(centres, axis=0) * stretch
        with np.errstate(divide="ignore", invalid="ignore"):
            filling = np.nanmin((room - sizes.max(axis=0)) / extent)
        # The file's own spacing is kept where it is ample and the room allows.
        zoom = max(zoom, min(1, filling))
        fit = min(1, *(room / (zoom * extent + sizes.max(axis=0))))
        merit = fit / max(stretch[1], 1 / stretch[1]) ** 0.15
        if merit > best_merit:
            best, best_merit = centres * stretch * zoom, merit
    return best


def _zooms_needed(centres: Floats, sizes: Floats) -> Floats:
    """With axes (stretch, card): the zoom at which the card clears all that are not on its spot."""
    needs = np.zeros((len(STRETCHES), len(centres)))
    for start in range(0, len(centres), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        with np.errstate(divide="ignore"):
            across, down = (
                (size[rows, None] + size) / (2 * abs(at[rows, None] - at))
                for at, size in zip(centres.T, sizes.T, strict=True)
            )
        across[np.isinf(across) & np.isinf(down)] = 0
        for need, stretch in zip(needs, STRETCHES, strict=True):
            need[rows] = np.minimum(across, down / stretch).max(axis=1)
    return needs


def apart(boxes: Floats) -> Floats:
    """Top left corners at which no card covers another, as one might after it has grown."""
    halves = boxes[:, 2:] / 2
    return (_nudged(boxes[:, :2] + halves, 2 * halves + GAP, slack=GAP) - halves).round(6)


def _nudged(centres: Floats, sizes: Floats, slack: float = 0) -> Floats:
    """From the top left on, each card moves right or down until it clears the cards before it."""
    order = centres.sum(axis=1).argsort(kind="stable")
    centres, halves = centres[order], sizes[order] / 2
    for card in range(1, len(centres)):
        while True:
            reach = halves[:card] + halves[card]
            hit = (abs(centres[:card] - centres[card]) < reach - slack - 0.01).all(axis=1)
            if not hit.any():
                break
            moves = (centres[:card] + reach)[hit].max(axis=0) - centres[card]
            centres[card, moves.argmin()] += moves.min()
    return centres[order.argsort()]
