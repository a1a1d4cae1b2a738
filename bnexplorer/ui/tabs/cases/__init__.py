"""The Cases tab: score a table or learn from it, and judge the result."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ....cases.matching.nodes import match_columns
from ....engine.errors import BNExplorerError
from ....engine.model.network import Network
from ....engine.oversight import Stopped, check_in, overseen
from ....engine.text.phrases import counted
from ....scene import Scene
from ....scene.editing import edited
from ....scene.rules import search_recipe, with_rule
from ....session.answer import Answer, Emphasis
from ....session.parts import Tab
from ....session.uploads import NO_TABLES, load_cases, uploaded
from . import searching

# Arrow is slow to import, and most visitors bring no table.
if TYPE_CHECKING:
    from ....session.casework import Cases, Outcome, Report

_CANCELLED = "Cancelled. Nothing was changed."


class CasesTab(Tab):
    name = "cases"
    styles = ("web/tab.css", "web/chart.css")

    _outcome: "tuple[Cases, Outcome, str | None] | None" = None
    """With the table and the target that it is of."""
    _question: "tuple[Cases, str] | None" = None
    """Why the last job stopped, if a field can answer that."""
    _figures: dict[str, Any] | None = None
    """The outcome as it is shown, which for a large table is too slow for the event loop."""
    _progress: tuple[str, float | None] | None = None
    _cancelled = False
    _target: str | None = None
    _target_is_for: bytes | None = None
    _state: str | None = None
    _order = "mistakes"
    _row: int | None = None

    @staticmethod
    def emphasis(answer: Answer) -> Emphasis | None:
        return searching.emphasis(answer)

    def refresh(self) -> None:
        super().refresh()
        cases, answer = self._controller.cases, self._controller.answer
        # Another network's names may find another header or sheet.
        if cases and answer and self.is_open(answer) and cases.network.names != answer.uncut.names:
            with suppress(BNExplorerError):
                match_columns(answer.uncut, cases.columns)
                return
            self._read_again(replace(cases, network=answer.uncut))

    def describe(self, answer: Answer) -> dict[str, Any]:
        cases, network = self._controller.cases, answer.uncut
        if answer.scene.dynamic or answer.scene.has_decisions:
            command = "decide" if answer.scene.has_decisions else "track"
            refusal = f"For a table with this model, run “bnexplorer {command} MODEL TABLE”."
            return {"limit": 0, "refusal": refusal}
        if cases is None:
            host = self._controller.host
            return {"limit": host.upload_limit, "refusal": "" if host.reads_tables else NO_TABLES}
        from ....cases.matching.wording import describe_columns
        from ....session.casework import as_question
        from .reading import describe_reading

        outcome = self._present()
        question = self._question[1] if self._question and self._is_of(self._question[0]) else None
        shown = {
            "limit": self._controller.host.upload_limit,
            "file": cases.filename,
            "reading": describe_reading(cases, outcome),
            "question": question,
        }
        if cases.problem:
            return shown | {"question": as_question(cases.problem) or cases.problem.cause}
        try:
            match = match_columns(network, cases.columns)
            matching, used = describe_columns(match, outcome and outcome.cases.weights), match.used
        except BNExplorerError as error:
            matching, used = [error.cause], {}
        targets = list(dict.fromkeys([*(network.names if used else []), *cases.columns]))
        targets = [name for name in targets if name in used or name not in used.values()]
        if self._target not in (*targets, "") or self._target_is_for is not cases.data:
            self._target_is_for = cases.data
            self._target = _likely_target(answer, cases.columns, used)
        return shown | {
            "file": f"{cases.filename}: {counted(cases.rows, 'row')}",
            "matched": f"{len(used):,} of {len(cases.columns):,} columns match this network",
            "matching": matching,
            "targets": targets,
            "target": self._target,
            "canScore": bool(used) and self._target in network,
            "progress": self._progress,
            "outcome": outcome and self._figures,
            "stale": outcome is not None and outcome.network != answer.network,
            "row": self._row,
            "form": searching.describe_form(answer),
            "search": searching.describe_search(answer),
        }

    def on_upload(self, filename: str, size: int, content: str) -> None:
        load_cases(self._controller, uploaded(self._controller, filename, size, content), filename)

    def on_option(self, option: str, value: Any) -> None:
        from .reading import with_option

        cases = self._cases
        self._read_again(replace(cases, options=with_option(cases.options, option, value)))

    def on_choose(self, **choices: Any) -> None:
        for key in choices.keys() & {"target", "state", "order"}:
            setattr(self, f"_{key}", choices[key])
        outcome, asked = self._present(), (self._state, self._order)

        def show(figures: dict[str, Any]) -> None:
            if outcome is self._present() and asked == (self._state, self._order):
                self._figures = figures
                self.redescribe()

        if outcome and "target" not in choices:
            self._controller.errand(lambda: _described(outcome, *asked), show, doing="")
        else:
            self.redescribe()

    def on_score(self) -> None:
        cases, scene, target = self._cases, self._scene, self._target or ""
        self._work(lambda report: (None, cases.judged(scene, target, report)))

    def on_simulate(self) -> None:
        from ....session.casework import simulated

        network = self._scene.network().do(self._scene.interventions)
        keep = partial(load_cases, self._controller, filename="simulated.parquet")
        self._controller.errand(partial(simulated, network), keep, "Simulating")

    def on_replay(self, step: int | None) -> None:
        self._controller.show(self._scene.changed(replay=step))

    def on_compare(self, compares: bool) -> None:
        self._controller.show(self._scene.changed(compares=compares, replay=None))

    def on_free(self, parent: str, child: str) -> None:
        self._controller.change(with_rule(self._scene, "free", (parent, child)))

    def on_resample(self) -> None:
        cases, scene, outcome = self._cases, self._scene, self._present()

        def job(report: "Report") -> "tuple[Scene, Outcome | None]":
            network = cases.with_confidence(scene.network(), report)
            return edited(scene.changed(replay=None), lambda _: network), outcome

        self._work(job)

    def on_learn(self, structure: str, fields: dict[str, str] | None = None) -> None:
        from ....session.casework import OWN_STRUCTURES

        cases, scene, target = self._cases, self._scene, self._target or None
        is_new = structure not in OWN_STRUCTURES
        wishes = searching.wishes_of(scene, cases.columns, structure, fields or {})
        if search_recipe(scene) and is_new and (answer := self._controller.answer):
            scene = scene.changed(positions=answer.diagram.corners(answer.uncut))
        if is_new and target in (network := scene.network()) and target not in cases.columns:
            target = match_columns(network, cases.columns).used.get(target or "", target)
        self._work(lambda report: cases.learned(scene, wishes, target, report))

    def on_cancel(self) -> None:
        self._cancelled = True

    def on_row(self, row: int) -> None:
        """The case as findings, but for the target."""
        outcome, network = self._present(), self._scene.network()
        if (
            outcome is None
            or outcome.assessment is None
            or not _same_nodes(outcome.network, network)
        ):
            return
        target, states = outcome.assessment.given.target.name, outcome.cases.seen.states[:, row]
        nodes = [(network.nodes[number], states[number]) for number in np.flatnonzero(states >= 0)]
        findings = {node.name: node.states[state] for node, state in nodes if node.name != target}
        self._row = row
        forced = self._scene.interventions
        scene = self._scene.with_findings({k: it for k, it in findings.items() if k not in forced})
        self._controller.change(scene.changed(selected=target, arc=None, other=None))

    def on_download(self) -> None:
        cases, outcome = self._cases, self._present()

        def scored(network: Network, target: str) -> bytes:
            with self._controller.host.turn(check_in):
                return cases.scored(network, target)

        if outcome and outcome.assessment:
            target = outcome.assessment.given.target.name
            self.download("_scored.csv", lambda: scored(outcome.network, target))

    @property
    def _cases(self) -> "Cases":
        assert self._controller.cases is not None
        return self._controller.cases

    def _present(self) -> "Outcome | None":
        if not (self._outcome and self._is_of(self._outcome[0])):
            return None
        outcome, target = self._outcome[1:]
        return outcome if self._target in (target, _target_of(outcome)) else None

    def _is_of(self, cases: "Cases") -> bool:
        return cases.data is self._cases.data and cases.options == self._cases.options

    def _read_again(self, cases: "Cases") -> None:
        """Any job that starts meanwhile has the new options already."""

        def keep(surveyed: "Cases") -> None:
            if self._controller.cases is cases:
                self._controller.cases = surveyed

        self._controller.cases = cases
        self._controller.errand(cases.surveyed, keep, f"Reading {cases.filename}")

    def _work(self, job: "Callable[[Report], tuple[Scene | None, Outcome | None]]") -> None:
        from ....session.casework import as_question

        if self._progress:
            return
        cases, soon = self._cases, self._controller.host.from_work()
        began_with, target, self._cancelled = self._scene.model, self._target, False

        def show(progress: tuple[str, float | None] | None) -> None:
            self._progress = progress
            self.redescribe()

        def stop_if_cancelled(nbytes: float) -> None:
            if self._cancelled:
                raise Stopped(_CANCELLED)

        def report(doing: str, share: float | None) -> None:
            check_in()
            soon(lambda: show((doing, share)))

        def work() -> "tuple[Scene | None, Outcome | None, Any] | str":
            try:
                waiting = partial(report, "Waiting for other visitors' tables", None)
                with overseen(stop_if_cancelled), self._controller.host.turn(waiting):
                    scene, outcome = job(report)
                    check_in()
                return scene, outcome, outcome and _described(outcome, self._state, self._order)
            except BNExplorerError as error:
                if question := as_question(error):
                    return question
                raise
            finally:
                soon(lambda: show(None))

        def finish(result: "tuple[Scene | None, Outcome | None, Any] | str") -> None:
            self._question = (cases, result) if isinstance(result, str) else None
            if isinstance(result, str):
                self.redescribe()
                return
            scene, outcome, figures = result
            if scene and self._scene.model is not began_with:
                self._controller.notify(
                    "The network was changed during the learning, so it was kept. Learn again to "
                    "replace it."
                )
                return
            self._outcome, self._figures, self._row = (
                outcome and (cases, outcome, target),
                figures,
                None,
            )
            self.redescribe()
            if scene:
                self._controller.change(scene)

        show(("Reading", None))
        self._controller.errand(work, finish)


def _likely_target(answer: Answer, columns: list[str], used: dict[str, Any]) -> str:
    """The recipe's, the selected node or the last column; if any node has a column, a node."""
    from ....cases.matching.weights import candidates

    if (recipe := answer.uncut.recipe) and recipe.target in used:
        return recipe.target or ""
    if answer.scene.view.selected in used and len(used) > 1:
        return answer.scene.view.selected or ""
    if used:
        # A table made for this network that lacks one node mostly lacks the one to be foretold.
        absent = [name for name in answer.uncut.names if name not in used]
        if len(absent) == 1 and 2 * len(used) >= len(columns):
            return absent[0]
        return max(used, key=lambda it: columns.index(used[it]))
    counts = candidates(columns)
    return [columns[-1], *(name for name in columns if name not in counts)][-1]


def _target_of(outcome: "Outcome") -> str | None:
    return outcome.assessment.given.target.name if outcome.assessment else None


def _described(outcome: "Outcome", state: str | None, order: str) -> dict[str, Any]:
    from .judgement import describe_outcome

    return describe_outcome(outcome, state, order)


def _same_nodes(one: Network, other: Network) -> bool:
    return [(n.name, n.states) for n in one] == [(n.name, n.states) for n in other]
