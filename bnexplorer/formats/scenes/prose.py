"""A lesson's text as a tree of a few known tags. It has no links, pictures or markup of its own."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from html import unescape
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

Prose = str | list[Any]
"""Text, or [tag, attributes, *children]."""

PLACEHOLDER = re.compile(r"\{(\w+)\}")
LONGEST_FORMULA = 1000

_MATH_TAGS = re.compile(
    "m(ath|row|i|n|o|text|space|frac|sqrt|root|su[bp]|subsup|under|over|underover|table|tr|td)"
)
_MATH_ATTRIBUTES = {"display", "mathvariant", "stretchy", "linethickness", "accent"}
_MACRO = re.compile(r"\\(def|let|(re)?new|Declare)")


def prose(text: str, figures: Mapping[str, str] | None = None) -> list[Prose]:
    """The figures go in afterwards, so that a state's name stays text."""

    def filled(part: Prose) -> Prose:
        if isinstance(part, str):
            return PLACEHOLDER.sub(lambda found: (figures or {}).get(found[1], found[0]), part)
        return part if part[0] == "math" else [*part[:2], *map(filled, part[2:])]

    return [*map(filled, _parsed(text))]


def placeholders(text: str) -> list[str]:
    return [name for words in _words(_parsed(text)) for name in PLACEHOLDER.findall(words)]


def _words(parts: list[Prose]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, str):
            yield part
        elif part[0] != "math":
            yield from _words(part[2:])


@lru_cache(maxsize=256)
def _parsed(text: str) -> list[Prose]:
    return _children(SyntaxTreeNode(_markdown().parse(text)))


def _children(node: SyntaxTreeNode) -> list[Prose]:
    parts: list[Prose] = []
    for child in node.children:
        if child.type.startswith("math"):
            parts.append(
                _formula(child.content, "inline" if child.type == "math_inline" else "block")
            )
        elif child.type == "code_inline":
            parts.append(["code", {}, child.content])
        elif child.type == "inline" or child.hidden:
            parts += _children(child)
        elif child.is_nested:
            parts.append([child.tag, child.attrs, *_children(child)])
        else:
            parts.append(child.content if child.type == "text" else " ")
    return parts


def _formula(tex: str, display: str) -> Prose:
    """One that cannot be set is shown as it was typed."""
    try:
        if len(tex) <= LONGEST_FORMULA and not _MACRO.search(tex):
            return _math(convert_to_element(tex, display=display))
    except Exception:  # the converter's errors share no base
        pass
    return ["code", {}, f"${tex}$"]


def _math(element: Element) -> Prose:
    tag = element.tag if _MATH_TAGS.fullmatch(element.tag) else "mrow"
    attributes = {key: it for key, it in element.items() if key in _MATH_ATTRIBUTES}
    return [tag, attributes, unescape(element.text or ""), *map(_math, element)]


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("zero").enable(["emphasis", "list", "backticks", "escape", "newline"])
    markdown.inline.ruler.before("emphasis", "times", _times)
    return markdown.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )


def _times(state: StateInline, silent: bool) -> bool:
    """In 2*3*4 or P(a)*P(b), a star is a sign and not emphasis."""
    if not re.fullmatch(r"[\w)]\*[\w(]", state.src[max(state.pos - 1, 0) : state.pos + 2]):
        return False
    state.pending += "" if silent else "*"
    state.pos += 1
    return True
