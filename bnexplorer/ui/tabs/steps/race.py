"""The samplers side by side on one query, as a chart of error against samples."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ....engine.methods import METHODS
from ....engine.methods.protocol import Stepper
from ....engine.methods.sampling import SamplingSnapshot
from ....session.inquiry import Inquiry
from ....session.timeline import furthest

MOST_NODES = 300
"""On a larger network only the chosen sampler is charted, as the others would hold it up."""

SAMPLERS = ["rejection", "weighting", "gibbs"]
STOPS = [10, 50, *(digit * 10**power for power in range(2, 6) for digit in range(1, 10))]


class Race:
    """Each sampler goes only as far as has been asked for, by the steps that the page takes."""

    def __init__(self, inquiry: Inquiry, settings: Mapping[str, Any]) -> None:
        self._inquiry, self._settings = inquiry, settings
        self._runs: dict[str, tuple[Stepper, dict[int, float | None]]] = {}

    def chart(self, drawn: int, chosen: str) -> dict[str, Any] | None:
        if not (stops := [it for it in STOPS if it <= drawn]):
            return None
        names = SAMPLERS if len(self._inquiry.network) <= MOST_NODES else [chosen]
        lines = [
            {
                "name": METHODS[name].title,
                "place": SAMPLERS.index(name),
                "values": self._errors(name, stops),
            }
            for name in names
        ]
        heading = "Largest error" if self._inquiry.exact else "Largest standard error"
        return {
            "heading": heading,
            "stops": stops,
            "lines": lines,
            "most": self._settings["samples"],
        }

    def _errors(self, name: str, stops: list[int]) -> list[float | None]:
        if name not in self._runs:
            self._runs[name] = self._inquiry.start(name, self._settings), {}
        (stepper, errors), exact = self._runs[name], self._inquiry.exact
        while max(errors, default=0) < stops[-1] and not stepper.standing().finished:
            stepper.step()
            snapshot = stepper.snapshot()
            assert isinstance(snapshot, SamplingSnapshot)
            found = snapshot.estimate
            if exact:
                errors[found.drawn] = furthest(found.flat, exact.flat) if found.kept else None
            else:
                errors[found.drawn] = None if found.problem else float(np.max(found.errors))
        return [errors.get(stop) for stop in stops]
