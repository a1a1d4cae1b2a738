"""Follow a recipe, and keep the record of which cases a network has seen."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from math import inf

import numpy as np

from ..exact import DEFAULT_MEMORY_LIMIT
from ..model.network import Network
from ..model.recipe import GIVEN, INHERITED, LISTED, SEARCHES, STRUCTURES, TREES, Arc, Recipe
from ..oversight import check_in
from ..search.constraints import constraints_of
from ..search.equivalence import reversible
from ..search.searching import OnStep, SearchStep, searched
from .fitting import BYTES_TO_FIT_AN_ENTRY, Fit, OnIteration, fit_tables
from .observations import Observations
from .trees import learn_parents


def follow(
    recipe: Recipe,
    network: Network,
    seen: Observations,
    progress: OnIteration | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    watch: OnStep | None = None,
) -> Fit:
    """The arcs and then the tables. `network` has the nodes, and the arcs if they are given."""
    steps: list[SearchStep] = []
    if recipe.structure != GIVEN:
        names, sizes = network.names, np.array(network.structure.sizes)
        parents, steps = learned_parents(recipe, network, seen, watch)
        entries = sum(sizes[[node, *own]].prod(dtype=float) for node, own in enumerate(parents))
        check_in(BYTES_TO_FIT_AN_ENTRY * entries)
        network = Network(
            node.replace(table=np.ones(sizes[[number, *own]]), parents=[names[it] for it in own])
            for number, (node, own) in enumerate(zip(network, parents, strict=True))
        )
    return replace(fit_tables(network, seen, recipe, progress, memory_limit), steps=tuple(steps))


def learned_parents(
    recipe: Recipe, network: Network, seen: Observations, watch: OnStep | None = None
) -> tuple[list[list[int]], list[SearchStep]]:
    """Each node's, and the steps of any search."""
    names, sizes = network.names, network.structure.sizes
    if recipe.structure in TREES:
        target = None if recipe.target is None else network.index(recipe.target)
        return learn_parents(recipe.structure, seen, np.array(sizes), target), []
    if recipe.structure == LISTED:
        constraints_of(recipe, names, sizes)
        arcs, steps = [*recipe.required], []
    else:
        steps = searched(recipe, names, sizes, seen.states, seen.weights, watch)
        arcs = steps[-1].arcs
    parents: list[list[int]] = [[] for _ in names]
    for parent, child in map(network.indices, arcs):
        parents[child].append(parent)
    return parents, steps


def arbitrary_arcs(arcs: Sequence[Arc], recipe: Recipe) -> list[Arc]:
    """Those whose direction neither the data nor the recipe gives."""
    if recipe.structure not in (*SEARCHES, "tree"):
        return []
    tiers = {name: rank for rank, tier in enumerate(recipe.tiers) for name in tier}
    known = {*recipe.required, *((child, parent) for parent, child in recipe.forbidden)}
    return reversible(arcs, lambda a, b: (a, b) in known or tiers.get(a, inf) < tiers.get(b, -inf))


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
        arbitrary=(*arbitrary_arcs(learned.arcs, recipe),),
    )
    if earlier:
        recipe = replace(recipe, arbitrary=earlier.arbitrary, confidence=earlier.confidence)
        also += earlier.also_seen
        if earlier.digest == digest and earlier.structure != GIVEN:
            recipe = replace(with_structure_of(earlier, recipe), outline=earlier.outline)
        elif earlier.structure != GIVEN:
            recipe = replace(recipe, structure=INHERITED)
        has_kept = earlier.structure != GIVEN or seen.states.max(axis=1, initial=-1).min() < 0
        has_priors = any(node.prior is not None for node in learned)
        also += [earlier.digest] * bool((has_kept or has_priors) and earlier.digest != digest)
    return learned.replace(recipe=replace(recipe, also_seen=tuple(dict.fromkeys(also))))


def with_structure_of(earlier: Recipe, recipe: Recipe) -> Recipe:
    keys = "structure", "target", "bins", "binning", "score", "required", "forbidden", "tiers"
    return replace(recipe, **{key: getattr(earlier, key) for key in (*keys, "max_parents")})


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
        and recipe.structure in (GIVEN, LISTED, *STRUCTURES)
        and (recipe.target is None or recipe.target in network)
        and all(
            name in network
            for group in (*recipe.required, *recipe.forbidden, *recipe.tiers)
            for name in group
        )
    )
