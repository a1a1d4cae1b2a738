import { fill, h, onSlide, refill, segments } from "../../web/dom.js"
import { send, watch } from "../../web/port.js"
import { filePicker, onDownloads } from "../../web/files.js"
import { modelView, nodeView, posteriorView } from "./views.js"

const FIRST_PSEUDOCOUNTS = 10
const VIEWS = { node: "Table", posterior: "Posterior", model: "Model" }

export const symbol = "M4 8h16M4 16h16M9 5v6M15 13v6"

/** @param {Mount<"counts">} mount */
export function render({ port, el }) {
  const [classes, content] = [h("p.summary.classes"), h("div")]
  const actual = h("input", { type: "checkbox", onchange: () => smooth(null) })
  const alpha = slider("Alpha", "The weight of a uniform prior on each row", smooth)
  const pseudocounts = slider("Pseudocounts", "The weight of each row’s own counts", (gesture) => {
    actual.checked = false
    smooth(gesture)
  })
  pseudocounts.value = FIRST_PSEUDOCOUNTS
  const sliders = h(
    "div",
    {},
    alpha.element,
    pseudocounts.element,
    h("label.check", {}, actual, "Use the actual counts"),
  )
  const experience = slider("Experience", "How many cases each row of the expert’s tables counts as", (gesture) =>
    send(port, "experience", { cases: experience.value, gesture }),
  )
  const expert = h(
    "div",
    {},
    experience.element,
    h("p.ends.muted", {}, h("small", {}, "the data"), h("small", {}, "the expert")),
  )
  const pickers = {
    fallback: filePicker(port, "fallback", "Fallback file"),
    cases: filePicker(port, "cases", "File of cases"),
  }

  function smooth(gesture) {
    pseudocounts.dim(actual.checked)
    send(port, "set", { alpha: alpha.value, pseudocounts: actual.checked ? null : pseudocounts.value, gesture })
  }

  onDownloads(port)
  watch(
    port,
    (shown) => {
      sliders.hidden = !(shown.hasCounts && shown.hasPlain)
      expert.hidden = shown.experience === null
      if (!expert.hidden) experience.show(shown.experience, shown.stops)
      if (shown.settled) {
        alpha.show(shown.alpha, shown.stops)
        pseudocounts.show(shown.pseudocounts ?? pseudocounts.value, shown.stops)
        actual.checked = shown.pseudocounts === null
        pseudocounts.dim(actual.checked)
      }
      fill(
        classes,
        shown.classes.map(([name, belief]) => h("span", {}, h("span.muted", {}, `P(class ${name}) = `), belief)),
      )
      const view = { node: nodeView, posterior: posteriorView, model: modelView }[shown.view]
      classes.hidden = shown.learned
      refill(
        content,
        !shown.learned && segments("View", VIEWS, shown.view, (view) => send(port, "view", { view })),
        view(port, shown, pickers),
      )
    },
    el,
  )
  fill(el, h("h2", {}, "Counts"), classes, expert, sliders, content, Object.values(pickers))
}

/** A slider over given stops, with a box for typing any other number. */
function slider(label, help, changed) {
  const range = h("input", { type: "range", min: 0, step: 1, "aria-label": label })
  const box = h("input", { type: "number", min: 0, step: "any", required: true, "aria-label": `${label} value` })
  let stops = []
  const held = onSlide(range, (at, gesture) => choose(stops[at], gesture))

  const control = {
    value: 0,
    element: h("div.slider", {}, h("span.clipped", { title: help }, h("strong", {}, label)), box, range),
    show(value, newStops) {
      stops = newStops
      range.max = stops.length - 1
      if (!held()) set(value)
    },
    dim(dimmed) {
      control.element.classList.toggle("dimmed", dimmed)
      box.placeholder = dimmed ? "actual" : ""
      if (dimmed || box.value === "") box.value = dimmed ? "" : control.value
    },
  }

  function set(value) {
    control.value = box.value = value
    range.value = stops.findLastIndex((stop) => stop <= value)
    range.setAttribute("aria-valuetext", value)
  }

  function choose(value, gesture = null) {
    set(value)
    changed(gesture)
  }

  box.onchange = () => box.reportValidity() && choose(box.valueAsNumber)
  return control
}
