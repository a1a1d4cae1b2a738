"""The size of a card: a title, then one row for each state. One unit is a pixel at 100% zoom."""

from collections.abc import Iterable
from dataclasses import dataclass
from unicodedata import combining, east_asian_width

import numpy as np

from ..engine.model.moments import has_mean
from ..engine.model.node import Node

FONT = 'Helvetica, Arial, "Liberation Sans", sans-serif'
"""Fonts that share Arial's widths, which the cards are sized for."""

NARROWEST = 108
WIDEST = 216


@dataclass(frozen=True)
class CardMetrics:
    title_height: float = 25
    row_height: float = 19
    row_gap: float = 2
    padding: float = 4
    text_inset: float = 5
    font_size: float = 13
    number_width: float = 38
    digit_width: float = 6.8
    head_length: float = 8
    head_half_width: float = 3.8
    wedge_half_width: float = 3.6
    wedge_height: float = 5.5


METRICS = CardMetrics()


def label(node: Node) -> str:
    return node.title or node.name


def card_height(states: int) -> float:
    return METRICS.title_height + states * METRICS.row_height + METRICS.padding - METRICS.row_gap


def card_rows(nodes: Iterable[Node]) -> tuple[int, ...]:
    """One for each state, and one for any mean."""
    return tuple(len(node.states) + has_mean(node) for node in nodes)


def card_widths(nodes: Iterable[Node]) -> list[float]:
    """A width that fits most of the names, and one that fits them all.

    A network's cards share one width, so that equal beliefs have equal bars.
    """
    needed = [_needed_width(node) for node in nodes] or [0]
    return np.ceil(np.quantile(needed, [0.85, 1])).clip(NARROWEST, WIDEST).tolist()


def text_width(text: str) -> float:
    """An estimate for Arial and its kin. Whoever draws the text shortens what does not fit."""
    return METRICS.font_size * sum(map(_ems, text[:100]))


def _needed_width(node: Node) -> float:
    bold = 1.07
    row = max(map(text_width, node.states)) + METRICS.number_width
    return max(bold * text_width(label(node)), row) + 2 * (METRICS.padding + METRICS.text_inset)


def _ems(character: str) -> float:
    if east_asian_width(character) in "WF":
        return 1.0
    if combining(character):
        return 0.0
    if character in "Iijlft .,:;'!/()-r":
        return 0.3
    if character in "MWmw":
        return 0.86
    return 0.69 if character.isupper() else 0.55
