"""The options of `learn` as a recipe, with a helpful word for the usual slips."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.errors import InvalidArgument, unknown_name
from ...engine.model.network import Network
from ...engine.model.recipe import LISTED, SEARCHES, STRUCTURES, Recipe
from .discovery import Discovery

SEARCH_OPTIONS = ("score", "required", "forbidden", "tiers", "max_parents")
_ELSEWHERE = {
    "blacklist": "forbidden",
    "black_list": "forbidden",
    "whitelist": "required",
    "white_list": "required",
    "fixed_edges": "required",
    "maxp": "max_parents",
    "max_indegree": "max_parents",
    "scoring_method": "score",
    "algorithm": "structure",
    "method": "structure",
    "random_state": "seed",
    "n_jobs": "workers",
}


def check_table(cases: Any, target: object) -> None:
    if isinstance(cases, np.ndarray):
        raise InvalidArgument(
            "An array has no names for its columns. Give a data frame or a dict of columns, and "
            "name the target; or use bnexplorer.sklearn.NetworkClassifier."
        )
    if isinstance(target, Collection) and not isinstance(target, str):
        raise InvalidArgument(
            'The target is the name of a column, as in learn(X.assign(y=y), "y"). For fit(X, y) '
            "there is bnexplorer.sklearn.NetworkClassifier, and a list of arcs goes in structure=."
        )


def check_search(structure: str, search: Mapping[str, Any]) -> None:
    for option in search:
        if option in _ELSEWHERE:
            raise InvalidArgument(f"{option}= is called {_ELSEWHERE[option]}= here.")
        if option not in SEARCH_OPTIONS:
            raise unknown_name(f"There is no option {option!r}", option, SEARCH_OPTIONS)
    if structure not in SEARCHES:
        for option, value in search.items():
            is_empty = value is None or (isinstance(value, Collection) and not len(value))
            if not (is_empty or (option == "score" and value == Recipe.score)):
                raise InvalidArgument(f'{option} is for the structures "search" and "greedy".')


def recipe_for(found: Discovery, structure: Any, search: Mapping[str, Any], **how: Any) -> Recipe:
    if structure is None:
        structure = "search" if found.target is None else "naive"
    if isinstance(structure, Network):
        raise InvalidArgument("Call fit(network, cases) for its tables, or give network.arcs here.")
    if not isinstance(structure, str):
        check_search(LISTED, search)
        structure, search = LISTED, {"required": structure}
    elif structure in STRUCTURES:
        check_search(structure, search)
    else:
        raise unknown_name(f"There is no structure {structure!r}", structure, STRUCTURES)
    given = {"structure": structure, "target": found.target, "weights": found.cases.weights}
    recipe = replace(found.recipe, **given, **how, **search)
    for name in (it for arc in recipe.required for it in arc):
        if name in found.left_out:
            raise InvalidArgument(f"{name!r} can have no arc: {found.left_out[name]}.")
    # A column that is left out cannot break a rule against arcs.
    return replace(
        recipe,
        forbidden=tuple(it for it in recipe.forbidden if found.left_out.keys().isdisjoint(it)),
        tiers=tuple(tuple(it for it in tier if it not in found.left_out) for tier in recipe.tiers),
    )
