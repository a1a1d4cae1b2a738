"""Follow a recipe, and keep the record of which cases a network has seen."""

import zlib
from dataclasses import replace

import numpy as np

from ..exact import DEFAULT_MEMORY_LIMIT
from ..model.network import Network
from ..model.recipe import GIVEN, INHERITED, Recipe
from ..oversight import check_in
from .fitting import BYTES_TO_FIT_AN_ENTRY, Fit, OnIteration, fit_tables
from .observations import Observations
from .trees import STRUCTURES, learn_parents


def follow(
    recipe: Recipe,
    network: Network,
    seen: Observations,
    progress: OnIteration | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Fit:
    """The arcs and then the tables. `network` has the nodes, and the arcs if they are given."""
    if recipe.structure != GIVEN:
        names, sizes = network.names, np.array(network.structure.sizes)
        target = None if recipe.target is None else network.index(recipe.target)
        parents = learn_parents(recipe.structure, seen, sizes, target)
        entries = sum(sizes[[node, *own]].prod(dtype=float) for node, own in enumerate(parents))
        check_in(BYTES_TO_FIT_AN_ENTRY * entries)
        network = Network(
            node.replace(table=np.ones(sizes[[number, *own]]), parents=[names[it] for it in own])
            for number, (node, own) in enumerate(zip(network, parents, strict=True))
        )
    return fit_tables(network, seen, recipe, progress, memory_limit)


def recorded(learned: Network, recipe: Recipe, seen: Observations) -> Network:
    """With its recipe. One that it has already tells what shaped it before."""
    digest, earlier = seen.digest(learned.names), learned.recipe
    also = [] if seen.weights is None else [Observations(seen.states).digest(learned.names)]
    # As plain numbers, since NumPy's cannot be saved.
    recipe = replace(
        recipe,
        alpha=float(recipe.alpha),
        max_iterations=int(recipe.max_iterations),
        tolerance=float(recipe.tolerance),
        digest=digest,
        outline=outline(learned),
    )
    if earlier:
        also += earlier.also_seen
        if earlier.digest == digest and earlier.structure != GIVEN:
            recipe = replace(with_structure_of(earlier, recipe), outline=earlier.outline)
        elif earlier.structure != GIVEN:
            recipe = replace(recipe, structure=INHERITED)
        has_kept = earlier.structure != GIVEN or seen.states.max(axis=1, initial=-1).min() < 0
        also += [earlier.digest] * bool(has_kept and earlier.digest != digest)
    return learned.replace(recipe=replace(recipe, also_seen=tuple(dict.fromkeys(also))))


def with_structure_of(earlier: Recipe, recipe: Recipe) -> Recipe:
    return replace(recipe, structure=earlier.structure, target=earlier.target, bins=earlier.bins)


def outline(network: Network) -> str:
    nodes = sorted((n.name, n.parents, len(n.states), n.counts is None) for n in network)
    return f"{zlib.crc32(ascii(nodes).encode()):08x}"


def has_seen(network: Network, seen: Observations) -> bool:
    recipe = network.recipe
    return recipe is not None and seen.digest(network.names) in (recipe.digest, *recipe.also_seen)


def can_be_followed(network: Network) -> bool:
    """Whether the network's recipe tells how to learn its arcs again, if they were learned."""
    recipe = network.recipe
    return (
        recipe is not None
        and recipe.structure in (GIVEN, *STRUCTURES)
        and (recipe.target is None or recipe.target in network)
    )
