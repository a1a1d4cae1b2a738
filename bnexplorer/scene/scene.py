"""What a user has chosen. The page shows a scene, and the same scene always looks the same."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from ..engine.analysis.scenarios import Scenario
from ..engine.classifier import Counts, NaiveBayes, Smoothing
from ..engine.decisions.model import DecisionNetwork
from ..engine.errors import InvalidArgument
from ..engine.methods import METHODS, STEPPED
from ..engine.model.composite import Composite, graph_of, require_plain
from ..engine.model.evidence import Evidence, RuledOut, checked_evidence, resolve
from ..engine.model.network import Network
from ..engine.model.node import Node
from ..engine.temporal.model import DynamicNetwork
from .parts import MOST_STEPS, Finding, Origin, Query, Run, View

AnyNetwork = Network | DecisionNetwork | DynamicNetwork
Model = AnyNetwork | Counts | NaiveBayes

FARTHEST = 1e7

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Scene:
    """Every method returns a new scene. baseline: another query and run, to compare with.

    Whatever changes the query sets the run back to step 0, so that beliefs never depend on
    the order of past clicks.

    >>> from bnexplorer import Node
    >>> scene = Scene(Network([Node("rain", ["no", "yes"], [4, 1])])).at_step(3)
    >>> seen = scene.toggled("rain", "yes")
    >>> seen.findings, seen.step, seen.toggled("rain", "yes").findings
    ({'rain': 'yes'}, 0, {})
    """

    model: Model
    query: Query = field(default_factory=Query)
    run: Run = field(default_factory=Run)
    view: View = field(default_factory=View)
    origin: Origin = field(default_factory=Origin)
    baseline: "Scene | None" = None

    def __post_init__(self) -> None:
        if not isinstance(self.model, Model):
            raise InvalidArgument(
                "Give a Network, Counts or NaiveBayes to explore, not "
                f"{type(self.model).__name__}. Files are opened with load, load_counts or "
                "load_classifier."
            )

    @property
    def findings(self) -> Mapping[str, Finding]:
        return self.query.findings

    @property
    def interventions(self) -> Mapping[str, str]:
        return self.query.interventions

    @property
    def step(self) -> int:
        return self.run.step

    @property
    def title(self) -> str:
        return self.origin.title

    @property
    def description(self) -> str:
        return self.origin.description

    def changed(self, **changes: Any) -> "Scene":
        """Each field or setting is changed in the part that has it."""
        if settings := {key: changes.pop(key) for key in changes.keys() & self.run.settings}:
            changes["settings"] = {**self.run.settings, **settings}
        for name in "query", "run", "view", "origin":
            part = getattr(self, name)
            if own := {key: changes.pop(key) for key in changes.keys() & vars(part)}:
                changes[name] = replace(part, **own)
        return replace(self, **changes)

    def whole(self) -> AnyNetwork:
        """The model itself, or the naive Bayes network that its counts give when smoothed."""
        if isinstance(self.model, AnyNetwork):
            return self.model
        return self.query.smoothing.classifier(self.model).to_network()

    def flat(self) -> Network | DecisionNetwork:
        """With any slices unrolled."""
        model = self.whole()
        return model.unrolled if isinstance(model, DynamicNetwork) else model  # type: ignore[no-any-return]

    def network(self) -> Network:
        """The nodes that the scene's names mean. With decisions, its tables give no beliefs."""
        return graph_of(self.flat())

    def plain_network(self) -> Network:
        require_plain(self.flat())
        return self.network()

    @property
    def dynamic(self) -> DynamicNetwork | None:
        return self.model if isinstance(self.model, DynamicNetwork) else None

    @property
    def has_decisions(self) -> bool:
        """Or utilities."""
        model = self.model
        return (
            model.has_decisions
            if isinstance(model, DynamicNetwork)
            else isinstance(model, DecisionNetwork)
        )

    @property
    def smoothing(self) -> Smoothing:
        """A learned network from a file has it in its recipe, or only in its tables."""
        from ..engine.learning import smoothing_alpha  # a query need not import it

        if isinstance(self.model, Network) and self.query.smoothing == Smoothing():
            if recipe := self.model.recipe:
                return Smoothing(recipe.alpha, recipe.pseudocounts, recipe.alphas)
            return Smoothing(smoothing_alpha(self.model) or 0.0)
        return self.query.smoothing

    @property
    def has_counts(self) -> bool:
        model = self.model
        if isinstance(model, Composite):
            return False
        return not isinstance(model, Network) or any(node.counts is not None for node in model)

    def checked(self) -> "Scene":
        """For a scene from outside: all its names exist, and its findings are as a click's."""
        network = self.network()
        resolved = resolve(network, self.findings)
        findings: dict[str, Finding] = {}
        for name, finding in self.findings.items():
            node, number = network[name], network.index(name)
            if isinstance(finding, RuledOut):
                findings[name] = RuledOut(*(node.states[node.index(s)] for s in finding.states))
            elif number in resolved.likelihoods:
                findings[name] = tuple(resolved.likelihoods[number].tolist())
            else:
                findings[name] = node.states[resolved.observed[number]]
        forced = {n: network[n].states[network[n].index(s)] for n, s in self.interventions.items()}
        if both := [name for name in forced if name in findings]:
            raise InvalidArgument(f"Node {both[0]!r} has both a finding and an intervention.")
        view = self.view
        if not 0 <= view.slice < (self.dynamic.slices if self.dynamic else 1):
            raise InvalidArgument(f"There is no slice {view.slice}.")
        pointed_at = [view.selected, view.other, view.focus, *(view.arc or ()), *view.positions]
        network.indices([name for name in pointed_at if name is not None])
        for use, names in (
            self.run.node_lists | {"joint": view.joint, "watched": view.watched}
        ).items():
            network.distinct(names, use)
        if view.arc and view.arc[0] not in network[view.arc[1]].parents:
            raise InvalidArgument(f"There is no arc from {view.arc[0]!r} to {view.arc[1]!r}.")
        if (sent := self.run.sent) and not 0 < sent < self._parts(network.do(forced)):
            raise InvalidArgument(f"A round here ends before {sent} messages are sent.")
        for name, corner in view.positions.items():
            if not all(abs(coordinate) < FARTHEST for coordinate in corner):
                raise InvalidArgument(f"The position of {name!r} is off the page: {corner}.")
        return self.changed(
            findings=findings,
            interventions=forced,
            baseline=self.baseline and self.baseline.checked(),
            scenarios={name: self._checked_scenario(it) for name, it in view.scenarios.items()},
            entry=None,
            selected=None if view.arc else view.selected,
            other=None if view.selected in (None, view.other) else view.other,
        )

    def _checked_scenario(self, scenario: Scenario) -> Scenario:
        return Scene(self.model, self.query).under(scenario).checked().scenario

    @property
    def scenario(self) -> Scenario:
        return Scenario(self.findings, self.interventions)

    def under(self, scenario: Scenario) -> "Scene":
        return self.asking(findings=scenario.findings, interventions=scenario.interventions)

    def _parts(self, network: Network) -> int:
        return METHODS[self.at_step(0).run.method].start(network, None, self.run.settings).parts

    def asking(self, **changes: Any) -> "Scene":
        """With another query, or another way to answer it."""
        return self.changed(**changes, step=0, sent=0, settle=False)

    def with_findings(self, findings: Evidence | None) -> "Scene":
        return self.asking(findings=dict(checked_evidence(findings)))

    def with_finding(self, node: str, finding: Finding) -> "Scene":
        """In place of whatever was known of the node, or done to it."""
        findings = {**self.findings, node: finding}
        return self.asking(findings=findings, interventions=_without(self.interventions, node))

    def retracted(self, node: str) -> "Scene":
        return self.asking(
            findings=_without(self.findings, node), interventions=_without(self.interventions, node)
        )

    def cleared(self) -> "Scene":
        return self.asking(findings={}, interventions={})

    def toggled(self, node: str, state: str) -> "Scene":
        """With the state observed, or retracted if it is observed or forced already."""
        if state in (self.findings.get(node), self.interventions.get(node)):
            return self.retracted(node)
        return self.with_finding(node, state)

    def toggled_out(self, node: str, state: str) -> "Scene":
        """With the state ruled out, or let back in."""
        finding = self.findings.get(node)
        if isinstance(finding, tuple):
            at = self.network()[node].index(state)
            weight = 0.0 if finding[at] else max(finding) or 1.0
            weights = (*finding[:at], weight, *finding[at + 1 :])
            says_nothing = weight > 0 and len(set(weights)) == 1
            return self.retracted(node) if says_nothing else self.with_finding(node, weights)
        out = finding.states if isinstance(finding, RuledOut) else ()
        out = tuple(other for other in out if other != state) if state in out else (*out, state)
        return self.with_finding(node, RuledOut(*out)) if out else self.retracted(node)

    def toggled_forced(self, node: str, state: str) -> "Scene":
        """With do(node = state), or without it."""
        free = self.retracted(node)
        if self.interventions.get(node) == state:
            return free
        return free.asking(interventions={**free.interventions, node: state})

    def marked(self, node: str, state: str, how: str) -> "Scene":
        """After a click on a state, which means "observe", "rule out" or "force"."""
        ways = {"observe": self.toggled, "rule out": self.toggled_out, "force": self.toggled_forced}
        return ways[how](node, state)

    def with_smoothing(self, smoothing: Smoothing) -> "Scene":
        return self.asking(smoothing=smoothing)

    def with_method(self, method: str) -> "Scene":
        return self if method == self.run.method else self.asking(method=method)

    def at_step(self, step: int, sent: int = 0, settle: bool = False) -> "Scene":
        """By another method, if its own takes no steps."""
        method = self.run.method if METHODS[self.run.method].stepper else STEPPED.name
        return self.changed(method=method, step=min(step, MOST_STEPS), sent=sent, settle=settle)

    def selecting(self, node: str | None = None, arc: tuple[str, str] | None = None) -> "Scene":
        """In a dynamic network, the selection's slice is shown."""
        name = arc[1] if arc else node
        index = self.dynamic.split(name)[1] if self.dynamic and name else None
        shown = self.view.slice if index is None else index
        return self.changed(
            selected=node, arc=arc, other=None, entry=None, clique=None, slice=shown, state=0
        )

    def at_slice(self, index: int) -> "Scene":
        """The selected node goes along."""
        if not (self.dynamic and 0 <= index < self.dynamic.slices):
            return self
        name = self.view.selected and self.dynamic.named(self.unsliced(self.view.selected), index)
        return self.selecting(name).changed(slice=index, focus=None)

    def unsliced(self, name: str) -> str:
        """The model's own name for a node of its unrolled network."""
        return self.dynamic.split(name)[0] if self.dynamic else name

    def kind(self, name: str) -> type:
        """Node, Decision or Utility."""
        return type(self.flat()[name]) if self.has_decisions else Node

    def pinned(self) -> "Scene":
        """With the present beliefs as the baseline."""
        return replace(self, baseline=Scene(self.model, self.query, self.run))

    def moved(self, node: str, left: float, top: float) -> "Scene":
        return self.changed(positions={**self.view.positions, node: (float(left), float(top))})


def _without(mapping: Mapping[str, _Value], key: str) -> dict[str, _Value]:
    return {name: value for name, value in mapping.items() if name != key}
