"""Names and details that a format cannot hold: their stand-ins, and the way back.

A writer puts stand-ins where other programs look, and the originals in one note that they skip.
The note pairs each original with its stand-in. An original comes back only if its stand-in is
still there, so an edit made in another program wins.
"""

import json
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any
from unicodedata import combining, normalize
from urllib.parse import quote, unquote

from ...engine.errors import FormatError
from ...engine.model.composite import graph_of, regraphed
from ...engine.model.network import Network
from ...engine.model.node import Node
from ...engine.model.recipe import Recipe
from ...engine.text.phrases import listed
from . import learned
from .drafts import Drafts
from .reading import FormatWarning
from .runs import point, refuse_underflow

NOTE = "bnexplorer_originals"

Point = tuple[float, float]

_DETAILS = {"title": "", "description": "", "position": None, "default": None}
_SIGNS = {"<=": "_le_", ">=": "_ge_", "<": "_lt_", ">": "_gt_", "≤": "_le_", "≥": "_ge_"}
_SIGNS |= {"+": "_plus_", "-": "_minus_", "%": "_pct_"}
# A hyphen between two words or numbers is no sign.
_SIGN = re.compile(r"[<>]=?|[≤≥+%]|(?<![A-Za-z0-9%])-(?=\.?\d|inf)|(?<=\d[eE])-|-(?=[-+]*$)")
_PART = 900
_FARTHEST = 1_000_000


class Renamed(FormatWarning):
    """`changes` lists every name that other programs will see differently."""

    def __init__(self, format_name: str, changes: Sequence[str]) -> None:
        super().__init__(format_name, changes)
        self.changes = changes
        self._heading = f"{format_name} cannot hold some names, so other programs will see"

    @property
    def lines(self) -> list[str]:
        return [f"{self._heading}:", *(f"  {change}" for change in self.changes)]

    def __str__(self) -> str:
        return f"{self._heading} {listed(self.changes)}. bnexplorer reads the originals back."


@dataclass(frozen=True)
class Spelling:
    """For each kind of text, the nearest that a format holds. `details` may add to a node's."""

    format_name: str
    node: Callable[[str], str]
    state: Callable[[str], str]
    prose: Callable[[str], str]
    details: Callable[[Node], dict[str, Any]] = lambda node: {}
    holds_defaults: bool = False
    name_if_none: str = ""
    holds: tuple[str, ...] = ()


def identifier(text: str) -> str:
    """
    >>> identifier("Größe (cm)"), identifier("<5"), identifier("1"), identifier("a__b_")
    ('Gro_e_cm', 'lt_5', 'x1', 'a__b_')
    >>> identifier("-1"), identifier("1-2"), identifier("B-"), identifier("<12%")
    ('minus_1', 'x1_2', 'B_minus', 'lt_12_pct')
    """
    if not re.fullmatch(r"\w+", text, re.ASCII):
        text = "".join(letter for letter in normalize("NFKD", text) if not combining(letter))
        text = _SIGN.sub(lambda sign: _SIGNS[sign[0]], text.replace("\N{MINUS SIGN}", "-"))
        text = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")
    return text if text[:1].isalpha() else f"x{text}"


def whole(position: Point) -> Point:
    x, y = (float(round(min(max(value, -_FARTHEST), _FARTHEST))) for value in position)
    return x, y


def fitted(
    network: Network, spelling: Spelling, parents_first: bool = False
) -> tuple[Network, str]:
    """The network as the format can hold it, and the note, which is empty if nothing differs."""
    refuse_underflow(network, spelling.format_name)
    names = dict(zip(network.names, stand_ins_for(network.names, spelling.node), strict=True))
    respelled = cache(lambda states: stand_ins_for(states, spelling.state))
    nodes, changes = [], []
    note: dict[str, Any] = {}
    for node in network:
        name, states = names[node.name], respelled(node.states)
        details: dict[str, Any] = {
            "title": node.title or (node.name if name != node.name else ""),
            "description": node.description,
            "position": node.position,
        } | spelling.details(node)
        details |= {key: spelling.prose(details[key]) for key in ("title", "description")}
        if spelling.holds_defaults and node.default is not None:
            details["default"] = states[node.index(node.default)]
        parents = tuple(names[parent] for parent in node.parents)
        details |= {"experience": node.experience, "noisy": node.noisy}
        details["arc_descriptions"] = tuple(
            (names[a], spelling.prose(b)) for a, b in node.arc_descriptions
        )
        nodes.append(Node.unchecked(name, states, node.table, parents, **details))
        if pairs := _differences(nodes[-1], node, ["name", "states", *_DETAILS]):
            note.setdefault("nodes", {})[name] = pairs
        if kept := learned.entry(node, spelling.holds):
            note.setdefault("learned", {})[node.name] = kept
        changes += [f"{node.name!r} as {name!r}"] * (name != node.name)
        renamed = [pair for pair in zip(node.states, states, strict=True) if pair[0] != pair[1]]
        changes += [f"{old!r} of {node.name!r} as {new!r}" for old, new in renamed]
    if parents_first and any(parent > child for parent, child in network.structure.arcs):
        note["order"] = [node.name for node in nodes]
        nodes = [nodes[number] for number in network.structure.order]
    title = spelling.prose(network.name) or spelling.name_if_none
    plain = Network(nodes, title, spelling.prose(network.description))
    note |= _differences(plain, network, ["name", "description"])
    if network.recipe:
        note["recipe"] = asdict(network.recipe)
    if changes:
        warnings.warn(Renamed(spelling.format_name, changes), stacklevel=5)
    # Without double quotes, backslashes, spaces or equals signs, the note suits every format.
    text = quote(json.dumps(note, separators=(",", ":")), safe='"[]{}:,').replace('"', "'")
    return plain, text if note else ""


