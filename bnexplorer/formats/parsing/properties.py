"""The `key = value` properties of BIF and XMLBIF, which carry a node's details."""

import re
from collections.abc import Iterable
from typing import Any

from ...engine.text.numerals import written
from .drafts import Draft
from .runs import point

# "default" is a keyword to other readers, so the property needs a longer name.
KEYS = {"title": "title", "description": "description", "default": "default_state"}
FIELDS = {key: field for field, key in KEYS.items()} | {
    "label": "title",
    "position": "position",
    "observed": "observed",
}
SETTING = re.compile(r'\s*+"?\s*+(\w++)\s*+=?(.*)', re.DOTALL)


def setting(text: str) -> dict[str, Any]:
    """The detail that a property gives. Most belong to other programs, and give none.

    >>> setting("position = (7, 9)"), setting("position = None"), setting("weight = 2")
    ({'position': (7.0, 9.0)}, {'position': None}, {})
    """
    found = SETTING.match(text)
    return detail(found[1], found[2].strip()) if found and found[1] in FIELDS else {}


def detail(key: str, value: str) -> dict[str, Any]:
    return {FIELDS[key]: point([value]) if key == "position" else value}


def observations(variables: Iterable[Draft]) -> dict[str, str]:
    """Takes the saved findings out of the details. A property that names no state is not one."""
    marked = [(v, v.details.pop("observed")) for v in variables if "observed" in v.details]
    return {variable.name: state for variable, state in marked if state in variable.states}


def position_text(position: tuple[float, float]) -> str:
    x, y = map(written, position)
    return f"({x}, {y})"
