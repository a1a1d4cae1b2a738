// Findings that a click cannot give: a likelihood for each state, or a number.

import { fill, h, note, onSlide } from "../../web/dom.js"
import { send } from "../../web/port.js"

export class SoftEvidence {
  rows = []
  node = ""
  key = ""
  /** The weights last shown, and those sent since, whose answers are still on their way. */
  last = ""
  unanswered = []

  /** @param {Port<"node">} port */
  constructor(port) {
    this.port = port
    this.grid = h("div.weights")
    this.remove = h("button.link", { onclick: () => send(port, "retract", { node: this.node }) }, "Remove")
    this.element = h(
      "details",
      { hidden: true },
      h("summary", {}, "Soft evidence"),
      note("How likely what you saw would be in each state. Only the ratios move beliefs. ", this.remove),
      this.grid,
    )
  }

  show({ name, states, weights }) {
    this.element.hidden = !states
    if (!states) return
    const key = JSON.stringify([name, states])
    if (key !== this.key) {
      Object.assign(this, { key, node: name, last: "", unanswered: [], rows: states.map((state) => this.row(state)) })
      fill(
        this.grid,
        this.rows.map(({ parts }) => parts),
      )
      this.element.open = weights?.some((weight) => weight !== 0 && weight !== 1) ?? false
    }
    this.remove.hidden = !weights
    const [now, before] = [JSON.stringify(weights), this.last]
    const echo = this.unanswered.lastIndexOf(now)
    this.last = now
    // The echo of what was typed must not undo what has been typed since.
    this.unanswered = echo < 0 && now !== before ? [] : this.unanswered.slice(echo + 1)
    if (echo >= 0 || now === before || this.rows.some(({ held }) => held())) return
    this.rows.forEach(({ range, box }, at) => (range.value = box.value = weights?.[at] ?? 1))
  }

  row(state) {
    const range = h("input", { type: "range", min: 0, max: 1, step: 0.01, "aria-label": `Likelihood of ${state}` })
    const box = h("input", {
      type: "number",
      min: 0,
      step: "any",
      required: true,
      "aria-label": `Likelihood of ${state} as a number`,
    })
    const changed = (gesture) => {
      if (!this.rows.every((row) => row.box.reportValidity())) return
      const weights = this.rows.map((row) => row.box.valueAsNumber)
      range.value = box.value
      this.unanswered.push(JSON.stringify(weights))
      send(this.port, "soft", { node: this.node, weights, gesture })
    }
    box.onchange = () => changed(null)
    const held = onSlide(range, (value, gesture) => {
      box.value = value
      changed(gesture)
    })
    return { range, box, held, parts: [h("span.clipped", { title: state }, state), range, box] }
  }
}

export class NumberFinding {
  /** @param {Port<"node">} port */
  constructor(port) {
    const onchange = () => {
      this.sent = this.box.value
      send(port, "number", { node: this.node, text: this.sent })
    }
    this.box = h("input", { type: "text", autocomplete: "off", "aria-label": "Observe a number", onchange })
    this.element = h("label.setting.by-number", { hidden: true }, "Observe a number", this.box)
  }

  /** `typed` is the text that gave the node its present finding, if any did. */
  show({ name, takes, typed }) {
    this.element.hidden = !takes
    const isBeingEdited = this.box.matches(":focus") && this.box.value !== (this.sent ?? "")
    if (name === this.node && isBeingEdited) return
    this.node = name
    this.box.value = this.sent = typed ?? ""
    this.box.placeholder = this.box.title = takes ?? ""
  }
}
