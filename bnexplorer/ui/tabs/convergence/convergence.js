import { fill, h, note, onSlide, refill, segments } from "../../web/dom.js"
import { send, watch } from "../../web/port.js"
import { lineChart } from "../../web/chart.js"

const SCHEDULES = { synchronous: "Synchronous", sequential: "Sequential", residual: "Residual" }
const SCHEDULE_HELP = {
  synchronous: "All messages at once, from those of the last round.",
  sequential: "From the leaves up and then down, using the latest news.",
  residual: "Always the message that would change most.",
}
const UNITS = { round: "Round", message: "Message" }
const PACES = [0.5, 1, 2.5, 5, 10, 20, 30]

export const symbol = "M3 4c2 0 2 16 5 16s2-12 5-12 2 6 4 6 2-2 4-2"

/** @param {Mount<"convergence">} mount */
export function render({ port, el }) {
  const [story, choices] = [h("div"), h("div")]
  const slider = (label, attributes) => {
    const parts = { range: h("input", { type: "range", "aria-label": label, ...attributes }), figure: h("span.number") }
    return { ...parts, element: h("div.setting", {}, label, parts.range, parts.figure) }
  }
  const damping = slider("Damping", { min: 0, max: 0.95, step: 0.05 })
  const pace = slider("Speed", { min: 0, max: PACES.length - 1 })
  const dampingHeld = onSlide(damping.range, (value, gesture) => send(port, "damping", { damping: value, gesture }))
  const paceHeld = onSlide(pace.range, (at) => send(port, "pace", { pace: PACES[at] }))
  const charts = h("div")
  fill(el, h("h2", {}, "Convergence"), story, charts, choices, damping.element, pace.element)

  watch(
    port,
    (shown) => {
      refill(story, shown.verdict ? verdict(shown.verdict) : invitation(port, shown))
      fill(charts, shown.verdict && drawCharts(port, shown))
      refill(
        choices,
        h("h3", {}, "Schedule"),
        segments("Schedule", SCHEDULES, shown.schedule, (schedule) => send(port, "schedule", { schedule })),
        note(SCHEDULE_HELP[shown.schedule]),
        h(
          "div.setting",
          {},
          "Step by",
          segments("Step by", UNITS, shown.unit, (unit) => send(port, "unit", { unit })),
        ),
      )
      if (!dampingHeld()) damping.range.value = shown.damping
      if (!paceHeld()) pace.range.value = PACES.findLastIndex((stop) => stop <= shown.pace)
      damping.figure.textContent = shown.damping
      pace.figure.textContent = `${shown.pace} / s`
    },
    el,
  )
}

function verdict({ tone, headline, detail }) {
  return h("p.verdict", { class: tone }, h("strong", {}, headline), h("small", {}, detail))
}

/**
 * @param {Port<"convergence">} port
 * @param {Shown["convergence"]} shown
 */
function invitation(port, { impossible }) {
  if (impossible) return h("p.muted", {}, "Loopy BP has nothing to settle on while the findings contradict each other.")
  return [
    h("p.muted", {}, "These beliefs are exact. Run loopy belief propagation to see whether it finds them."),
    h("p", {}, h("button.outlined", { onclick: () => send(port, "run") }, "Run loopy BP")),
  ]
}

/**
 * @param {Port<"convergence">} port
 * @param {Shown["convergence"]} shown
 */
function drawCharts(port, { step, steps, changes, errors, trace }) {
  const shared = { xs: steps, marker: step, xLabel: "step", pick: (step) => send(port, "go", { step }) }
  return [
    lineChart(port, {
      ...shared,
      label: "Change and error by step",
      log: true,
      lines: [
        { name: "Change per step", values: changes, colour: "approximate" },
        errors && { name: "Error against exact", values: errors, colour: "danger", dashed: true },
      ].filter(Boolean),
    }),
    trace
      ? lineChart(port, {
          ...shared,
          label: "Belief by step",
          heading: trace.title,
          percent: true,
          lines: trace.lines
            .flatMap(({ name, values, exact }, at) => [
              { name, values, colour: `series-${at}` },
              exact !== null && {
                name: at === trace.lines.length - 1 && "exact",
                level: exact,
                colour: `series-${at}`,
                dashed: true,
              },
            ])
            .filter(Boolean),
        })
      : note("Click a card’s title to chart its belief."),
  ]
}
