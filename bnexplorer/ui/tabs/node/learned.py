"""What the learning says of an arc, for the Node tab."""

from typing import Any

from ....engine.model.learned_arcs import arbitrary, confidence
from ....engine.model.recipe import SCORES, Arc
from ....engine.search.scores import table_score
from ....engine.text.figures import utility
from ....scene.rules import search_recipe
from ....session.answer import Answer


def describe_learned(answer: Answer, arc: Arc) -> dict[str, Any] | None:
    network, recipe, words = answer.uncut, search_recipe(answer.scene), []
    child = network[arc[1]]
    if recipe and (counts := child.counts) is not None:
        without, cases = counts.sum(axis=1 + child.parents.index(arc[0])), float(counts.sum())
        gain = table_score(recipe.score, counts, cases) - table_score(recipe.score, without, cases)
        words.append(f"It adds {utility(round(gain, 1), 7)} to the {SCORES[recipe.score]} score.")
    if sure := confidence(network).get(arc):
        words.append(
            f"{sure[0]:.0%} of resamples have this link, and {sure[1]:.0%} of those its direction."
        )
    if arc in arbitrary(network):
        words.append("The data fit as well the other way round, so it is dashed.")
    return {"words": " ".join(words), "takesRules": recipe is not None} if words else None
