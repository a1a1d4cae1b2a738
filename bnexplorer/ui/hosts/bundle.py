"""The scripts and styles of all parts as one module, in which each file stands once.

A notebook has no server to fetch modules from, and users need no JavaScript tools. Scripts may
use only named imports and exports, which the linter holds them to.
"""

import inspect
import json
import re
from collections.abc import Iterable
from pathlib import Path

from ...session import Part

UI = Path(__file__).parents[1]

_IMPORT = re.compile(r'(?m)^import (\{[^}]*\}) from "([^"]+)"')
_EXPORT = re.compile(r"(?m)^export (?=(?:async )?(?:function|class|const) (\w+))")
_COMMENT = re.compile(r"(?m)^ *//.*|^ */\*(?s:.*?)\*/$")


def bundle(entry: Path, parts: Iterable[type[Part]]) -> str:
    """It exports `render`, which is that of `entry` given the parts and their sheets."""
    modules: dict[Path, str] = {}
    code: list[str] = []

    def module(path: Path) -> str:
        if (path := path.resolve()) not in modules:
            text = _IMPORT.sub(
                lambda it: f"const {it[1]} = {module(path.parent / it[2])}", _read(path)
            )
            names = ", ".join(_EXPORT.findall(text))
            modules[path] = f"module{len(modules)}"
            body = f"{_EXPORT.sub('', text)}\nreturn {{ {names} }}"
            code.append(f"const {modules[path]} = (() => {{\n{body}\n}})()")
        return modules[path]

    sheets: dict[Path, int] = {}
    entries = []
    for part in parts:
        script = Path(inspect.getfile(part)).with_name(f"{part.name}.js")
        styles = [
            UI / "web/controls.css",
            *(UI / it for it in part.styles),
            script.with_suffix(".css"),
        ]
        own = [sheets.setdefault(it.resolve(), len(sheets)) for it in styles if it.exists()]
        entries.append(f"{part.name}: {{ ...{module(script)}, sheets: {own} }}")
    made = f"{json.dumps([*map(_read, sheets)])}.map({module(UI / 'web/dom.js')}.styleSheet)"
    given = f"{{ {', '.join(entries)} }}, {made}"
    last = f"export const render = {module(entry)}.renderer({given})"
    return "\n".join([*code, last])


def _read(path: Path) -> str:
    lines = _COMMENT.sub("", path.read_text(encoding="utf-8")).splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))
