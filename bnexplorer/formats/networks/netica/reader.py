"""Reading DNE."""

import re
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from ....engine.arrays import Floats
from ....engine.errors import FormatError
from ....engine.model.scales import Scale, scale_of
from ....engine.text.phrases import listed
from ....scene import Finding
from ...limits import MAX_INHERITED_BYTES
from ...parsing.blocks import Block, bracket_free, read_blocks, table_text, value_place
from ...parsing.braces import BraceText, unescaped
from ...parsing.drafts import Draft, Drafts, TableRule, deterministic, numbers_in, uniform
from ...parsing.families import (
    States,
    filled,
    intervals,
    levels_details,
    numbering_fault,
    unsupported,
)
from ...parsing.reading import Parsed, uniform_remarks
from ...parsing.runs import parse_runs, point
from ...parsing.stand_ins import NOTE, restore
from ...parsing.text import WESTERN, decoded

_ONCE = ("kind", "states", "levels", "parents", "probs", "functable")
_HEADING = re.compile(r"\s*+(define\s++node|node|param)\s++([^\s()]++)\s*+(?:\(([^()]*+)\)\s*+)?")
_OTHER_NODE = re.compile(r"\s*+(?:define|node|param|bnet)\b")
_FINDINGS = ("evidence", "value", "likelihood")
_CONSTANTS = ("CONSTANT", "ASSUME")
_TEXTS = (("title", "title"), ("comment", "description"))
_REFUSED = {"DISCONNECTED": "a disconnected stub, which has no distribution"}
_BYTE = r"\\[0-9A-F]{2}"
_ROUNDING = 1e-12
_NO_VALUE = ("@imposs", "@undef", "*")
"""What fills a row whose parents' states cannot occur, or that was never entered."""


def read(data: bytes) -> Parsed:
    source = BraceText(data, unescape=_unescaped)
    net = _only_net(source)
    drafts = Drafts(source)
    drafts.name = source.prose(net.fields.get("title")) or source.prose(net.heading.split()[-1])
    drafts.description = source.prose(net.fields.get("comment"))
    nodes = _nodes(source, net)
    constants = {node.name for node in nodes if node.kind in _CONSTANTS}
    saved: list[tuple[Draft, int | Finding]] = []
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
        if node.fields.keys().isdisjoint(_FINDINGS) or draft.kind == "utility":
            continue
        if finding := node.finding():
            saved.append(
                (draft, draft.states.index(finding) if isinstance(finding, str) else finding)
            )
        else:
            remarks.append(f"The saved finding of {node.name!r} fits no state, and is left out.")
    if gapped:
        remarks.append(
            f"Rows of {listed(gapped)} are marked impossible or left empty. They are made uniform, "
            "which changes the beliefs if their parents' states can occur."
        )
    bare = [
        name for name, draft in drafts.nodes.items() if draft.numbers is uniform and not draft.kind
    ]
    fields = [
        pair
        for it in net.blocks
        if it.heading.split()[:1] == ["user"]
        for pair in it.fields.items()
    ]
    note = "".join(source.prose(value) for key, value in fields if key.startswith(NOTE))
    restore(drafts, note, lambda cause: source.error(cause, net.place))
    findings = {draft.name: draft.states[it] if isinstance(it, int) else it for draft, it in saved}
    remarks += uniform_remarks(bare, "Netica") + source.remarks()
    return Parsed(drafts.model(), findings, remarks)


def _only_net(source: BraceText) -> Block:
    blocks = read_blocks(source, _ONCE).blocks
    if not blocks or blocks[0].heading.split()[:1] != ["bnet"]:
        raise source.unexpected("'bnet NAME {'")
    if len(blocks) > 1:
        raise source.error("The file goes on after the end of its network", blocks[1].place)
    return blocks[0]


def _nodes(source: BraceText, net: Block) -> list["NodeBlock"]:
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


