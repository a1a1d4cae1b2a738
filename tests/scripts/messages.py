"""Writes the types of the page's messages for `tsc`, so that they cannot drift from Python's.

What a script may send comes from the signatures of the `on_` methods. What it is shown comes from
all that the journeys show, so a script that reads a field which none of them has is an error.
"""

import inspect
import json
from pathlib import Path

from bnexplorer.ui.shell.page import WHOLE_PAGE, Strip
from tests.session import test_journeys
from tests.session.visits import SEEN

PLAIN = {str: "string", int: "number", float: "number", bool: "boolean"}


def details_type(method):
    _, *parameters = inspect.signature(method).parameters.values()
    fields = ["edition?: number"]
    for it in parameters:
        if it.kind is it.VAR_KEYWORD:
            fields.append("[key: string]: any")
        else:
            optional = "" if it.default is it.empty else "?"
            fields.append(f"{it.name}{optional}: {PLAIN.get(it.annotation, 'any')}")
    return f"{{ {'; '.join(fields)} }}"


def actions_type(part):
    actions = (name for name in dir(part) if name.startswith("on_"))
    return f"{{ {'; '.join(f'{it[3:]}: {details_type(getattr(part, it))}' for it in actions)} }}"


def merged_type(values):
    """One type for all these values. Where their kinds differ, it is any."""
    values = [value for value in values if value is not None]
    kinds = {PLAIN.get(type(value), type(value)) for value in values}
    if len(kinds) != 1:
        return "any"
    if kinds == {list}:
        return f"{merged_type([item for value in values for item in value])}[]"
    if kinds != {dict}:
        return kinds.pop()
    keys = sorted({key for value in values for key in value})
    if all(key.isdigit() for key in keys):
        return f"Record<number, {merged_type([it for value in values for it in value.values()])}>"
    fields = (f"{json.dumps(key)}: {merged_type([it.get(key) for it in values])}" for key in keys)
    return f"{{ {'; '.join(fields)} }}"


def main():
    for name, journey in vars(test_journeys).items():
        if name.startswith("test_"):
            journey()
    shown = {}
    for channel, text in set(SEEN):
        shown.setdefault(channel, []).append(json.loads(text))
    lines = [
        "interface Actions {",
        *(f"  {part.name}: {actions_type(part)}" for part in [*WHOLE_PAGE, Strip]),
        "}\ninterface Shown {",
        *(f"  {channel}: {merged_type(values)}" for channel, values in shown.items()),
        "}\n",
    ]
    Path(__file__).with_name("messages.d.ts").write_text("\n".join(lines), "utf-8")


if __name__ == "__main__":
    main()
