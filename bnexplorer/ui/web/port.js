// How a part's script talks to its Python side, whatever the host.

import { h } from "./dom.js"

/** @template {keyof Actions} Name */
export class Port {
  #read = new Map()

  /**
   * @param {Name} name
   * @param {Link} link
   */
  constructor(name, link) {
    this.name = name
    this.link = link
  }

  /**
   * What Python shows on a channel: the same object for as long as it is unchanged.
   * @template {keyof Shown} Channel
   * @param {Channel} channel
   * @returns {Shown[Channel]}
   */
  read(channel) {
    const text = this.link.read(channel)
    if (this.#read.get(channel)?.text !== text) this.#read.set(channel, { text, shown: JSON.parse(text) })
    return this.#read.get(channel).shown
  }

  onPost(hear) {
    this.link.onPost((message) => message.part === this.name && hear(message))
  }

  /** Puts a part at the end of an element, in a shadow root with its own styles. */
  mount(name, parent) {
    const { render, sheets } = this.link.parts[name]
    const [holder, el] = [h("div"), h(`div.${name}`)]
    const root = holder.attachShadow({ mode: "open" })
    root.adoptedStyleSheets = sheets.map((at) => this.link.sheets[at])
    root.append(el)
    parent.append(holder)
    render({ port: new Port(name, this.link), el })
  }
}

/**
 * Calls the part's Python method `on_<action>`.
 * @template {keyof Actions} Name
 * @template {keyof Actions[Name] & string} Action
 * @param {Port<Name>} port
 * @param {Action} action
 * @param {Actions[Name][Action]} [details]
 */
export function send(port, action, details) {
  port.link.send({ part: port.name, action, details: details ?? {} })
}

/**
 * Call `draw` with what the part's Python side shows, now and whenever that changes. If `draw`
 * replaces the controls in `element`, it waits while one is being pressed, chosen from or typed in.
 * @template {keyof Actions & keyof Shown} Name
 * @param {Port<Name>} port
 * @param {(shown: Shown[Name]) => void} draw
 * @param {HTMLElement} [element]
 */
export function watch(port, draw, element) {
  let [inUse, waiting] = [null, false]
  const redraw = () => {
    waiting = inUse !== null
    const shown = !waiting && port.read(port.name)
    if (shown) draw(shown)
  }
  const release =
    (...uses) =>
    () => {
      // After the click or change that this event leads to.
      if (!uses.includes(inUse)) return
      inUse = "released"
      setTimeout(() => {
        if (inUse !== "released") return
        inUse = null
        if (waiting) redraw()
      })
    }
  element?.addEventListener("pointerdown", (/** @type {any} */ { target }) => {
    if (!target.matches("input")) inUse = target.closest("select") ? "edit" : "press"
    for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, release("press"), { once: true })
  })
  element?.addEventListener(
    "input",
    (/** @type {any} */ { target }) => ["number", "text", "textarea"].includes(target.type) && (inUse = "edit"),
  )
  for (const end of ["change", "focusout"]) element?.addEventListener(end, release("edit"))
  port.link.onChange(port.name, redraw)
  redraw()
}
