"""Writing DNE."""

import re
from collections.abc import Iterator

from ....engine.decisions.model import AnyNode, Decision, DecisionNetwork
from ....engine.model.moments import levels_of
from ....engine.model.network import Network
from ....engine.model.node import Node
from ...parsing.choices import kind_of, numbers_of
from ...parsing.markup import writable
from ...parsing.runs import nested
from ...parsing.stand_ins import (
    Spelling,
    fitted_model,
    identifier,
    note_parts,
    stand_ins_for,
    whole,
)

LONGEST_NAME = 30


def write(network: Network | DecisionNetwork) -> bytes:
    plain, note = fitted_model(network, _SPELLING, parents_first=True)
    originals = dict(zip(stand_ins_for(network.names, _name), network, strict=True))
    lines = ["// ~->[DNET-1]->~", "", f"bnet {_name(plain.name)} {{", "autoupdate = TRUE;"]
    lines += _texts(title=plain.name, comment=plain.description)
    lines += ["user U1 {", *_texts(**note_parts(note)), "\t};"] * bool(note)
    lines += ["visual V1 {", "\tdefdispform = BELIEFBARS;", "\tnodelabeling = TITLE;", "\t};"]
    for node in plain:
        lines += ["", f"node {node.name} {{", *_fields(node, originals[node.name]), "\t};"]
    return "\n".join([*lines, "};", ""]).encode()


def _fields(node: AnyNode, original: AnyNode) -> Iterator[str]:
    kind, levels = (
        kind_of(node).upper() or "NATURE",
        levels_of(original) if isinstance(original, Node) else [],
    )
    is_discrete = kind != "UTILITY" and len(levels) <= len(node.states)
    yield from (f"\tkind = {kind};", f"\tdiscrete = {str(is_discrete).upper()};")
    if kind == "UTILITY":
        yield from ("\tmeasure = RATIO;", "\tchance = DETERMIN;")
    else:
        yield from ["\tchance = CHANCE;"] * (kind == "NATURE")
        yield f"\tstates = ({', '.join(node.states)});"
    if node.states != original.states:
        yield f"\tstatetitles = ({', '.join(_string(writable(it)) for it in original.states)});"
    if levels:
        yield f"\tlevels = ({', '.join(repr(it).replace('inf', 'INFINITY') for it in levels)});"
    yield f"\tparents = ({', '.join(node.parents)});"
    if not isinstance(node, Decision):
        key = "probs" if kind == "NATURE" else "functable"
        yield f"\t{key} =\n    {nested(numbers_of(node), ', ')};"
    if isinstance(node, Node) and node.experience is not None:
        yield f"\tnumcases = {nested(node.experience, ', ')};"
    yield from _texts(title=node.title, comment=node.description)
    if node.position:
        yield f"\tvisual V1 {{ center = ({int(node.position[0])}, {int(node.position[1])}); }};"


def _name(text: str) -> str:
    """A long one leaves room for a number that tells it from its like."""
    name = identifier(text)
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 5]


def _texts(**texts: str) -> list[str]:
    return [f"\t{key} = {_string(text)};" for key, text in texts.items() if text]


def _string(text: str) -> str:
    """Netica takes other letters than ASCII as the bytes of UTF-16, each in two hex digits."""
    if not text.isascii():
        return '"' + "".join(f"\\{it:02X}" for it in b"\xff\xfe" + text.encode("utf-16-le")) + '"'
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", "\\n") + '"'


_SPELLING = Spelling(
    "DNE",
    _name,
    _name,
    lambda text: writable(text).replace("\r", " ").replace("\t", " ").strip(),
    lambda node: {"position": node.position and whole(node.position)},
    name_if_none="Network",
    holds=("experience", "levels"),
)
