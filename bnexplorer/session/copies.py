"""A visitor's work as text for their browser to keep: a small head, and pieces that seldom change.

The head is a packed scene in which models, lessons and tables of cases stand as their digests.
"""

import json
from collections.abc import Mapping
from hashlib import blake2s
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..engine.errors import FormatError, TooLarge
from ..formats.scenes import parsed, scene_in
from ..formats.scenes.conversion import in_full, scene_entries
from ..formats.scenes.links import packed, unpacked
from ..formats.scenes.schema import FORMAT, VERSION
from ..scene import AnyNetwork, Model, Scene

if TYPE_CHECKING:
    from .casework import Cases

MOST_ENTRIES = 2_000_000
MOST_CHARACTERS = 16_000_000
"""Of one piece, which must come back in one message."""

_PIECE = "$piece"
_TOO_LARGE = "This work is too large for the browser to keep. Save what you need from Share."

Bulk = Model | str | bytes


class Piece(NamedTuple):
    content: Bulk
    digest: str
    text: str


class Copy(NamedTuple):
    head: str
    pieces: list[Piece]


def copy_of(scene: Scene, cases: "Cases | None", last: Copy | None) -> Copy:
    """The pieces of the `last` copy are not made again."""
    known, pieces = {id(it.content): it for it in last.pieces} if last else {}, []

    def aside(content: Bulk) -> dict[str, str]:
        pieces.append(known.get(id(content)) or _piece(content))
        return {_PIECE: pieces[-1].digest}

    entries = {"format": FORMAT, "version": VERSION, **scene_entries(scene, True, aside)}
    entries["edited"] = scene.origin.edited
    if cases:
        entries["cases"] = cases.filename, aside(cases.data)[_PIECE], cases.options._asdict()
    return Copy(packed(json.dumps(entries).encode()), pieces)


def is_quick(scene: Scene, cases: "Cases | None", last: Copy | None) -> bool:
    """Whether a copy takes a millisecond or so."""
    known = {id(it.content) for it in last.pieces} if last else set()
    needed: list[Bulk] = [cases.data] if cases else []
    scene_entries(scene, True, needed.append)
    return sum(_size(it) for it in needed if id(it) not in known) < 3000


def restored(head: str, pieces: Mapping[str, str]) -> "tuple[Scene, Cases | None]":
    def content(digest: str) -> bytes:
        return unpacked(pieces.get(digest, ""))

    def whole(entries: dict[str, Any]) -> Any:
        return parsed(content(entries[_PIECE])) if entries.keys() == {_PIECE} else entries

    try:
        entries = parsed(unpacked(head), object_hook=whole)
        edited, table = entries.pop("edited", True), entries.pop("cases", None)
        scene = scene_in(entries).changed(edited=edited)
        if table is None:
            return scene, None
        from .casework import Cases, Options  # Arrow is slow to import

        filename, digest, options = table
        options = Options(**options | {"blank": tuple(options["blank"])})
        return scene, Cases(filename, content(digest), scene.network(), options).surveyed()
    except FormatError as error:
        raise FormatError(f"The work that this browser kept cannot be opened. {error}") from None


def _piece(content: Bulk) -> Piece:
    if isinstance(content, AnyNetwork) and _size(content) > MOST_ENTRIES:
        raise TooLarge(_TOO_LARGE)
    data = content if isinstance(content, bytes) else json.dumps(in_full(content)).encode()
    if len(text := packed(data)) > MOST_CHARACTERS:
        raise TooLarge(_TOO_LARGE)
    return Piece(content, blake2s(data, digest_size=12).hexdigest(), text)


def _size(content: Bulk) -> int:
    """In table entries, or as many bytes as take as long."""
    if isinstance(content, str | bytes):
        return len(content) // 20
    if isinstance(content, AnyNetwork):
        nodes = (*content, *getattr(content, "transitions", ()))
        return sum(np.size(getattr(node, "table", 0)) + 20 for node in nodes)
    return 40 * len(content.names)
