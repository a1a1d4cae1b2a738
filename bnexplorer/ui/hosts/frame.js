// The scripts' link to Python under Panel. No other script knows Panel's model, or Bokeh's private names.

import { Port } from "../web/port.js"

const MILLISECONDS_BETWEEN_TRIES = 1500

export function renderer(parts, styles) {
  const sheets = styles.map((text) => {
    const sheet = new CSSStyleSheet()
    sheet.replaceSync(text)
    return sheet
  })
  return ({ model, el, view }) => {
    /** @type {Link} */
    const link = {
      names: model.parts,
      parts,
      sheets,
      read: (channel) => model[`shown_${channel}`],
      send: (message) => model.send_msg(message),
      onChange: (channel, hear) => model.on(`shown_${channel}`, hear),
      onPost: (hear) => model.on("msg:custom", hear),
      onRemove: (hear) => model.on("remove", hear),
      onReady: (hear) => (model.document.is_idle ? setTimeout(hear) : model.document.idle.connect(hear)),
      onLost: (hear) => model.document?.on_event("connection_lost", hear),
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
    const port = new Port("page", link)
    port.mount(link.names[0], el)
    // A served page that came with an answer has missed nothing.
    if (!port.read("page")?.standalone) announce(model, link)
  }
}

async function embed(plot, element) {
  const page = new (Bokeh.require("document").Document)()
  page.add_root(plot)
  const view = (await Bokeh.embed.add_document_standalone(page, element)).get(plot)
  return { xAt: (pixel) => view.frame.x_scale.invert(pixel), remove: () => view.remove() }
}

/** Asks for everything again until Python answers: the connection may not be open yet. */
function announce(model, link, triesLeft = 10) {
  const timer = triesLeft && setTimeout(() => announce(model, link, triesLeft - 1), MILLISECONDS_BETWEEN_TRIES)
  link.onChange(link.names[0], () => clearTimeout(timer))
  link.onRemove(() => clearTimeout(timer))
  model.send_msg({})
}
