"""NET, the format of Hugin, which SamIam, UnBBayes, bnlearn, GeNIe and pyAgrum write too."""

import re
from collections.abc import Iterator

import numpy as np

from ...engine.decisions.model import AnyNode, Decision, DecisionNetwork, Utility
from ...engine.model.network import Network
from ...engine.model.node import Node
from ...engine.model.scales import spelled_interval
from ..parsing.blocks import Block, bracket_free, read_blocks, table_text
from ..parsing.braces import WORD, BraceText
from ..parsing.choices import KINDS, kind_of, numbers_of
from ..parsing.drafts import Draft, Drafts, uniform
from ..parsing.families import filled, intervals, levels_details, unsupported
from ..parsing.reading import Parsed, uniform_remarks
from ..parsing.runs import nested, point
from ..parsing.stand_ins import NOTE, Spelling, fitted_model, identifier, note_parts, restore, whole

_POTENTIAL = re.compile(rf"\s*+potential\s*+\(\s*+({WORD})\s*+(?:\|([^()|]*+))?\)\s*+")
_REFUSED = {
    "continuous": "a continuous node",
    "function": "a function node",
    "temporal": "a node of a dynamic network",
    "instance": "an instance of another network",
}
_KEYWORDS = {
    *_REFUSED,
    *KINDS,
    *("net", "class", "node", "discrete", "potential", "data", "states", "experience"),
    *("normal", "true", "false"),
}
_OUR_START = "net\n{\n  node_size = (90 40);"
_Y_AXIS = "bnexplorer_y_axis"
"""Says which way is up, also after another program has saved the file again."""
_UNWRITABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def read(data: bytes) -> Parsed:
    source = BraceText(data, comments=["%"])
    root = read_blocks(source, once=("states", "data"))
    if not root.blocks:
        raise source.unexpected("'net {'")
    drafts = Drafts(source, weights=True)
    header, blocks = root, root.blocks
    if len(blocks) == 1 and (words := blocks[0].heading.split())[:1] == ["class"]:
        header, blocks = blocks[0], blocks[0].blocks
        drafts.name = " ".join(source.names(" ".join(words[1:]), header.place))
    potentials = []
    for block in blocks:
        if heading := _POTENTIAL.fullmatch(block.heading):
            potentials.append((block, heading))
        elif block.heading.strip() == "net":
            header = block
        else:
            drafts.add(_node(source, block))
    for block, heading in potentials:
        draft = drafts.awaiting_table(source.name(heading[1], block.place), block.place)
        draft.parents = tuple(source.names(heading[2] or "", block.place))
        _add_table(source, block, draft)
    drafts.name = source.prose(header.fields.get("name")) or drafts.name
    drafts.description = source.prose(header.fields.get("HR_Desc"))
    bare = [
        name for name, draft in drafts.nodes.items() if draft.numbers is uniform and not draft.kind
    ]
    note = "".join(source.prose(v) for key, v in header.fields.items() if key.startswith(NOTE))
    restore(drafts, note, lambda cause: source.error(cause, header.place))
    remarks = uniform_remarks(bare, "Hugin") + source.remarks()
    is_ours = _Y_AXIS in header.fields or source.text.startswith(_OUR_START)
    return Parsed(drafts.model(), remarks=remarks, y_may_point_up=not is_ours)


def write(network: Network | DecisionNetwork) -> bytes:
    plain, note = fitted_model(network, _SPELLING)
    header = _attributes(name=plain.name, HR_Desc=plain.description, **note_parts(note))
    header += _attributes(**{_Y_AXIS: "down"}) if any(node.position for node in plain) else []
    lines = [_OUR_START, *header, "}"]
    for node in plain:
        lines += _written_node(node)
    for node in plain:
        given = f" | {' '.join(node.parents)}" if node.parents else ""
        data = (
            []
            if isinstance(node, Decision)
            else [f"  data = {nested(np.atleast_1d(numbers_of(node)))};"]
        )
        if isinstance(node, Node) and node.experience is not None:
            data.append(f"  experience = {nested(node.experience)};")
        lines += [f"potential ({node.name}{given})", "{", *data, "}"]
    return "\n".join([*lines, ""]).encode()


