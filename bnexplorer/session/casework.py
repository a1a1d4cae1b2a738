"""A visitor's table of cases, and what has been worked out from it. No widgets."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from io import BytesIO
from time import monotonic
from typing import Any, NamedTuple

from ..cases.arrow import text_counts
from ..cases.cells import MARKED, Blanks, StateCodes, is_blank
from ..cases.files import Reading, Source, open_table
from ..cases.learning import Assessment, arc_confidence, assess, discovered, fit, learn
from ..cases.learning.discovery import Discovery
from ..cases.learning.options import SEARCH_OPTIONS
from ..cases.learning.wording import describe_fit, score_words
from ..cases.matching.cases import Matched, matched_chunks
from ..cases.matching.nodes import match_columns
from ..cases.matching.wording import Blanked, describe_matched
from ..cases.scoring.streaming import score_source
from ..engine.batch import Scorer
from ..engine.classifier import Smoothing
from ..engine.errors import BNExplorerError, InvalidArgument, Remedy, TooLarge
from ..engine.learning.binning import EVERY_COLUMN
from ..engine.learning.experience import STORED
from ..engine.learning.fitting import Fit, resmoothed
from ..engine.model.network import Network
from ..engine.model.recipe import SEARCHES, Recipe
from ..engine.oversight import check_in
from ..engine.sampling.simulation import simulate
from ..engine.search.searching import SearchStep
from ..engine.text.phrases import counted, listed
from ..scene import Scene
from ..scene.editing import edited
from .solver import MEMORY_LIMIT

MOST_CELLS = 20_000_000
_BYTES_TO_READ_A_BYTE = 10
RESAMPLES = 100
SIMULATED = 5000
SECONDS_BETWEEN_REPORTS = 0.2
OWN_STRUCTURES = ("own", "update")
"""The network's arcs, with new tables or with its own as the prior."""
USUAL_EXPERIENCE = 10
FIELDS = {
    "sheet": "Sheet",
    "header_line": "Header line",
    "encoding": "Encoding",
    "skip_lines": "Skip lines",
    "decimal": "Decimal",
    "blank": "Also blank",
    "weights": "Weight",
}
"""The labels on the page, by the option that they set."""

Report = Callable[[str, float | None], object]
"""Hears what is being done and, if known, what share of it is done."""


class Options(NamedTuple):
    """What the visitor has said of the file, as `open_table`, `fit` and `learn` take it."""

    sheet: str | None = None
    header_line: int | None = None
    encoding: str | None = None
    skip_lines: str | None = None
    decimal: Any = None
    blank: tuple[str, ...] = ()
    weights: str | bool | None = None
    lenient: bool = False
    keep_na: bool = False


class Search(NamedTuple):
    """before: the network that was open."""

    steps: tuple[SearchStep, ...]
    before: Network


class Outcome(NamedTuple):
    """network: as it was judged, so cut by any do(). notes: on the learning, if there was any."""

    network: Network
    cases: Matched
    assessment: Assessment | None
    notes: list[str]
    taken: list[str]
    """How the weights, the numbers and the blanks were taken."""


