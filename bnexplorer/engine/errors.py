"""Every error that bnexplorer raises on purpose."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

NAMES_SUGGESTED = 5


class Remedy(NamedTuple):
    """An option that would help, which Python, the command and the page each spell their own way.

    value: None where the user has to choose one. of: the function that has it, if another.
    """

    option: str
    value: object
    purpose: str
    of: str = ""

    def in_python(self) -> str:
        value = f'"{self.value}"' if isinstance(self.value, str) else self.value
        spelled = self.option if value is None else f"{self.option}={value}"
        return f"{self.of}'s {spelled}" if self.of else spelled


class BNExplorerError(Exception):
    """Base of all the errors here. The message names the cause and the place, then any remedies."""

    remedies: tuple[Remedy, ...] = ()

    @property
    def cause(self) -> str:
        return Exception.__str__(self)  # KeyError would put it in quotes

    def advising(self, *remedies: Remedy) -> Self:
        self.remedies = remedies
        return self

    def worded(self, spell: Callable[[Remedy], str | None]) -> str:
        """`spell` gives nothing for an option that the user does not have."""
        ways = [f"{option} {it.purpose}" for it in self.remedies if (option := spell(it))]
        return f"{self.cause} Use {', or '.join(ways)}." if ways else self.cause

    def __str__(self) -> str:
        return self.worded(Remedy.in_python)


class InvalidNetwork(BNExplorerError, ValueError):
    """A table, a node or the graph breaks the rules of a Bayesian network."""


class InvalidArgument(BNExplorerError, ValueError):
    """A finding, a table of cases or a setting cannot be used."""


class UnknownName(BNExplorerError, KeyError, ValueError):
    """No node, state or sample has this name."""


class FormatError(BNExplorerError, ValueError):
    """A file cannot be read or written."""


class ImpossibleEvidence(BNExplorerError, ValueError):
    """The findings have probability zero.

    `findings` maps node names to the findings at fault: without any one of them, the others
    are possible.
    """

    def __init__(self, message: str, findings: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.findings = dict(findings or {})


class NotConverged(BNExplorerError):
    """Loopy BP did not settle, or samples give no usable estimate, so there is no answer."""


class NothingToSample(ImpossibleEvidence, NotConverged):
    """No sample survived, because the findings have probability zero."""


class TooLarge(BNExplorerError):
    """The job is past a stated limit. Nothing was allocated for it."""


@contextmanager
def lacking(option: str) -> Iterator[None]:
    """For a caller that has no such option, so that no error advises it."""
    try:
        yield
    except BNExplorerError as error:
        error.advising(*(it for it in error.remedies if it.option != option))
        raise


def unknown_name(problem: str, name: object, known: Iterable[str]) -> UnknownName:
    """An error that states `problem` and lists the known names nearest to `name`."""
    from difflib import SequenceMatcher  # only errors need it, and it is slow to import

    matcher = SequenceMatcher(b=str(name).casefold()[:100])

    def distance(candidate: str) -> float:
        matcher.set_seq1(candidate.casefold()[:100])
        return -matcher.ratio()

    ranked = sorted(known, key=distance)
    if not ranked:
        return UnknownName(f"{problem}.")
    lead = "The nearest names are" if len(ranked) > NAMES_SUGGESTED else "Choose from"
    return UnknownName(f"{problem}. {lead} {', '.join(map(repr, ranked[:NAMES_SUGGESTED]))}.")
