"""From the bytes of a DNE file to a network."""

import re

from ...engine.phrases import listed
from ...scene import Finding
from ..blocks import Block, read_blocks
from ..braces import Source
from ..drafts import Drafts, uniform
from ..families import States, numbering_fault
from ..limits import MAX_INHERITED_BYTES
from ..reading import Reading, uniform_remarks
from .node import NodeBlock

_ONCE = ("kind", "states", "levels", "parents", "probs", "functable")
_HEADING = re.compile(r"\s*+(define\s++node|node|param)\s++([^\s()]++)\s*+(?:\(([^()]*+)\)\s*+)?")
_OTHER_NODE = re.compile(r"\s*+(?:define|node|param|bnet)\b")
_FINDINGS = ("evidence", "value", "likelihood")
_CONSTANTS = ("CONSTANT", "ASSUME")


def read(data: bytes) -> Reading:
    source = Source(data)
    net = _only_net(source)
    drafts = Drafts(source)
    drafts.name = source.prose(net.fields.get("title")) or source.prose(net.heading.split()[-1])
    drafts.description = source.prose(net.fields.get("comment"))
    nodes = _nodes(source, net)
    constants = {node.name for node in nodes if node.kind in _CONSTANTS}
    findings: dict[str, Finding] = {}
    state_lists: dict[str, States] = {}  # many nodes spell the same states
    remarks, gapped, counted = [], [], 0
    for node in nodes:
        if node.kind in _CONSTANTS:
            continue
        if "numstates" in node.fields:
            counted += node.state_count()
            if cause := numbering_fault(node.name, counted):
                raise node.error(cause)
        drafts.add(draft := node.draft(state_lists))
        for parent in constants and constants.intersection(draft.parents):
            raise node.error(f"{node.name!r} has the constant {parent!r} as a parent", "parents")
        gapped += [repr(node.name)] * node.has_gaps
        if node.fields.keys().isdisjoint(_FINDINGS):
            continue
        if finding := node.finding():
            findings[node.name] = finding
        else:
            remarks.append(f"The saved finding of {node.name!r} fits no state, and is left out.")
    if gapped:
        remarks.append(
            f"Rows of {listed(gapped)} are marked impossible or left empty. They are made uniform, "
            "which changes the beliefs if their parents' states can occur."
        )
    bare = [name for name, draft in drafts.nodes.items() if draft.numbers is uniform]
    remarks += uniform_remarks(bare, "Netica") + source.remarks()
    return Reading(drafts.network(), findings, remarks)


def _only_net(source: Source) -> Block:
    blocks = read_blocks(source, _ONCE).blocks
    if not blocks or blocks[0].heading.split()[:1] != ["bnet"]:
        raise source.unexpected("'bnet NAME {'")
    if len(blocks) > 1:
        raise source.error("The file goes on after the end of its network", blocks[1].place)
    return blocks[0]


def _nodes(source: Source, net: Block) -> list[NodeBlock]:
    """With the fields that each inherits, and without the blocks that only say how to draw."""
    classes: dict[str, Block] = {}
    nodes, copied = [], 0
    for block in net.blocks:
        heading = _HEADING.fullmatch(block.heading)
        if not heading:
            like_a_node = not block.fields.keys().isdisjoint(_ONCE) and "user" not in block.heading
            if like_a_node or _OTHER_NODE.match(block.heading):
                source.place = block.place
                raise source.unexpected("'node NAME {'")
            continue
        name = source.name(heading[2], block.place)
        for base in reversed(source.names(heading[3], block.place)) if heading[3] else ():
            if base not in classes:
                raise source.error(f"{name!r} inherits from the unknown {base!r}", block.place)
            inherited = _inherited(classes[base])
            copied += sum(map(len, inherited.values()))
            if copied > MAX_INHERITED_BYTES:
                cause = f"What nodes inherit is over the limit of {MAX_INHERITED_BYTES:,} bytes"
                raise source.error(cause, block.place)
            block.fields = inherited | block.fields
        if heading[1].startswith("define"):
            classes[name] = block
        else:
            nodes.append(NodeBlock(source, block, name))
    return nodes


def _inherited(base: Block) -> dict[str, str]:
    keys = (*_ONCE, "discrete", "statetitles", "numstates", "equation", "delays", "comment")
    return {key: base.fields[key] for key in keys if key in base.fields}
