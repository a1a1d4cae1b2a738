"""How a network was learned, in words, from what it carries."""

from ..model.learned_arcs import arbitrary, confidence
from ..model.network import Network
from ..model.recipe import GIVEN, INHERITED, LISTED, SCORES, SEARCHES
from ..text.phrases import counted, listed
from .experience import prior_weight
from .recipes import outline

MOST_NAMED = 30
_ARCS = {
    GIVEN: "The arcs were given.",
    LISTED: "The arcs were given.",
    INHERITED: "The arcs were learned from another table.",
    "naive": "It is a naive Bayes classifier of {target}.",
    "tan": "It is a tree-augmented classifier of {target}.",
    "tree": "The arcs are Chow and Liu's tree.",
    "greedy": "The arcs were found by hill climbing, on the {score} score.",
    "search": "The arcs were found by a search over orders of the nodes, on the {score} score.",
    "averaged": "The arcs are those that most bootstrap resamples had.",
}


def describe_recipe(network: Network) -> list[str]:
    recipe, fitted = network.recipe, [node for node in network if node.counts is not None]
    if recipe is None:
        return []
    lines = [
        _ARCS.get(recipe.structure, "").format(target=recipe.target, score=SCORES[recipe.score])
    ]
    if plain := [it for it in fitted if it.prior is None]:
        cases = counted(round(float(plain[0].counts.sum()), 3), "case")  # type: ignore[union-attr]
        lines.append(
            f"{counted(len(plain), 'table')} came from {cases}, with an alpha of {recipe.alpha:g}."
        )
    if weights := [prior_weight(it) for it in fitted if it.prior is not None]:
        ends = dict.fromkeys(f"{end(end(it.flat) for it in weights):g}" for end in (min, max))
        lines.append(
            f"{counted(len(weights), 'table')} joined the cases with an earlier table, whose rows "
            f"counted as {' to '.join(ends)} cases."
        )
    groups = {"Direction not told by the data": arbitrary(network)}
    if recipe.structure in SEARCHES:
        groups |= {"Required": [*recipe.required], "Forbidden": [*recipe.forbidden]}
        lines += [
            f"Tier {rank}: {listed(it, MOST_NAMED)}." for rank, it in enumerate(recipe.tiers, 1)
        ]
        lines += [f"A node could have {recipe.max_parents} parents at most."] * (
            recipe.max_parents is not None
        )
    groups["In under 80% of resamples"] = [
        arc for arc, it in confidence(network).items() if it[0] < 0.8
    ]
    lines += [
        f"{key}: {listed([*map(' → '.join, it)], MOST_NAMED)}." for key, it in groups.items() if it
    ]
    if recipe.outline != outline(network):
        lines.append("The network has been edited since.")
    return lines
