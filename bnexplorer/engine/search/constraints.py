"""What the user knows of the arcs beforehand."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from ..arrays import Bools
from ..errors import InvalidArgument, TooLarge, unknown_name
from ..model.recipe import Recipe
from ..model.structure import Structure
from .scores import MOST_ENTRIES, Parents


class Constraints(NamedTuple):
    """allowed: by child and parent. required: each node's parents."""

    allowed: Bools
    required: Parents
    most_parents: int


def constraints_of(recipe: Recipe, names: Sequence[str], sizes: Sequence[int]) -> Constraints:
    """Those that conflict are named."""
    numbers, count = {name: number for number, name in enumerate(names)}, len(names)

    def number(name: str) -> int:
        if name not in numbers:
            raise unknown_name(
                f"A constraint names {name!r}, which is no usable column", name, names
            )
        return numbers[name]

    tiers = np.full(count, np.nan)
    for rank, tier in enumerate(recipe.tiers):
        for name in tier:
            if tiers[number(name)] < rank:
                raise InvalidArgument(f"{name!r} is in two tiers.")
            tiers[number(name)] = rank
    allowed = ~(tiers[:, None] < tiers) & ~np.eye(count, dtype=bool)
    for parent, child in recipe.forbidden:
        allowed[number(child), number(parent)] = False
    required: list[set[int]] = [set() for _ in names]
    for parent, child in recipe.required:
        if parent != child and not allowed[number(child), number(parent)]:
            is_listed = (parent, child) in recipe.forbidden
            why = "also forbidden" if is_listed else "it points to an earlier tier"
            raise InvalidArgument(f"The arc {parent} -> {child} is required, but {why}.")
        required[number(child)].add(number(parent))
    if cycle := Structure(tuple(sizes), tuple(map(tuple, required))).cycle():
        path = " -> ".join(names[node] for node in [*cycle, cycle[0]])
        raise InvalidArgument(f"The required arcs form a cycle: {path}.")
    most = count if recipe.max_parents is None else recipe.max_parents
    for name, size, own in zip(names, sizes, required, strict=True):
        if len(own) > most:
            listing = ", ".join(sorted(names[it] for it in own))
            raise InvalidArgument(
                f"{name!r} may have at most {most} parents (max_parents), but these are required: "
                f"{listing}."
            )
        if size * prod(sizes[it] for it in own) > 50 * MOST_ENTRIES:
            raise TooLarge(f"The {len(own)} parents required of {name!r} make too large a table.")
    return Constraints(allowed, [*map(frozenset, required)], most)
