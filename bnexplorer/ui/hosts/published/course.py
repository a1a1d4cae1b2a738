"""What a published page offers, as the text that it carries."""

import json

from ....drawing.diagram import Box, Diagram
from ....drawing.layout.placement import Route
from ....formats.scenes import scene_in, write_scene
from ....formats.scenes.lessons import read_lesson
from ....scene import Scene
from ....session.library import Library, Offer, built_in
from ....session.solver import diagram_name, drawable, tidy_diagram


def course_text(library: Library) -> str:
    """Models are written anew, so nothing else that was in their files comes along.

    So are their diagrams, which a browser would take several times as long to lay out.
    """
    given = built_in()
    own = {name: it for name, it in library.models.items() if it is not given.models.get(name)}
    models = {
        name: [offer.group, json.loads(write_scene(offer.scene, name_sample=True))]
        for name, offer in own.items()
    }
    lessons = {name: it.source for name, it in library.lessons.items() if not it.sample}
    diagrams = dict(_laid_out(library.scene(name)) for name in {library.first: None} | own)
    return json.dumps([models, lessons, library.first, diagrams], separators=(",", ":"))


def course_from(text: str) -> tuple[Library, dict[str, Diagram]]:
    (models, sources, first, drawn), given = json.loads(text), built_in()
    offers = {name: Offer(scene_in(entries), group) for name, (group, entries) in models.items()}
    lessons = {name: read_lesson(it, trusted=True) for name, it in sources.items()}
    diagrams = {
        name: Diagram(
            {node: Box(*box) for node, box in boxes},
            {(*ends,): Route([*map(tuple, points)], down) for ends, (points, down) in routes},
            scale,
        )
        for name, (boxes, routes, scale) in drawn.items()
    }
    return Library({**offers, **given.models}, {**lessons, **given.lessons}, first), diagrams


def _laid_out(scene: Scene) -> tuple[str, object]:
    network = drawable(scene)
    drawn = tidy_diagram(scene, network)
    content = [*drawn.boxes.items()], [*drawn.routes.items()], drawn.scale
    return diagram_name(scene, network), content
