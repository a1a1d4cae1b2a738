"""The explorer as Python sees it: in a notebook, in a Panel layout or as a whole page."""

from collections.abc import Mapping
from typing import Any

from panel import state
from panel.viewable import Viewer

from ..engine.errors import InvalidArgument, NotConverged
from ..engine.model.beliefs import Beliefs
from ..engine.model.evidence import Evidence, checked_evidence
from ..scene import Model, Scene
from ..session import Part
from ..session.library import Library, built_in
from .graph import Graph
from .hosts.adapter import on_the_loop
from .hosts.frame import Frame, PanelHost
from .hosts.memory import release_after
from .hosts.notebook import in_notebook, load_scripts
from .shell.page import WHOLE_PAGE, Strip, page_controller
from .shell.status import Alerts, Status
from .shell.transport import Transport
from .tabs.counts import CountsTab

NOTEBOOK_HEIGHT = 620


class Explorer(Viewer):
    """A Panel viewable: display it in Jupyter, or call `.show()` or `.servable()`."""

    def __init__(
        self, scene: Scene, standalone: bool = False, library: Library | None = None, **layout: Any
    ) -> None:
        super().__init__()
        self._host = PanelHost(standalone)
        self._controller = page_controller(scene, library, self._host)
        if standalone:
            self._controller.show(scene, scene.origin.warning)
        else:
            # A notebook drops whatever is sent before its output is on screen.
            self._controller.solve_now()
        self._host.frames.append(Frame(self._controller, WHOLE_PAGE, **layout))

    def __panel__(self) -> Frame:
        return self._host.frames[0]

    def servable(self, *arguments: Any, **options: Any) -> Any:
        """As Panel's. A whole page minds its own address, to which Panel would add entries."""
        options.setdefault("location", not self._host.standalone)
        return super().servable(*arguments, **options)

    def graph(self, **layout: Any) -> Frame:
        """The cards alone, with the status line. Parts share this explorer's scene."""
        return self._strip(Graph, Alerts, Status, **{"height": 480} | layout)

    def transport(self, **layout: Any) -> Frame:
        """The choice of method, its buttons and the timeline."""
        return self._strip(Transport, **{"height": 36} | layout)

    def counts(self, **layout: Any) -> Frame:
        """The Counts tab, for a classifier or a learned network."""
        if not self._controller.scene.has_counts:
            raise InvalidArgument(
                "This network has no counts. Explore counts, or a fitted network."
            )
        return self._strip(CountsTab, **{"height": 480, "width": 350} | layout)

    def _strip(self, *parts: type[Part], **layout: Any) -> Frame:
        layout.setdefault("sizing_mode", "fixed" if "width" in layout else "stretch_width")
        self._host.frames.append(frame := Frame(self._controller, [Strip, *parts], **layout))
        return frame

    def _leave(self) -> None:
        self._controller.abandon()
        release_after(self._host.finished())

    @property
    def evidence(self) -> dict[str, Any]:
        """A copy of the findings, clicks included. Assigning replaces them and redraws."""
        findings = self._controller.scene.findings.items()
        return {name: list(it) if isinstance(it, tuple) else it for name, it in findings}

    @evidence.setter
    def evidence(self, evidence: Evidence | None) -> None:
        self._controller.change(self._controller.scene.with_findings(evidence).checked())
        self._controller.solve_now()

    @property
    def interventions(self) -> dict[str, str]:
        """A copy of what do() forces. Assigning replaces it, and any findings on those nodes."""
        return dict(self._controller.scene.interventions)

    @interventions.setter
    def interventions(self, forced: Mapping[str, object] | None) -> None:
        scene, forced = self._controller.scene, dict(checked_evidence(forced))
        findings = {name: it for name, it in scene.findings.items() if name not in forced}
        self._controller.change(scene.asking(findings=findings, interventions=forced).checked())
        self._controller.solve_now()

    @property
    def network(self) -> Any:
        """As it has been edited or learned, and not cut by do()."""
        return self._controller.scene.whole()

    @property
    def beliefs(self) -> Beliefs:
        """The beliefs on the cards: exact, or another method's at its present step (see `.method`).

        Raises ImpossibleEvidence while the findings contradict each other.
        """
        answer = self._controller.solve_now()
        if answer.impossible:
            raise answer.impossible
        if answer.problem:
            raise NotConverged(f"{answer.method.title} has no usable estimate. {answer.problem}")
        assert answer.beliefs is not None
        return answer.beliefs


def explore(model: Model, evidence: Evidence | None = None) -> Explorer:
    """An interactive view of a network, or of the naive Bayes classifier that counts give."""
    scene = Scene(model).with_findings(evidence).checked()
    if in_notebook():
        load_scripts()
    return Explorer(scene, sizing_mode="stretch_width", height=NOTEBOOK_HEIGHT)


def full_page(scene: Scene | None = None, library: Library | None = None) -> Explorer:
    """An explorer that fills the browser's window, showing `scene` or the library's first."""
    library = library or built_in()
    library = library.starting_on(scene) if scene else library
    scene = scene or library.scene(library.first)
    page = Explorer(scene, standalone=True, library=library, sizing_mode="stretch_both")
    if state.curdoc and state.curdoc.session_context:
        state.on_session_destroyed(lambda session: on_the_loop(session, page._leave))
    return page
