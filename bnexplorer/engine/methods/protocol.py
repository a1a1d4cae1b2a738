"""What a method of inference offers. The commands and the page know methods only by this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from ..arrays import Floats
from ..errors import InvalidArgument
from ..model.beliefs import Beliefs
from ..model.evidence import Evidence
from ..model.network import Network
from ..text.tables import Label, Working

Facts = Mapping[str, float | list[str]]


class Standing(NamedTuple):
    """After a whole step. change: how far it moved anything. period: of steps that repeat."""

    finished: bool
    change: float
    period: int | None = None


class News(NamedTuple):
    """Something that has just passed along an arc, of a size from 0 to 1."""

    parent: int
    child: int
    upward: bool
    size: float


class Highlights(NamedTuple):
    """On the graph, by node number.

    active: being worked on. tags: a word on a card, and whether it is news of this step.
    states: those of one sample. moral, fill_ins: links that are not arcs.
    """

    active: Sequence[int] = ()
    dimmed: Sequence[int] = ()
    tags: Sequence[tuple[int, str, bool]] = ()
    states: Sequence[tuple[int, int]] = ()
    moral: Sequence[tuple[int, int]] = ()
    fill_ins: Sequence[tuple[int, int]] = ()


class Snapshot:
    """How a stepper stands, in words and as marks for the graph. Later steps leave it alone."""

    why_exact = ""
    """Why the finished beliefs are exact, if they must be."""
    blames_loops = False
    """Whether a finished answer can be wrong only through a loop."""
    problem = ""
    """Why the beliefs are no answer, whether or not the method has finished."""
    slice: int | None = None
    """That of a dynamic network, which the method has just dealt with."""

    def reference(self, exact: Beliefs | None) -> Beliefs | None:
        """What its beliefs are to be compared with."""
        return exact

    def status(self, standing: Standing, label: Label) -> str:
        """What follows "step 3" in the status line."""
        return ": finished" * standing.finished

    def news(self) -> Iterable[News]:
        """Largest first."""
        return ()

    def held(self, parent: str, child: str) -> tuple[Floats, Floats] | None:
        """The distributions that an arc carries down and up."""
        return None

    def highlights(self) -> Highlights:
        return Highlights()

    def working(self, label: Label) -> Working:
        """What the last step did, in sentences and tables."""
        return []

    def facts(self) -> Facts:
        """Figures and sets of nodes that a lesson can ask for, as named in `Method.facts`."""
        return {}


class Stepper(ABC):
    """A method at work on one query. The same steps must always give the same beliefs."""

    parts = 1
    """How many calls of `take_part` make one step."""
    nbytes = 0
    """Roughly what a copy takes."""
    length: int | None = None
    """How many steps there are, if that is known beforehand."""

    @abstractmethod
    def step(self) -> None: ...

    def take_part(self) -> None:
        self.step()

    @abstractmethod
    def copy(self) -> Self:
        """Only between whole steps."""

    @abstractmethod
    def beliefs(self) -> Beliefs: ...

    @abstractmethod
    def standing(self) -> Standing: ...

    def snapshot(self) -> Snapshot:
        return Snapshot()


class Parameter(NamedTuple):
    """A setting of a method. With `help` it is an option of the commands too.

    in_scenes: it shapes every step, so a scene holds it and the stepper is given it.
    A default that is a tuple stands for a list of nodes.
    """

    name: str
    default: Any
    help: str = ""
    choices: tuple[str, ...] = ()
    in_scenes: tuple[float, float] | bool = False
    """For a number, the range that a scene allows."""
    for_rows: bool = True


@dataclass(frozen=True, eq=False)
class Method:
    """infer, stepper: take a network, findings and the parameters.

    rows: takes a network, the targets' numbers and the parameters, and gives a `RowSolver`.
    facts: the type of each that its snapshots have. A method with facts also shows its working.
    is_exact: whether its last step gives exact beliefs.
    """

    name: str
    title: str
    infer: Callable[..., Beliefs]
    parameters: tuple[Parameter, ...] = ()
    stepper: Callable[..., Stepper] | None = None
    rows: Callable[..., Any] | None = None
    facts: Mapping[str, type] = field(default_factory=dict)
    is_exact: bool = False
    is_for: Callable[[Network], bool] = lambda network: True

    def settings(self, given: Mapping[str, Any], use: str = "") -> dict[str, Any]:
        """Its own parameters, as given or by default. `use` is a flag that they must have."""
        own = (it for it in self.parameters if not use or getattr(it, use))
        return {it.name: given.get(it.name, it.default) for it in own}

    def start(
        self, network: Network, evidence: Evidence | None, given: Mapping[str, Any]
    ) -> Stepper:
        assert self.stepper is not None
        own = self.settings(given)
        limit = {key: own[key] for key in own.keys() & {"memory_limit"}}
        return self.stepper(network, evidence, **self.settings(given, "in_scenes"), **limit)

    def row_solver(self, network: Network, targets: list[int], given: Mapping[str, Any]) -> Any:
        if self.rows is None:
            raise InvalidArgument(f"The method {self.name!r} cannot score a table.")
        for it in self.parameters:
            if it.name in given and not it.for_rows:
                raise InvalidArgument(f"Scoring a table takes no {it.name}.")
        return self.rows(network, targets, **self.settings(given, "for_rows"))
