"""The outline of a BIF file: its variables, and where the table of each one is."""

import re
from dataclasses import dataclass, field
from typing import Any

from ...parsing.braces import WORD, BraceText, quoted
from ...parsing.drafts import Draft
from ...parsing.families import states_fault, unsupported
from ...parsing.properties import FIELDS, KEYS, SETTING, detail, position_text, setting
from ...parsing.stand_ins import NOTE

_TYPE = r"\s*+type\s++discrete\s*+\[\s*+(\d{1,9})\s*+\]\s*+\{([^{}();]*+)\}\s*+;?"
_CLOSE = r"\s*+\}"
# pgmpy writes names with spaces in them without quotes.
_WORDS = rf"{WORD}(?: ++{WORD})*+"
# Most variables hold just their type, and then one match takes the whole block.
_VARIABLE = re.compile(rf"\s*+variable\s++({_WORDS})\s*+\{{(?:{_TYPE}({_CLOSE})?)?")
_PROBABILITY = re.compile(rf"\s*+probability\s*+\(\s*+({_WORDS})\s*+(\|)?([^(){{}};|]*+)\)\s*+\{{")
_NETWORK = re.compile(r"\s*+network\b([^{};]*+)\{")
_LATE_TYPE = re.compile(_TYPE)
_OTHER_TYPE = re.compile(r"\s*+type\s++(continuous|decision|utility)\b")
_END = re.compile(_CLOSE)
# Some programs leave the semicolon out, so a property also ends where another statement starts.
_STATEMENT = r"[ \t]*+(?:(?:property|type|table|default|variable|probability)\b|\()"
PROPERTY = re.compile(rf"\s*+property\b((?:[^;{{}}\n]+|\{{[^{{}}\n]*+\}}|\n(?!{_STATEMENT}))*);?")


@dataclass(slots=True)
class TableBlock:
    """A probability block. Its statements are text[start:end], and are read later."""

    parents: tuple[str, ...]
    place: int
    start: int
    end: int


@dataclass
class BifOutline:
    """The blocks of a file. Variables and tables are both keyed by the variable's name."""

    name: str | None = None
    details: dict[str, Any] = field(default_factory=dict)
    note: list[str] = field(default_factory=list)
    note_place: int = 0
    has_spaced_names: bool = False
    variables: dict[str, Draft] = field(default_factory=dict)
    tables: dict[str, TableBlock] = field(default_factory=dict)
    # Many variables spell the same states, which are then read and checked once.
    state_lists: dict[tuple[str, str], tuple[str, ...]] = field(default_factory=dict)


def read_outline(source: BraceText) -> BifOutline:
    outline = BifOutline()
    in_network = False  # some programs put all other blocks inside the network's
    while True:
        place = source.place
        while match := source.take(_VARIABLE):
            _add_variable(source, match, outline)
        while match := source.take(_PROBABILITY):
            _add_table(source, match, outline)
        if source.place > place:
            continue
        if outline.name is None and (match := source.take(_NETWORK)):
            outline.name = " ".join(source.names(match[1]))
            in_network = True
        elif in_network and source.take(_END):
            in_network = False
        elif in_network and (match := source.take(PROPERTY)):
            outline.details |= read_property(source, match)
            key, _, value = match[1].partition("=")
            if key.strip().startswith(NOTE):
                outline.note.append(source.prose(value))
                outline.note_place = match.start()
        elif place and not in_network and source.at_end():
            return outline
        else:
            wanted = "'variable NAME {' or 'probability ( NAME | PARENTS ) {'"
            if in_network:
                wanted = f"'}}', {wanted}"
            raise source.unexpected(wanted if place else "'network NAME {'")


def _add_variable(source: BraceText, match: re.Match[str], outline: BifOutline) -> None:
    word, count, listed, closed = match.groups()
    place = match.start()
    if " " in word:
        name, outline.has_spaced_names = source.phrases(word)[0], True
    else:
        name = source.name(word)
    if not name:
        raise source.error("A variable's name is empty", place)
    if name in outline.variables:
        raise source.error(f"The variable {name!r} is declared twice", place)
    states = outline.state_lists.get((count, listed), ())
    if count and not states:
        states = _states(source, name, count, listed, match.start(2))
        outline.state_lists[count, listed] = states
    details: dict[str, Any] = {}
    while not closed and not source.take(_END):
        if not states and (late := source.take(_LATE_TYPE)):
            states = _states(source, name, late[1], late[2], late.start())
        elif other := source.take(_OTHER_TYPE):
            raise source.error(unsupported(name, f"a {other[1]} node"), other.start())
        else:
            wanted = "a property or '}'" if states else "'type discrete [ N ] { STATES };'"
            statement = source.expect(PROPERTY, f"{wanted} in the variable {name!r}")
            details |= read_property(source, statement)
    if not states:
        raise source.error(f"The variable {name!r} has no states", place)
    if details and details.get("default", states[0]) not in states:
        raise source.error(f"The default {details['default']!r} is no state of {name!r}", place)
    outline.variables[name] = Draft(name, states, place, details)


def _states(source: BraceText, name: str, count: str, listed: str, place: int) -> tuple[str, ...]:
    states = tuple(source.names(listed, place))
    if len(states) > int(count) and "," in listed:
        states = tuple(source.phrases(listed, place))
    if len(states) != int(count):
        cause = f"The variable {name!r} declares {count} states but lists {len(states)}"
        raise source.error(cause, place)
    if states and (repeated := states_fault(name, states)):
        raise source.error(repeated, place)
    return states


def _add_table(source: BraceText, match: re.Match[str], outline: BifOutline) -> None:
    own, bar, given = match.groups()
    place, start, tables = match.start(), source.place, outline.tables
    if outline.has_spaced_names:
        name, *parents = source.phrases(f"{own},{given}")
    elif " " not in own:
        name, parents = source.name(own), source.names(given)
    elif bar:
        raise source.error(f"There is a table for {source.shown(own)}, which is no variable", place)
    else:  # JavaBayes has neither a bar nor commas
        name, *parents = source.names(f"{own} {given}")
    if name in tables:
        raise source.error(f"The variable {name!r} has a second table", place)
    end = source.text.find("}", start)
    if end < 0:
        raise source.error(f"The file ends inside the table of {name!r}", place)
    tables[name] = TableBlock(tuple(parents), place, start, end)
    source.place = end + 1


def read_property(source: BraceText, statement: re.Match[str]) -> dict[str, Any]:
    """The arguments for `Node` that a property gives. Most belong to other programs: none."""
    text = statement[1].strip()
    in_quotes = text.startswith('"')  # JavaBayes writes property "key = value";
    found = SETTING.match(source.spelled(text) if in_quotes else text)
    if not found or found[1] not in FIELDS:
        return {}
    if in_quotes:
        return setting(" ".join(map(source.prose, text.split())))
    return detail(found[1], " ".join(map(source.prose, found[2].split())))


def write_properties(position: tuple[float, float] | None = None, **texts: str | None) -> list[str]:
    lines = [
        f"  property {KEYS[field]} = {quoted(text)};"
        for field, text in texts.items()
        if text is not None
    ]
    if position is not None:
        lines.append(f"  property position = {position_text(position)};")
    return lines
