// A small Bokeh figure for the side panel. It is made in the browser, so it costs a host nothing.

import { fill, h } from "./dom.js"
import { palette } from "./theme.js"

const FLOOR = 1e-10
const FEWEST_STEPS = 10
const FONT = "Helvetica, Arial, sans-serif"
const charts = new WeakMap()

/**
 * @typedef {object} Line
 * @property {string} colour A tone.
 * @property {string} [name] For the legend.
 * @property {(number | null)[]} [values] One for each x, with null for a gap.
 * @property {number} [level] In place of values.
 * @property {number[]} [xs] Its own, which leaves it out of the read-out.
 * @property {number[]} [dots] A weight from 0 to 1 for each value, which are then not joined.
 * @property {boolean} [dashed]
 *
 * @typedef {object} Chart
 * @property {string} label
 * @property {number[]} xs
 * @property {Line[]} lines
 * @property {string} [heading]
 * @property {string} [xLabel]
 * @property {string} [yText] For the read-out of a line without a name.
 * @property {(x: number) => string} [xText] For the read-out.
 * @property {any[][]} [ticks] Pairs of an x and its text.
 * @property {number} [marker] An x to mark.
 * @property {(x: number) => void} [pick] Hears of a click.
 * @property {boolean} [log]
 * @property {boolean} [percent] The values are beliefs.
 * @property {boolean} [whole] The values go on an axis from 0 to 1.
 * @property {boolean} [square] From 0 to 1 on both axes. Otherwise they fit the data.
 */

/**
 * A part keeps one figure for each label, and only its data changes.
 * @param {Chart} chart
 */
export function lineChart(port, chart) {
  if (!charts.has(port)) charts.set(port, {})
  return (charts.get(port)[chart.label] ??= new Figure(port, chart)).show(chart)
}

/**
 * For each x, the stretch of the axis that is nearest to it and what hovering there reads.
 * @param {Chart} chart
 */
export function readOuts(chart) {
  const { xs, lines, xLabel = "", yText = "value", xText = (x) => `${xLabel} ${short(x)}`.trim() } = chart
  const figure = (value) => (chart.percent ? `${short(100 * value)}%` : short(value))
  const read = (at) => lines.filter((line) => !line.xs && (line.level ?? line.values[at]) !== null)
  const words = (at) =>
    read(at).map((line) => `${line.name || (line.values ? yText : "exact")}: ${figure(line.level ?? line.values[at])}`)
  const edge = (at) => (xs[Math.max(at - 1, 0)] + xs[Math.min(at, xs.length - 1)]) / 2
  const spare = (xs.at(-1) - xs[0]) / 20 || 0.5
  return xs.map((x, at) => ({
    x0: edge(at) - (at ? 0 : spare),
    x1: edge(at + 1) + (at + 1 < xs.length ? 0 : spare),
    text: [xText(x), ...words(at)].join("\n"),
  }))
}

/** An axis that fits the values, but does not blow up a difference that is only rounding. */
export function extent(values) {
  const known = values.filter(Number.isFinite)
  const [low, high] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 0]
  const margin = Math.max((high - low) / 16, Math.abs(high) / 200 || 0.01)
  return { start: low - margin, end: high + margin }
}

/** For a log axis: from 1 down to an even power of ten that no value is below, and halfway. */
export function powers(values) {
  const lowest = 2 * Math.floor(Math.log10(Math.min(0.01, ...values.filter(Number.isFinite))) / 2)
  return [lowest, lowest / 2, 0].map((power) => Number(`1e${power}`))
}

function short(number) {
  return `${Number(number.toPrecision(Number.isInteger(number) ? 15 : 3))}`
}

function make(kind, attributes = {}) {
  return new (Bokeh.Models.get(kind))(attributes)
}

/** A renderer with a source of its own. `columns` maps the glyph's properties to columns. */
function layer(kind, columns, fixed = {}, hovered = null) {
  const fields = Object.fromEntries(Object.entries(columns).map(([key, field]) => [key, { field }]))
  const data = Object.fromEntries([...Object.values(columns), "text"].map((column) => [column, []]))
  const [glyph, hover_glyph] = [fixed, hovered].map((style) => style && make(kind, { ...fields, ...fixed, ...style }))
  return make("GlyphRenderer", { data_source: make("ColumnDataSource", { data }), glyph, hover_glyph })
}

function feed({ data_source: source }, rows) {
  source.data = Object.fromEntries(Object.keys(source.data).map((key) => [key, rows.map((row) => row[key] ?? "")]))
}

class Figure {
  caption = h("figcaption")

