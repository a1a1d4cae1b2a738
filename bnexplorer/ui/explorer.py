"""The explorer as Python sees it: in a notebook, in a Panel layout or as a whole page."""

from functools import partial
from typing import Any

from panel import state
from panel.viewable import Viewer

from ..engine.errors import InvalidArgument
from ..engine.model.beliefs import Beliefs
from ..engine.model.evidence import Evidence
from ..scene import Model, Scene
from .canvas.graph import Graph
from .controller import Controller
from .delivery import deliver, on_the_loop
from .host import in_notebook, load_scripts
from .library import Library, built_in
from .memory import release_after
from .page import Page
from .panels.alerts import Alerts
from .panels.counts import CountsPanel
from .panels.status import Status
from .panels.transport import Transport
from .part import Part
from .view import View

NOTEBOOK_HEIGHT = 620


class Explorer(Viewer):
    """A Panel viewable: display it in Jupyter, or call `.show()` or `.servable()`."""

    def __init__(
        self, scene: Scene, standalone: bool = False, library: Library | None = None, **layout: Any
    ) -> None:
        super().__init__()
        self._controller = Controller(scene, library=library)
        if standalone:
            self._controller.show(scene)
        else:
            # A notebook drops whatever is sent before its output is on screen.
            self._controller.solve_now()
        self._page = Page(self._controller, standalone, **layout)
        self._frames: list[View] = [self._page]
        self._controller.deliver = partial(deliver, self._frames)

    def __panel__(self) -> Page:
        return self._page

    def graph(self, **layout: Any) -> Part:
        """The cards alone, with the status line. Parts share this explorer's scene."""
        views = (view(self._controller, sizing_mode="stretch_width") for view in (Alerts, Status))
        graph = Graph(self._controller, sizing_mode="stretch_both")
        return self._part(graph, *views, **{"height": 480} | layout)

    def transport(self, **layout: Any) -> Part:
        """The choice of method, the buttons of loopy BP and the timeline."""
        transport = Transport(self._controller, sizing_mode="stretch_width")
        return self._part(transport, **{"height": 36} | layout)

    def counts(self, **layout: Any) -> Part:
        """The Counts tab, for a classifier or a learned network."""
        if not self._controller.scene.has_counts_tab:
            raise InvalidArgument(
                "This network has no counts. Explore counts, or a fitted network."
            )
        counts = CountsPanel(self._controller, always_shown=True, sizing_mode="stretch_width")
        return self._part(counts, **{"height": 480, "width": 350} | layout)

    def _part(self, *views: View, **layout: Any) -> Part:
        layout.setdefault("sizing_mode", "fixed" if "width" in layout else "stretch_width")
        self._frames.append(part := Part(self._controller, *views, **layout))
        return part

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
    def beliefs(self) -> Beliefs:
        """The beliefs on the cards: exact, or loopy BP's at its present step (see `.method`).

        Raises ImpossibleEvidence while the findings contradict each other.
        """
        answer = self._controller.solve_now()
        if answer.impossible:
            raise answer.impossible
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
    scene = scene or library.scene(library.first)
    page = Explorer(scene, standalone=True, library=library, sizing_mode="stretch_both")
    if state.curdoc and state.curdoc.session_context:
        state.on_session_destroyed(
            lambda session: on_the_loop(session, lambda: release_after(page._controller.abandon()))
        )
    return page
