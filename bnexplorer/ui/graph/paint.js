// Puts the marks that `drawing/marks.py` describes into the layers of the plot. Only what is on
// screen and large enough to see is drawn, because Bokeh measures every label whenever its layer changes.

import { beside, coarse, pointOn } from "./arrows.js"
import { box } from "./diagram.js"
import { fitted, pixels } from "./text.js"

const SMALLEST_TEXT = 6 // pixels
const OVERVIEW_TEXT = 9
const OVERVIEW_SCALE = 0.25
const NARROWEST_TITLED = 40
const CORNERS = { cards: 7, covers: 7, tracks: 3, bars: 3 }

/**
 * @typedef {object} Painting
 * @property {import("./diagram.js").Diagram} diagram
 * @property {import("./viewport.js").Viewport} viewport
 * @property {Shown["graph"]["marks"]} marks
 * @property {Shown["wedges"]} wedges
 * @property {boolean} editing
 * @property {any} pointer
 * @property {(tone: string) => string} colour
 * @typedef {Painting & {scale: number, readable: boolean, add: (layer: string, row: object) => void}} Brush
 */

export function rowsAreReadable(diagram, viewport) {
  return diagram.metrics.font_size * viewport.scale >= SMALLEST_TEXT
}

/**
 * The rows of each layer, and the radius of its corners.
 * @param {Painting} painting
 */
export function paint(painting) {
  const { diagram, viewport, editing } = painting
  const [rows, readable] = [{}, rowsAreReadable(diagram, viewport)]
  const brush = { ...painting, scale: viewport.scale, readable, add: (layer, row) => (rows[layer] ??= []).push(row) }
  const cards = diagram.cards.filter((card) => viewport.shows(card))
  const [dimmed, stars, rings] = ["dimmed", "stars", "rings"].map((key) => new Set(painting.marks[key]))
  paintArcs(brush)
  paintNews(brush)
  for (const card of cards) {
    paintCard(brush, card, dimmed.has(card.index))
    paintRows(brush, card, { stars, rings })
  }
  if (readable && editing) paintDots(brush, cards)
  paintShapes(brush)
  return { rows, radius: (layer) => (readable ? Math.round(CORNERS[layer] * viewport.scale) : 0) }
}

/** @param {Brush} brush */
function paintArcs({ diagram, viewport, scale, marks, pointer: { hovered }, colour, add }) {
  const [weight, cut] = [Math.min(Math.max(1.25 * scale, 0.5), 2), new Set(marks.cut)]
  const [dashed, hidden] = [new Set(marks.dashed), new Set(marks.hidden)]
  const look = (arc) => {
    const [tone, extra] = marks.arcs[arc.place] ?? [scale < OVERVIEW_SCALE ? "card-line" : "arc", 0]
    const isPointedAt = arc === hovered?.arc || (!extra && arc.ends.includes(hovered?.card))
    return isPointedAt
      ? { arc, tone: "accent", extra: Number(extra) || 0.7 }
      : { arc, tone: String(tone), extra: Number(extra) }
  }
  const looks = diagram.arcs.filter(({ arrow, place }) => viewport.shows(arrow) && !hidden.has(place)).map(look)
  // Those that stand out come last, to lie on top.
  for (const { arc, tone, extra } of looks.sort((one, other) => one.extra - other.extra)) {
    if (cut.has(arc.place)) {
      add("cut", { ...lineOf(arc, scale), stroke: colour("card-line"), weight })
      continue
    }
    add(dashed.has(arc.place) ? "cut" : "arcs", {
      ...lineOf(arc, scale),
      stroke: colour(tone),
      weight: Math.max(weight + extra, 0.4),
    })
    if (scale >= OVERVIEW_SCALE) add("heads", { ...arc.arrow.head, fill: colour(tone) })
  }
}

