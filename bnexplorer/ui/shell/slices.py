"""The strip under a dynamic network: its slices, and the findings in each."""

from typing import Any

from ...drawing.cards import label
from ...engine.decisions import Decision, Utility
from ...engine.errors import InvalidArgument
from ...engine.temporal.model import DynamicNetwork
from ...scene import Finding
from ...scene.editing import remodelled
from ...session.answer import Answer
from ...session.parts import Part
from ...session.solver import MOST_NODES

MOST_ROWS = 12
MOST_UNASKED = 2
MOST_COLUMNS = 100


class SliceStrip(Part):
    name = "slices"

    def describe(self, answer: Answer) -> dict[str, Any] | None:
        scene = answer.scene
        if (model := scene.dynamic) is None:
            return None
        shown, known = answer.slice(scene), {**scene.findings, **scene.interventions}
        first = max(min(shown - MOST_COLUMNS // 2, model.slices - MOST_COLUMNS), 0)
        columns = range(first, min(first + MOST_COLUMNS, model.slices))
        return {
            "count": model.slices,
            "at": shown,
            "columns": [*columns],
            "unrolled": scene.view.unrolled,
            "rows": [
                {
                    "node": name,
                    "title": label(model[name]),
                    "cells": [_words(known.get(model.named(name, index))) for index in columns],
                }
                for name in _rows(model, {*map(scene.unsliced, known)})
            ],
        }

    def on_go(self, index: int) -> None:
        answer, scene = self._controller.answer, self._scene.at_slice(index)
        if answer and answer.moment and answer.moment.snapshot.slice is not None:
            self._controller.pause_at(scene.at_step(index + 1))
        else:
            self._controller.show(scene)

    def on_cycle(self, name: str, index: int) -> None:
        """On to its next state, and after the last to none."""
        scene = self._scene
        if scene.dynamic and name in scene.dynamic and index < scene.dynamic.slices:
            node, states = scene.dynamic.named(name, index), scene.dynamic[name].states
            now = scene.findings.get(node)
            later = states[states.index(now) + 1 :] if now in states else states
            marked = scene.with_finding(node, later[0]) if later else scene.retracted(node)
            self._controller.change(marked.at_slice(index))

    def on_count(self, count: int) -> None:
        if not (isinstance(count, int) and 1 <= count <= MOST_NODES):
            raise InvalidArgument(f"Give a whole number of slices, from 1 to {MOST_NODES:,}.")
        if model := self._scene.dynamic:
            self._controller.change(remodelled(self._scene, model.replace(slices=count)))

    def on_unroll(self, unrolled: bool) -> None:
        self._controller.show(self._scene.changed(unrolled=unrolled, focus=None))


def _rows(model: DynamicNetwork, with_findings: set[str]) -> list[str]:
    """A few effects, as those are what is usually seen, and then all others with findings."""
    own = [it for it in model if it.name not in model.static and not isinstance(it, Utility)]
    causes = {
        model.lagged(it)[0]
        for node in (*own, *model.transitions)
        if not isinstance(node, Decision)
        for it in node.parents
    }
    usual = ([it.name for it in own if it.name not in causes] or [it.name for it in own])[
        :MOST_UNASKED
    ]
    return [*dict.fromkeys([*usual, *(it.name for it in own if it.name in with_findings)])][
        :MOST_ROWS
    ]


def _words(finding: Finding | None) -> str:
    return "" if finding is None else finding if isinstance(finding, str) else "≈"
