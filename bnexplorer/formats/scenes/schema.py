"""Version 1 of the format, as types. A field that is left out has the default of its class."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType, defstruct, field

from ...engine.model.recipe import Recipe
from ...engine.smoothing import Rule
from ...scene import Lens, Unit
from ...scene.lessons import Result
from ...scene.parts import run_settings

FORMAT = "bnexplorer"
VERSION = 1


class Entry(Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    pass


class NoisyEntry(Entry):
    draws: list[list[list[float]]]
    leak: list[float]
    order: list[int]


class NodeEntry(Entry, kw_only=True):
    """A table is flat, with the node's own state fastest and the first parent slowest."""

    name: str
    states: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    table: list[float] | None = None
    log_table: list[float | None] | None = None
    title: str = ""
    description: str = ""
    position: tuple[float, float] | None = None
    default: str | None = None
    bins: tuple[float, ...] | None = None
    intervals: list[str | None] | None = None
    values: list[float] | None = None
    counts: list[float] | None = None
    experience: list[float] | None = None
    prior: list[float] | None = None
    noisy: NoisyEntry | None = None
    arc_descriptions: dict[str, str] = field(default_factory=dict)
    kind: Literal["chance", "decision", "utility"] = "chance"
    weight: float = 1.0


class NetworkEntry(Entry, kw_only=True):
    name: str = ""
    description: str = ""
    nodes: list[NodeEntry]
    recipe: Recipe | None = None
    slices: int | None = None
    transitions: list[NodeEntry] = field(default_factory=list)
    static: list[str] = field(default_factory=list)


class CountsEntry(Entry, kw_only=True):
    """Each table has a row for each class."""

    id: str = ""
    classes: list[float]
    tables: dict[str, list[list[float]]]


class ModelEntry(Entry, kw_only=True):
    sample: str | None = None
    network: NetworkEntry | None = None
    counts: CountsEntry | None = None
    classifier: NetworkEntry | None = None


class RuledOutEntry(Entry):
    ruled_out: list[str]


class ScenarioEntry(Entry, kw_only=True):
    findings: dict[str, str | list[float] | RuledOutEntry] = field(default_factory=dict)
    interventions: dict[str, str] = field(default_factory=dict)


class SmoothingEntry(Entry, kw_only=True):
    alpha: float = 0.0
    pseudocounts: float | None = None
    alphas: dict[str, float] = field(default_factory=dict)
    defaults: dict[str, str | None] = field(default_factory=dict)
    fallback: ModelEntry | None = None
    rule: Rule = "blend"


_Settings: Any = defstruct(
    "Settings",
    [
        (name, (tuple[str, ...] if default == () else type(default)) | UnsetType, UNSET)
        for name, default in run_settings().items()
    ],
    bases=(Entry,),
    kw_only=True,
)


class QueryEntry(_Settings):
    findings: dict[str, str | list[float] | RuledOutEntry] | UnsetType = UNSET
    interventions: dict[str, str] | UnsetType = UNSET
    smoothing: SmoothingEntry | UnsetType = UNSET
    method: str | UnsetType = UNSET
    step: int | UnsetType = UNSET
    sent: int | UnsetType = UNSET
    settle: bool | UnsetType = UNSET


class BaselineEntry(QueryEntry):
    model: ModelEntry | UnsetType = UNSET


class SceneEntry(BaselineEntry):
    title: str | UnsetType = UNSET
    description: str | UnsetType = UNSET
    unit: Unit | UnsetType = UNSET
    pace: float | UnsetType = UNSET
    tab: str | UnsetType = UNSET
    lens: Lens | UnsetType = UNSET
    selected: str | UnsetType = UNSET
    other: str | UnsetType = UNSET
    arc: tuple[str, str] | UnsetType = UNSET
    explain: bool | UnsetType = UNSET
    joint: tuple[str, ...] | UnsetType = UNSET
    scenarios: dict[str, ScenarioEntry] | UnsetType = UNSET
    watched: tuple[str, ...] | UnsetType = UNSET
    state: int | UnsetType = UNSET
    clique: int | UnsetType = UNSET
    slice: int | UnsetType = UNSET
    unrolled: bool | UnsetType = UNSET
    baseline: BaselineEntry | UnsetType = UNSET
    focus: str | UnsetType = UNSET
    reach: int | UnsetType = UNSET
    positions: dict[str, tuple[float, float]] | UnsetType = UNSET


class AnswerEntry(Entry):
    step: int
    result: Result


class BookmarkEntry(Entry, kw_only=True):
    """A lesson by its name or its text. Steps count from 1."""

    sample: str | None = None
    source: str = ""
    step: int
    answers: list[AnswerEntry] = field(default_factory=list)
    finished: bool = False


class SceneFile(SceneEntry, kw_only=True):  # type: ignore[call-arg]
    format: Literal["bnexplorer"]
    version: int
    lesson: BookmarkEntry | None = None