/** @param {Brush} brush */
function paintNews({ diagram, viewport, scale, marks, colour, add }) {
  for (const [place, tone, side, width] of marks.news) {
    if (!viewport.shows(diagram.arcs[place].arrow)) continue
    const lane = beside(lineOf(diagram.arcs[place], scale), side * (2 + width / 2))
    add("news", { ...lane, stroke: colour(tone), weight: Math.max(width * scale, width / 3) })
    if (scale < OVERVIEW_SCALE) continue
    const { x, y, dx, dy } = pointOn(lane, 0.5 + side * 0.16)
    const [length, wing] = [side * (3 + width * 0.7), 2.6 + width * 0.7]
    const xs = [x + dx * length, x - dx * length - dy * wing, x - dx * length + dy * wing]
    const ys = [y + dy * length, y - dy * length + dx * wing, y - dy * length - dx * wing]
    add("heads", { xs, ys, fill: colour(tone) })
  }
}

/** @param {Brush} brush */
function paintCard({ diagram, scale, marks, pointer: { hovered }, colour, add, readable }, card, isDimmed) {
  const { index, left, top, right, bottom } = card
  const { padding, text_inset, title_height, font_size } = diagram.metrics
  const [sides, outline] = [{ left, top, right, bottom }, marks.outlines[index]]
  const frame = marks.frames[index]
  if (frame)
    add("heads", { xs: frame.xs.map((x) => left + x), ys: frame.ys.map((y) => top + y), fill: colour(frame.fill) })
  add("cards", {
    ...sides,
    fill: colour(marks.fills[index] ?? "card"),
    stroke: colour(outline ?? "card-line"),
    weight: outline ? 2 : 1,
  })
  if (isDimmed) add("covers", { ...sides, fill: colour("veil"), stroke: colour("veil"), weight: 2 })

  if (card.width * scale < NARROWEST_TITLED) return
  const inset = readable ? padding + text_inset : padding
  // In an overview the titles grow, to stay readable after the rows no longer are.
  const size = readable ? font_size : OVERVIEW_TEXT / scale
  const title = (marks.prefixes[index] ?? "") + card.title
  const { text, shrink } = fitted(title, "bold", diagram.font, (card.width - inset - padding - 2) / size)
  const fill = colour(hovered?.card === card && hovered.state === null ? "accent" : "ink")
  add("titles", { x: left + inset, y: top + title_height / 2 + 1, text, size: pixels(size * shrink * scale), fill })
}

/** @param {Brush} brush */
function paintRows({ diagram, scale, marks, wedges, pointer: { hovered }, colour, add, readable }, card, rowSets) {
  const { stars, rings } = rowSets
  const { text_inset, number_width, digit_width, font_size, wedge_half_width: half, wedge_height } = diagram.metrics
  if (readable && card.index in marks.footers) {
    const { left, right, top, bottom } = diagram.row(card, card.states.length)
    const { text, shrink } = fitted(
      marks.footers[card.index],
      "normal",
      diagram.font,
      (right - left - 2 * text_inset) / font_size,
    )
    add("states", {
      x: left + text_inset,
      y: (top + bottom) / 2 + 1,
      text,
      fill: colour("muted"),
      size: pixels(font_size * shrink * scale),
    })
  }
  card.states.forEach((name, state) => {
    const [row, at] = [diagram.row(card, state), card.first + state]
    const reach = (share) => row.left + share * (row.right - row.left)
    const [end, figure] = [reach(marks.shares[at]), marks.figures[at]]
    if ((end - row.left) * scale > 0.3) add("bars", { ...row, right: end, fill: colour(marks.bars[at] ?? marks.bar) })
    if (!readable) return

    add("tracks", { ...row, fill: colour(hovered?.card === card && hovered.state === state ? "line" : "track") })
    if ((wedges[at] ?? null) !== null) {
      // Under the text's baseline, where it hides no digit.
      const [x, base] = [reach(wedges[at]), row.bottom + 1.5]
      add("exact", { xs: [x, x - half, x + half], ys: [base - wedge_height, base, base], fill: colour("exact-mark") })
    }
    if (at in marks.ranges) {
      const [[low, high], y] = [marks.ranges[at].map(reach), row.bottom - 1]
      const bar = { xs: [low, low, high, high], ys: [y - 3, y, y, y - 3] }
      add("strokes", { ...bar, stroke: colour("approximate"), weight: 1.3 * scale })
    }
    if (rings.has(at)) add("covers", { ...row, fill: null, stroke: colour("approximate"), weight: 2 })
    if (at in marks.moves) {
      const [from, y] = [reach(marks.moves[at]), row.top]
      add("strokes", { xs: [from, from, end], ys: [y + 3, y, y], stroke: colour("ink"), weight: 1.2 * scale })
    }
    const [y, fill] = [(row.top + row.bottom) / 2 + 0.5, colour(["0", "✕"].includes(figure) ? "muted" : "ink")]
    const room = row.right - row.left - 2 * text_inset - Math.max(number_width - 4, digit_width * figure.length)
    const { text, shrink } = fitted((stars.has(at) ? "★ " : "") + name, "normal", diagram.font, room / font_size)
    add("states", { x: row.left + text_inset, y, text, fill, size: pixels(font_size * shrink * scale) })
    add("numbers", { x: row.right - text_inset, y, text: figure, fill, size: pixels(font_size * scale) })
  })
}

