"""The project's own format: a model and a scene as versioned JSON, in a file or in a link."""

import json
from typing import Any

from ...engine.errors import FormatError
from ...engine.model.composite import graph_of
from ...scene import AnyNetwork, Model, Scene
from ..files import check_readable, check_size
from .conversion import scene_entries, scene_from, shaped
from .schema import FORMAT, VERSION, SceneFile

__all__ = ["read", "read_scene", "write", "write_scene"]


def read(data: bytes) -> Model:
    return read_scene(data).model


def write(network: AnyNetwork) -> bytes:
    return write_scene(Scene(network))


def read_scene(data: bytes) -> Scene:
    return scene_in(parsed(data))


def parsed(data: bytes, **options: Any) -> Any:
    try:
        return json.loads(data, **options)
    except json.JSONDecodeError as error:
        raise FormatError(f"Line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except (ValueError, RecursionError) as error:
        raise FormatError(f"This is not JSON that can be read: {error}.") from None


def scene_in(entries: Any) -> Scene:
    if not isinstance(entries, dict) or entries.get("format") != FORMAT:
        raise FormatError(f'This is not a bnexplorer scene, which has "format": "{FORMAT}".')
    entry = shaped(entries, SceneFile)
    if entry.lesson is None:
        return scene_from(entry)
    from .lessons import bookmark_from  # TOML's parser is slow to import

    place = bookmark_from(entry.lesson)
    return scene_from(entry, Scene(place.step.scene.model)).changed(lesson=place)


def write_scene(scene: Scene, name_sample: bool = False) -> bytes:
    """A file holds its whole model, so that it outlives any change to the samples."""
    if isinstance(scene.model, AnyNetwork):
        check_readable(graph_of(scene.model))
    entries = {"format": FORMAT, "version": VERSION, **scene_entries(scene, name_sample)}
    content = json.dumps(entries, separators=(",", ":"), allow_nan=False).encode() + b"\n"
    check_size(len(content))
    return content
