// Bokeh plots without a Bokeh server. Only this script and `frame.js` know BokehJS's private names.

const documents = () => Bokeh.require("document").Document

export async function embed(plot, element) {
  const page = new (documents())()
  page.add_root(plot)
  const view = await shown(page, element)
  return { xAt: (pixel) => view.frame.x_scale.invert(pixel), remove: () => view.remove() }
}

/** The graph's plot, from the JSON of a document that holds it. */
export function standalonePlot(json, element) {
  const page = documents().from_json(json)
  let view = null
  // Bokeh measures the element, which is in the page by then.
  queueMicrotask(async () => (view = await shown(page, element)))
  return { model: page.roots()[0], element, resize: () => view?.invalidate_layout() }
}

async function shown(page, element) {
  return (await Bokeh.embed.add_document_standalone(page, element)).get(page.roots()[0])
}