class NodeBlock:
    """What the block of one node says: its states, its table and its saved finding."""

    def __init__(self, source: BraceText, block: Block, name: str) -> None:
        self.source, self.block, self.fields, self.name = source, block, block.fields, name
        self.kind = self.fields.get("kind", "NATURE").strip().upper()
        self.states: States = ()
        self.has_gaps = False

    @property
    def binned(self) -> bool:
        return self.fields.get("discrete", "").strip().upper() == "FALSE"

    def error(self, cause: str, key: str | None = None) -> FormatError:
        place = value_place(self.source, self.block, key) if key else self.block.place
        return self.source.error(cause, place)

    def state_count(self) -> int:
        """Of states that the file only counts."""
        count = self.fields.get("numstates", "").strip()
        return int(count[:18]) if count.isdecimal() else 0

    def draft(self, state_lists: dict[str, States]) -> Draft:
        source, block, fields = self.source, self.block, self.fields
        if self.kind not in ("NATURE", "DECISION", "UTILITY"):
            kind = _REFUSED.get(self.kind, f"of the kind {source.shown(self.kind)}")
            raise self.error(unsupported(self.name, kind))
        if "delays" in fields and fields["delays"].strip("(0,.) \t\n"):
            raise self.error(unsupported(self.name, "a node of a dynamic network"), "delays")
        spelled = fields.get("states", "")
        self.states = state_lists.get(spelled) or filled(self._state_names())
        state_lists[spelled] = self.states
        is_utility = self.kind == "UTILITY"
        if not is_utility or "levels" in fields:
            self.states = self.states or self._unnamed_states()
        details: dict[str, Any] = {}
        if "levels" in fields:
            details = levels_details(self._words("levels"), len(self.states), self.binned)
        for key, detail in _TEXTS:
            if key in fields:
                details[detail] = source.prose(fields[key])
        for inner in reversed(block.blocks):
            if "center" in inner.fields:
                details["position"] = point([inner.fields["center"]])
        parents = tuple(self._words("parents"))
        draft = Draft(self.name, self.states, block.place, details, parents, uniform, block.place)
        if self.kind == "DECISION":
            return draft.make("decision")  # its table is only the policy that was last saved
        if is_utility and "functable" in fields:
            draft.gains = self._gains(details.pop("values", None))
            details.pop("intervals", None)
            return draft.make("utility")
        if is_utility and "equation" not in fields:
            raise self.error(f"The utility {self.name!r} has no table")
        draft.experience = fields.get("numcases")
        if "probs" in fields and not is_utility:
            text, draft.entry_place = table_text(source, block, "probs")
            if "@" in text or "*" in text:
                text = self._without_gaps(text)
            draft.numbers = _completed(text) if self._lacks_last_column(draft) else [text]
        elif "functable" in fields:
            results = fields["functable"].replace("(", " ").replace(")", " ")  # a root's is bare
            words = source.names(results, block.place)
            self.has_gaps = not set(words).isdisjoint(_NO_VALUE)
            draft.numbers = deterministic(words, self._state_number, _NO_VALUE)
        elif "equation" in fields:
            cause = f"{self.name!r} has an equation but no table. Have Netica build the table"
            raise self.error(cause, "equation")
        return draft

    def _gains(self, levels: tuple[float, ...] | None) -> str:
        """A discrete utility names its states, whose levels are the gains."""
        table = self.fields["functable"].replace("(", " ").replace(")", " ")
        words = self.source.names(table, self.block.place)
        numbers = {word: levels[self._numbers[word]] for word in self._numbers} if levels else {}
        return " ".join(str(numbers.get(word, word)) for word in words)

    def finding(self) -> Finding | None:
        """None if it cannot be understood."""
        word = self.fields.get("evidence") or self.fields.get("value")
        if word and "(" not in word:
            number = self._state_number(self.source.prose(word))
            return None if number is None else self.states[number]
        weights = word or self.fields.get("likelihood", "")
        parsed = parse_runs([weights.replace("(", " ").replace(")", " ")])
        if parsed is None or len(parsed[0]) != len(self.states) or not parsed[0].any():
            return None
        return tuple(parsed[0].tolist())

    def _words(self, key: str) -> list[str]:
        return self.source.names(bracket_free(self.source, self.block, key), self.block.place)

    def _state_names(self) -> list[str]:
        """A state without a name leaves nothing between two commas."""
        names = self._words("states")
        parts = bracket_free(self.source, self.block, "states").rstrip(", \t\n").split(",")
        if names and len(parts) > len(names):
            return [" ".join(self.source.names(part, self.block.place)) for part in parts]
        return names

    def _without_gaps(self, text: str) -> str:
        """Rows that have no value at all become uniform. Any other gap stays, as an error."""
        words, size = text.replace(",", " ").split(), len(self.states) or 1
        for first in range(0, len(words) - size + 1, size):
            if all(word in _NO_VALUE for word in words[first : first + size]):
                words[first : first + size] = [repr(1 / size)] * size
                self.has_gaps = True
        return " ".join(words)

    def _unnamed_states(self) -> States:
        levels = self._words("levels")
        stand_ins = intervals(levels) if self.binned else levels
        if self.binned and not stand_ins:
            raise self.error(unsupported(self.name, "a continuous node without levels"))
        titles = bracket_free(self.source, self.block, "statetitles")
        labels = [self.source.prose(title) for title in titles.split(",")] if titles else []
        if len(set(filter(None, labels))) < len(list(filter(None, labels))):
            labels = [""] * len(labels)  # titles, unlike names, may repeat
        return filled(labels or [""] * (len(stand_ins) or self.state_count()), stand_ins)

    def _lacks_last_column(self, draft: Draft) -> bool:
        """Early versions leave out the last probability of each row, and bracket every row."""
        first = self.fields["probs"].partition(")")[0]
        if first.count(",") != len(self.states) - 2 or first.count("(") <= len(draft.parents):
            return False
        return len(first.replace(",", " ").replace("(", " ").split()) == len(self.states) - 1

    @cached_property
    def _numbers(self) -> dict[str, int]:
        by_index = {f"#{number}": number for number in range(len(self.states))}
        return by_index | {state: number for number, state in enumerate(self.states)}

    @cached_property
    def _scale(self) -> Scale | None:
        details = levels_details(self._words("levels"), len(self.states), self.binned)
        unnamed = ("",) * len(self.states)
        return (
            scale_of(unnamed, details.get("intervals"), details.get("values")) if details else None
        )

    def _state_number(self, word: str) -> int | None:
        """A state is given by its name, as #index, or by a value that its level matches."""
        if word in self._numbers:
            return self._numbers[word]
        return self._scale.find(word) if self._scale else None


def _unescaped(string: str) -> str:
    r"""Netica writes a byte as two hex digits, and Unicode as the bytes of UTF-16.

    >>> _unescaped(r"\FF\FEa\00e\22"), _unescaped(r"tr\E8s")
    ('a≥', 'très')
    """
    if not re.search(_BYTE, string):
        return unescaped(string)
    # Split, so that an escaped backslash is not taken for the start of a byte.
    pieces = re.split(rf"(\\\\|{_BYTE})", string)
    parts = [
        bytes.fromhex(piece[1:]) if re.fullmatch(_BYTE, piece) else unescaped(piece)
        for piece in pieces
    ]
    data = b"".join(it if isinstance(it, bytes) else it.encode(WESTERN, "replace") for it in parts)
    return decoded(data).text


def _completed(text: str) -> TableRule:
    def rule(shape: list[int]) -> Floats:
        rows = prod(shape[1:])
        given = numbers_in(text, rows * (shape[0] - 1)).reshape(rows, -1)
        with np.errstate(over="ignore"):
            rest = 1 - given.sum(axis=1, keepdims=True)
        return np.hstack([given, np.where(rest < _ROUNDING, 0, rest)])

    return rule
