// The graph: keeps the plot in step with Python's data, the viewport and the pointer.

import { fill, h, meaning } from "../web/dom.js"
import { send } from "../web/port.js"
import { onKeys } from "../web/keys.js"
import { palette } from "../web/theme.js"
import { Diagram, box, overlap } from "./diagram.js"
import { apply, paint, rowsAreReadable } from "./paint.js"
import { listen } from "./pointer.js"
import { Tools } from "./tools.js"
import { Viewport } from "./viewport.js"

const ARC_REACH = 6 // pixels
const SMALLEST_FOUND = 0.9
const NEW_CARD = { width: 108, height: 65 }

/** @param {Mount<"graph">} mount */
export function render({ port, el }) {
  const graph = new Graph(port, el)
  const repaint = () => graph.repaint()
  const resizes = new ResizeObserver(() => {
    graph.plot.resize()
    repaint()
  })
  resizes.observe(el)
  window.addEventListener("bnexplorer-theme", repaint)
  for (const channel of ["graph", "drawing", "wedges"]) port.link.onChange(channel, repaint)
  onKeys(port, el, {
    "/": () => graph.tools.search.open(),
    Escape: () => graph.click(null),
    Delete: () => graph.shown?.editing && graph.tell("remove"),
  })
  port.link.onRemove(() => {
    resizes.disconnect()
    window.removeEventListener("bnexplorer-theme", repaint)
  })
}

class Graph {
  viewport = new Viewport()
  diagram = null
  /** @type {Shown["graph"]} */
  shown = null
  /** What the pointer is over, and an arc that it is drawing. */
  pointer = { hovered: null, drawn: null }
  held = null
  /** Whether the selected card is to be brought into sight. */
  seeking = false
  /** The name of a node that was searched for, which is shown close up once it is selected. */
  sought = null
  scheduled = false

  /** @param {Port<"graph">} port */
  constructor(port, element) {
    this.port = port
    this.plot = port.link.plot()
    this.tools = new Tools(this)
    this.surface = h("div.surface", {
      role: "img",
      "aria-label": "The network, with a card of beliefs for each node. The Beliefs tab has the same as a table.",
    })
    this.surface.graph = this // for scripts that drive the page
    fill(element, h("div.plot", { inert: true }, this.plot.element), this.surface, this.tools.elements)
    this.surface.ondblclick = ({ offsetX, offsetY }) => this.addNode([offsetX, offsetY])
    listen(this.surface, {
      hover: (pixel) => this.hover(pixel),
      click: (pixel, event) => this.click(this.at(pixel), event),
      grab: (pixel) => this.grab(pixel),
      drag: (dx, dy) => this.drag(dx, dy),
      drop: () => this.drop(),
      zoom: (...about) => this.changeView((view) => view.zoom(...about)),
    })
  }

  /** {card, state}, {arc}, {pane} of a junction tree, or null. */
  at(pixel) {
    const { diagram, viewport } = this
    if (!pixel || !diagram) return null
    const point = viewport.toDrawing(...pixel)
    const arc = rowsAreReadable(diagram, viewport) && diagram.arcAt(...point, ARC_REACH / viewport.scale)
    const dot = this.shown.editing && diagram.dotAt(...point)
    if (dot) return { card: dot, state: null, dot: true }
    const pane = this.shown.marks.cliques.find((it) => overlap(it, box(...point, 0, 0)))
    if (pane) return { pane }
    return diagram.at(...point) ?? (arc ? { arc } : null)
  }

  /**
   * @template {keyof Actions["graph"]} Action
   * @param {Action} action
   * @param {Actions["graph"][Action]} [details]
   */
  tell(action, details) {
    send(this.port, action, { edition: this.diagram.edition, ...details })
  }

  changeView(change) {
    if (this.diagram) change(this.viewport)
    this.repaint()
  }

  hover(pixel) {
    const [last, now] = [this.pointer.hovered, this.at(pixel)]
    if (["card", "state", "arc", "dot", "pane"].every((part) => now?.[part] === last?.[part])) return
    this.pointer.hovered = now
    // The tooltip has the names in full, where the card may have shortened them.
    const names = now?.arc?.ends.map(({ title }) => title) ?? [now?.card?.title, now?.card?.states[now.state]]
    this.surface.title = names.filter(Boolean).join(now?.arc ? " → " : ": ")
    this.repaint()
  }

