"""A folder of models and lessons, offered to a class."""

from collections import Counter
from pathlib import Path

from ..engine.errors import BNExplorerError, FormatError, TooLarge
from ..formats import SUFFIXES, load_scene
from ..formats.files import counting_order
from ..scene.lessons import bookmark
from ..session.library import Library, Offer, built_in
from ..session.solver import drawable


def from_folder(folder: Path) -> tuple[Library, list[str]]:
    """The folder's models and lessons before the built-in ones, and why other files are not."""
    scenes, lessons, skipped = {}, {}, []
    for path in sorted(folder.iterdir(), key=lambda path: counting_order(path.name)):
        if path.name.startswith(".") or not path.name.lower().endswith(SUFFIXES):
            continue
        try:
            scene = load_scene(path)
            drawable(scene.network())
        except TooLarge as error:
            skipped.append(f"{path}: {error}")
            continue
        except (BNExplorerError, OSError) as error:
            skipped.append(str(error))
            continue
        if (place := bookmark(scene)) and path.suffix.lower() != ".json":
            lessons[path.name] = place.lesson
        else:
            scenes[path.name] = scene
    # Scenes that were saved from one model share its title.
    titles = Counter(it.scene.title for it in built_in().models.values())
    titles.update(scene.title for scene in scenes.values())
    models = {}
    for name, scene in scenes.items():
        title = f"{scene.title} ({name})" if titles[scene.title] > 1 else scene.title
        models[name] = Offer(scene.changed(title=title if scene.title else name), "This class")
    if not (models or lessons):
        raise FormatError(
            " ".join([f"{folder} has no model or lesson that can be read.", *skipped])
        )
    rest = built_in()
    first = next(iter(models), rest.first)
    return Library({**models, **rest.models}, {**lessons, **rest.lessons}, first), skipped
