// Notes when input arrives, and when Bokeh has painted each new answer.
;(surface) => {
  const { graph } = surface
  window.stopwatch = {
    input: 0,
    paints: [],
    // Bokeh paints nothing for an answer that changes nothing in sight.
    answered: 0,
    sinceInput: () => Math.max(stopwatch.paints.at(-1), stopwatch.answered) - stopwatch.input,
    approach(name) {
      if (graph.viewport.scale < 0.5 || !graph.viewport.fitted)
        graph.changeView((view) => view.closeUp(driver.card(graph, name)))
    },
  }
  for (const type of ["pointerup", "input"])
    window.addEventListener(type, (event) => (stopwatch.input = event.timeStamp), true)
  new MutationObserver(([{ oldValue }]) => {
    if (oldValue !== surface.dataset.frame) stopwatch.answered = performance.now()
  }).observe(surface, { attributeFilter: ["data-frame"], attributeOldValue: true })
  let painted = surface.dataset.frame
  driver.view(graph).repainted.connect(() => {
    if (painted === surface.dataset.frame) return
    painted = surface.dataset.frame
    stopwatch.paints.push(performance.now())
  })
}
