import { choice, fill, h, note, refill, segments } from "../../web/dom.js"
import { send, watch } from "../../web/port.js"
import { lineChart } from "../../web/chart.js"
import { nodeList, working } from "../../web/working.js"

const HEURISTICS = [
  ["min-fill", "Min-fill: fewest new links"],
  ["min-degree", "Min-degree: fewest neighbours"],
  ["min-weight", "Min-weight: smallest new factor"],
  ["best", "Our best order"],
]
const PICKING = { targets: "Query", order: "Eliminate" }
const PACES = [0.5, 1, 2.5, 5, 10, 20, 30]

export const symbol = "M3 19h6v-5h6V9h6V4"

const amount = (count) => Math.round(count).toLocaleString("en")

/** @param {Mount<"steps">} mount */
export function render({ port, el }) {
  const [top, chart, end] = [h("div"), h("div"), h("div")]
  fill(el, top, chart, end)
  watch(
    port,
    (shown) => {
      refill(
        top,
        h("h2", {}, shown.title),
        shown.ordering && ordering(port, shown),
        shown.sampling && skips(port, shown.sampling),
        shown.problem && h("p.verdict.bad", {}, h("strong", {}, "No usable estimate."), h("small", {}, shown.problem)),
        working(port, shown.working),
      )
      fill(chart, shown.chart && race(port, shown.chart))
      const paces = [...new Set([...PACES, shown.pace])].map((pace) => [pace, `${pace} / s`])
      refill(
        end,
        shown.sampling &&
          note(
            `Seed ${shown.sampling.seed}. `,
            h("button.link", { "data-key": "seed", onclick: () => send(port, "seed") }, "Draw again"),
          ),
        h(
          "div.setting",
          {},
          "Play at",
          choice("Speed", paces, shown.pace, (pace) => send(port, "pace", { pace })),
        ),
      )
    },
    el,
  )
}

/**
 * Folded once the run has begun, to leave the room to its working.
 * @param {Port<"steps">} port
 * @param {Shown["steps"]} shown
 */
function ordering(port, { step, ordering: { targets, order, heuristic, picking } }) {
  const list = (label, setting, nodes) =>
    h(
      "div.setting",
      {},
      label,
      nodeList(label, nodes, (node, wanted) => send(port, "list", { setting, node, wanted })),
    )
  return h(
    "details",
    { "data-key": `ordering ${step > 0}`, open: step === 0 },
    h("summary", {}, targets ? "Query and order" : "Elimination order"),
    targets && list("Query", "targets", targets),
    list("First", "order", order),
    h(
      "div.setting",
      {},
      order.chosen.length ? "Then by" : "Order by",
      choice("Heuristic", HEURISTICS, heuristic, (heuristic) => send(port, "heuristic", { heuristic })),
    ),
    targets &&
      h(
        "div.setting",
        {},
        "Clicks",
        segments("A click on a title", PICKING, picking, (picking) => send(port, "picking", { picking })),
      ),
  )
}

/**
 * @param {Port<"steps">} port
 * @param {Shown["steps"]["sampling"]} sampling
 */
function skips(port, { stops, drawn }) {
  const go = (text) => {
    const { samples, step } = stops.find(({ samples }) => `${samples}` === text)
    return step === null ? send(port, "samples", { samples }) : send(port, "go", { step })
  }
  const options = Object.fromEntries(stops.map(({ samples }) => [samples, amount(samples)]))
  return h("div.setting", {}, "Samples", segments("Samples", options, `${drawn}`, go))
}

/**
 * Both axes are logarithmic, so an error that falls as one over the root of the samples is a line.
 * @param {Port<"steps">} port
 * @param {Shown["steps"]["chart"]} chart
 */
function race(port, { heading, stops, lines, most }) {
  const powers = Array.from({ length: Math.max(Math.ceil(Math.log10(most)), 2) }, (_, at) => at + 1)
  return lineChart(port, {
    label: "Error against samples",
    heading,
    log: true,
    percent: true,
    xLabel: "samples",
    xs: stops.map(Math.log10),
    xText: (power) => `${amount(10 ** power)} samples`,
    ticks: powers.map((power) => [power, amount(10 ** power)]),
    lines: lines.map(({ name, values, place }) => ({ name, values, colour: `series-${place}` })),
  })
}
