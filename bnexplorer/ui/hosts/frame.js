// The scripts' link to Python under Panel. No other script knows Panel's model.

import { Port } from "../web/port.js"
import { Caller, regained } from "./connection.js"
import { embed } from "./plot.js"

export function renderer(parts, sheets) {
  return ({ model, el, view }) => {
    let [held, caller] = [null, null]
    const silence = new EventTarget()
    /** @type {Link} */
    const link = {
      names: model.parts,
      parts,
      sheets,
      read: (channel) => model[`shown_${channel}`],
      send: (message) => (held ? held.push(message) : (model.send_msg(message), caller?.expect())),
      heldBack: (act) => {
        const messages = (held = [])
        act()
        held = []
        return messages
      },
      regained,
      onSilence: (hear) => silence.addEventListener("change", (/** @type {any} */ { detail }) => hear(detail)),
      onChange: (channel, hear) => model.on(`shown_${channel}`, hear),
      onPost: (hear) => model.on("msg:custom", hear),
      onRemove: (hear) => model.on("remove", hear),
      onReady: (hear) => (model.document.is_idle ? setTimeout(hear) : model.document.idle.connect(hear)),
      onLost: (hear) => model.document?.on_event("connection_lost", hear),
      onRestart: () => {},
      embed,
      plot: () => ({
        model: model.plot,
        element: model.get_child("plot"),
        // Under Panel 1.12 the plot would keep its old size when only its part of the page changes.
        resize: () => view.get_child_view(model.plot)?.invalidate_layout(),
      }),
    }
    // JupyterLab would take keys such as Enter from a field, as it cannot see into a shadow root.
    el.addEventListener("focusin", (event) => {
      const isField = event.composedPath()[0] instanceof HTMLInputElement
      document.activeElement.toggleAttribute("data-lm-suppress-shortcuts", isField)
    })
    el.addEventListener("beforeinput", (event) => event.stopPropagation())
    const port = new Port("page", link)
    port.mount(link.names[0], el)
    // A served page that came with an answer has missed nothing.
    if (port.read("page")?.standalone) return
    // Otherwise the connection may not be open yet, and what was sent before it was is lost.
    let isFresh = false
    const call = () => model.send_msg({ resend: !isFresh })
    caller = new Caller(call, (detail) => silence.dispatchEvent(new CustomEvent("change", { detail })))
    link.onPost(({ here }) => here && ((isFresh = true), caller.heard()))
    link.onRemove(() => caller.heard())
    call()
    caller.expect()
  }
}
