"""What a user has chosen. The page shows a scene, and the same scene always looks the same."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from .engine.classifier import Counts, NaiveBayes, Smoothing
from .engine.errors import InvalidArgument, unknown_name
from .engine.loopy import SCHEDULES
from .engine.methods import checked_method
from .engine.model.evidence import Evidence, RuledOut, checked_evidence, resolve
from .engine.model.network import Network

if TYPE_CHECKING:
    from .lesson import Progress

Model = Network | Counts | NaiveBayes
Finding = str | RuledOut | tuple[float, ...]
Method = Literal["exact", "loopy"]
Unit = Literal["round", "message"]
Tab = Literal[
    "closed", "node", "evidence", "beliefs", "convergence", "counts", "edit", "cases", "lessons"
]
Lens = Literal["table", "messages", "independence", "influence"]

MOST_STEPS = 10_000
MOST_REACH = 20
FARTHEST = 1e7

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Scene:
    """Every method returns a new scene. `docs/scenes.md` describes the fields.

    Whatever changes the question sets loopy BP back to step 0, so that beliefs never depend on
    the order of past clicks.

    >>> from bnexplorer import Node
    >>> scene = Scene(Network([Node("rain", ["no", "yes"], [4, 1])])).at_step(3)
    >>> seen = scene.toggled("rain", "yes")
    >>> seen.findings, seen.step, seen.toggled("rain", "yes").findings
    ({'rain': 'yes'}, 0, {})
    """

    model: Model
    title: str = ""
    description: str = ""
    sample: str = ""
    edited: bool = False
    lineage: object = field(default_factory=object, compare=False, repr=False)
    """Shared by all the scenes that come from one opening, however the model is edited."""

    # The question, and how it is answered.
    findings: Mapping[str, Finding] = field(default_factory=dict)
    interventions: Mapping[str, str] = field(default_factory=dict)
    smoothing: Smoothing = field(default_factory=Smoothing)
    method: Method = "exact"
    damping: float = 0.0
    schedule: str = "synchronous"
    step: int = 0
    sent: int = 0
    settle: bool = False

    # What is shown of the answer.
    unit: Unit = "round"
    pace: float = 2.5
    tab: Tab | None = None
    lens: Lens = "table"
    selected: str | None = None
    other: str | None = None
    arc: tuple[str, str] | None = None
    entry: tuple[int, int] | None = None
    explain: bool = False
    baseline: "Scene | None" = None
    focus: str | None = None
    reach: int = 1
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    lesson: "Progress | None" = None

    def __post_init__(self) -> None:
        if not isinstance(self.model, Model):
            raise InvalidArgument(
                "Give a Network, Counts or NaiveBayes to explore, not "
                f"{type(self.model).__name__}. Files are opened with load, load_counts or "
                "load_classifier."
            )
        checked_method(self.method)
        if self.schedule not in SCHEDULES:
            raise unknown_name(f"There is no schedule {self.schedule!r}", self.schedule, SCHEDULES)
        for name, lowest, highest in [
            ("damping", 0, 0.99),
            ("step", 0, MOST_STEPS),
            ("pace", 0.1, 60),
            ("reach", 1, MOST_REACH),
        ]:
            if not lowest <= getattr(self, name) <= highest:
                raise InvalidArgument(
                    f"The {name} must be from {lowest} to {highest:,}, not {getattr(self, name)}."
                )

    def network(self) -> Network:
        """The model itself, or the naive Bayes network that its counts give when smoothed."""
        if isinstance(self.model, Network):
            return self.model
        return self.smoothing.classifier(self.model).to_network()

    @property
    def has_counts_tab(self) -> bool:
        model = self.model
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
        pointed_at = [self.selected, self.other, self.focus, *(self.arc or ()), *self.positions]
        network.indices([name for name in pointed_at if name is not None])
        if self.arc and self.arc[0] not in network[self.arc[1]].parents:
            raise InvalidArgument(f"There is no arc from {self.arc[0]!r} to {self.arc[1]!r}.")
        if not 0 <= self.sent < max(2 * len(network.do(forced).structure.arcs), 1):
            raise InvalidArgument(f"A round here ends before {self.sent} messages are sent.")
        for name, corner in self.positions.items():
            if not all(abs(coordinate) < FARTHEST for coordinate in corner):
                raise InvalidArgument(f"The position of {name!r} is off the page: {corner}.")
        return replace(
            self,
            findings=findings,
            interventions=forced,
            baseline=self.baseline and self.baseline.checked(),
            entry=None,
            selected=None if self.arc else self.selected,
            other=None if self.selected in (None, self.other) else self.other,
        )

    def asking(self, **changes: Any) -> "Scene":
        """With another question, or another way to answer it."""
        return replace(self, **changes, step=0, sent=0, settle=False)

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

    def with_method(self, method: Method) -> "Scene":
        return self if method == self.method else self.asking(method=method)

    def at_step(self, step: int, sent: int = 0, settle: bool = False) -> "Scene":
        return replace(self, method="loopy", step=min(step, MOST_STEPS), sent=sent, settle=settle)

    def selecting(self, node: str | None = None, arc: tuple[str, str] | None = None) -> "Scene":
        """The Node tab opens for a selection, unless the open tab follows the selection too."""
        on_counts = self.tab is None and not isinstance(self.model, Network)
        follows = on_counts or self.tab in ("convergence", "counts")
        opens = self.tab != "edit" and (arc or (node is not None and not follows))
        tab = "node" if opens else self.tab
        return replace(self, selected=node, arc=arc, other=None, entry=None, tab=tab)

    def going_to(self, node: str) -> "Scene":
        """With the node selected, and any neighbourhood moved to it."""
        return replace(self.selecting(node), focus=self.focus and node)

    def paired_with(self, node: str | None) -> "Scene":
        """Showing the paths between the selected node and this one."""
        if self.selected in (None, node):
            return self.selecting(node)
        return replace(self, other=node, tab="node", lens="independence")

    def pinned(self) -> "Scene":
        """With the present beliefs as the baseline."""
        return replace(self, baseline=Scene(self.model, **{k: getattr(self, k) for k in QUESTION}))

    def moved(self, node: str, left: float, top: float) -> "Scene":
        return replace(self, positions={**self.positions, node: (float(left), float(top))})

    def tidied(self) -> "Scene":
        return replace(self, positions={})


QUESTION = (
    *("findings", "interventions", "smoothing"),
    *("method", "damping", "schedule", "step", "sent", "settle"),
)
"""The fields that, with the model, decide the beliefs."""


def _without(mapping: Mapping[str, _Value], key: str) -> dict[str, _Value]:
    return {name: value for name, value in mapping.items() if name != key}
