"""What a method of inference offers. The commands and the page know methods only by this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from ..arrays import Floats
from ..errors import InvalidArgument
from ..model.beliefs import Beliefs
from ..model.evidence import Evidence
from ..model.network import Network

Label = Callable[[str], str]
"""From a node's name to what the reader knows it by."""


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


class Snapshot:
    """How a stepper stands, in words and as marks for the graph. Later steps leave it alone."""

    why_exact = ""
    """Why the finished beliefs are exact, if they must be."""
    blames_loops = False
    """Whether a finished answer can be wrong only through a loop."""

    def status(self, standing: Standing, label: Label) -> str:
        """What follows "step 3" in the status line."""
        return ": finished" * standing.finished

    def news(self) -> Iterable[News]:
        """Largest first."""
        return ()

    def held(self, parent: str, child: str) -> tuple[Floats, Floats] | None:
        """The distributions that an arc carries down and up."""
        return None


class Stepper(ABC):
    """A method at work on one query. The same steps must always give the same beliefs."""

    parts = 1
    """How many calls of `take_part` make one step."""
    nbytes = 0
    """Roughly what a copy takes."""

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
    """

    name: str
    title: str
    infer: Callable[..., Beliefs]
    parameters: tuple[Parameter, ...] = ()
    stepper: Callable[..., Stepper] | None = None
    rows: Callable[..., Any] | None = None

    def settings(self, given: Mapping[str, Any], use: str = "") -> dict[str, Any]:
        """Its own parameters, as given or by default. `use` is a flag that they must have."""
        own = (it for it in self.parameters if not use or getattr(it, use))
        return {it.name: given.get(it.name, it.default) for it in own}

    def start(
        self, network: Network, evidence: Evidence | None, given: Mapping[str, Any]
    ) -> Stepper:
        assert self.stepper is not None
        return self.stepper(network, evidence, **self.settings(given, "in_scenes"))

    def row_solver(self, network: Network, targets: list[int], given: Mapping[str, Any]) -> Any:
        if self.rows is None:
            raise InvalidArgument(f"The method {self.name!r} cannot score a table.")
        for it in self.parameters:
            if it.name in given and not it.for_rows:
                raise InvalidArgument(f"Scoring a table takes no {it.name}.")
        return self.rows(network, targets, **self.settings(given, "for_rows"))
