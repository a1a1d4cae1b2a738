"""The parts of a scene. `docs/scenes.md` describes their fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ..engine.analysis.scenarios import Scenario
from ..engine.classifier import Smoothing
from ..engine.errors import InvalidArgument, unknown_name
from ..engine.methods import EXACT, method_named, parameters
from ..engine.model.evidence import RuledOut

Finding = str | RuledOut | tuple[float, ...]
Unit = Literal["round", "message"]
Lens = Literal["table", "messages", "independence", "influence", "entries"]
Picking = Literal["targets", "order"]
"""Which setting a click on a title adds its node to, while a method's steps are shown."""

Rule = tuple[str, str, str]
"""The word required or forbidden, a parent and a child."""

MOST_STEPS = 10_000
MOST_REACH = 20
MOST_SCENARIOS = 1000


@dataclass(frozen=True)
class Origin:
    """Where the model came from."""

    title: str = ""
    description: str = ""
    sample: str = ""
    edited: bool = False
    warning: str = field(default="", compare=False)
    """What had to be assumed to read its file."""
    search: Any = field(default=None, compare=False, repr=False)
    """The steps by which the page found its arcs, and the network that was open before."""
    lineage: object = field(default_factory=object, compare=False, repr=False)
    """Shared by all the scenes that come from one opening, however the model is edited."""


@dataclass(frozen=True)
class Query:
    """With the model, it decides the exact beliefs."""

    findings: Mapping[str, Finding] = field(default_factory=dict)
    interventions: Mapping[str, str] = field(default_factory=dict)
    smoothing: Smoothing = field(default_factory=Smoothing)


def run_settings() -> dict[str, Any]:
    """Those of all methods, with their defaults, so that a change of method forgets none."""
    return {name: it.default for name, it in parameters().items() if it.in_scenes}


@dataclass(frozen=True)
class Run:
    """How the query is answered: `step` steps and `sent` parts, then to the end if `settle`."""

    method: str = EXACT.name
    settings: Mapping[str, Any] = field(default_factory=run_settings)
    step: int = 0
    sent: int = 0
    settle: bool = False

    @property
    def node_lists(self) -> dict[str, tuple[str, ...]]:
        return {key: it for key, it in self.settings.items() if isinstance(it, tuple)}

    def __post_init__(self) -> None:
        method_named(self.method)
        _require_within("step", self.step, 0, MOST_STEPS)
        for name, value in self.settings.items():
            known = parameters()[name]
            if known.choices and value not in known.choices:
                raise unknown_name(f"There is no {name} {value!r}", value, known.choices)
            if isinstance(known.in_scenes, tuple):
                _require_within(name, value, *known.in_scenes)


@dataclass(frozen=True)
class View:
    """What is shown of the answer."""

    unit: Unit = "round"
    pace: float = 2.5
    tab: str | None = None
    lens: Lens = "table"
    selected: str | None = None
    other: str | None = None
    arc: tuple[str, str] | None = None
    entry: tuple[int, int] | None = None
    explain: bool = False
    joint: tuple[str, ...] = ()
    clique: int | None = None
    slice: int = 0
    unrolled: bool = False
    picking: Picking = "targets"
    focus: str | None = None
    reach: int = 1
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    state: int = 0
    """Of the selected node, for its sensitivities."""
    scenarios: Mapping[str, Scenario] = field(default_factory=dict)
    watched: tuple[str, ...] = ()
    replay: int | None = None
    """The step of a search whose arcs are shown."""
    compares: bool = False
    rules: tuple[Rule, ...] | None = None
    """For the next search, if not those of the last."""
    lesson: object = None
    """A lesson's own note of where in it this scene is."""

    def __post_init__(self) -> None:
        _require_within("pace", self.pace, 0.1, 60)
        _require_within("number of scenarios", len(self.scenarios), 0, MOST_SCENARIOS)
        _require_within("reach", self.reach, 1, MOST_REACH)


def _require_within(name: str, value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise InvalidArgument(f"The {name} must be from {lowest} to {highest:,}, not {value}.")
