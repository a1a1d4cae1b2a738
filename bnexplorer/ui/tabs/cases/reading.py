"""The part of the Cases tab that says how the file was read, and lets that be changed."""

from typing import Any

from ....cases.matching.weights import R, is_netica_weight
from ....engine.errors import InvalidArgument
from ....engine.text.phrases import counted
from ....session.casework import FIELDS, Cases, Options, Outcome

ENCODINGS = {
    "utf-8": "UTF-8",
    "windows-1252": "Western",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "mac-roman": "Old Macintosh",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
    "utf-16-le": "UTF-16",
}


def describe_reading(cases: Cases, outcome: Outcome | None) -> dict[str, Any]:
    reading, options = cases.reading, cases.options
    weight = outcome.cases.weights if outcome else _weight(cases)
    encoding, skipped = reading.encoding or "UTF-8", len(reading.skipped)
    facts = [
        reading.sheet and f"sheet {reading.sheet}",
        reading.header_line and f"header on line {reading.header_line}",
        reading.encoding,
        weight and f"weight {weight}",
        skipped and f"{counted(skipped, 'row')} skipped",
        cases.blanked.marked and f"{counted(cases.blanked.marked, 'cell')} blanked",
    ]
    choices = {
        "sheet": [[None, _automatic(reading.sheet)], *([it, it] for it in reading.sheets)],
        "encoding": [[None, _automatic(encoding)], *map(list, ENCODINGS.items())],
        "decimal": [[None, "As the table shows"], [".", "Point: 1,200.5"], [",", "Comma: 1.200,5"]],
        "weights": [
            [None, _automatic(weight or "none")],
            [False, "None"],
            *([it, it] for it in cases.columns),
        ],
    }
    hints = {
        "header_line": _automatic(reading.header_line),
        "skip_lines": _automatic(", ".join(map(str, reading.skipped)) or "none"),
        "blank": "Such as -999; unknown",
    }
    applies = {
        "sheet": len(reading.sheets) > 1,
        "header_line": reading.kind in ("text", "workbook"),
        "encoding": reading.kind in ("text", "ARFF"),
        "skip_lines": bool(reading.kind),
    }
    values = options._asdict() | {"blank": "; ".join(options.blank)}
    return {
        "summary": ", ".join(filter(None, facts)),  # type: ignore[arg-type]
        "notes": [*reading.describe(), *(outcome.taken if outcome else cases.blanked.describe())],
        "fields": [
            {"option": key, "label": label, "value": values[key]}
            | {"choices": choices.get(key), "hint": hints.get(key)}
            for key, label in FIELDS.items()
            if applies.get(key, True)
        ],
        "lenient": options.lenient,
        "keepNa": options.keep_na,
    }


def with_option(options: Options, option: str, value: Any) -> Options:
    """From what a field holds. An empty one leaves the choice to the reader."""
    if option in ("header_line", "skip_lines"):
        value = value.strip() or None
    if option == "header_line" and value is not None:
        if not value.isdecimal():
            raise InvalidArgument("Give the header's line as a number, or 0 if there is none.")
        value = int(value[:9])
    if option == "blank":
        value = tuple(filter(None, map(str.strip, value.split(";"))))
    if option == "sheet":  # lines and columns belong to one sheet
        options = options._replace(header_line=None, skip_lines=None, weights=None)
    return options._replace(**{option: value})


def _weight(cases: Cases) -> str | None:
    if cases.options.weights is not None:
        return str(cases.options.weights or "") or None
    spare = [name for name in cases.columns if name not in cases.network]
    return next((name for name in spare if is_netica_weight(name) or name == R), None)


def _automatic(found: object) -> str:
    return "Automatic" if found is None else f"Automatic ({found})"