  click(target, event) {
    if (!target) {
      if (this.diagram && this.shown.hasSelection) this.tell("select", { node: null })
    } else if (target.arc) {
      const [parent, child] = target.arc.ends.map(({ name }) => name)
      this.tell("arc", { parent, child })
    } else if (!rowsAreReadable(this.diagram, this.viewport)) {
      // Nobody means to observe a state that they cannot read.
      this.changeView((view) => view.closeUp(target.card ?? target.pane))
    } else if (target.pane) {
      this.tell("clique", { clique: target.pane.clique })
    } else if (target.state === null) {
      this.tell(event.shiftKey ? "pair" : "select", { node: target.card.name })
    } else {
      this.tell("mark", { node: target.card.name, state: target.card.states[target.state], how: meaning(event) })
    }
  }

  find(node) {
    this.sought = node
    this.tell("find", { node })
  }

  addNode(pixel) {
    if (!this.shown?.editing || this.at(pixel)) return
    const [x, y] = this.viewport.toDrawing(...pixel)
    const [width, height] = [this.diagram.cards[0]?.width ?? NEW_CARD.width, NEW_CARD.height]
    const [left, top] = this.diagram.freeCorner({ left: x - width / 2, top: y - height / 2, width, height })
    this.viewport.fitted = this.diagram.fixed
    this.tell("add", { left, top })
  }

  grab(pixel) {
    const target = this.at(pixel)
    if (target?.dot) this.pointer.drawn = { from: target.card, to: this.viewport.toDrawing(...pixel) }
    else this.held = this.diagram?.fixed ? null : (target?.card ?? null)
  }

  drag(dx, dy) {
    this.changeView((view) => {
      const { drawn } = this.pointer
      if (drawn) return (drawn.to = [drawn.to[0] + dx / view.scale, drawn.to[1] + dy / view.scale])
      if (!this.held) return view.pan(dx, dy)
      this.diagram.move(this.held, this.held.left + dx / view.scale, this.held.top + dy / view.scale)
      view.fitted = false
    })
  }

  drop() {
    const { drawn } = this.pointer
    const child = drawn && this.diagram.at(...drawn.to)?.card
    if (child && child.name !== drawn.from.name) this.tell("connect", { parent: drawn.from.name, child: child.name })
    this.pointer.drawn = null
    this.repaint()
    if (!this.held) return
    const [left, top] = this.diagram.freeCorner(this.held)
    this.diagram.move(this.held, left, top)
    this.tell("move", { node: this.held.name, left, top })
    this.held = null
  }

  repaint() {
    if (this.scheduled) return
    this.scheduled = true
    requestAnimationFrame(() => {
      this.scheduled = false
      if (this.receive() && this.measure()) this.draw()
    })
  }

  /** Take in what Python has sent, and say whether there is a drawing with its own beliefs. */
  receive() {
    const [drawing, shown] = [this.port.read("drawing"), this.port.read("graph")]
    if (!drawing || drawing.edition !== shown?.edition) return false
    if (drawing !== this.drawing) {
      if (drawing.subject !== this.diagram?.subject)
        Object.assign(this.viewport, { fitted: true, scrolls: drawing.scrolls })
      this.diagram = new Diagram((this.drawing = drawing))
      this.held = this.pointer.hovered = null
    }
    if (shown.marks.cliques.length && !this.shown?.marks.cliques.length) this.viewport.fitted = true
    this.seeking ||= shown.selected !== this.shown?.selected
    this.shown = shown
    return true
  }

  measure() {
    const { diagram, viewport, surface } = this
    const selected = diagram.cardOf.get(this.shown.selected)
    // The side panel must not open over the card that it describes.
    const covered = selected && viewport.shows(selected) && surface.clientWidth < viewport.width
    Object.assign(viewport, { width: surface.clientWidth, height: surface.clientHeight })
    if (!viewport.width || !viewport.height) return false
    if (viewport.fitted) viewport.fit(diagram.bounds(this.shown.marks.cliques), viewport.scrolls)
    else if (covered) viewport.reveal(selected)
    const isFound = selected?.name === this.sought
    const isPlain = selected && viewport.shows(selected) && rowsAreReadable(diagram, viewport)
    if (isFound ? !isPlain || viewport.scale < SMALLEST_FOUND : this.seeking && selected && !isPlain)
      viewport.closeUp(selected)
    if (isFound) this.sought = null
    this.seeking = false
    return true
  }

  draw() {
    const { diagram, viewport, pointer, surface } = this
    const colour = palette(surface)
    const { marks, editing, frame } = this.shown
    const wedges = this.port.read("wedges")
    apply(this.plot.model, viewport, paint({ diagram, viewport, marks, wedges, editing, pointer, colour }))

    const readable = rowsAreReadable(diagram, viewport)
    surface.style.cursor = pointer.hovered?.dot
      ? "crosshair"
      : pointer.hovered
        ? readable
          ? "pointer"
          : "zoom-in"
        : "grab"
    surface.dataset.frame = frame
    this.tools.show(readable)
  }
}
