"""The arcs that a visitor requires or forbids in the next search."""

from ..engine.model.recipe import SEARCHES, Arc, Recipe
from .parts import Rule
from .scene import Scene


def search_recipe(scene: Scene) -> Recipe | None:
    """The model's, if a search found its arcs."""
    recipe: Recipe | None = getattr(scene.model, "recipe", None) if scene.has_counts else None
    return recipe if recipe and recipe.structure in SEARCHES else None


def rules_of(scene: Scene) -> tuple[Rule, ...]:
    if (recipe := search_recipe(scene)) is None:
        return ()
    own = [(how, a, b) for how in ("required", "forbidden") for a, b in getattr(recipe, how)]
    rules, network = own if scene.view.rules is None else scene.view.rules, scene.network()
    return tuple(rule for rule in rules if rule[1] in network and rule[2] in network)


def with_rule(scene: Scene, how: str, arc: Arc) -> Scene:
    """In place of any on the same two nodes. To forbid a link is to forbid both its directions."""
    new: dict[str, list[Rule]] = {
        "require": [("required", *arc)],
        "reverse": [("required", arc[1], arc[0])],
        "forbid": [("forbidden", *arc), ("forbidden", arc[1], arc[0])],
        "free": [],
    }
    return scene.changed(rules=(*(it for it in rules_of(scene) if {*it[1:]} != {*arc}), *new[how]))