  /** @param {Chart} chart */
  constructor(port, chart) {
    const { label, log, square } = chart
    this.embed = port.link.embed
    const path = { xs: "xs", ys: "ys", line_color: "colour" }
    this.strips = layer(
      "VStrip",
      { x0: "x0", x1: "x1" },
      { line_color: null, fill_color: "grey", fill_alpha: 0 },
      { fill_alpha: 0.15 },
    )
    this.marker = layer("VSpan", { x: "x", line_color: "colour" })
    this.solid = layer("MultiLine", path, { line_width: 1.7, line_join: "round" })
    this.dashed = layer("MultiLine", path, { line_width: 1.5, line_dash: [2, 3] })
    this.dots = layer("Scatter", { x: "x", y: "y", size: "size", fill_color: "colour" }, { line_color: null })
    const bare = { axis_line_color: null, major_tick_line_color: null, minor_tick_line_color: null, major_tick_out: 0 }
    const font = {
      major_label_text_font: FONT,
      axis_label_text_font: FONT,
      major_label_text_font_size: "10.5px",
      axis_label_text_font_size: "10.5px",
      axis_label_text_font_style: "normal",
    }
    const ticker = log ? make("FixedTicker") : make("BasicTicker", { desired_num_ticks: 3 })
    this.xAxis = make("LinearAxis", { ...bare, ...font, axis_label_standoff: 0 })
    this.yAxis = make(log ? "LogAxis" : "LinearAxis", { ...bare, ...font, ticker })
    if (chart.percent) this.yAxis.formatter = make("NumeralTickFormatter", { format: "0.[00]%" })
    this.grid = make("Grid", { dimension: 1, ticker })
    const tooltips = '<div style="white-space: pre-wrap; max-width: 220px">@text</div>'
    this.plot = make("Plot", {
      name: label,
      sizing_mode: "stretch_both",
      renderers: [this.strips, this.marker, this.solid, this.dashed, this.dots],
      x_range: make("Range1d"),
      y_range: make("Range1d"),
      y_scale: make(log ? "LogScale" : "LinearScale"),
      left: [this.yAxis],
      below: [this.xAxis],
      center: [this.grid],
      toolbar: make("Toolbar", {
        tools: [make("HoverTool", { renderers: [this.strips], tooltips, point_policy: "follow_mouse", limit: 1 })],
      }),
      toolbar_location: null,
      outline_line_color: null,
      background_fill_color: null,
      border_fill_color: null,
      min_border_right: 10,
    })
    this.holder = h(square ? "div.chart.square" : "div.chart", {
      role: "img",
      "aria-label": label,
      onpointerdown: (event) => this.pick(event),
    })
    this.element = h("figure", {}, this.caption, this.holder)
    const repaint = () => this.paint()
    window.addEventListener("bnexplorer-theme", repaint)
    port.link.onRemove(() => {
      window.removeEventListener("bnexplorer-theme", repaint)
      this.view?.remove()
    })
  }

  /** @param {Chart} chart */
  show(chart) {
    this.chart = chart
    const key = ({ name, dashed, colour }) =>
      name && h("span", {}, h("i", { class: dashed && "dashed", style: `color: var(--${colour})` }), name)
    fill(
      this.caption,
      chart.heading && h("strong", {}, chart.heading),
      chart.lines.map((line) => key({ name: "", dashed: false, ...line })),
    )
    this.holder.classList.toggle("pickable", Boolean(chart.pick))
    // By then it is in the page, from which it takes its colours.
    queueMicrotask(() => this.paint())
    return this.element
  }

  async paint() {
    if (!this.element.isConnected) return
    const { xs, lines, log, square, marker, ticks, xLabel } = this.chart
    const colour = palette(this.element)
    const [first, last] = ticks ? [ticks[0][0], ticks.at(-1)[0]] : [xs[0], Math.max(xs.at(-1), xs[0] + FEWEST_STEPS)]
    const height = (value) => (value === null ? NaN : log ? Math.max(value, FLOOR) : value)
    const drawn = lines.map((line) => ({
      ...line,
      xs: line.values ? (line.xs ?? xs) : [first, last],
      ys: (line.values ?? [line.level, line.level]).map(height),
      colour: colour(line.colour),
    }))
    // A lone value makes no line.
    const weights = ({ dots, ys }) => dots ?? (ys.filter(Number.isFinite).length === 1 ? ys.map(() => 0) : [])
    feed(
      this.solid,
      drawn.filter((line) => !line.dots && !line.dashed),
    )
    feed(
      this.dashed,
      drawn.filter((line) => line.dashed),
    )
    feed(
      this.dots,
      drawn.flatMap((line) =>
        weights({ dots: null, ...line }).map((weight, at) => ({
          x: line.xs[at],
          y: line.ys[at],
          size: 3 + 8 * Math.sqrt(weight),
          colour: line.colour,
        })),
      ),
    )
    feed(this.marker, marker === undefined ? [] : [{ x: marker, colour: colour("muted") }])
    feed(this.strips, readOuts(this.chart))
    this.plot.x_range.setv({ start: first - (last - first) / 50, end: last + (last - first) / 50 })
    const heights = square || this.chart.whole ? [0, 1] : drawn.flatMap(({ ys }) => ys)
    if (log) this.yAxis.ticker.ticks = powers(heights)
    this.plot.y_range.setv(log ? { start: powers(heights)[0] / 2, end: 2 } : extent(heights))
    const look = JSON.stringify([ticks, xLabel, colour("muted")])
    if (look === this.look) return
    const isNew = this.look === undefined
    this.look = look
    this.xAxis.setv({
      // A string would be searched for TeX.
      axis_label: xLabel ? make("PlainText", { text: xLabel }) : null,
      ticker: ticks
        ? make("FixedTicker", { ticks: ticks.map(([at]) => at) })
        : make("BasicTicker", { min_interval: 1, desired_num_ticks: 5 }),
      major_label_overrides: new Map(/** @type {any} */ (ticks ?? [])),
    })
    for (const axis of [this.xAxis, this.yAxis])
      axis.setv({ major_label_text_color: colour("muted"), axis_label_text_color: colour("muted") })
    this.grid.setv({ grid_line_color: colour("line") })
    if (!isNew) return
    this.view = await this.embed(this.plot, this.holder)
  }

  pick({ clientX }) {
    if (!this.view) return
    const x = this.view.xAt(clientX - this.holder.getBoundingClientRect().left)
    this.chart.pick?.(this.chart.xs.reduce((best, at) => (Math.abs(at - x) < Math.abs(best - x) ? at : best)))
  }
}