def fitted_model(model: Any, spelling: Spelling, parents_first: bool = False) -> tuple[Any, str]:
    """As `fitted`, for a network that may have decisions or slices."""
    graph, note = fitted(graph_of(model), spelling, parents_first)
    names = dict(zip(model.names, stand_ins_for(model.names, spelling.node), strict=True))
    refuse_underflow(
        (it for it in getattr(model, "transitions", ()) if isinstance(it, Node)),
        spelling.format_name,
    )
    return regraphed(model, graph, names), note


def note_parts(note: str) -> dict[str, str]:
    """The note under numbered keys, since one long string makes pyAgrum end the process."""
    parts = [note[start : start + _PART] for start in range(0, len(note), _PART)]
    return {f"{NOTE}_{number}": part for number, part in enumerate(parts, 1)}


def restore(drafts: Drafts, note: str, error: Callable[[str], FormatError]) -> None:
    """Puts back the originals of a note that `fitted` wrote."""
    if note:
        try:
            _restore(drafts, json.loads(unquote(note.replace("'", '"'))))
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise error(f"The note {NOTE} is damaged. Delete it to read the rest") from None


def _restore(drafts: Drafts, note: dict[str, Any]) -> None:
    for key in "name", "description":
        if key in note and getattr(drafts, key) == note[key][0]:
            setattr(drafts, key, _text(note[key][1]))
    drafts.recipe = Recipe(**note["recipe"]) if "recipe" in note else None
    drafts.learned = dict(note.get("learned", {}))
    nodes, names = drafts.nodes, {}
    for name, pairs in note.get("nodes", {}).items():
        if (draft := nodes.get(name)) is None:
            continue
        for key, (written, original) in pairs.items():
            if key == "name":
                names[name] = _text(original) or name
            elif key == "states":
                back = dict(zip(written, map(_text, original), strict=True))
                states = tuple([back.get(state, state) for state in draft.states])
                if len(set(states)) == len(states):
                    if (default := draft.details.get("default")) is not None:
                        draft.details["default"] = back.get(default, default)
                    draft.states = states
            elif key == "position":
                if draft.details.get(key) == (written and tuple(written)):
                    draft.details[key] = original and point(map(str, original))
            elif key == "default":
                if written is None and original in draft.states:
                    draft.details.setdefault(key, original)
            elif draft.details.get(key, _DETAILS[key]) == written:
                draft.details[key] = _text(original)
    if "order" in note:
        nodes = {name: nodes[name] for name in note["order"] if name in nodes} | nodes
    # A node that was added elsewhere may have taken an original name.
    if names and len({names.get(name, name) for name in nodes}) == len(nodes):
        for draft in nodes.values():
            draft.name = names.get(draft.name, draft.name)
            draft.parents = tuple([names.get(parent, parent) for parent in draft.parents])
            if words := draft.details.get("arc_descriptions"):
                draft.details["arc_descriptions"] = tuple((names.get(a, a), b) for a, b in words)
    drafts.nodes = {draft.name: draft for draft in nodes.values()}


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return value


def _differences(written: object, original: object, keys: list[str]) -> dict[str, Any]:
    pairs = {key: (getattr(written, key), getattr(original, key)) for key in keys}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def stand_ins_for(names: Sequence[str], nearest: Callable[[str], str]) -> tuple[str, ...]:
    """Names that fit stay as they are, and the others are numbered until no two are the same."""
    stand_ins = [nearest(name) or "_" for name in names]
    taken = {name for name, stand_in in zip(names, stand_ins, strict=True) if name == stand_in}
    copies: dict[str, int] = {}
    for at, (name, stem) in enumerate(zip(names, stand_ins.copy(), strict=True)):
        if name != stem:
            while stand_ins[at] in taken:
                copies[stem] = copies.get(stem, 1) + 1
                stand_ins[at] = f"{stem}_{copies[stem]}"
            taken.add(stand_ins[at])
    return tuple(stand_ins)