@dataclass(frozen=True, eq=False)
class Cases:
    """The file is kept as it came, and read again for each job.

    network: the one whose names found the header and the sheet.
    problem: why it could not be read with these options.
    """

    filename: str
    data: bytes
    network: Network
    options: Options = field(default_factory=Options)
    columns: list[str] = field(default_factory=list)
    rows: int = 0
    reading: Reading = field(default_factory=Reading)
    blanked: Blanked = field(default_factory=Blanked)
    problem: BNExplorerError | None = None

    def surveyed(self) -> "Cases":
        """With what a reading of the whole file finds."""
        bare = Cases(self.filename, self.data, self.network, self.options)
        rows, marks = 0, Counter[tuple[str, str]]()
        try:
            with self._opened() as source:
                for chunk in source.chunks:
                    rows += len(chunk.cells)
                    _require_room(rows, len(source.schema))
                    for name, column in zip(source.schema.names, chunk.cells.columns, strict=True):
                        check_in()
                        found = text_counts(column, Blanks(source.conventions).numbers)
                        marks.update({(name, text): count for text, count in found.items()})
            if not rows:
                raise InvalidArgument(f"{self.filename} has no cases under its header.")
        except BNExplorerError as error:
            return replace(bare, reading=_bare_reading(self.data), problem=error)
        blanked = self._blanked(marks, source)
        return replace(
            bare, columns=source.schema.names, rows=rows, reading=source.reading, blanked=blanked
        )

    def matched(self, network: Network) -> Matched:
        _require_room(self.rows, len(network))
        lenient, weights = self.options.lenient, self.options.weights
        with self._opened() as source:
            chunks = source.at_least_one_chunk()
            return matched_chunks(network, chunks, source.conventions, lenient, weights)

    def judged(self, scene: Scene, target: str, report: Report) -> Outcome:
        network = scene.network().do(scene.interventions)
        cases = self.matched(network)
        forced = listed([f"{node} = {state}" for node, state in scene.interventions.items()])
        notes = [f"Scored under do({forced})."] if forced else []
        found = assess(network, cases, target, **_options(report, "Scoring"))
        return Outcome(network, cases, found, notes, describe_matched(cases))

    def learned(
        self, scene: Scene, wishes: Recipe, target: str | None, report: Report
    ) -> tuple[Scene, Outcome]:
        told = 0.0

        def stepped(step: SearchStep) -> None:
            nonlocal told
            if monotonic() - told > SECONDS_BETWEEN_REPORTS:
                told, arcs = monotonic(), counted(len(step.arcs), "arc")
                report(f"Searching: {arcs}, {score_words(wishes.score, step.score)}", None)

        def iterated(iteration: int, _: float) -> None:
            report(f"Learning: iteration {iteration} of EM", None)

        report("Learning", None)
        is_relearned = isinstance(scene.model, Network) and scene.model.recipe is not None
        smoothing = scene.smoothing if is_relearned else Smoothing(Recipe.alpha)
        options: dict[str, Any] = {"progress": iterated, "memory_limit": MEMORY_LIMIT}
        options["alpha"] = smoothing.alpha
        if wishes.structure in OWN_STRUCTURES:
            if scene.interventions:
                raise InvalidArgument("Take do() back first: a forced node cannot be learned.")
            cases = self.matched(network := scene.network())
            if wishes.structure == "update":
                options["experience"] = {
                    it.name: USUAL_EXPERIENCE if it.experience is None else STORED for it in network
                }
            else:
                options["experience"] = dict.fromkeys(network.names)
            found = _smoothed(fit(network, cases, **options), smoothing)
            scene = edited(scene, lambda _: found.network)
        else:
            table = self._discovered(wishes, target)
            options |= {"watch": stepped, **_search_options(wishes)}
            found = _smoothed(learn(table, target, wishes.structure, **options), smoothing)
            found = replace(found, network=_titled(found.network, scene.network()))
            cases, target = table.cases, table.target
            search = Search(found.steps, scene.network()) if found.steps else None
            if found.steps and is_relearned and {*found.network.names} == {*scene.network().names}:
                scene = edited(scene, lambda _: found.network).changed(rules=None, replay=None)
            else:
                kept = {"title": self.filename, "edited": True, "lesson": scene.view.lesson}
                scene = Scene(found.network).changed(**kept)
            scene = scene.changed(search=search)
        assessment = None
        if target is not None:
            assessment = assess(
                found.network, cases, target, **_options(report, "Holding rows out")
            )
        notes = [*describe_fit(found), *found.doubts]
        outcome = Outcome(found.network, cases, assessment, notes, describe_matched(cases))
        return scene.changed(smoothing=Smoothing(), tab="cases"), outcome

    def with_confidence(self, network: Network, report: Report) -> Network:
        """For a network that a search found in this table."""
        recipe = network.recipe or Recipe()
        table = self._discovered(recipe, recipe.target)
        if table.cases.seen.digest(table.network.names) != recipe.digest:
            raise InvalidArgument(
                "This network was learned from another table. Learn it again first."
            )
        how: dict[str, Any] = _search_options(recipe) | {"seed": recipe.seed, "workers": 1}
        progress = _options(report, "Resampling")["progress"]
        return arc_confidence(table, RESAMPLES, recipe.structure, progress=progress, **how).noted(
            network
        )

    def _discovered(self, wishes: Recipe, target: str | None) -> Discovery:
        bins = {EVERY_COLUMN: wishes.bins, **wishes.binning} if wishes.binning else wishes.bins
        with self._opened() as source:
            return discovered(
                source.rows(), target, bins, self.options.keep_na, self.options.weights
            )

    def scored(self, network: Network, target: str) -> bytes:
        """As `bnexplorer score` writes it."""
        output, scorer = BytesIO(), Scorer(network, [target], memory_limit=MEMORY_LIMIT)
        with self._opened() as source:
            score_source(scorer, source, output, self.options.lenient, lambda *_: check_in())
        return output.getvalue()

    def _opened(self) -> AbstractContextManager[Source]:
        options = {key: getattr(self.options, key) for key in FIELDS if key != "weights"}
        check_in(_BYTES_TO_READ_A_BYTE * len(self.data))
        return open_table(BytesIO(self.data), self.filename, network=self.network, **options)

    def _blanked(self, marks: Counter[tuple[str, str]], source: Source) -> Blanked:
        blanks, nodes, count = Blanks(source.conventions), {}, 0
        with suppress(BNExplorerError):
            used = match_columns(self.network, source.schema.names).used
            nodes = {column: self.network[node] for node, column in used.items()}
        for (column, text), cells in marks.items():
            if blanks.named(text) or is_blank(text):
                code = StateCodes(nodes[column], blanks=blanks) if column in nodes else blanks.code
                count += cells * (code(text) == MARKED)
        return Blanked(count, (*blanks.met,))


