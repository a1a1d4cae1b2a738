"""Files made of blocks, `heading { key = value; ... }`, which may nest."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from .. import limits
from .braces import BraceText
from .drafts import start_of_word

_FORMULAS = ("equation", "model_data")
"""The keys whose values may hold an equals sign of their own."""


@dataclass(slots=True)
class Block:
    """`place` is where the heading starts and `start` where the content does."""

    heading: str
    place: int
    start: int
    fields: dict[str, str]
    blocks: list["Block"]


def read_blocks(source: BraceText, once: Collection[str]) -> Block:
    """The whole file as one block. It is an error for a block to repeat a key in `once`."""
    text = source.text
    if sum(map(text.count, "{};")) > limits.MAX_PARTS:
        raise source.error(
            f"The file is over the limit of {limits.MAX_PARTS:,} braces and semicolons", 0
        )
    block = root = Block("", 0, 0, {}, [])
    around: list[Block] = []
    place = 0
    # Splitting runs at the speed of memory, where a pattern would look at every digit of a table.
    for stretch in text.split("}"):
        opening = stretch.split("{")
        closing = opening.pop()
        for piece in opening:
            statements, _, heading = piece.rpartition(";")
            if statements and not statements.isspace():
                _add_fields(source, block, statements, place, once)
            place += len(piece) + 1
            around.append(block)
            block = Block(heading, place - len(heading) - 1, place, {}, [])
            around[-1].blocks.append(block)
            if len(around) > limits.MAX_NESTING:
                cause = f"Blocks nest deeper than the limit of {limits.MAX_NESTING}"
                raise source.error(cause, block.place)
        if place + len(closing) == len(text):
            break
        if closing.strip("; \t\n"):
            _add_fields(source, block, closing, place, once)
        place += len(closing) + 1
        if not around:
            raise source.error("This '}' closes nothing", place - 1)
        block = around.pop()
    if around:
        raise source.error(f"The file ends inside {source.shown(block.heading.strip())}", len(text))
    # Editors for DOS ended a file with control-Z.
    if rest := closing.lstrip("; \t\n\x1a"):
        source.place = len(text) - len(rest)
        raise source.unexpected("a block in braces")
    return root


def value_place(source: BraceText, block: Block, key: str) -> int:
    """Where the equals sign of a field is."""
    found = re.compile(rf"\b{key}\s*+=").search(source.text, block.start)
    return found.end() - 1 if found else block.place


def bracket_free(source: BraceText, block: Block, key: str) -> str:
    """The text of a field that is a list, with a space in place of every bracket."""
    value = block.fields.get(key)
    if value is None:
        return ""
    trimmed = value.strip()
    if not (trimmed and trimmed[0] == "(" and trimmed[-1] == ")"):
        cause = f"The {key} of {source.shown(block.heading.strip())} must be a list in brackets"
        raise source.error(cause, value_place(source, block, key))
    return value.replace("(", " ").replace(")", " ")


def table_text(source: BraceText, block: Block, key: str) -> tuple[str, Callable[[int], int]]:
    """The numbers of a field as one run, and a function that finds the place of any of them."""
    return bracket_free(source, block, key), partial(_entry_place, source, block, key)


def _entry_place(source: BraceText, block: Block, key: str, entry: int) -> int:
    offset = start_of_word(bracket_free(source, block, key), entry)
    return value_place(source, block, key) + 1 + offset


def _add_fields(
    source: BraceText, block: Block, statements: str, place: int, once: Collection[str]
) -> None:
    fields = block.fields
    for statement in statements.split(";"):
        key, equals, value = statement.partition("=")
        key = key.strip()
        if equals and key not in fields and "=" not in value and key.isidentifier():
            fields[key] = value
        elif key or equals:
            _add_odd_field(source, fields, statement, place, once)
        place += len(statement) + 1


def _add_odd_field(
    source: BraceText, fields: dict[str, str], statement: str, place: int, once: Collection[str]
) -> None:
    key, equals, value = statement.partition("=")
    key = key.strip()
    if not equals or len(key.split()) != 1:
        source.place = place
        raise source.unexpected("'NAME = VALUE;'")
    if "=" in value and key not in _FORMULAS:
        raise source.error(f"A semicolon is missing after {source.shown(key)}", place)
    if key in fields and key in once:
        raise source.error(f"{key!r} is given twice", place)
    fields[key] = value
