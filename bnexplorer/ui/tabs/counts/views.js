// The three views of the Counts tab, as `views.py` describes them.

import { choice, h, note, segments } from "../../web/dom.js"
import { send } from "../../web/port.js"
import { lineChart } from "../../web/chart.js"

const RULES = { blend: "Blend", sleipnir: "Sleipnir" }
const RULE_HELP = {
  blend: "The formula in Sleipnir’s manual. Alpha is shared among a row’s values.",
  sleipnir: "What Sleipnir’s code computes. Each count gains one, and alpha is for each value.",
}

/**
 * @param {Port<"counts">} port
 * @param {Shown["counts"]} shown
 */
export function nodeView(port, { content, hasCounts, learned, alpha: common }) {
  if (!content)
    return note(learned ? "This node’s table was edited, so it has no counts." : "This classifier has no data nodes.")
  const { node, states, rows, cell, formula } = content
  const entry =
    (klass) =>
    ({ count, raw, smoothed, text }, value) =>
      h(
        "button.cell",
        {
          "aria-pressed": hasCounts && String(value === cell[0] && klass === cell[1]),
          "aria-label": `P(${states[value]} | ${rows[klass].given}) = ${text}`,
          "data-key": `cell ${value} ${klass}`,
          disabled: !hasCounts,
          onclick: () => send(port, "cell", { value, klass }),
        },
        h("span.clipped", {}, states[value]),
        h("span.number.muted", {}, count),
        h(
          "span.pair",
          {},
          hasCounts && h("i.raw", { style: `width: ${100 * raw}%` }),
          h("i", { style: `width: ${100 * smoothed}%` }),
        ),
        h("span.number", {}, text),
      )
  const working =
    formula &&
    h(
      "div.working",
      {},
      h("span.muted", {}, formula[0]),
      formula[1] && h("span", {}, `${formula[1]} = `, h("strong", {}, rows[cell[1]].cells[cell[0]].text)),
      formula[2] && h("small.muted", {}, formula[2]),
    )

  const own = h("input", {
    type: "number",
    min: 0,
    step: "any",
    value: content.alpha,
    placeholder: `${common}, as above`,
    "aria-label": "Own alpha",
    "data-key": "own",
  })
  own.onchange = () =>
    own.reportValidity() && send(port, "alpha", { node, alpha: own.value === "" ? null : own.valueAsNumber })
  const options = [[null, "None: leave it out"], ...states.map((state) => [state, state])]
  const standIn = choice("Default", options, content.default, (state) => send(port, "default", { node, state }))
  return [
    h("h3", {}, content.heading),
    hasCounts && h("figcaption", {}, h("span", {}, h("i.raw"), "counted"), h("span", {}, h("i.smoothed"), "smoothed")),
    rows.map(({ name, total, replaced, cells }, klass) => [
      h(
        "div.class",
        {},
        h("span.clipped", { title: name }, name),
        total !== null && h("span.muted", {}, `${total} cases`),
        replaced && h("span.badge", {}, "from the fallback"),
      ),
      cells.map(entry(klass)),
      klass === cell[1] && working,
    ]),
    !content.complete && note("The rest of this large table is in the Node tab."),
    hasCounts && !content.hasPrior && h("label.setting", {}, "Own alpha", own),
    !learned && h("label.setting", {}, "Default", standIn),
    note("Click a card’s title to follow its table", hasCounts ? ", or a bar to see its formula." : "."),
  ]
}

/**
 * @param {Port<"counts">} port
 * @param {Shown["counts"]} shown
 */
export function posteriorView(port, { content: { curve, waterfall }, stops, alpha }) {
  return [
    curve &&
      lineChart(port, {
        label: "Posterior by alpha",
        heading: "Against alpha",
        percent: true,
        xs: stops.map((_, at) => at),
        ticks: [0, 1, 10, 100, 1000, 10000].map((stop) => [stops.indexOf(stop), stop === 10000 ? "10k" : `${stop}`]),
        xText: (at) => `alpha ${stops[at]}`,
        marker: stops.findLastIndex((stop) => stop <= alpha),
        lines: curve.map(({ name, values }, at) => ({ name: `P(${name} | findings)`, values, colour: `series-${at}` })),
        pick: (at) => send(port, "set", { alpha: stops[at] }),
      }),
    waterfall && [
      h("h3", {}, `Weight of evidence for ${waterfall.for} against ${waterfall.against}`),
      h(
        "table.waterfall",
        { "aria-label": "Weight of evidence", style: `--even: ${100 * waterfall.even}%` },
        waterfall.steps.map(({ label, bits, span: [from, to] }, at) => {
          const kind = at === 0 || at === waterfall.steps.length - 1 ? "total" : to < from ? "down" : "up"
          const style = `margin-left: ${100 * Math.min(from, to)}%; width: ${100 * Math.abs(to - from)}%`
          return h(
            "tr",
            { class: kind },
            h("th", { title: label }, h("div.clipped", {}, label)),
            h("td.track", {}, h("i", { style })),
            h("td.number", {}, bits),
          )
        }),
      ),
      note(
        "In bits: +1 doubles the odds, and the line marks even odds.",
        waterfall.steps.length === 2 && " Observe some nodes to see their weights.",
      ),
    ],
  ]
}

/**
 * @param {Port<"counts">} port
 * @param {Shown["counts"]} shown
 */
export function modelView(port, { content: { description, rule, ownAlphas, cases, fallback }, hasCounts }, pickers) {
  const button = (label, onclick, enabled = true) =>
    h("button.outlined", { onclick, disabled: !enabled, "data-key": label }, label)
  const download = (label, suffix) => button(label, () => send(port, "download", { suffix }))
  return [
    hasCounts && [
      h(
        "div.setting",
        {},
        "Rule",
        segments("Rule", RULES, rule, (rule) => send(port, "set", { rule })),
      ),
      note(RULE_HELP[rule]),
      h("h3", {}, "An alpha for each node"),
      note(
        cases ?? "From cases, nodes that repeat each other can be given larger alphas.",
        ownAlphas > 0 && ` Nodes with their own: ${ownAlphas}. Suggest leaves those alone.`,
      ),
      h(
        "p.buttons",
        {},
        button("Load cases…", () => pickers.cases.click()),
        button("Suggest", () => send(port, "suggest"), cases !== null),
        ownAlphas > 0 && button("Clear", () => send(port, "set", { alphas: {} })),
      ),
      h("h3", {}, "Fallback"),
      note(fallback ?? "Counts or a binary model from which sparse rows are copied."),
      h(
        "p.buttons",
        {},
        button("Load fallback…", () => pickers.fallback.click()),
        fallback && button("Remove", () => send(port, "set", { fallback: null })),
      ),
    ],
    h("h3", {}, "Download"),
    h(
      "p.buttons",
      {},
      download("Binary model", ".bin"),
      download("Network", ".bif"),
      hasCounts && download("Counts", ".txt"),
    ),
    note("A binary model holds no names. In a network, other programs see stand-ins for names that BIF cannot hold."),
    description && h("p.tip", {}, description),
  ]
}
