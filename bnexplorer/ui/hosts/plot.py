"""The Bokeh plot: empty layers of glyphs, which `paint.js` fills with what is on screen."""

from typing import Any

from bokeh.models import (
    ColumnDataSource,
    MultiLine,
    Patches,
    Plot,
    Quad,
    Range1d,
    Text,
)
from bokeh.models.renderers.glyph_renderer import GlyphRenderer

from ...drawing.cards import FONT


def empty_plot() -> Plot:
    # What the browser sets as it pans and paints is of no use to Python, so nothing syncs.
    return Plot(
        name="graph",
        renderers=[_layer(name, *glyph) for name, glyph in _layers().items()],
        x_range=Range1d(start=0, end=1, syncable=False),
        y_range=Range1d(start=1, end=0, syncable=False),
        sizing_mode="stretch_both",
        min_border=0,
        toolbar_location=None,
        outline_line_color=None,
        background_fill_color=None,
        border_fill_color=None,
    )


def _layers() -> dict[str, tuple[type, dict[str, str], dict[str, Any]]]:
    """From the bottom up: the glyph, its properties that are columns, and those that are fixed."""
    stroke = {"line_color": "stroke", "line_width": "weight"}
    box = {side: side for side in ("left", "top", "right", "bottom")} | {"fill_color": "fill"}
    path = {"xs": "xs", "ys": "ys"}
    words = {"x": "x", "y": "y", "text": "text", "text_color": "fill", "text_font_size": "size"}
    font = {"text_font": {"value": FONT}, "text_baseline": "middle"}
    no_line = {"line_color": None}
    triangles = (Patches, path | {"fill_color": "fill"}, no_line)
    return {
        "arcs": (MultiLine, path | stroke, {"line_join": "round"}),
        "cut": (MultiLine, path | stroke, {"line_dash": [3, 4]}),
        "news": (MultiLine, path | stroke, {"line_join": "round", "line_cap": "round"}),
        "heads": triangles,
        "cards": (Quad, box | stroke, {}),
        "tracks": (Quad, box, no_line),
        "bars": (Quad, box, no_line),
        "exact": triangles,
        "strokes": (MultiLine, path | stroke, {}),
        "titles": (Text, words, font | {"text_font_style": "bold"}),
        "states": (Text, words, font),
        "numbers": (Text, words, font | {"text_align": "right"}),
        "covers": (Quad, box | stroke, {}),
        "messages": (Quad, box, no_line),
        "labels": (Text, words, font | {"text_font_style": "bold", "text_align": "center"}),
    }


def _layer(name: str, glyph: type, columns: dict[str, str], fixed: dict[str, Any]) -> GlyphRenderer:
    source = ColumnDataSource({column: [] for column in columns.values()}, syncable=False)
    fields = {key: {"field": column} for key, column in columns.items()}
    return GlyphRenderer(
        name=name,
        data_source=source,
        glyph=glyph(**fields, **fixed, syncable=False),
        selection_glyph=None,
        nonselection_glyph=None,
        muted_glyph=None,
    )
