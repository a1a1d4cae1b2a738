"""Beliefs as text for people and as JSON for programs."""

import json
from collections.abc import Iterable, Mapping
from math import exp, isnan
from typing import TextIO

import numpy as np

from ..engine.methods.protocol import Stepper
from ..engine.model.beliefs import Beliefs
from ..engine.model.evidence import Evidence, RuledOut
from ..engine.model.moments import has_mean, in_words
from ..engine.text.figures import rounded
from ..engine.textbook import Factor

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
        if beliefs.errors is not None and (errors := beliefs.standard_error(name)).any():
            cells = [f"{cell} ±{rounded(it, 4)}" for cell, it in zip(cells, errors, strict=True)]
        if has_mean(belief.node):
            cells.append(f"[{in_words(belief.node, np.asarray(belief))}]")
        note = [f"({notes[name]})"] if name in notes else []
        lines.append("  ".join([printable(name).ljust(width), *cells, *note]))
    return "\n".join(lines)


def as_json(beliefs: Beliefs) -> str:
    answer: dict[str, object] = {
        "method": beliefs.method,
        "approximate": beliefs.approximate,
        "log_evidence": beliefs.log_evidence,
        "beliefs": {name: dict(belief) for name, belief in beliefs.items()},
    }
    if numeric := {name: it for name, it in beliefs.items() if has_mean(it.node)}:
        for key in "mean", "sd":
            figures = {name: getattr(it, key) for name, it in numeric.items()}
            answer[key] = {name: None if isnan(it) else it for name, it in figures.items()}
    if beliefs.errors is not None:
        answer["effective_samples"] = beliefs.effective_samples
        answer["standard_errors"] = {
            name: dict(zip(belief, beliefs.standard_error(name).tolist(), strict=True))
            for name, belief in beliefs.items()
        }
    return json.dumps(answer, indent=2)


def joint(factor: Factor, is_json: bool) -> str:
    if is_json:
        names = {node.name: node.states for node in factor.nodes}
        return json.dumps({"states": names, "table": factor.table.tolist()}, indent=2)
    table = factor.written(
        factor.title, heading="probability", figure=lambda it: rounded(exp(it), 4)
    )
    return "\n".join(map(printable, table.lines(table.length)))


def states(chosen: Mapping[str, str], is_json: bool) -> str:
    if is_json:
        return json.dumps({"most_probable": chosen}, indent=2)
    return "\n".join(printable(f"{name} = {state}") for name, state in chosen.items())


def steps(stepper: Stepper) -> str:
    """A run that ends with no answer says so in its last line."""
    lines = []
    for step in range((stepper.length or 0) + 1):
        if step:
            stepper.step()
        snapshot = stepper.snapshot()
        lines.append(f"Step {step}{snapshot.status(stepper.standing(), str)}")
        for block in snapshot.working(str):
            lines += [
                f"  {line}" for line in ([block] if isinstance(block, str) else block.lines())
            ]
    lines += [f"No usable estimate. {snapshot.problem}"] * bool(snapshot.problem)
    return "\n".join(map(printable, lines))


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that a file cannot drive the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _heading(beliefs: Beliefs, has_findings: bool) -> str:
    if beliefs.log_evidence is None:
        return f"{beliefs.heading}." + " ± is one standard error." * (beliefs.errors is not None)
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
