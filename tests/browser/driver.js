// Runs in the page, to find things on the canvas for driver.py.

window.driver = {
  view: (graph) => Bokeh.index.find_one_by_id(graph.plot.model.id),

  card: (graph, name) => graph.diagram.cards.find((card) => card.name === name),

  async painted(graph) {
    const frame = () => new Promise(requestAnimationFrame)
    const sized = () => Math.abs(this.view(graph).frame.bbox.width - graph.surface.clientWidth) <= 1
    for (let waited = 0; waited < 2 || graph.scheduled || !sized(); waited++) {
      if (waited > 600) throw new Error("The plot does not fill the graph")
      await frame()
    }
    await frame()
  },

  /** By Bokeh's scales, not the app's own, so that a click tests that the two agree. */
  pixel(graph, name, state) {
    const card = this.card(graph, name)
    const title = { ...card, bottom: card.top + graph.diagram.metrics.title_height }
    const box = state === null ? title : graph.diagram.row(card, card.states.indexOf(state))
    return this.onScreen(graph, (box.left + box.right) / 2, (box.top + box.bottom) / 2)
  },

  onScreen(graph, x, y) {
    const { frame, canvas_view } = this.view(graph)
    const { left, top } = canvas_view.el.getBoundingClientRect()
    return [left + frame.x_scale.compute(x), top + frame.y_scale.compute(y)]
  },

  rows(graph, layer) {
    const { data } = graph.plot.model.renderers.find(({ name }) => name === layer).data_source
    const columns = Object.keys(data)
    return data[columns[0]].map((_, at) => Object.fromEntries(columns.map((key) => [key, data[key][at]])))
  },

  within(graph, layer, name) {
    const { left, top, right, bottom } = this.card(graph, name)
    return this.rows(graph, layer).filter((row) => {
      const [x, y] = [row.x ?? row.xs?.[0] ?? row.left, row.y ?? row.ys?.[0] ?? row.top]
      return x >= left && x <= right && y >= top && y <= bottom
    })
  },

  shares(graph, layer, name) {
    const { left, right } = graph.diagram.row(this.card(graph, name), 0)
    return this.within(graph, layer, name).map((row) => ((row.xs?.[0] ?? row.right) - left) / (right - left))
  },

  /** The middle of an arrow. */
  arcPixel(graph, parent, child) {
    const { xs, ys } = graph.diagram.arcs.find(({ ends }) => ends[0].name === parent && ends[1].name === child).arrow
      .line
    const middle = (values) => (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2
    return this.onScreen(graph, middle(xs), middle(ys))
  },

  dotPixel(graph, name) {
    const { left, right, bottom } = this.card(graph, name)
    return this.onScreen(graph, (left + right) / 2, bottom + 2)
  },

  scale: (graph) => graph.viewport.scale,

  /** The colour that the canvas really has at a pixel of the page. */
  colour(graph, x, y) {
    const { canvas } = this.view(graph).canvas_view.primary
    const { left, top } = canvas.getBoundingClientRect()
    return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data]
  },
}
