"""A folder of models and lessons, offered to a class."""

import warnings
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from ..engine.errors import BNExplorerError, FormatError, TooLarge
from ..formats import SUFFIXES, FormatWarning, load_scene
from ..formats.files import counting_order, plain_name, read_bytes
from ..scene.lessons import bookmark
from ..session.library import Library, Offer, built_in
from ..session.solver import drawable

_MARKS = {".json": b"bnexplorer", ".toml": b"[[step", ".xml": b"<bif"}
"""Other programs use these suffixes too."""


def from_folder(folder: Path) -> tuple[Library, list[str]]:
    """The folder's models and lessons before the built-in ones, and why other files are not."""
    library, skipped = _surveyed(folder)
    return library, [*skipped.values()]


def whole_folder(folder: Path) -> Library:
    """As `from_folder`, but a model or a lesson that cannot be offered is an error."""
    library, skipped = _surveyed(folder)
    if faults := [reason for path, reason in skipped.items() if _is_meant_for_us(path)]:
        raise FormatError(" ".join(faults))
    warn_of(skipped.values())
    return library


def warn_of(skipped: Iterable[str]) -> None:
    for reason in skipped:
        warnings.warn(f"Not offered: {reason}", FormatWarning, stacklevel=2)


def _surveyed(folder: Path) -> tuple[Library, dict[Path, str]]:
    scenes, lessons, skipped = {}, {}, {}
    for path in sorted(folder.iterdir(), key=lambda path: counting_order(path.name)):
        if path.name.startswith(".") or not path.name.lower().endswith(SUFFIXES):
            continue
        try:
            scene = load_scene(path)
            drawable(scene)
        except TooLarge as error:
            skipped[path] = f"{path}: {error}"
            continue
        except (BNExplorerError, OSError) as error:
            skipped[path] = str(error)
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
            " ".join([f"{folder} has no model or lesson that can be read.", *skipped.values()])
        )
    rest = built_in()
    first = next(iter(models), rest.first)
    return Library({**models, **rest.models}, {**lessons, **rest.lessons}, first), skipped


def _is_meant_for_us(path: Path) -> bool:
    suffix = Path(plain_name(path)).suffix
    if not path.is_file() or suffix not in SUFFIXES or suffix in (".txt", ".csv", ".tsv", ".bin"):
        return False
    return suffix not in _MARKS or _MARKS[suffix] in read_bytes(path).lower()
