"""How a network was learned, and from which table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral

from ..errors import InvalidArgument

GIVEN, INHERITED = "given", "inherited"
MOST_BINS = 50


@dataclass(frozen=True)
class Recipe:
    """All that it takes to learn the network again from other rows.

    structure: "naive", "tan" or "tree", or "given" where only the tables were learned, or
        "inherited" where they were learned for arcs that came from another table.
    target: the class column of that structure.
    alpha, pseudocounts, alphas: the smoothing, with `alphas` by node.
    bins: how many a numeric column was cut into at most.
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

    def __post_init__(self) -> None:
        """A recipe may come from a file that was edited."""
        texts = [self.structure, self.digest, self.outline, *self.also_seen, *self.alphas]
        texts += [it for it in (self.target, self.weights) if it is not None]
        if not all(isinstance(it, str) for it in texts):
            raise InvalidArgument("A recipe's names and digests must be text.")
        if not isinstance(self.bins, int) or not 2 <= self.bins <= MOST_BINS:
            raise InvalidArgument(
                f"bins must be a whole number from 2 to {MOST_BINS}, not {self.bins!r}."
            )
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise InvalidArgument(f"seed must be a whole number from 0, not {self.seed!r}.")
        vars(self).update(also_seen=tuple(self.also_seen), seed=int(self.seed))