def _node(source: BraceText, block: Block) -> Draft:
    words, fields = block.heading.split(), block.fields
    if words[:1] == ["discrete"]:
        del words[0]
    if len(words) != 2 or words[0] not in ("node", *KINDS):
        if len(words) > 1 and words[0] in _REFUSED:
            name = words[2] if words[1] == "node" and len(words) > 2 else words[1]
            cause = unsupported(source.name(name.rstrip(":"), block.place), _REFUSED[words[0]])
            raise source.error(cause, block.place)
        source.place = block.place
        raise source.unexpected("'node NAME {' or 'potential (NAME | PARENTS) {'")
    listed = bracket_free(source, block, "states").replace('""', '" "')  # strings may touch
    labels = source.names(listed, block.place)
    values, details = [], {}
    is_interval = fields.get("subtype", "").strip() == "interval"
    levels = source.names(bracket_free(source, block, "state_values"), block.place)
    if not all(labels) or not labels:
        values = intervals(levels) if is_interval else levels
    states = filled(labels or values, values)
    if len(fields) > 1 or words[0] == "utility":
        details = {
            "title": source.prose(fields.get("label")),
            "description": source.prose(fields.get("HR_Desc")),
            "position": point([fields.get("position", "")]),
        }
        if is_interval or fields.get("subtype", "").strip() == "number":
            details |= levels_details(levels, len(states), is_interval)
    draft = Draft(source.name(words[1], block.place), states, block.place, details)
    return draft.make(words[0]) if words[0] in KINDS else draft


def _add_table(source: BraceText, block: Block, draft: Draft) -> None:
    if draft.kind == "decision":
        return  # any data is a policy to start from
    if draft.kind and "data" in block.fields:
        draft.gains = block.fields["data"].replace("(", " ").replace(")", " ")
    elif "data" in block.fields:
        text, draft.entry_place = table_text(source, block, "data")
        draft.numbers, draft.experience = [text], block.fields.get("experience")
    elif block.fields or block.blocks:
        cause = f"The potential of {draft.name!r} has no data"
        hint = ". Have Hugin generate the table from its expressions" * (
            "model_data" in block.fields
        )
        raise source.error(cause + hint, block.place)
    else:
        draft.numbers = uniform


def _name(text: str) -> str:
    name = identifier(text)
    return f"{name}_" if name in _KEYWORDS else name


def _prose(text: str) -> str:
    """Programs differ on the escapes in a string, so none is used but that for a new line."""
    return _UNWRITABLE.sub(" ", text.replace("\r\n", "\n")).replace('"', "'").replace("\\", "/")


def _state(text: str) -> str:
    """To R's bnlearn % starts a comment, and ) or } ends the states, even within quotes.

    >>> _state("<12%"), _state("[0, 2)"), _state("(2, 5]"), _state("big (or so)")
    ('<12 pct', '[0, 2[', '(2, 5]', 'big [or so]')
    """
    text = re.sub(" ?%", " pct", _prose(text).replace("\n", " "))
    if text.endswith(")") and spelled_interval(text):
        return f"{text[:-1]}["
    return text.translate(str.maketrans("(){}", "[][]")) if re.search("[){}]", text) else text


_SPELLING = Spelling(
    "NET",
    _name,
    _state,
    _prose,
    lambda node: {"position": node.position and whole(node.position)},
    holds=("experience",),
)


def _attributes(**texts: str) -> list[str]:
    lines = [f'  {key} = "{text}";' for key, text in texts.items() if text]
    return [line.replace("\n", "\\n") for line in lines]


def _written_node(node: AnyNode) -> Iterator[str]:
    states = " ".join(f'"{state}"' for state in node.states)
    yield from (f"{kind_of(node) or 'node'} {node.name}", "{")
    yield from [f"  states = ({states});"] * (not isinstance(node, Utility))
    yield from _attributes(label=node.title, HR_Desc=node.description)
    if node.position:
        yield f"  position = ({int(node.position[0])} {int(node.position[1])});"
    yield "}"
