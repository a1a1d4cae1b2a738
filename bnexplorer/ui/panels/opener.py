"""The menu of samples, and uploads."""

from dataclasses import replace
from functools import partial
from typing import Any

from ...engine.model.network import Network
from ...formats import holds_cases, read_scene
from ...formats.files import plain_name, read_named
from ...formats.networks.uai import read_evidence
from ...scene import Scene
from ..library import Library
from ..uploads import load_cases, upload_limit, uploaded
from ..view import View, script, styles


class Opener(View):
    _esm = script("panels/opener.js")
    _stylesheets = styles("panels/menu.css")

    def refresh(self) -> None:
        # The menu never changes, and is needed even before there is an answer.
        self.display(_menu(self._controller.library))

    def on_new(self) -> None:
        self._controller.open(lambda: Scene(Network(name="New network"), tab="edit"))

    def on_sample(self, name: str) -> None:
        self._controller.open(lambda: self._controller.library.scene(name))

    def on_upload(self, filename: str, size: int, content: str) -> None:
        data = uploaded(filename, size, content)
        controller, scene, doing = self._controller, self._scene, f"Opening {filename}"

        def take(is_table: bool) -> None:
            if is_table:
                load_cases(controller, data, filename, tab="cases")
            elif plain_name(filename).endswith(".evid"):
                controller.open(lambda: _with_evid(scene, data, filename), doing)
            else:
                controller.open(lambda: read_scene(data, filename), doing)

        controller.errand(lambda: holds_cases(data, filename), take, doing)


def _with_evid(scene: Scene, data: bytes, filename: str) -> Scene:
    """UAI's findings, which go by number, on the network that is shown."""
    case = read_named(partial(read_evidence, network=scene.network()), data, filename)
    found = scene.cleared().with_findings(case.findings)
    return replace(found, description=" ".join(case.remarks) or scene.description)


def _menu(library: Library) -> dict[str, Any]:
    return {
        "samples": [
            {"name": name, "title": it.scene.title, "summary": it.summary, "group": it.group}
            for name, it in library.models.items()
        ],
        "limit": upload_limit(),
    }