def simulated(network: Network) -> bytes:
    """As Parquet, which keeps any name and the order of the states."""
    import pyarrow as pa
    from pyarrow import parquet

    _require_room(SIMULATED, len(network))
    columns = {
        node.name: pa.DictionaryArray.from_arrays(codes, pa.array(node.states), ordered=True)
        for node, codes in zip(network, simulate(network, SIMULATED).T, strict=True)
    }
    parquet.write_table(pa.table(columns), output := BytesIO())
    return output.getvalue()


def _titled(learned: Network, before: Network) -> Network:
    """With the words of the network that was open, if that had all its nodes."""
    if not all(name in before for name in learned.names):
        return learned
    pairs = ((node, before[node.name]) for node in learned)
    return learned.with_node(
        *(a.replace(title=b.title, description=b.description) for a, b in pairs)
    )


def _search_options(recipe: Recipe) -> dict[str, Any]:
    return {key: getattr(recipe, key) for key in SEARCH_OPTIONS if recipe.structure in SEARCHES}


def _smoothed(found: Fit, smoothing: Smoothing) -> Fit:
    """With the pseudocounts and own alphas that the visitor had set."""
    alphas = {name: it for name, it in smoothing.alphas.items() if name in found.network}
    if not alphas and smoothing.pseudocounts is None:
        return found
    return replace(
        found, network=resmoothed(found.network, smoothing.alpha, smoothing.pseudocounts, alphas)
    )


def as_question(error: BNExplorerError) -> str | None:
    """An error in the page's words, if one of the fields can answer it."""

    def field_of(remedy: Remedy) -> str | None:
        value = "none" if remedy.value is False else remedy.value
        label = FIELDS.get(remedy.option)
        return label and (label if value is None else f"{label} “{value}”")

    return error.worded(field_of) if any(map(field_of, error.remedies)) else None


def _bare_reading(data: bytes) -> Reading:
    """Enough to offer the right fields for a file that could not be read."""
    from ..cases.files.workbook import sheet_names  # openpyxl is slow to import

    with suppress(BNExplorerError):
        return Reading("workbook", sheets=(*sheet_names(BytesIO(data)),))
    return Reading("text")


def _options(report: Report, doing: str) -> dict[str, Any]:
    report(doing, 0)
    return {"progress": lambda share: report(doing, share), "memory_limit": MEMORY_LIMIT}


def _require_room(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise TooLarge(
            f"The page takes tables of up to {MOST_CELLS:,} cells. The commands score, fit and "
            "judge have no such limit."
        )
