"""A visitor's table of cases, and what has been worked out from it. No widgets."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any, NamedTuple

from ..cases.files import open_table, read_table
from ..cases.learning import cross_validate, fit, judge, learn
from ..cases.learning.wording import describe_fit
from ..cases.matching.nodes import ColumnMatch
from ..cases.scoring.streaming import Progress, read_states, score_source
from ..engine.arrays import Ints
from ..engine.batch import Scorer
from ..engine.classifier import Smoothing
from ..engine.errors import InvalidArgument, TooLarge
from ..engine.metrics import Judgement
from ..engine.network import Network
from ..formats.files import unpacked
from ..scene import Scene
from .editing import edited
from .solving.solver import MEMORY_LIMIT

MOST_CELLS = 20_000_000
OWN_STRUCTURE = "own"

Report = Callable[[str, float | None], object]
"""Hears what is being done and, if known, what share of it is done."""


class Outcome(NamedTuple):
    """states: (rows, nodes). notes: on the learning, if there was any."""

    network: Network
    states: Ints
    judgement: Judgement | None
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Cases:
    """The file is kept as it came, and read again for each network, whose names find its header."""

    filename: str
    data: bytes
    columns: list[str]
    rows: int
    lenient: bool = False

    @classmethod
    def read(cls, data: bytes, filename: str) -> "Cases":
        data, rows = unpacked(data), 0
        with open_table(BytesIO(data), filename) as source:
            for chunk in source.chunks:
                rows += len(chunk.cells)
                _require_room(rows, len(source.schema))
        if not rows:
            raise InvalidArgument(f"{filename} has no cases under its header.")
        return cls(filename, data, source.schema.names, rows)

    def states(self, network: Network) -> tuple[Ints, ColumnMatch]:
        _require_room(self.rows, len(network))
        with self._opened(network) as source:
            return read_states(network, source, self.lenient)

    def judged(self, scene: Scene, target: str, report: Report) -> Outcome:
        network = scene.network()
        smoothing = None if scene.smoothing == Smoothing() else scene.smoothing
        states = self.states(network)[0]
        found = judge(network, states, target, smoothing=smoothing, **_options(report, "Scoring"))
        return Outcome(network, states, found, [])

    def learned(
        self, scene: Scene, structure: str, target: str | None, report: Report
    ) -> tuple[Scene, Outcome]:
        def iterated(iteration: int, _: float) -> None:
            report(f"Learning: iteration {iteration} of EM", None)

        report("Learning", None)
        shape: Network | str = structure
        if structure == OWN_STRUCTURE:
            shape = scene.network()
            cases: Any = self.states(shape)[0]
            found = fit(shape, cases, progress=iterated, memory_limit=MEMORY_LIMIT)
            scene = edited(scene, lambda _: found.network)
        else:
            cases = read_table(BytesIO(self.data), self.filename)
            found = learn(cases, target, structure, progress=iterated, memory_limit=MEMORY_LIMIT)
            scene = Scene(found.network, self.filename, edited=True)
        judgement = None
        if target is not None:
            judgement = cross_validate(cases, target, shape, **_options(report, "Holding rows out"))
        notes = [*describe_fit(found), *found.doubts]
        outcome = Outcome(found.network, self.states(found.network)[0], judgement, notes)
        return replace(scene, smoothing=Smoothing(1.0), tab="cases"), outcome

    def scored(self, network: Network, target: str, progress: Progress) -> bytes:
        """As `bnexplorer score` writes it."""
        output = BytesIO()
        with self._opened(network) as source:
            score_source(
                Scorer(network, [target], memory_limit=MEMORY_LIMIT),
                source,
                output,
                self.lenient,
                progress,
            )
        return output.getvalue()

    def _opened(self, network: Network) -> Any:
        return open_table(BytesIO(self.data), self.filename, network=network)


def _options(report: Report, doing: str) -> dict[str, Any]:
    report(doing, 0)
    return {"progress": lambda share: report(doing, share), "memory_limit": MEMORY_LIMIT}


def _require_room(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise TooLarge(
            f"The page takes tables of up to {MOST_CELLS:,} cells. The commands score, fit and "
            "judge have no such limit."
        )
