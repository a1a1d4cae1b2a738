"""A scene as the text after # in an address. It can name a sample, but no path and no URL."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import replace

from ...engine.errors import FormatError, TooLarge
from ...scene import Scene
from ...scene.lessons import bookmark
from .. import limits
from . import read_scene, write_scene

PREFIX = "scene="
LONGEST = 8000
"""Characters. Browsers take more, but mail and chat programs cut longer links short."""

MOST_UNPACKED_BYTES = 500_000


def link_fragment(scene: Scene) -> str:
    if place := bookmark(scene):  # or it would give the other steps' answers away
        shown = {place.number: place.result} if place.result else {}
        scene = scene.changed(lesson=replace(place, results=shown))
    content = write_scene(scene, name_sample=True)
    if len(content) <= MOST_UNPACKED_BYTES and len(text := PREFIX + packed(content, 9)) <= LONGEST:
        return text
    raise TooLarge(
        f"This network is too large to travel in a link of {LONGEST:,} characters. "
        "Save the scene and send the file instead."
    )


def read_link(fragment: str) -> Scene:
    try:
        if len(fragment) > LONGEST:
            raise FormatError(f"It is over the limit of {LONGEST:,} characters.")
        return read_scene(unpacked(fragment.removeprefix(PREFIX), MOST_UNPACKED_BYTES))
    except FormatError as error:
        raise FormatError(f"The link cannot be opened. {error}") from None


def packed(content: bytes, effort: int = 1) -> str:
    return urlsafe_b64encode(zlib.compress(content, effort)).decode().rstrip("=")


def unpacked(text: str, most_bytes: int = limits.MAX_UNPACKED_BYTES) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(urlsafe_b64decode(text + "=="), most_bytes + 1)
    except (ValueError, zlib.error):
        content = b""
    if len(content) > most_bytes:
        raise FormatError(f"It unpacks to over the limit of {most_bytes:,} bytes.")
    if not unpacker.eof:
        raise FormatError("It is damaged or was cut short.")
    return content
