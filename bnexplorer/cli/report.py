"""Beliefs as text for people and as JSON for programs."""

from collections.abc import Iterable, Mapping
from math import exp
from typing import TextIO

from ..engine.model.beliefs import Beliefs
from ..engine.model.evidence import Evidence, RuledOut
from ..engine.text.figures import rounded

_LARGEST_LOG = 700
"""A float cannot hold a P(evidence) whose log is much further from zero."""


def as_text(beliefs: Beliefs, evidence: Evidence, interventions: Mapping[str, str]) -> str:
    """A line on the method, then a line for each node."""
    network = beliefs.network
    notes = {network.names[number]: "default" for number in network.defaults}
    notes |= {name: _kind(finding) for name, finding in evidence.items()}
    notes |= dict.fromkeys(interventions, "forced")
    lines = [_heading(beliefs, has_findings=bool(evidence or network.defaults))]
    width = max((len(printable(name)) for name in beliefs), default=0)
    for name, belief in beliefs.items():
        cells = [f"{printable(state)} {rounded(value, 4)}" for state, value in belief.items()]
        note = [f"({notes[name]})"] if name in notes else []
        lines.append("  ".join([printable(name).ljust(width), *cells, *note]))
    return "\n".join(lines)


def as_json(beliefs: Beliefs) -> str:
    import json

    answer = {
        "method": beliefs.method,
        "approximate": beliefs.approximate,
        "log_evidence": beliefs.log_evidence,
        "beliefs": {name: dict(belief) for name, belief in beliefs.items()},
    }
    return json.dumps(answer, indent=2)


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that a file cannot drive the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _heading(beliefs: Beliefs, has_findings: bool) -> str:
    if beliefs.log_evidence is None:
        return f"{beliefs.heading}."
    if not has_findings:
        return "Exact beliefs."
    if abs(beliefs.log_evidence) > _LARGEST_LOG:
        return f"Exact beliefs. log P(evidence) = {beliefs.log_evidence:.6g}"
    return f"Exact beliefs. P(evidence) = {rounded(exp(round(beliefs.log_evidence, 14)), 4, 'g')}"


def _kind(finding: object) -> str:
    if isinstance(finding, RuledOut):
        return f"not {printable(' or '.join(map(str, finding.states)))}"
    return "observed" if isinstance(finding, str) else "soft evidence"


def print_lines(lines: Iterable[str], file: TextIO | None = None) -> None:
    for line in lines:
        print(printable(line), file=file)
