// A field for observing a node by a number, where its states stand for numbers.

import { h, send } from "../dom.js"

export class NumberFinding {
  constructor(model) {
    const onchange = () => {
      this.sent = this.box.value
      send(model, "number", { node: this.node, text: this.sent })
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
