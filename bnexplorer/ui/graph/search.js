// A box that finds nodes by any part of their title or name.

import { fill, h, pageOf } from "../web/dom.js"

const MOST_LISTED = 8

export class Search {
  matches = []
  current = 0

  constructor(nodes, choose) {
    this.nodes = nodes
    this.choose = choose
    this.input = h("input", {
      role: "combobox",
      placeholder: "Find a node",
      "aria-label": "Name of a node",
      "aria-controls": "matches",
      "aria-expanded": "true",
      oninput: () => this.match(),
      onkeydown: (event) => this.key(event),
      onblur: () => (this.element.hidden = true),
    })
    this.list = h("div", { id: "matches", role: "listbox", "aria-label": "Matches" })
    this.element = h("div.search", { hidden: true }, this.input, this.list)
  }

  open() {
    this.element.hidden = false
    this.input.value = ""
    this.input.focus()
    this.match()
  }

  close(node) {
    pageOf(this.element).focus({ preventScroll: true })
    if (node) this.choose(node.name)
  }

  match() {
    const wanted = folded(this.input.value.trim())
    // A whole name comes before one that starts with it, and that before one that holds it.
    const rank = ({ title, name }) =>
      Math.min(
        ...[title, name]
          .map(folded)
          .map((text) => (text === wanted ? 0 : text.startsWith(wanted) ? 1 : text.includes(wanted) ? 2 : 3)),
      )
    this.matches = this.nodes()
      .map((node) => [rank(node), node])
      .filter(([place]) => place < 3)
      .sort((a, b) => a[0] - b[0])
      .slice(0, MOST_LISTED)
      .map(([, node]) => node)
    this.point(0)
  }

  point(current) {
    this.current = current
    this.input.setAttribute("aria-activedescendant", `match-${current}`)
    const option = (node, at) => {
      const onmousedown = (event) => {
        event.preventDefault()
        this.close(node)
      }
      return h(
        "div.clipped",
        { role: "option", id: `match-${at}`, "aria-selected": String(at === current), onmousedown },
        node.title,
        node.name !== node.title && h("small.muted", {}, node.name),
      )
    }
    fill(this.list, this.matches.length ? this.matches.map(option) : h("p.muted", {}, "No node has that in its name."))
  }

  key(event) {
    const count = this.matches.length
    const act = {
      ArrowDown: () => this.point((this.current + 1) % count),
      ArrowUp: () => this.point((this.current + count - 1) % count),
      Enter: () => count && this.close(this.matches[this.current]),
      Escape: () => this.close(),
    }[event.key]
    if (!act) return
    event.preventDefault()
    act()
  }
}

function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase()
}