/**
 * Where arcs can be drawn from, and the one that is being drawn.
 * @param {Brush} brush
 */
function paintDots({ pointer: { hovered, drawn }, colour, add }, cards) {
  const [middle, stroke] = [(card) => (card.left + card.right) / 2, colour("accent")]
  for (const card of cards) {
    const fill = hovered?.dot && hovered.card === card ? stroke : colour("card")
    add("covers", { ...box(middle(card) - 5, card.bottom - 3, 10, 10), fill, stroke, weight: 1.5 })
  }
  if (!drawn) return
  add("strokes", { xs: [middle(drawn.from), drawn.to[0]], ys: [drawn.from.bottom, drawn.to[1]], stroke, weight: 2 })
}

/** @param {Brush} brush */
function paintShapes({ scale, marks, colour, add, readable }) {
  const toned = (it) => ({ weight: 1, ...it, fill: colour(it.fill), stroke: colour(it.stroke) ?? null })
  for (const it of marks.slashes) add("news", { ...toned(it), weight: 2 * scale })
  for (const it of marks.links)
    add(it.dashed ? "cut" : "news", { ...toned(it), weight: Math.max(it.width * scale, 0.7) })
  for (const it of marks.heads) add("heads", { ...it, fill: colour(it.stroke) })
  for (const it of marks.cliques) add("covers", toned(it))
  if (!readable) return
  for (const it of marks.lines) add("news", toned(it))
  for (const it of marks.boxes) add("covers", toned(it))
  for (const it of marks.blocks) add("messages", toned(it))
  for (const it of marks.labels) add("labels", { ...toned(it), size: pixels(it.size * scale) })
}

/** The same object each time, so that an unchanged layer is recognised. */
function lineOf({ arrow }, scale) {
  return scale < OVERVIEW_SCALE ? (arrow.coarse ??= coarse(arrow.line, 60)) : arrow.line
}

/** Hand the layers to Bokeh, leaving alone those that have not changed. */
export function apply(plot, viewport, { rows: layers, radius }) {
  plot.x_range.setv({ start: viewport.left, end: viewport.right })
  plot.y_range.setv({ start: viewport.bottom, end: viewport.top })
  for (const { name, glyph, data_source: source } of plot.renderers) {
    const rows = layers[name] ?? []
    if (name in CORNERS) glyph.setv({ border_radius: radius(name) })
    const columns = Object.keys(source.data)
    const unchanged = (column) =>
      source.data[column].length === rows.length && rows.every((row, at) => row[column] === source.data[column][at])
    if (!columns.every(unchanged)) {
      source.data = Object.fromEntries(columns.map((column) => [column, rows.map((row) => row[column])]))
    }
  }
}
