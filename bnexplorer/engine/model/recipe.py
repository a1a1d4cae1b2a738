"""How a network was learned, and from which table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any

from ..errors import InvalidArgument, unknown_name

GIVEN, INHERITED, LISTED = "given", "inherited", "listed"
TREES, SEARCHES = ("naive", "tan", "tree"), ("greedy", "search")
STRUCTURES = (*TREES, *SEARCHES)
SCORES = {"bic": "BIC", "bdeu": "BDeu"}
_LISTS_OF_ARCS = ("required", "forbidden", "arbitrary")
MOST_BINS = 50

Arc = tuple[str, str]
"""A parent and its child."""


@dataclass(frozen=True)
class Recipe:
    """All that it takes to learn the network again from other rows.

    structure: as `learn` takes it, or "listed" for the `required` arcs alone; "given" where only
        the tables were learned; "inherited" where their arcs came from another table.
    target: the class column of that structure.
    alpha, pseudocounts, alphas: the smoothing, with `alphas` by node.
    bins: how many a numeric column was cut into at most.
    binning: by column, or under "" for all others, another rule than equal shares.
    score, required, forbidden, tiers, max_parents: those of a search.
    arbitrary: the learned arcs that the data would fit as well the other way round.
    confidence: an arc, the share of resamples that had the link, and the share of those
        that had its direction.
    weights: the column that said how many cases each row stands for.
    digest: of the cases. The order of rows and columns and the kind of file do not change it.
    also_seen: digests of other tables that have shaped the network, such as its arcs.
    outline: a digest of the arcs and of which tables are learned, which tells of later edits.
    """

    structure: str = GIVEN
    target: str | None = None
    alpha: float = 1.0
    pseudocounts: float | None = None
    alphas: Mapping[str, float] = field(default_factory=dict)
    bins: int = 5
    seed: int = 0
    max_iterations: int = 500
    tolerance: float = 1e-6
    weights: str | None = None
    digest: str = ""
    also_seen: tuple[str, ...] = ()
    outline: str = ""
    binning: Mapping[str, str] = field(default_factory=dict)
    score: str = "bic"
    required: tuple[Arc, ...] = ()
    forbidden: tuple[Arc, ...] = ()
    tiers: tuple[tuple[str, ...], ...] = ()
    max_parents: int | None = None
    arbitrary: tuple[Arc, ...] = ()
    confidence: tuple[tuple[str, str, float, float], ...] = ()

    def __post_init__(self) -> None:
        """A recipe may come from a file that was edited."""
        texts = [self.structure, self.digest, self.outline, *self.also_seen, *self.alphas]
        texts += [it for it in (self.target, self.weights) if it is not None]
        texts += [*self.binning, *self.binning.values()]
        if not all(isinstance(it, str) for it in texts):
            raise InvalidArgument("A recipe's names and digests must be text.")
        if not isinstance(self.bins, int) or not 2 <= self.bins <= MOST_BINS:
            raise InvalidArgument(
                f"bins must be a whole number from 2 to {MOST_BINS}, not {self.bins!r}."
            )
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise InvalidArgument(f"seed must be a whole number from 0, not {self.seed!r}.")
        if (score := str(self.score).lower()) not in SCORES:
            raise unknown_name(f"There is no score {self.score!r}", self.score, SCORES)
        most = self.max_parents
        if most is not None and (not isinstance(most, Integral) or most < 0):
            raise InvalidArgument(f"max_parents must be a whole number from 0, not {most!r}.")
        vars(self).update(
            {key: _groups(getattr(self, key), key, 2) for key in _LISTS_OF_ARCS},
            also_seen=tuple(self.also_seen),
            seed=int(self.seed),
            score=score,
            max_parents=most if most is None else int(most),
            tiers=_groups(self.tiers, "tiers", None),
            confidence=tuple(
                (str(a), str(b), float(c), float(d)) for a, b, c, d in self.confidence
            ),
        )

    def renamed(self, old: str, new: str) -> "Recipe":
        """What it says of arcs follows the node."""

        def followed(groups: Any) -> Any:
            return [[new if it == old else it for it in group] for group in groups]

        keys = (*_LISTS_OF_ARCS, "tiers", "confidence")
        return replace(self, **{key: followed(getattr(self, key)) for key in keys})


def _groups(given: Any, option: str, size: int | None) -> tuple[Any, ...]:
    groups = () if given is None else given
    for group in groups if isinstance(groups, Collection) else [None]:
        if (
            isinstance(group, str)
            or not isinstance(group, Collection)
            or size not in (None, len(group))
        ):
            example = '[("parent", "child")]' if size else '[["age", "sex"], ["illness"]]'
            raise InvalidArgument(f"Give {option} like {example}, not {given!r:.80}.")
    return tuple(dict.fromkeys(tuple(map(str, group)) for group in groups))
