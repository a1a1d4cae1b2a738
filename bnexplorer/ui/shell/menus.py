"""How scenes come and go: the Open and Share menus."""

from functools import partial

from ...engine.errors import InvalidArgument
from ...engine.model.network import Network
from ...formats import holds_cases, read_scene
from ...formats.files import plain_name, read_named
from ...formats.networks.uai import read_evidence
from ...formats.scenes import write_scene
from ...formats.scenes.links import link_fragment
from ...scene import Scene
from ...session.parts import Part
from ...session.picture import draw_scene
from ...session.uploads import load_cases, uploaded


class Opener(Part):
    name = "opener"
    styles = ("shell/menu.css",)

    def refresh(self) -> None:
        """The menu never changes, and is needed even before there is an answer."""
        if self.name not in self._screen.shown:
            samples = [
                {"name": name, "title": it.scene.title, "summary": it.summary, "group": it.group}
                for name, it in self._controller.library.models.items()
            ]
            host = self._controller.host
            self.display(
                {"samples": samples, "limit": host.upload_limit, "tables": host.reads_tables}
            )

    def on_new(self) -> None:
        self._controller.open(lambda: Scene(Network(name="New network")).changed(tab="edit"))

    def on_sample(self, name: str) -> None:
        self._controller.open(lambda: self._controller.library.scene(name))

    def on_upload(self, filename: str, size: int, content: str) -> None:
        data = uploaded(self._controller, filename, size, content)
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
    return found.changed(description=" ".join(case.remarks) or scene.description)


class Share(Part):
    """Ways to take the scene away: as a link, a file or a picture."""

    name = "share"
    styles = Opener.styles

    def on_link(self) -> None:
        scene = self._as_shown()
        self._controller.errand(
            lambda: link_fragment(scene), lambda fragment: self.post(fragment=fragment)
        )

    def on_save(self) -> None:
        scene = self._as_shown()
        self.download(".json", lambda: write_scene(scene))

    def on_picture(self, suffix: str, theme: str) -> None:
        """The browser turns the SVG into a PNG."""
        scene, answer = self._as_shown(), self._controller.answer
        if answer and answer.impossible:
            raise InvalidArgument("There are no beliefs to draw until a finding is taken back.")
        self.download(
            suffix, lambda: draw_scene(scene, theme, self._controller.solver.fresh()).encode()
        )

    def on_report(self) -> None:
        from ...session.report import report_of  # most visits never need it

        scene = self._scene
        self.download(".html", lambda: report_of(scene, self._controller.solver.fresh()))

    def _as_shown(self) -> Scene:
        """With the step at which a run stopped, which may have depended on the clock."""
        answer, scene = self._controller.answer, self._scene
        return scene.at_step(answer.step) if answer and scene.run.settle else scene
