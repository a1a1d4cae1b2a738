"""The part of the Cases tab that is about a search for arcs."""

from dataclasses import replace
from typing import Any

import numpy as np

from ....engine.errors import InvalidArgument
from ....engine.learning.binning import EVERY_COLUMN, bin_rule
from ....engine.model.learned_arcs import confidence
from ....engine.model.recipe import SCORES, SEARCHES, Recipe
from ....engine.search.equivalence import Comparison, compare_arcs
from ....scene import Scene
from ....scene.rules import rules_of, search_recipe
from ....session.answer import Answer, Emphasis

MOST_STOPS = 40
MOST_GHOSTS = 200


def wishes_of(scene: Scene, columns: list[str], structure: str, fields: dict[str, str]) -> Recipe:
    """From the form. The last search's rules hold as far as the table has their columns."""
    last, most = search_recipe(scene) or Recipe(), fields.get("most", "").strip()
    if most and not most.isdecimal():
        raise InvalidArgument("Give the most parents as a whole number, or leave it empty.")
    bins = {EVERY_COLUMN: fields.get("bins", "")} | {
        name: fields.get(f"bins {name}", last.binning.get(name, "")) for name in columns
    }
    recipe = Recipe(
        structure, binning={k: str(bin_rule(it)) for k, it in bins.items() if it.strip()}
    )
    if structure not in SEARCHES:
        return recipe
    rules = [rule for rule in rules_of(scene) if {*rule[1:]} <= {*columns}]
    return replace(
        recipe,
        score=fields.get("score", Recipe.score),
        max_parents=int(most[:9]) if most else None,
        required=tuple(it[1:] for it in rules if it[0] == "required"),
        forbidden=tuple(it[1:] for it in rules if it[0] == "forbidden"),
        tiers=tuple(tuple(it for it in tier if it in columns) for tier in last.tiers),
    )


def describe_form(answer: Answer) -> dict[str, Any]:
    """What the fields hold until they are changed."""
    recipe, rules = search_recipe(answer.scene) or Recipe("search"), rules_of(answer.scene)
    binned = [node.name for node in answer.uncut if node.bins and answer.uncut.recipe]
    shown = []
    for how, parent, child in rules:
        is_both_ways = (how, child, parent) in rules
        if not is_both_ways or parent < child:
            ends = (" \N{EN DASH} " if is_both_ways else " → ").join(
                map(answer.label, (parent, child))
            )
            shown.append({"words": f"{how.capitalize()}: {ends}", "arc": [parent, child]})
    return {
        "structure": recipe.structure,
        "score": recipe.score,
        "most": "" if recipe.max_parents is None else str(recipe.max_parents),
        "bins": [[name, recipe.binning.get(name, "")] for name in [EVERY_COLUMN, *binned[:50]]],
        "rules": shown,
        "pending": rules != rules_of(answer.scene.changed(rules=None)),
    }


def describe_search(answer: Answer) -> dict[str, Any] | None:
    scene = answer.scene
    if (recipe := search_recipe(scene)) is None:
        return None
    shown = {"isSure": bool(confidence(answer.uncut)), "compares": scene.view.compares}
    if found := _comparison(answer):
        shown["comparison"] = [*map(len, found[:3])]  # type: ignore[assignment]
    if steps := _steps(answer):
        stops = np.unique(np.linspace(0, len(steps) - 1, MOST_STOPS).round().astype(int)).tolist()
        return shown | {
            "name": SCORES[recipe.score],
            "edition": id(steps),
            "stops": stops,
            "scores": [round(steps[at].score - steps[0].score, 1) for at in stops],
            "at": stops[-1] if scene.view.replay is None else scene.view.replay,
        }
    return shown


def emphasis(answer: Answer) -> Emphasis | None:
    view, steps, arcs = answer.scene.view, _steps(answer), {*answer.uncut.arcs}
    if view.replay is not None and 0 <= view.replay < len(steps):
        then = {arc[::-1] if arc[::-1] in arcs else arc for arc in steps[view.replay].arcs}
        ghosts = [(a, b, "muted") for a, b in sorted(then - arcs)]
        return Emphasis(hidden=[*arcs - then], ghosts=ghosts[:MOST_GHOSTS])
    if view.compares and (found := _comparison(answer)):
        toned = [(*it, "decision") for it in found.added] + [
            (*it, "temporal") for it in found.reversed
        ]
        return Emphasis(toned=toned, ghosts=[(*it, "danger") for it in found.missing[:MOST_GHOSTS]])
    return None


def _steps(answer: Answer) -> Any:
    """None, once the arcs have been edited."""
    search = answer.scene.origin.search
    is_current = search and {*search.steps[-1].arcs} == {*answer.uncut.arcs}
    return search.steps if is_current and {*search.steps[0].names} == {*answer.uncut.names} else ()


def _comparison(answer: Answer) -> Comparison | None:
    """With the network that was open before, if it had much the same nodes."""
    search, network = answer.scene.origin.search, answer.uncut
    if not search or 2 * sum(name in search.before for name in network.names) <= len(network):
        return None
    return compare_arcs(
        [(a, b) for a, b in search.before.arcs if a in network and b in network], network
    )
