// Notes when input arrives, and when Bokeh has painted each new answer.
(surface) => {
  const { graph } = surface
  window.stopwatch = {
    input: 0,
    paints: [],
    async sinceInput() {
      while (!(stopwatch.paints.at(-1) > stopwatch.input)) await new Promise(requestAnimationFrame)
      return stopwatch.paints.at(-1) - stopwatch.input
    },
    approach(name) {
      if (graph.viewport.scale < 0.5 || !graph.viewport.fitted) graph.changeView((view) => view.closeUp(driver.card(graph, name)))
    },
  }
  for (const type of ["pointerup", "input"]) window.addEventListener(type, (event) => (stopwatch.input = event.timeStamp), true)
  let painted = surface.dataset.frame
  driver.view(graph).repainted.connect(() => {
    if (painted === surface.dataset.frame) return
    painted = surface.dataset.frame
    stopwatch.paints.push(performance.now())
  })
}
