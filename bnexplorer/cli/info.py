"""`bnexplorer info`."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ..engine.model.composite import graph_of
from ..formats.parsing.choices import kind_of
from ..scene import Scene
from .arguments import add_model_arguments, chosen_scene
from .printing import print_lines

SUMMARY = "describe a model: its size, nodes, states and saved findings"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def run(arguments: argparse.Namespace) -> None:
    facts = _facts(chosen_scene(arguments, saved_findings=True))
    if arguments.json:
        import json

        print(json.dumps(facts, indent=2))
    else:
        print_lines(_lines(facts))


def _facts(scene: Scene) -> dict[str, Any]:
    model = scene.whole()
    network, dynamic = graph_of(model), scene.dynamic
    keys = ("name", "title", "description", "states", "parents", "default")
    return {
        "name": network.name,
        "description": network.description,
        "arcs": len(network.structure.arcs),
        "table_entries": sum(node.table.size for node in network),
        "free_parameters": sum(node.table.size - node.table[0].size for node in network),
        "has_loop": network.structure.has_loop,
        "positioned_nodes": sum(node.position is not None for node in network),
        "saved_findings": {
            name: finding if isinstance(finding, str | tuple) else {"not": finding.states}
            for name, finding in scene.findings.items()
        },
        "interventions": dict(scene.interventions),
        "learned": network.recipe and asdict(network.recipe),
        "slices": dynamic and dynamic.slices,
        "static": dynamic and dynamic.static,
        "transitions": dynamic
        and [{"name": it.name, "parents": it.parents} for it in dynamic.transitions],
        "nodes": [
            {key: getattr(node, key) for key in keys}
            | {"takes": node.scale and str(node.scale), "kind": kind_of(own) or "chance"}
            for node, own in zip(network, model, strict=True)
        ],
    }


def _lines(facts: dict[str, Any]) -> Iterator[str]:
    nodes = facts["nodes"]
    findings = [f"{name} = {_finding(found)}" for name, found in facts["saved_findings"].items()]
    summary = {
        "Name": facts["name"],
        "Description": " ".join(facts["description"].split()),
        "Nodes": f"{len(nodes):,}",
        "Arcs": f"{facts['arcs']:,}, {'with' if facts['has_loop'] else 'without'} loops",
        "Table entries": f"{facts['table_entries']:,}, of which {facts['free_parameters']:,} free",
        "Slices": facts["slices"],
        "Outside time": ", ".join(facts["static"] or ()),
        "Later slices": "; ".join(
            f"{it['name']} given {', '.join(it['parents'])}" for it in facts["transitions"] or ()
        ),
        "Positions": facts["positioned_nodes"]
        and f"for {facts['positioned_nodes']:,} of the nodes",
        "Saved findings": ", ".join(findings),
        "Forced": ", ".join(map(" = ".join, facts["interventions"].items())),
        "Learned": facts["learned"] and _recipe(facts["learned"]),
    }
    yield from (f"{label + ':':16}{value}" for label, value in summary.items() if value)
    yield ""
    width = max((len(node["name"]) for node in nodes), default=0)
    for node in nodes:
        cells = [node["name"].ljust(width), f"{{{', '.join(node['states'])}}}"]
        cells += [node["kind"]] * (node["kind"] != "chance")
        cells += [f"takes {node['takes']}"] * bool(node["takes"])
        cells += [f"given {', '.join(node['parents'])}"] * bool(node["parents"])
        cells += [f"default {node['default']}"] * (node["default"] is not None)
        title = " ".join(node["title"].split())
        yield "  ".join(cells + [f'"{title}"'] * (title not in ("", node["name"])))


def _recipe(recipe: dict[str, Any]) -> str:
    target = f" for {recipe['target']}" * bool(recipe["target"])
    return f"structure {recipe['structure']}{target}, alpha {recipe['alpha']}"


def _finding(finding: Any) -> str:
    if isinstance(finding, dict):
        return f"not {' or '.join(finding['not'])}"
    return finding if isinstance(finding, str) else ":".join(f"{weight:g}" for weight in finding)
