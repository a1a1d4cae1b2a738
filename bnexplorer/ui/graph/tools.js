// The buttons and notes that float over the graph.

import { h, iconButton } from "../web/dom.js"
import { Search } from "./search.js"

const ZOOM_STEP = 1.4
const FEWEST_TO_NARROW = 12

export class Tools {
  constructor(graph) {
    this.graph = graph
    const viewButton = (icon, label, act) => iconButton(icon, label, () => graph.changeView(act))
    const focus = (node, reach) => graph.tell("focus", { node, reach })
    const widen = (more) => focus(graph.diagram.focus.node, graph.diagram.focus.reach + more)
    const selected = () => graph.diagram.nodes[graph.shown.selected].name

    this.search = new Search(
      () => graph.diagram?.nodes ?? [],
      (name) => graph.find(name),
    )
    this.tidy = h(
      "button",
      { hidden: true, title: "Put the moved cards back", onclick: () => graph.tell("tidy") },
      "Tidy",
    )
    this.narrow = h(
      "button",
      { hidden: true, title: "Show only the nodes near the selected one", onclick: () => focus(selected(), 1) },
      "Neighbourhood",
    )
    this.count = h("span.clipped")
    this.fewer = iconButton("minus", "Fewer neighbours", () => widen(-1))
    this.more = iconButton("plus", "More neighbours", () => widen(1))
    this.focus = h(
      "div.focus",
      { hidden: true },
      this.count,
      this.fewer,
      this.more,
      h("button", { onclick: () => focus(null, 1) }, "Show all"),
    )
    this.note = h("div.note.muted", { hidden: true })
    this.elements = [
      this.note,
      this.focus,
      this.search.element,
      h(
        "div.tools",
        {},
        this.tidy,
        this.narrow,
        iconButton("search", "Find a node", () => this.search.open()),
        viewButton("minus", "Zoom out", (view) => view.zoom(1 / ZOOM_STEP)),
        viewButton("plus", "Zoom in", (view) => view.zoom(ZOOM_STEP)),
        viewButton("fit", "Fit to window", (view) => view.fit(graph.diagram.bounds())),
      ),
    ]
  }

  show(readable) {
    const {
      diagram: { nodes, cards, focus, fixed },
      shown,
    } = this.graph
    const selected = nodes[shown.selected]
    this.tidy.hidden = !shown.untidy
    this.narrow.hidden =
      !selected || (fixed && !focus ? cards : nodes).length < FEWEST_TO_NARROW || selected.name === focus?.node
    this.note.hidden = readable && cards.length > 0
    this.note.classList.toggle("empty", cards.length === 0)
    write(
      this.note,
      cards.length
        ? "Scroll or click a card to zoom in"
        : shown.editing
          ? "Double-click anywhere to add a node"
          : "This network has no nodes",
    )
    this.focus.hidden = !focus
    if (!focus) return
    write(this.count, `${cards.length} of ${nodes.length.toLocaleString("en")} nodes`)
    this.fewer.disabled = focus.reach === 1
    this.more.disabled = focus.reach === focus.most || cards.length === nodes.length
  }
}

/** Even the same text would make the browser lay the page out again. */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text
}
